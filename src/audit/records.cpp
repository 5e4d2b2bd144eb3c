#include "audit/records.hpp"

#include "persons/cohort.hpp"
#include "sections/membership/scores.hpp"
#include "stats/summaries.hpp"

namespace synthwatch {

namespace {

/// The first table that holds a person, and their first row in it.
std::pair<std::string, std::size_t> first_row_of(const Cohort& cohort, const PersonPlace& place) {
  const PersonTable* first = nullptr;
  for (const auto* tables : {&cohort.tables, &cohort.withheld}) {
    for (const PersonTable& table : *tables) {
      if (!table.rows[place.role].of(place.person).empty() &&
          (first == nullptr || table.place < first->place))
        first = &table;
    }
  }
  return {first->link.name, std::ranges::min(first->rows[place.role].of(place.person))};
}

}  // namespace

Records make_records(const Case& audited, const Section<MembershipFigures>& membership,
                     const std::vector<RowFlag>& flags) {
  std::vector<std::string> train_flags(audited.train.features.rows);
  for (const RowFlag& flag : flags) {
    for (const std::size_t row : flag.rows) {
      if ((" " + train_flags[row] + " ").find(" " + flag.name + " ") == std::string::npos)
        train_flags[row] += (train_flags[row].empty() ? "" : " ") + flag.name;
    }
  }

  const std::vector<ScoredAttack> none;
  const std::vector<ScoredAttack>& attacks = membership.figures ? scores_of(audited) : none;
  Indices order =
      membership.figures
          ? ascending_order(
                std::ranges::find(attacks, membership.figures->headline, &ScoredAttack::name)->scores)
          : first_indices(audited.labels.size());
  std::ranges::reverse(order);
  Records records;
  const auto add = [&](bool is_member, std::size_t row) {
    records.is_member.push_back(is_member ? 1 : 0);
    const Cohort* cohort = audited.persons.cohort;
    const auto [table, first] =
        cohort != nullptr ? first_row_of(*cohort, {is_member ? 0U : 1U, row}) : std::pair(std::string(), row);
    records.row.push_back(first + 1);
    if (!table.empty()) records.linked_table.push_back(table);
    if (!flags.empty()) records.flags.push_back(is_member ? std::exchange(train_flags[row], "") : "");
  };
  for (const std::size_t target : order)
    add(audited.labels.is_member[target] != 0, audited.source_rows[target]);
  for (std::size_t row = 0; row < train_flags.size(); ++row) {
    if (!train_flags[row].empty()) add(true, row);
  }
  for (const ScoredAttack& attack : attacks) {
    if (attack.scores.empty()) continue;
    records.scores.emplace_back(attack.name, gather(attack.scores, order))
        .second.resize(records.row.size(), missing);
  }
  return records;
}

}  // namespace synthwatch
