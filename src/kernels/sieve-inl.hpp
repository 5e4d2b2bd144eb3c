// One query's pass through the sieve. Included once for each instruction set.

HWY_BEFORE_NAMESPACE();
namespace synthwatch::HWY_NAMESPACE {

/// What each bin of each column adds at least to one query's values, in steps small enough for a byte to
/// count up to the query's reach.
class BinTerms {
 public:
  /// Adds the places of those vectors in the panels that hold a row which may be within `reach`.
  HWY_INLINE void sift(const ScanJob& job, const QueryGroup& group, std::size_t member, float reach,
                       std::size_t first_panel, PanelSet panels, Places& places) {
    // As the reach shrinks, rounding each term down to a step loses more.
    if (terms_.empty() || steps_to(reach) < most_steps / 2) measure(job, group, member, reach);
    const auto limit = static_cast<std::uint8_t>(steps_to(reach));
    Passed passed;
    while (std::popcount(panels) >= 4) sift_panels<4>(*job.sieve, first_panel, limit, panels, passed);
    while (panels != 0) sift_panels<1>(*job.sieve, first_panel, limit, panels, passed);
    for (; passed.panels != 0; passed.panels &= passed.panels - 1) {
      const std::size_t panel = std::countr_zero(passed.panels);
#pragma GCC unroll 8
      for (std::size_t lane = 0; lane < panel_rows; lane += lanes)
        places.add_if((passed.rows[panel] >> lane & ((1U << lanes) - 1)) != 0, panel * panel_rows + lane);
    }
  }

 private:
  /// Below 255, at which sums stop.
  static constexpr float most_steps = 250;

  struct alignas(16) Column {
    std::uint8_t steps[set_boxes];
  };

  /// The panels in which some row passed, and for each of them a bit for each row.
  struct Passed {
    PanelSet panels = 0;
    std::array<std::uint64_t, tile_panels> rows;
  };

  /// The reach, beyond what every row adds. The margin covers the rounding of the true sums, and keeps a
  /// reach of 0 from making the steps infinite.
  [[nodiscard]] float room_in(float reach) const {
    return std::max(reach - least_, 0.0F) + 1e-4F * std::abs(reach) + slack_ + 1e-30F;
  }
  [[nodiscard]] float steps_to(float reach) const {
    return std::min(room_in(reach) * steps_in_one_, 255.0F);
  }

  static HWY_INLINE Vector number_term(PairTerm term, Vector x, Vector y, Vector weight) {
    if (term == PairTerm::squared) return hn::Mul(hn::Sub(x, y), hn::Sub(x, y));
    return term == PairTerm::gower ? gower_term(x, y) : hn::Log(floats, hn::Add(hn::AbsDiff(x, y), weight));
  }

  HWY_NOINLINE void measure(const ScanJob& job, const QueryGroup& group, std::size_t member, float reach) {
    const PairTerm term = job.request.term;
    // Only a logarithm has a least term other than 0: that of an equal cell.
    const auto least_term = [&](std::size_t column) {
      return term == PairTerm::log_rank && column < group.numbers ? std::log(group.weights[member][column])
                                                                  : 0;
    };
    least_ = 0;
    for (std::size_t column = 0; column < group.numbers; ++column) least_ += least_term(column);
    slack_ = bound_slack(term);
    steps_in_one_ = most_steps / room_in(reach);
    terms_.resize(group.width);
    for (std::size_t column = 0; column < group.width; ++column) {
      const Vector least = hn::Set(floats, least_term(column));
      const Vector x = hn::Set(floats, group.cells[member][column]);
      const Vector weight = hn::Set(floats, group.weights[member][column]);
      for (std::size_t lane = 0; lane < set_boxes; lane += lanes) {
        const Vector y = BoxSource{job.sieve->ranges(), lane}.cell(column, 0, x);
        const Vector added =
            column < group.numbers ? number_term(term, x, y, weight) : code_term(x, y, weight);
        const Vector steps =
            hn::Min(hn::Mul(hn::Sub(added, least), hn::Set(floats, steps_in_one_)), hn::Set(floats, 255));
        const hn::Rebind<std::uint8_t, Floats> narrow;
        hn::StoreU(hn::DemoteTo(narrow, hn::ConvertTo(hn::RebindToSigned<Floats>(), steps)), narrow,
                   terms_[column].steps + lane);
      }
    }
  }

  /// Takes the lowest `count` panels out of the set.
  template <std::size_t count>
  HWY_INLINE void sift_panels(const Sieve& sieve, std::size_t first_panel, std::uint8_t limit,
                              PanelSet& panels, Passed& passed) const {
    constexpr hn::ScalableTag<std::uint8_t> bytes;
    constexpr std::size_t byte_lanes = hn::MaxLanes(bytes);
    constexpr std::size_t parts = panel_rows / byte_lanes;
    std::array<std::size_t, count> chosen{};
    std::array<const PanelBins*, count> columns{};
    hn::Vec<decltype(bytes)> sums[count * parts];
#pragma GCC unroll 4
    for (std::size_t i = 0; i < count; ++i, panels &= panels - 1) {
      chosen[i] = std::countr_zero(panels);
      columns[i] = sieve.panel(first_panel + chosen[i]);
    }
#pragma GCC unroll 8
    for (auto& sum : sums) sum = hn::Zero(bytes);
    for (std::size_t column = 0; column < terms_.size(); ++column) {
#pragma GCC unroll 8
      for (std::size_t i = 0; i < count * parts; ++i) {
        const std::uint8_t* bins = columns[i / parts][column].bins + i % parts * byte_lanes;
#if HWY_TARGET == HWY_SCALAR
        const auto steps = hn::Set(bytes, terms_[column].steps[*bins]);
#else
        const auto steps =
            hn::TableLookupBytes(hn::LoadDup128(bytes, terms_[column].steps), hn::Load(bytes, bins));
#endif
        sums[i] = hn::SaturatedAdd(sums[i], steps);
      }
    }
#pragma GCC unroll 4
    for (std::size_t i = 0; i < count; ++i) {
      std::uint64_t rows = 0;
#pragma GCC unroll 4
      for (std::size_t part = 0; part < parts; ++part) {
        const auto sum = sums[i * parts + part];
        rows |= mask_bits(bytes, hn::Eq(hn::Min(sum, hn::Set(bytes, limit)), sum)) << (part * byte_lanes);
      }
      passed.rows[chosen[i]] = rows;
      passed.panels |= PanelSet{rows != 0} << chosen[i];
    }
  }

  std::vector<Column> terms_;
  float least_ = 0;
  float slack_ = 0;
  float steps_in_one_ = 0;
};

}  // namespace synthwatch::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
