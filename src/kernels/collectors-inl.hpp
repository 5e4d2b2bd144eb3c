// What is kept of one query's values in a tile. Included once for each instruction set.

HWY_BEFORE_NAMESPACE();
namespace synthwatch::HWY_NAMESPACE {

/// Some of a tile's panels, a bit for each.
using PanelSet = std::uint32_t;

/// A bit for each lane.
template <class Tag>
HWY_INLINE std::uint64_t mask_bits(Tag tag, hn::Mask<Tag> mask) {
  std::uint64_t bits = 0;
  hn::StoreMaskBits(tag, mask, reinterpret_cast<std::uint8_t*>(&bits));
  return bits;
}

/// One query's values against a tile: only in the vectors of rows that may matter.
struct TileRow {
  const float* values;
  const PackedBase& base;
  std::size_t first_panel;
  /// Where those vectors begin in the tile.
  std::span<const std::uint16_t> places;

  HWY_INLINE Vector at(std::size_t place) const { return hn::Load(floats, values + place); }
  HWY_INLINE const std::int32_t* rows(std::size_t place) const {
    return base.rows(first_panel + place / panel_rows) + place % panel_rows;
  }
  HWY_INLINE Vector cells(std::size_t column, std::size_t place) const {
    return hn::Load(floats, base.panel(first_panel + place / panel_rows)[column].cells + place % panel_rows);
  }
};

/// A list of places in a tile that is filled without a branch, since which of them belong is a coin flip.
class Places {
 public:
  HWY_INLINE void add_if(bool belongs, std::size_t place) {
    places_[count_] = static_cast<std::uint16_t>(place);
    count_ += belongs ? 1 : 0;
  }

  [[nodiscard]] std::span<const std::uint16_t> all() const { return {places_.data(), count_}; }

 private:
  std::array<std::uint16_t, tile_rows / lanes> places_;
  std::size_t count_ = 0;
};

/// A query's list of the best rows so far. Each is one integer that sorts by value and then by row.
class BestRows {
 public:
  static constexpr std::uint64_t vacant = std::uint64_t{ordered_bits(infinity)} << 32;

  explicit BestRows(std::span<std::uint64_t> keys) : keys_(keys) {}

  [[nodiscard]] float worst() const { return value_of(keys_.back()); }

  [[nodiscard]] std::uint32_t worst_row() const { return row_of(keys_.back()); }

  /// Tells the list that enough rows will come to fill it, whose values are at most this.
  void expect(float value) {
    for (std::uint64_t& kept : keys_) kept = std::min(kept, key_of(value, INT32_MAX));
  }

  HWY_INLINE void insert(float value, std::uint32_t row) {
    std::uint64_t key = key_of(value, row);
    // Going through the whole list is quicker than a branch that guesses where to stop.
#pragma GCC unroll 2
    for (std::uint64_t& kept : keys_) {
      const std::uint64_t lower = std::min(kept, key);
      key ^= kept ^ lower;
      kept = lower;
    }
  }

  void write(Neighbours& neighbours, std::size_t query) const {
    for (std::size_t i = 0; i < keys_.size(); ++i) {
      neighbours.rows(query, i) = row_of(keys_[i]);
      neighbours.values(query, i) = value_of(keys_[i]);
    }
  }

 private:
  static std::uint64_t key_of(float value, std::uint32_t row) {
    return std::uint64_t{ordered_bits(value)} << 32 | row;
  }
  static std::uint32_t row_of(std::uint64_t key) {
    return static_cast<std::uint32_t>(key);
  }
  static float value_of(std::uint64_t key) {
    return from_ordered_bits(key >> 32);
  }

  std::span<std::uint64_t> keys_;
};

/// Rows on their way into a list. They wait for a few others, so that no branch depends on which lanes they
/// are in.
class Entrants {
 public:
  explicit Entrants(BestRows best) : best_(best) {}

  HWY_INLINE void offer(Vector values, const std::int32_t* rows) {
    const hn::RebindToSigned<Floats> integers;
    const Vector limit = hn::Set(floats, best_.worst());
    const auto is_earlier =
        hn::Lt(hn::Load(integers, rows), hn::Set(integers, static_cast<std::int32_t>(best_.worst_row())));
    const auto is_better =
        hn::Or(hn::Lt(values, limit), hn::And(hn::Eq(values, limit), hn::RebindMask(floats, is_earlier)));
    hn::StoreU(hn::Compress(values, is_better), floats, values_ + count_);
    hn::StoreU(hn::Compress(hn::Load(integers, rows), hn::RebindMask(integers, is_better)), integers,
               rows_ + count_);
    count_ += hn::CountTrue(floats, is_better);
    if (count_ >= most_waiting) enter();
  }

  HWY_INLINE void enter() {
    for (std::size_t i = 0; i < count_; ++i) best_.insert(values_[i], rows_[i]);
    count_ = 0;
  }

 private:
  static constexpr std::size_t most_waiting = 8;

  BestRows best_;
  float values_[most_waiting + lanes];
  std::int32_t rows_[most_waiting + lanes];
  std::size_t count_ = 0;
};

/// A value that `count` of those in the panels do not exceed, and few more: the values are dealt into heaps,
/// and that many heaps have one so small. It spares a list most of the rows that would only pass through it.
HWY_INLINE float bound_on_smallest(std::size_t count, const float* values, PanelSet panels) {
  constexpr std::size_t heaps = 32;
  HWY_ALIGN float least[heaps];
  std::ranges::fill(least, infinity);
  for (; panels != 0; panels &= panels - 1) {
    const float* panel = values + std::countr_zero(panels) * panel_rows;
#pragma GCC unroll 4
    for (std::size_t i = 0; i < heaps; i += lanes) {
      const Vector pair = hn::Min(hn::Load(floats, panel + i), hn::Load(floats, panel + heaps + i));
      hn::Store(hn::Min(hn::Load(floats, least + i), pair), floats, least + i);
    }
  }
  const hn::RebindToSigned<Floats> integers;
  Vector bound = hn::Set(floats, infinity);
  for (std::size_t i = 0; i < heaps; i += lanes) {
    const Vector own = hn::Load(floats, least + i);
    auto no_larger = hn::Zero(integers);
    for (const float other : least)
      no_larger = add_where(hn::RebindMask(integers, hn::Le(hn::Set(floats, other), own)), no_larger,
                            hn::Set(integers, 1));
    const auto is_enough = hn::Gt(no_larger, hn::Set(integers, static_cast<std::int32_t>(count - 1)));
    bound = hn::IfThenElse(hn::RebindMask(floats, is_enough), hn::Min(bound, own), bound);
  }
  return hn::GetLane(hn::MinOfLanes(floats, bound));
}

HWY_INLINE void collect_neighbours(const TileRow& tile, BestRows best) {
  Entrants entrants(best);
  for (const std::size_t place : tile.places) entrants.offer(tile.at(place), tile.rows(place));
  entrants.enter();
}

/// The largest total that can be at most `bound` with one column's Gower term taken off.
HWY_INLINE float reach_without_a_column(const QueryGroup& group, std::size_t member, float bound) {
  const float* weights = group.weights[member];
  return (bound + std::reduce(weights + group.numbers, weights + group.width, 1.0F, std::ranges::max)) *
         1.000001F;
}

/// Takes the column's Gower term off each total. `bound` is the worst value kept on all columns, this tile
/// included: leaving a column out can only lower it.
HWY_INLINE void collect_without(std::size_t column, const TileRow& tile, const QueryGroup& group,
                                std::size_t member, BestRows best, float bound) {
  const Vector x = hn::Set(floats, group.cells[member][column]);
  const Vector weight = hn::Set(floats, group.weights[member][column]);
  const Vector limit = hn::Set(floats, std::min(bound, best.worst()));
  Entrants entrants(best);
  for (const std::size_t place : tile.places) {
    const Vector y = tile.cells(column, place);
    const Vector rest =
        hn::Sub(tile.at(place), column < group.numbers ? gower_term(x, y) : code_term(x, y, weight));
    const auto is_near = hn::Le(rest, limit);
    if (!hn::AllFalse(floats, is_near))
      entrants.offer(hn::IfThenElse(is_near, rest, hn::Set(floats, infinity)), tile.rows(place));
  }
  entrants.enter();
}

HWY_INLINE std::uint32_t count_below(const TileRow& tile, float radius) {
  std::size_t count = 0;
  for (const std::size_t place : tile.places)
    count += hn::CountTrue(floats, hn::Lt(tile.at(place), hn::Set(floats, radius)));
  return static_cast<std::uint32_t>(count);
}

}  // namespace synthwatch::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
