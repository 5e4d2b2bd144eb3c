// The inner loops of `GaussianSums`. Included once for each instruction set.

HWY_BEFORE_NAMESPACE();
namespace synthwatch::HWY_NAMESPACE {

/// sum + 2^x, the power within 4e-6, for x up to 100. It is never below 2^-100, which keeps slow denormals
/// out.
HWY_INLINE Vector add_power_of_two(Vector sum, Vector x) {
  const hn::RebindToSigned<Floats> integers;
  // Adding it leaves round(x) + 127 in the low bits, which is the exponent of a float.
  const Vector rounder = hn::Set(floats, 0x1.8p23F + 127);
  x = hn::Max(x, hn::Set(floats, -100));
  const Vector whole = hn::Add(x, rounder);
  const Vector rest = hn::Sub(x, hn::Sub(whole, rounder));
  Vector power = hn::MulAdd(rest, hn::Set(floats, 9.5701019e-3F), hn::Set(floats, 5.5917860e-2F));
  power = hn::MulAdd(rest, power, hn::Set(floats, 0.24024745F));
  power = hn::MulAdd(rest, power, hn::Set(floats, 0.69312181F));
  power = hn::MulAdd(rest, power, hn::Set(floats, 0.99999926F));
  return hn::MulAdd(power, hn::BitCast(floats, hn::ShiftLeft<23>(hn::BitCast(integers, whole))), sum);
}

/// A sum of powers of two, kept relative to one of the largest so that it can neither underflow nor overflow.
class ShiftedSum {
 public:
  template <std::size_t count>
  HWY_INLINE void add(const Vector (&exponents)[count]) {
    constexpr float headroom =
        60;  // Raising the shift is slow, and seldom needed with so many bits to spare.
    Vector top = exponents[0];
#pragma GCC unroll 4
    for (std::size_t i = 1; i < count; ++i) top = hn::Max(top, exponents[i]);
    if (HWY_UNLIKELY(!hn::AllFalse(floats, hn::Gt(top, hn::Set(floats, ceiling_))))) {
      const float shift = hn::GetLane(hn::MaxOfLanes(floats, top));
      const Vector shrink = add_power_of_two(hn::Zero(floats), hn::Set(floats, shift_ - shift));
      // What would become a denormal is nothing beside the new term.
      const Vector kept = hn::IfThenZeroElse(hn::Lt(shrink, hn::Set(floats, 0x1p-99F)), shrink);
      hn::Store(hn::Mul(hn::Load(floats, sums_), kept), floats, sums_);
      shift_ = shift;
      ceiling_ = shift + headroom;
    }
    Vector sum = hn::Zero(floats);
#pragma GCC unroll 4
    for (const Vector& exponent : exponents)
      sum = add_power_of_two(sum, hn::Sub(exponent, hn::Set(floats, shift_)));
    hn::Store(hn::Add(sum, hn::Load(floats, sums_)), floats, sums_);
  }

  /// To base 2.
  [[nodiscard]] double logarithm() const {
    return std::log2(std::reduce(sums_, sums_ + lanes, 0.0)) + shift_;
  }

 private:
  HWY_ALIGN float sums_[lanes] = {};
  float shift_ = std::numeric_limits<float>::lowest();
  float ceiling_ = shift_;
};

HWY_INLINE void add_panel(const QueryGroup& group, const PanelColumn* panel, const PanelColumn& offsets,
                          ShiftedSum* totals) {
  for (std::size_t lane = 0; lane < panel_rows; lane += RowSource::vectors * lanes) {
    const RowSource source{panel, lane};
    Sums<RowSource> exponents;
    each_sum<RowSource>([&](std::size_t q, std::size_t v) HWY_ATTR {
      exponents[q][v] = hn::Load(floats, offsets.cells + lane + v * lanes);
    });
    fold_columns(group, source, 0, group.numbers, exponents,
                 [](Vector sum, Vector x, Vector y, Vector) HWY_ATTR { return hn::MulAdd(x, y, sum); });
    add_codes(group, source, exponents);
#pragma GCC unroll 4
    for (std::size_t q = 0; q < group_queries; ++q) totals[q].add(exponents[q]);
  }
}

inline HWY_FLATTEN std::vector<double> sum_block(const PowerSumJob& job) {
  constexpr std::size_t cached_bytes = 20'000;  // This much of the base stays in the first-level cache.
  const Points& queries = job.queries;
  const std::vector<float> same_weights(queries.cells.columns(), queries.mismatch);
  std::vector<ShiftedSum> totals(queries.rows() + group_queries);
  const std::size_t step = 1 + cached_bytes / (sizeof(PanelColumn) * (queries.cells.columns() + 1));
  for (std::size_t from = 0; from < job.base.panels(); from += step) {
    for (std::size_t first = 0; first < queries.rows(); first += group_queries) {
      const QueryGroup group(queries, same_weights, [&](std::size_t member) {
        return std::min(first + member, queries.rows() - 1);
      });
      for (std::size_t panel = from; panel < std::min(from + step, job.base.panels()); ++panel)
        add_panel(group, job.base.panel(panel), job.offsets[panel], &totals[first]);
    }
  }
  return tabulate(queries.rows(), [&](std::size_t query) { return totals[query].logarithm(); });
}

inline void offset_panels(const PackedBase& base, std::span<const float> axis, float factor,
                          std::span<const PanelColumn> squares, std::span<PanelColumn> offsets) {
  for (std::size_t panel = 0; panel < base.panels(); ++panel) {
    for (std::size_t lane = 0; lane < panel_rows; lane += lanes) {
      Vector along = hn::Zero(floats);
      for (std::size_t i = 0; i < axis.size(); ++i)
        along =
            hn::MulAdd(hn::Set(floats, axis[i]), hn::Load(floats, base.panel(panel)[i].cells + lane), along);
      const Vector square = hn::Load(floats, squares[panel].cells + lane);
      hn::Store(hn::NegMulAdd(hn::Set(floats, factor), square, hn::Mul(along, along)), floats,
                offsets[panel].cells + lane);
    }
  }
}

}  // namespace synthwatch::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
