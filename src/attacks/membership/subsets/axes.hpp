#pragma once

#include <optional>
#include <span>
#include <vector>

#include "base/sequences.hpp"
#include "table/frame.hpp"

namespace synthwatch {

/// A column, or the time between two date columns, mapped to places in [0, 1). Numbers are spread about
/// evenly by the candidates' quantiles, categories are scattered, and a missing value is at 0, apart from the
/// rest.
class SubsetAxis {
 public:
  /// With `since`, the axis is the time from that column to `column`.
  SubsetAxis(const Frame& candidates, std::size_t column, std::optional<std::size_t> since = {});

  [[nodiscard]] float place(const Frame& frame, std::size_t row) const;
  /// The one or two columns that it reads.
  [[nodiscard]] Indices columns() const;
  /// Whether it has so few values that each can be counted apart.
  [[nodiscard]] bool is_coarse() const { return is_coarse_; }

 private:
  [[nodiscard]] double value(const Frame& frame, std::size_t row) const;

  std::size_t column_;
  std::optional<std::size_t> since_;
  bool is_category_;
  bool is_coarse_ = true;
  /// Distinct and ascending. Their places are evenly spaced.
  std::vector<double> knots_;
};

/// The candidates, followed by a random sample of the release, on every axis on which the candidates differ.
class PlacedRows {
 public:
  PlacedRows(const Frame& candidate_rows, const Frame& release, std::uint64_t seed);

  struct Placed {
    SubsetAxis axis;
    /// One for each row.
    std::vector<float> places;
    /// The candidates from the lowest place to the highest, and those places.
    std::vector<std::uint32_t> order;
    std::vector<float> sorted;
  };

  std::size_t candidates;
  std::size_t rows;
  std::vector<Placed> axes;

  /// At most so many release rows, and candidates, chosen at random. A search measures how near the first lie
  /// to the candidates. The second show how near other real rows do.
  [[nodiscard]] Indices probes(std::size_t most) const;
  [[nodiscard]] Indices controls(std::size_t most) const;
  /// `usual`, or up to four times as many: links are less sure in a large table, and copies are rarer in a
  /// release that is larger than its source.
  [[nodiscard]] std::size_t probes_needed(std::size_t usual) const;

 private:
  Indices shuffled_candidates_;
};

/// Some axes in which release rows may be blurred copies of candidates.
struct Subset {
  Indices axes;
  /// On each, how far a copy typically lies from its source.
  std::vector<float> blurs;
  /// The evidence as a z score, not corrected for the search.
  double merit = 0;
};

/// Keeps the `most` subsets of highest merit, best first, and of those with the same axes only the best.
void keep_best(std::vector<Subset>& subsets, std::size_t most);

}  // namespace synthwatch
