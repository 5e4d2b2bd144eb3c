#include "measures/close_pairs.hpp"

#include <algorithm>
#include <cmath>

#include "base/parallel.hpp"

namespace synthwatch {
namespace {

/// A person's own rows would fill a list of neighbours. So the people are dealt into this many groups, which
/// are searched apart, and a person hides only those of one group.
constexpr std::size_t person_groups = 8;
/// However many release rows stand out, this many real pairs are kept to show the tail of chance.
constexpr std::size_t fewest_real_pairs = 200;

struct Sighting {
  float value = HUGE_VALF;
  std::uint32_t row = 0;
};

/// The nearest rows seen so far from one real row. The two real ones are of two other people.
struct Vicinity {
  Sighting release;
  Sighting first;
  Sighting second;
};

class PairSearch {
 public:
  PairSearch(const Likeness& likeness, std::span<const std::size_t> persons)
      : likeness_(likeness),
        persons_(persons),
        groups_(std::ranges::max(persons) + 1 < persons.size() ? person_groups : 1),
        seen_(persons.size()) {}

  /// Threads may do this at once for different `rows`.
  void compare(const Indices& rows, const Block& block) {
    if (rows.empty()) return;
    const Points queries = likeness_.real.take(rows);
    const auto search = [&](const Points& points, const Indices& base, std::size_t count, const auto& offer) {
      if (base.empty()) return;
      const Neighbours found =
          base.size() == points.rows()
              ? nearest(queries, points, count, likeness_.term)
              : nearest(queries, {points.cells.take(base), points.codes, points.mismatch}, count,
                        likeness_.term);
      for (std::size_t i = 0; i < rows.size(); ++i) {
        for (std::size_t j = 0; j < found.count(); ++j)
          offer(rows[i], Sighting{found.values(i, j), static_cast<std::uint32_t>(base[found.rows(i, j)])});
      }
    };
    search(likeness_.release, block.release, 1, [&](std::size_t row, Sighting other) {
      if (other.value < seen_[row].release.value) seen_[row].release = other;
    });
    std::vector<Indices> groups(groups_);
    for (const std::size_t row : block.real) groups[persons_[row] % groups_].push_back(row);
    for (const Indices& group : groups)
      search(likeness_.real, group, 3, [&](std::size_t row, Sighting other) { offer_real(row, other); });
  }

  [[nodiscard]] std::vector<ClosePair> pairs_of(const Indices& rows) const {
    std::vector<ClosePair> pairs;
    const auto add = [&](std::size_t row, bool in_release, Sighting nearer, Sighting farther) {
      if (!(nearer.value < farther.value) || std::isinf(farther.value)) return;
      const ClosePair pair{row, nearer.row, in_release, likeness_.lead(nearer.value, farther.value)};
      if (!likeness_.is_left_out || !likeness_.is_left_out(pair)) pairs.push_back(pair);
    };
    for (const std::size_t row : rows) {
      add(row, true, seen_[row].release, seen_[row].first);
      add(row, false, seen_[row].first, seen_[row].second);
    }
    std::ranges::stable_sort(pairs, std::greater(), &ClosePair::lead);
    return pairs;
  }

 private:
  void offer_real(std::size_t row, Sighting other) {
    Vicinity& seen = seen_[row];
    if (persons_[other.row] == persons_[row] || other.value >= seen.second.value) return;
    const bool is_same_person =
        !std::isinf(seen.first.value) && persons_[other.row] == persons_[seen.first.row];
    if (other.value < seen.first.value) std::swap(other, seen.first);
    if (!is_same_person) seen.second = other;
  }

  const Likeness& likeness_;
  std::span<const std::size_t> persons_;
  std::size_t groups_;
  std::vector<Vicinity> seen_;
};

Indices rows_of_leading(const std::vector<ClosePair>& pairs) {
  Indices rows;
  std::size_t real_pairs = 0;
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    real_pairs += pairs[i].in_release ? 0 : 1;
    if (i < most_screened_pairs || (!pairs[i].in_release && real_pairs <= fewest_real_pairs))
      rows.push_back(pairs[i].row);
  }
  std::ranges::sort(rows);
  rows.erase(std::unique(rows.begin(), rows.end()), rows.end());
  return rows;
}

}  // namespace

std::vector<ClosePair> close_pairs(const Likeness& likeness, std::span<const std::size_t> persons,
                                   std::span<const Blocking> blockings) {
  if (persons.empty() || likeness.real.cells.columns() == 0) return {};
  PairSearch search(likeness, persons);
  const Block whole{first_indices(persons.size()), first_indices(likeness.release.rows())};
  for (const Blocking& blocks : blockings)
    parallel_for(blocks.size(), [&](std::size_t i) { search.compare(blocks[i].real, blocks[i]); });
  const Indices rows = blockings.empty() ? whole.real : rows_of_leading(search.pairs_of(whole.real));
  search.compare(rows, whole);
  return search.pairs_of(rows);
}

}  // namespace synthwatch
