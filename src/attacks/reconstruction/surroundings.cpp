#include <cassert>

#include "attacks/reconstruction/candidates.hpp"
#include "attacks/reconstruction/lines.hpp"
#include "base/parallel.hpp"

namespace synthwatch::reconstruction {
namespace {

constexpr std::size_t points_seen = 12;

/// A point within half a step of a candidate is a copy of it.
constexpr double same_place = 0.25;
constexpr std::size_t feature_count = 38;

using Features = std::vector<double>;

/// How often each printed value occurs in each column. Blending fills the valleys between common values.
class ValueCounts {
 public:
  explicit ValueCounts(const Scatter& scatter) : sorted_(scatter.positions.transposed()) {
    for (std::size_t axis = 0; axis < sorted_.rows(); ++axis) std::ranges::sort(sorted_.row(axis));
  }

  void describe(std::span<const double> position, Features& features) const {
    double commonness = 0;
    double prominence = 0;
    double least_prominence = HUGE_VAL;
    double extremes = 0;
    for (std::size_t axis = 0; axis < position.size(); ++axis) {
      const double here = count_within(axis, position[axis], 0.5);
      const double peak = std::log(here / count_within(axis, position[axis], 2.5));
      commonness += std::log(here / static_cast<double>(sorted_.columns()));
      prominence += peak;
      least_prominence = std::min(least_prominence, peak);
      extremes +=
          position[axis] <= sorted_.row(axis).front() || position[axis] >= sorted_.row(axis).back() ? 1 : 0;
    }
    features.insert(features.end(), {commonness, prominence, least_prominence, extremes});
  }

 private:
  [[nodiscard]] double count_within(std::size_t axis, double value, double steps) const {
    const std::span<const double> values = sorted_.row(axis);
    return 0.5 + static_cast<double>(std::ranges::lower_bound(values, value + steps) -
                                     std::ranges::upper_bound(values, value - steps));
  }

  Matrix<double> sorted_;
};

/// Whether pairs of neighbours point at the origin, as at a real row, or pass through it, as at a blend.
void describe_lines(const Fan& fan, Features& features) {
  struct Tally {
    double count = 0;
    double total_surprise = 0;
    double most_surprise = 0;
    double least_misfit = missing;
  };
  Tally rays;
  Tally passes;
  double boxes = 0;
  for (std::size_t second = 1; second < fan.size(); ++second) {
    for (std::size_t first = 0; first < second; ++first) {
      const bool is_in_order = fan.squared_length(first) <= fan.squared_length(second);
      const std::size_t far = is_in_order ? second : first;
      const auto [along, fit] = fan.project(is_in_order ? first : second, far);
      Tally& tally = along > 0 ? rays : passes;
      tally.least_misfit = std::fmin(tally.least_misfit, fit);
      boxes += std::ranges::equal(fan.offset(first), fan.offset(second),
                                  [](double a, double b) { return a * b <= 0; })
                   ? 1
                   : 0;
      if (fit > 1) continue;
      const double unlikely = surprise(fan.offset(far), 2 * std::min(std::abs(along), 1 - along));
      tally.count += 1;
      tally.total_surprise += unlikely;
      tally.most_surprise = std::max(tally.most_surprise, unlikely);
    }
  }
  for (const Tally& tally : {rays, passes})
    features.insert(features.end(),
                    {tally.count, tally.total_surprise, tally.most_surprise, tally.least_misfit});
  features.push_back(boxes);
}

/// Whether the origin sticks out from its neighbours, and shares values with them.
void describe_place(const Fan& fan, std::size_t count, Features& features) {
  count = std::min(count, fan.size());
  const std::size_t dimensions = fan.offset(0).size();
  double squared_pull = 0;
  double outside = 0;
  double edges = 0;
  double shared = 0;
  for (std::size_t axis = 0; axis < dimensions; ++axis) {
    double pull = 0;
    double lowest = HUGE_VAL;
    double highest = -HUGE_VAL;
    for (std::size_t point = 0; point < count; ++point) {
      const double offset = fan.offset(point)[axis];
      pull += offset / std::sqrt(fan.squared_length(point));
      lowest = std::min(lowest, offset);
      highest = std::max(highest, offset);
      shared += std::abs(offset) < 0.5 ? 1 : 0;
    }
    squared_pull += pull * pull;
    outside += lowest * highest > 0 ? 1 : 0;
    edges += lowest * highest >= 0 ? 1 : 0;
  }
  features.insert(features.end(), {squared_pull, outside, edges, shared});
}

/// `nearby` are the points nearest to the candidate, with their squared `distances` in standard deviations.
void describe_neighbours(const Scatter& scatter, const Position& position,
                         std::span<const std::uint32_t> nearby, std::span<const float> distances,
                         Features& features) {
  const Fan all(position, scatter, nearby);
  const auto rows_within = [&](double squared_steps) {
    double rows = 0;
    for (std::size_t rank = 0; rank < all.size(); ++rank) {
      if (all.squared_length(rank) < squared_steps)
        rows += static_cast<double>(scatter.rows[nearby[rank]].size());
    }
    return rows;
  };
  features.insert(features.end(), {rows_within(same_place), rows_within(2.5)});

  Indices others =
      indices_where(all.size(), [&](std::size_t rank) { return all.squared_length(rank) >= same_place; });
  if (others.empty()) return;
  others.resize(std::min(others.size(), points_seen));
  const Fan fan(position, scatter, gather(nearby, others));
  const double radius = distances[others.back()];
  features.insert(features.end(), {fan.squared_length(0),
                                   static_cast<double>(scatter.rows[nearby[others[0]]].size()), radius});
  for (const std::size_t rank : {0, 1, 3})
    features.push_back(radius > 0 ? distances[others[std::min(rank, others.size() - 1)]] / radius : missing);
  describe_lines(fan, features);
  for (const std::size_t count : {1, 3, 8}) describe_place(fan, count, features);
}

}  // namespace

Matrix<float> describe_candidates(const BlendSpace& space, const Scatter& scatter,
                                  std::span<const Candidate> candidates) {
  const Neighbours nearby =
      nearest(space.points(positions_of(space, candidates)), scatter.points, points_seen + 1);
  const ValueCounts counts(scatter);
  Matrix<float> described(candidates.size(), feature_count, NAN);
  parallel_blocks(candidates.size(), 128, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      const Candidate& candidate = candidates[i];
      Features features{static_cast<double>(candidate.lines), static_cast<double>(candidate.crossings),
                        candidate.variance, candidate.misfit, candidate.off_grid};
      counts.describe(candidate.position, features);
      describe_neighbours(scatter, candidate.position, nearby.rows.row(i), nearby.values.row(i), features);
      assert(features.size() <= feature_count);
      // The trees refuse infinity.
      std::ranges::transform(features, described.row(i).begin(), [](double feature) {
        return static_cast<float>(std::clamp(feature, -1e30, 1e30));
      });
    }
  });
  return described;
}

}  // namespace synthwatch::reconstruction
