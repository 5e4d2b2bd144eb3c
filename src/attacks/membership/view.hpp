#pragma once

#include <array>
#include <cstdint>
#include <memory>

#include "attacks/membership/matching.hpp"
#include "base/lazy.hpp"
#include "space/density.hpp"
#include "space/quantiles.hpp"
#include "space/ranks.hpp"
#include "space/standardiser.hpp"
#include "synthwatch/audit.hpp"

namespace synthwatch {

/// One for each target, higher for "member".
using Scores = std::vector<double>;

/// The encodings in which rows are matched. Generators blur rows in different ways, and each finds another.
enum class Space {
  standard,   ///< Standardised by the release, with categories one-hot.
  whitened,   ///< The same with the numbers' correlations taken out.
  quantiles,  ///< Normal scores among the candidates, where an unequal code costs little.
  numbers,    ///< The measurements alone.
  ranks,      ///< The product over columns of the share of rows between two cells.
};

inline constexpr std::array all_spaces{Space::standard, Space::whitened, Space::quantiles, Space::numbers,
                                       Space::ranks};

inline PairTerm term_of(Space space) {
  return space == Space::ranks ? PairTerm::log_rank : PairTerm::squared;
}

struct BinnedTables;
struct FoundSubsets;

/// What a membership attacker sees: candidates and a release, and no labels. Encodings, neighbour lists and
/// densities are computed when first asked for, from any thread, and shared.
class View {
 public:
  /// Every neighbour list has at least this many rows, if the tables have.
  static constexpr std::size_t usual_neighbours = 10;

  /// The first `target_count` candidates are scored. The release must outlive the view.
  View(Frame candidate_rows, std::size_t target_count, const Frame& release_rows,
       const AttackParameters& attack_parameters, std::uint64_t random_seed);

  const Frame candidates;
  const std::size_t targets;
  const Frame& release;
  const AttackParameters parameters;
  const std::uint64_t seed;

  /// Fitted on the release, and on the candidates where that is constant.
  [[nodiscard]] const Standardiser& standardiser() const;
  /// The standard space. Its cells, taken as plain numbers, are the ordinal encoding.
  [[nodiscard]] const Encoded& standard() const;
  [[nodiscard]] const Points& standard_targets() const;
  /// The candidates and the release, ranked together.
  [[nodiscard]] const std::array<Ranked, 2>& ranked() const;
  /// Not kept, to save memory.
  [[nodiscard]] Encoded encode(Space space) const;

  /// Squared distances from each target to its nearest release rows, one-hot and ordinal.
  [[nodiscard]] const Neighbours& nearest_release() const;
  [[nodiscard]] const Neighbours& nearest_release_ordinal() const;
  /// Squared distances from each target to its nearest other candidates, one-hot.
  [[nodiscard]] const Neighbours& nearest_candidates() const;
  /// One more pass over the release: `dpi`'s neighbours, and the counts within `monte_carlo`'s radius and
  /// `local_neighborhood`'s.
  [[nodiscard]] const ScanResult& surroundings() const;
  /// The release's log density at each target.
  [[nodiscard]] const Scores& release_density() const;

  /// Costs from each target to its nearest release rows, and to its nearest other candidates. The second only
  /// tells how crowded a place is, so among many candidates it may miss a few, except in the standard space.
  [[nodiscard]] const Neighbours& release_costs(Space space) const;
  [[nodiscard]] const Neighbours& candidate_costs(Space space) const;
  [[nodiscard]] const Rivalry& rivalry(Space space) const;

  /// The few columns in which the release sits on the candidates. Defined in `subsets/`.
  [[nodiscard]] const FoundSubsets& subsets() const;
  /// Both tables in the bins that the generator seems to have used. Defined in `models/`.
  [[nodiscard]] const BinnedTables& binned() const;

 private:
  template <class Value>
  using BySpace = std::array<Lazy<Value>, all_spaces.size()>;

  enum Side { of_candidates, of_release };

  /// Some rows of one table. Only queries need weights.
  [[nodiscard]] Points encode_rows(Space space, Side side, std::span<const std::size_t> rows,
                                   bool with_weights = true) const;
  [[nodiscard]] Points encode_block(Space space, Side side, std::span<const std::size_t> rows) const;
  [[nodiscard]] const Points& encoded_candidates(Space space) const;
  [[nodiscard]] Points first_targets(const Points& encoded) const {
    return encoded.take(first_indices(targets));
  }

  Lazy<Standardiser> standardiser_;
  Lazy<Encoded> standard_;
  Lazy<Points> standard_targets_;
  Lazy<std::array<Ranked, 2>> ranked_;
  Lazy<LinearMap> whitening_;
  Lazy<QuantileEncoder> quantile_encoder_;
  BySpace<Points> encoded_candidates_;
  Lazy<Neighbours> nearest_release_;
  Lazy<Neighbours> nearest_release_ordinal_;
  Lazy<Neighbours> nearest_candidates_;
  Lazy<ScanResult> surroundings_;
  Lazy<Scores> release_density_;
  BySpace<Neighbours> release_costs_;
  BySpace<Neighbours> candidate_costs_;
  BySpace<Rivalry> rivalry_;
  Lazy<std::shared_ptr<const FoundSubsets>> subsets_;
  Lazy<std::shared_ptr<const BinnedTables>> binned_;
};

/// Some of a view's targets, and real rows that the generator never saw and that are none of those targets.
class Fold {
 public:
  Fold(const View& whole, Indices target_rows, Frame reference_rows);

  const View& view;
  const Indices rows;
  const Frame reference;

  /// These targets and the reference in the view's standard encoding.
  [[nodiscard]] Points standard_targets() const { return view.standard_targets().take(rows); }
  [[nodiscard]] const Points& standard_reference() const;
  [[nodiscard]] const KernelDensity& reference_density() const;
  /// Each target's nearest reference rows, as many as `dpi` needs.
  [[nodiscard]] const Neighbours& nearest_reference() const;

 private:
  Lazy<Points> standard_reference_;
  Lazy<KernelDensity> reference_density_;
  Lazy<Neighbours> nearest_reference_;
};

}  // namespace synthwatch
