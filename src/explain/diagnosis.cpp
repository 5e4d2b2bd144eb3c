#include "explain/diagnosis.hpp"

#include <cmath>

#include "attacks/membership/subsets/subsets.hpp"
#include "explain/carriers.hpp"
#include "persons/profiles.hpp"
#include "sections/membership/label_free.hpp"
#include "sections/row_case.hpp"
#include "stats/summaries.hpp"

namespace synthwatch {
namespace {

/// A leak of an earlier kind here also shows in the attacks on the later kinds, but not the other way round.
constexpr std::array widest_first{Mechanism::history, Mechanism::near_copies, Mechanism::reused_values,
                                  Mechanism::few_columns, Mechanism::fine_statistics};
/// An attack does about as well as the best from this part of its z on.
constexpr double nearly_as_well = 0.85;
/// The best of all attacks' `SuspectedMembers::z` seldom gets so far by chance.
constexpr double z_beyond_chance = 4.5;
/// Once a leak is proven, an attack that gets so far more likely sees it than not.
constexpr double z_beside_proof = 3.5;
/// Between noise, whose pull is 0, and points on a line between two people, whose pull is about a half.
constexpr double pull_of_blends = 0.3;

/// How much better the offset `moved` from a person points at one of their neighbours than away from one, as
/// cosines. Noise has no direction, and a blend is drawn towards its other ends. It moves in every column in
/// which they differ, where a copy with a few cells replaced moves in those alone.
double pull_of(std::span<const float> person, std::span<const float> moved, const Matrix<float>& neighbours) {
  double towards = 0;
  double away = 0;
  for (std::size_t row = 0; row < neighbours.rows(); ++row) {
    double both = 0;
    double own = 0;
    double other = 0;
    int differing = 0;
    int followed = 0;
    for (std::size_t i = 0; i < person.size(); ++i) {
      const double step = moved[i] - person[i];
      const double gap = neighbours(row, i) - person[i];
      both += step * gap;
      own += step * step;
      other += gap * gap;
      differing += gap != 0 ? 1 : 0;
      followed += gap != 0 && step != 0 ? 1 : 0;
    }
    if (2 * followed <= differing) continue;
    towards = std::max(towards, both / std::sqrt(own * other));
    away = std::max(away, -both / std::sqrt(own * other));
  }
  return towards - away;
}

/// Tells apart the three ways in which a release can sit on whole rows.
Mechanism whole_row_mechanism(const View& view, const Indices& suspects) {
  const auto typical = [&](const auto& of_target) {
    return median(tabulate(suspects.size(), [&](std::size_t i) { return double{of_target(suspects[i])}; }));
  };
  const Neighbours& near = view.nearest_release();
  if (typical([&](std::size_t i) { return near.values(i, 0); }) == 0) return Mechanism::copies;
  if (view.standardiser().measurements() < 2) return Mechanism::near_copies;
  const Encoded numbers = view.encode(Space::numbers);
  const Matrix<std::uint32_t>& neighbours = view.candidate_costs(Space::numbers).rows;
  const double pull = typical([&](std::size_t i) {
    const Indices others(neighbours.row(i).begin(), neighbours.row(i).end());
    return pull_of(numbers.candidates.cells.row(i), numbers.release.cells.row(near.rows(i, 0)),
                   numbers.candidates.cells.take(others));
  });
  return pull > pull_of_blends ? Mechanism::blends : Mechanism::near_copies;
}

std::vector<Carrier> carriers_in(const View& view, const Labels& labels, Mechanism mechanism,
                                 const Indices& suspects) {
  if (mechanism == Mechanism::reused_values) return reuse_by_column(view, labels);
  if (mechanism == Mechanism::fine_statistics) return counts_by_column(view, labels);
  if (mechanism != Mechanism::few_columns || view.subsets().likeliest.empty())
    return closeness_by_column(view, labels, suspects, first_indices(view.candidates.width()));
  std::vector<Carrier> carriers = closeness_by_column(view, labels, suspects, view.subsets().likeliest);
  // Each further group of columns may come from another row.
  for (const ColumnSubset& other : view.subsets().convincing) {
    if (other.columns == view.subsets().likeliest) continue;
    const std::vector<Carrier> more = closeness_by_column(view, labels, suspects, other.columns);
    for (std::size_t i = 0; i < more.size(); ++i) {
      if (more[i].z > carriers[i].z) carriers[i] = more[i];
    }
  }
  return carriers;
}

/// Whether all the columns stay the same within a person.
bool are_fixed(const Cohort& cohort, const std::vector<std::string>& columns) {
  return std::ranges::none_of(cohort.tables, [&](const PersonTable& table) {
    return table.has_histories && std::ranges::any_of(table.changing, [&](std::size_t column) {
             return contains(columns, table.link.prefix() + table.features(0).field(column).name);
           });
  });
}

Diagnosis diagnose_histories(const Case& audited, const Indices& suspects) {
  std::vector<Carrier> carriers = carriers_in(*audited.view, audited.labels, Mechanism::history, suspects);
  const Cohort& cohort = *audited.persons.cohort;
  // Table by table, since a release may keep one history of a person and make up the others.
  for (const PersonTable& table : cohort.tables) {
    if (!table.has_histories) continue;
    const SequenceView sequences(audited, {&table, 1});
    std::ranges::move(carriers_in(*sequences.view, audited.labels, Mechanism::history, suspects),
                      std::back_inserter(carriers));
  }
  const std::vector<std::string> columns = source_columns(cohort, clear_carriers(std::move(carriers)));
  return {!columns.empty() && are_fixed(cohort, columns) ? Mechanism::near_copies : Mechanism::history,
          columns};
}

/// A leak in the rows of one table or several.
Diagnosis diagnose_tables(const Case& audited, Mechanism mechanism, const Indices& suspects) {
  std::vector<Carrier> carriers;
  for (const PersonTable& table : audited.persons.cohort->tables) {
    const RowCase rows(audited, table);
    if (!rows.can_be_attacked()) continue;
    for (Carrier& carrier :
         carriers_in(*rows.rows().view, rows.rows().labels, mechanism, rows.owned_by(suspects))) {
      carrier.column.insert(0, table.link.prefix());
      carriers.push_back(std::move(carrier));
    }
  }
  return {mechanism, clear_carriers(std::move(carriers))};
}

}  // namespace

Diagnosis diagnose(const Case& audited, const std::vector<Witness>& witnesses, bool is_proven) {
  const double best = witnesses.empty() ? 0 : witnesses.front().suspects.z;
  if (best <= (is_proven ? z_beside_proof : z_beyond_chance)) return {};
  const Witness& chosen = *std::ranges::min_element(witnesses, {}, [&](const Witness& witness) {
    return std::pair(witness.suspects.z < nearly_as_well * best,
                     std::ranges::find(widest_first, witness.attack->mechanism));
  });
  const Mechanism mechanism = chosen.attack->mechanism;
  const Indices& members = chosen.suspects.members;
  if (mechanism == Mechanism::history) return diagnose_histories(audited, members);
  if (audited.persons.cohort != nullptr) return diagnose_tables(audited, mechanism, members);
  return {mechanism == Mechanism::near_copies ? whole_row_mechanism(*audited.view, members) : mechanism,
          clear_carriers(carriers_in(*audited.view, audited.labels, mechanism, members))};
}

}  // namespace synthwatch
