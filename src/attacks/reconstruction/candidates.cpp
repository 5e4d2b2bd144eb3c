#include "attacks/reconstruction/candidates.hpp"

#include <unordered_map>

#include "attacks/reconstruction/lines.hpp"
#include "base/parallel.hpp"

namespace synthwatch::reconstruction {
namespace {

/// Each point draws a line to this many of its neighbours...
constexpr std::size_t lines_of_a_point = 4;
/// ...and crosses them with the lines of this many.
constexpr std::size_t points_crossed = 12;
/// A crossing is at most this many times a pair's length past its end.
constexpr double longest_reach = 3;

bool is_within_reach(const Line& line, double place) {
  return line.beyond(place) <= longest_reach * (line.last - line.first);
}

std::optional<Candidate> crossing_of_pairs(const BlendSpace& space, const Scatter& scatter, const Line& first,
                                           const Line& second) {
  // Lines that share a point cross there.
  if (std::ranges::find_first_of(first.points, second.points) != first.points.end()) return std::nullopt;
  const std::optional<Crossing> crossing = cross(first, second);
  if (!crossing || !is_within_reach(first, crossing->first_place) ||
      !is_within_reach(second, crossing->second_place)) {
    return std::nullopt;
  }
  Candidate candidate{
      .position = space.snapped(crossing->position),
      .witnesses = {scatter.rows[first.end_near(crossing->first_place)][0],
                    scatter.rows[second.end_near(crossing->second_place)][0]},
      .crossings = 1,
      .variance = (first.variance_at(crossing->first_place) + second.variance_at(crossing->second_place)) /
                  crossing->openness,
      .misfit = crossing->misfit,
      .off_grid = 0};
  if (first.beyond(crossing->first_place) > second.beyond(crossing->second_place))
    std::ranges::reverse(candidate.witnesses);
  for (std::size_t axis = 0; axis < candidate.position.size(); ++axis)
    candidate.off_grid =
        std::max(candidate.off_grid, std::abs(candidate.position[axis] - crossing->position[axis]));
  return candidate;
}

/// For each point, where its lines cross those of its neighbours.
std::vector<std::vector<Candidate>> find_crossings(const BlendSpace& space, const Scatter& scatter) {
  const Neighbours neighbours = nearest_others(scatter.points, points_crossed);
  std::vector<std::vector<Line>> lines(scatter.size());
  parallel_blocks(scatter.size(), 256, [&](std::size_t begin, std::size_t end) {
    for (std::size_t point = begin; point < end; ++point) {
      for (std::size_t i = 0; i < std::min(lines_of_a_point, neighbours.count()); ++i)
        lines[point].emplace_back(scatter, Indices{point, neighbours.rows(point, i)});
    }
  });
  const auto crossings_at = [&](std::size_t point) {
    std::vector<Candidate> found;
    for (const std::size_t other : neighbours.rows.row(point)) {
      if (other < point && contains(neighbours.rows.row(other), point)) continue;
      for (const Line& first : lines[point]) {
        for (const Line& second : lines[other]) {
          if (auto candidate = crossing_of_pairs(space, scatter, first, second))
            found.push_back(std::move(*candidate));
        }
      }
    }
    // With few or coarse columns most lines cross, and memory must not follow.
    std::ranges::stable_sort(found, {}, &Candidate::variance);
    found.resize(std::min(found.size(), points_crossed));
    return found;
  };
  std::vector<std::vector<Candidate>> crossings(scatter.size());
  parallel_blocks(scatter.size(), 64, [&](std::size_t begin, std::size_t end) {
    for (std::size_t point = begin; point < end; ++point) crossings[point] = crossings_at(point);
  });
  return crossings;
}

/// Candidates in the order of their first mention, merged by position.
class CandidateList {
 public:
  void add(Candidate candidate) {
    const auto [entry, is_new] = places_.try_emplace(position_key(candidate.position), candidates_.size());
    if (is_new) {
      candidates_.push_back(std::move(candidate));
      return;
    }
    Candidate& known = candidates_[entry->second];
    known.lines = std::max(known.lines, candidate.lines);
    known.crossings += candidate.crossings;
    if (candidate.crossings == 0 || known.variance <= candidate.variance) return;
    known.variance = candidate.variance;
    known.misfit = candidate.misfit;
    known.off_grid = candidate.off_grid;
  }

  [[nodiscard]] std::size_t size() const { return candidates_.size(); }
  std::vector<Candidate> take() && { return std::move(candidates_); }

 private:
  std::unordered_map<std::uint64_t, std::size_t> places_;
  std::vector<Candidate> candidates_;
};

}  // namespace

std::vector<Candidate> find_candidates(const BlendSpace& space, const Scatter& scatter,
                                       std::span<const Junction> junctions) {
  constexpr std::size_t most_witnesses = 15;
  CandidateList list;
  for (std::size_t point = 0; point < scatter.size(); ++point) {
    Indices witnesses = scatter.rows[point];
    witnesses.resize(std::min(witnesses.size(), most_witnesses));
    list.add({space.snapped(scatter[point]), std::move(witnesses)});
  }
  for (const Junction& junction : junctions)
    list.add({junction.position, junction.witnesses, junction.lines()});
  const std::size_t always_kept = list.size();
  for (std::vector<Candidate>& crossings : find_crossings(space, scatter)) {
    for (Candidate& crossing : crossings) list.add(std::move(crossing));
  }
  std::vector<Candidate> candidates = std::move(list).take();
  std::ranges::stable_sort(std::span(candidates).subspan(always_kept), {}, [](const Candidate& candidate) {
    return candidate.variance / static_cast<double>(candidate.crossings);
  });
  candidates.resize(std::min(candidates.size(), always_kept + scatter.size()));
  return candidates;
}

}  // namespace synthwatch::reconstruction
