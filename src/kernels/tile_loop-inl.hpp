// The one loop that finds near rows. Included once for each instruction set.

HWY_BEFORE_NAMESPACE();
namespace synthwatch::HWY_NAMESPACE {

using TileValues = float[tile_rows];
/// For each query of a group, a value below which no row in each box of a set lies.
using SetBounds = float[group_queries][set_boxes];

/// The values of a whole group against whole panels.
template <PairTerm term>
HWY_NOINLINE HWY_FLATTEN void fill_panels(const QueryGroup& group, const PackedBase& base,
                                          std::size_t first_panel, PanelSet panels, TileValues* values) {
  for (; panels != 0; panels &= panels - 1) {
    const std::size_t panel = std::countr_zero(panels);
    for (std::size_t lane = 0; lane < panel_rows; lane += RowSource::vectors * lanes) {
      Sums<RowSource> sums;
      pair_values<term>(group, RowSource{base.panel(first_panel + panel), lane}, sums);
      each_sum<RowSource>([&](std::size_t q, std::size_t v) HWY_ATTR {
        hn::Store(sums[q][v], floats, values[q] + panel * panel_rows + lane + v * lanes);
      });
    }
  }
}

/// The same values, to the bit, of one query against some vectors.
template <PairTerm term>
HWY_NOINLINE HWY_FLATTEN void fill_places(const QueryGroup& group, std::size_t member, const PackedBase& base,
                                          std::size_t first_panel, std::span<const std::uint16_t> places,
                                          float* values) {
  for (std::size_t first = 0; first < places.size(); first += PickedSource::vectors) {
    const auto place = [&](std::size_t v) { return places[std::min(first + v, places.size() - 1)]; };
    PickedSource source{member};
    each_sum<PickedSource>([&](std::size_t, std::size_t v) {
      source.starts[v] = reinterpret_cast<const float*>(base.panel(first_panel + place(v) / panel_rows)) +
                         place(v) % panel_rows;
    });
    Sums<PickedSource> sums;
    pair_values<term>(group, source, sums);
    each_sum<PickedSource>([&](std::size_t, std::size_t v)
                               HWY_ATTR { hn::Store(sums[0][v], floats, values + place(v)); });
  }
}

template <PairTerm term>
HWY_NOINLINE HWY_FLATTEN void fill_bounds(const QueryGroup& group, const BoxColumn* boxes,
                                          SetBounds& bounds) {
  for (std::size_t lane = 0; lane < set_boxes; lane += lanes) {
    Sums<BoxSource> sums;
    pair_values<term>(group, BoxSource{boxes, lane}, sums);
    each_sum<BoxSource>([&](std::size_t q, std::size_t) HWY_ATTR {
      hn::Store(hn::Sub(sums[q][0], hn::Set(floats, bound_slack(term))), floats, bounds[q] + lane);
    });
  }
}

struct Fillers {
  decltype(&fill_panels<PairTerm::squared>) panels;
  decltype(&fill_places<PairTerm::squared>) places;
  decltype(&fill_bounds<PairTerm::squared>) bounds;
};

template <PairTerm term>
constexpr Fillers fillers_of{fill_panels<term>, fill_places<term>, fill_bounds<term>};
constexpr std::array fillers{fillers_of<PairTerm::squared>, fillers_of<PairTerm::gower>,
                             fillers_of<PairTerm::log_rank>};

/// The bound of a tile that the query has seen or may not see. It is within no reach.
constexpr float closed = std::numeric_limits<float>::quiet_NaN();

/// Leaves open the `count` smallest bounds, and of equal ones the first.
inline void close_all_but(std::size_t count, std::span<float> bounds) {
  if (bounds.size() <= count) return;
  const auto count_within = [&](std::uint32_t bits) {
    const float limit = from_ordered_bits(bits);
    std::uint32_t found = 0;
    for (const float bound : bounds) found += bound <= limit ? 1 : 0;
    return found;
  };
  // Bisection, until `low` leaves just enough open, or `high` is next to it and leaves too many.
  std::uint32_t low = ordered_bits(-infinity);
  std::uint32_t high = ordered_bits(infinity);
  std::size_t open = 0;
  while (open < count && high - low > 1) {
    const std::uint32_t middle = low + (high - low) / 2;
    const std::size_t found = count_within(middle);
    (found > count ? high : low) = middle;
    open = found > count ? open : found;
  }
  const float tied = from_ordered_bits(high);
  const float limit = from_ordered_bits(low);
  std::size_t place = 0;
  for (; open < count; ++place) {
    open += bounds[place] == tied ? 1 : 0;
    bounds[place] = bounds[place] <= tied ? bounds[place] : closed;
  }
  for (float& bound : bounds.subspan(place)) bound = bound <= limit ? bound : closed;
}

/// Runs a block of queries over the base a tile at a time, so that each tile is read from the cache. When
/// pruning it starts with the nearest tiles, and a row is compared with a query only if its tile's box, its
/// panel's box and its bins are all within the query's reach.
class BlockScan {
 public:
  BlockScan(const ScanJob& job, std::span<const std::size_t> queries)
      : job_(job),
        fill_(fillers[static_cast<std::size_t>(job.request.term)]),
        queries_(queries),
        same_weights_(job.queries.cells.columns(), job.queries.mismatch),
        lists_(1 + job.result.without_column.size()),
        best_(queries.size() * lists_, job.result.neighbours.count(), BestRows::vacant),
        reaches_(queries.size()),
        tile_bounds_(queries.size(), job.base.tiles() + set_boxes, -infinity),
        is_far_(queries.size() / group_queries + 1, job.base.tiles()),
        bin_terms_(queries.size()) {
    for (std::size_t first = 0; first < queries.size(); first += group_queries) {
      // The last query stands in for those past the end.
      groups_.emplace_back(job.queries, same_weights_, [&](std::size_t member) {
        return queries[std::min(first + member, queries.size() - 1)];
      });
    }
    for (std::size_t i = 0; i < queries.size(); ++i) update_reach(i / group_queries, i % group_queries);
  }

  void run() {
    Indices order = first_indices(job_.base.tiles());
    if (job_.prunes && order.size() > 1) order = start_with_nearest_tiles();
    for (const std::size_t tile : order) {
      check_cancelled();
      for (std::size_t group = 0; group < groups_.size(); ++group) {
        if (is_far_(group, tile) == 0) visit(group, tile);
      }
    }
    for (std::size_t i = 0; i < queries_.size(); ++i) {
      list_of(i).write(job_.result.neighbours, queries_[i]);
      for (std::size_t column = 0; column + 1 < lists_; ++column)
        list_of(i, column + 1).write(job_.result.without_column[column], queries_[i]);
    }
  }

 private:
  using GroupPanels = std::array<PanelSet, group_queries>;

  [[nodiscard]] std::size_t members_of(std::size_t group) const {
    return std::min(group_queries, queries_.size() - group * group_queries);
  }
  [[nodiscard]] std::size_t panels_in(std::size_t tile) const {
    return std::min(tile_panels, job_.base.panels() - tile * tile_panels);
  }
  BestRows list_of(std::size_t query, std::size_t list = 0) {
    return BestRows(best_.row(query * lists_ + list));
  }

  /// Takes each group through its own nearest tile, and returns the tiles nearest to the whole block first.
  Indices start_with_nearest_tiles() {
    const std::size_t tiles = job_.base.tiles();
    // Whatever the limit, the lists must fill.
    const std::size_t most_tiles =
        std::max(job_.request.most_rows / tile_rows, best_.columns() / tile_rows + 2);
    std::vector<float> from_block(tiles);
    for (std::size_t group = 0; group < groups_.size(); ++group) {
      std::vector<float> from_group(tiles);
      for (std::size_t first = 0; first < tiles; first += set_boxes) {
        fill_.bounds(groups_[group], job_.base.tile_boxes(first), bounds_);
        for (std::size_t member = 0; member < members_of(group); ++member)
          std::memcpy(&tile_bounds_(group * group_queries + member, first), bounds_[member],
                      sizeof bounds_[member]);
      }
      const std::size_t first = group * group_queries;
      for (std::size_t query = first; query < first + members_of(group); ++query) {
        std::ranges::transform(from_group, tile_bounds_.row(query), from_group.begin(), std::plus());
        close_all_but(most_tiles, tile_bounds_.row(query).first(tiles));
      }
      visit(group, std::ranges::min_element(from_group) - from_group.begin());
      const std::span<std::uint8_t> is_far = is_far_.row(group);
      std::ranges::fill(is_far, 1);
      for (std::size_t query = first; query < first + members_of(group); ++query) {
        std::ranges::transform(
            is_far, tile_bounds_.row(query), is_far.begin(),
            [reach = reaches_[query]](std::uint8_t far, float bound) { return bound <= reach ? 0 : far; });
      }
      std::ranges::transform(from_block, from_group, from_block.begin(), std::plus());
    }
    Indices order = first_indices(tiles);
    std::ranges::sort(order, {}, [&](std::size_t tile) { return from_block[tile]; });
    return order;
  }

  [[nodiscard]] PanelSet panels_within(float reach, std::size_t member) const {
    PanelSet panels = 0;
    for (std::size_t lane = 0; lane < tile_panels; lane += lanes)
      panels |= mask_bits(floats, hn::Le(hn::Load(floats, bounds_[member] + lane), hn::Set(floats, reach)))
                << lane;
    return panels;
  }

  void visit(std::size_t group, std::size_t tile) {
    const std::size_t first = group * group_queries;
    GroupPanels panels{};
    bool is_first = false;
    for (std::size_t member = 0; member < members_of(group); ++member) {
      if (!(std::exchange(tile_bounds_(first + member, tile), closed) <= reaches_[first + member])) continue;
      panels[member] = (PanelSet{1} << panels_in(tile)) - 1;
      is_first |= reaches_[first + member] == infinity;
    }
    if (panels == GroupPanels{}) return;
    if (job_.prunes) {
      fill_.bounds(groups_[group], job_.base.panel_boxes(tile), bounds_);
      for (std::size_t member = 0; member < members_of(group); ++member)
        panels[member] &= panels_within(reaches_[first + member], member);
    }
    if (is_first || !sieve_pays()) return compare_together(group, tile, panels);
    for (std::size_t member = 0; member < group_queries; ++member) {
      if (panels[member] != 0) compare_sifted(group, member, tile, panels[member]);
    }
  }

  /// A vector that passes costs about twice what it does in a whole panel. A few tiles show the share.
  [[nodiscard]] bool sieve_pays() const {
    return job_.sieve != nullptr && 2 * passed_vectors_ < sifted_vectors_ + 64 * tile_rows / lanes;
  }

  void compare_sifted(std::size_t group, std::size_t member, std::size_t tile, PanelSet panels) {
    const std::size_t query = group * group_queries + member;
    Places places;
    bin_terms_[query].sift(job_, groups_[group], member, reaches_[query], tile * tile_panels, panels, places);
    sifted_vectors_ += std::popcount(panels) * (panel_rows / lanes);
    passed_vectors_ += places.all().size();
    if (places.all().empty()) return;
    fill_.places(groups_[group], member, job_.base, tile * tile_panels, places.all(), values_[member]);
    hide_non_rows(group, member, tile);
    Places near;
    for (const std::size_t place : places.all())
      near.add_if(is_within(reaches_[query], member, place), place);
    collect(group, member, tile, near);
  }

  void compare_together(std::size_t group, std::size_t tile, const GroupPanels& panels) {
    const PanelSet of_any = std::reduce(panels.begin(), panels.end(), PanelSet{0}, std::bit_or());
    fill_.panels(groups_[group], job_.base, tile * tile_panels, of_any, values_);
    for (std::size_t member = 0; member < members_of(group); ++member) {
      const std::size_t query = group * group_queries + member;
      if (panels[member] == 0) continue;
      hide_non_rows(group, member, tile);
      if (best_.columns() > 0 && reaches_[query] == infinity) {
        list_of(query).expect(bound_on_smallest(best_.columns(), values_[member], panels[member]));
        update_reach(group, member);
      }
      const float reach = reaches_[query];
      Places near;
      for (PanelSet left = panels[member]; left != 0; left &= left - 1) {
        const std::size_t first = std::countr_zero(left) * panel_rows;
#pragma GCC unroll 4
        for (std::size_t lane = 0; lane < panel_rows; lane += lanes)
          near.add_if(is_within(reach, member, first + lane), first + lane);
      }
      collect(group, member, tile, near);
    }
  }

  HWY_INLINE bool is_within(float reach, std::size_t member, std::size_t place) const {
    return !hn::AllFalse(floats, hn::Le(hn::Load(floats, values_[member] + place), hn::Set(floats, reach)));
  }

  /// The places past the last row, and the query's own, hold no row for it.
  HWY_INLINE void hide_non_rows(std::size_t group, std::size_t member, std::size_t tile) {
    const std::size_t first = tile * tile_rows;
    for (std::size_t place = job_.base.size(); place < first + panels_in(tile) * panel_rows; ++place)
      values_[member][place - first] = infinity;
    if (job_.request.own_rows.empty()) return;
    const std::size_t place =
        job_.base.place_of(job_.request.own_rows[queries_[group * group_queries + member]]);
    if (place / tile_rows == tile) values_[member][place - first] = infinity;
  }

  void collect(std::size_t group, std::size_t member, std::size_t tile, const Places& near) {
    if (near.all().empty()) return;
    const std::size_t query = group * group_queries + member;
    const TileRow row{values_[member], job_.base, tile * tile_panels, near.all()};
    for (std::size_t i = 0; i < job_.request.radii.size(); ++i)
      job_.result.counts(queries_[query], i) += count_below(row, job_.request.radii[i]);
    if (best_.columns() == 0) return;
    collect_neighbours(row, list_of(query));
    for (std::size_t column = 0; column + 1 < lists_; ++column)
      collect_without(column, row, groups_[group], member, list_of(query, column + 1),
                      list_of(query).worst());
    update_reach(group, member);
  }

  void update_reach(std::size_t group, std::size_t member) {
    const std::size_t query = group * group_queries + member;
    float reach = best_.columns() > 0 ? list_of(query).worst() : -infinity;
    if (lists_ > 1) reach = reach_without_a_column(groups_[group], member, reach);
    for (const float radius : job_.request.radii) reach = std::max(reach, radius);
    reaches_[query] = reach;
  }

  HWY_ALIGN TileValues values_[group_queries];
  HWY_ALIGN SetBounds bounds_;
  const ScanJob& job_;
  Fillers fill_;
  std::span<const std::size_t> queries_;
  std::vector<float> same_weights_;
  std::vector<QueryGroup> groups_;
  /// Each query has a list on all columns, and perhaps one without each.
  std::size_t lists_;
  Matrix<std::uint64_t> best_;
  /// For each query, the largest value that could still change its result.
  std::vector<float> reaches_;
  /// With room for the whole of the last set.
  Matrix<float> tile_bounds_;
  /// For each group and tile, whether the tile is known to be out of every member's reach.
  Matrix<std::uint8_t> is_far_;
  std::vector<BinTerms> bin_terms_;
  std::size_t sifted_vectors_ = 0;
  std::size_t passed_vectors_ = 0;
};

inline void scan_block(const ScanJob& job, std::span<const std::size_t> queries) {
  BlockScan(job, queries).run();
}

}  // namespace synthwatch::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
