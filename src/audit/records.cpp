#include "audit/records.hpp"

#include "sections/membership/scores.hpp"
#include "stats/summaries.hpp"

namespace synthwatch {

Records make_records(const Case& audited, const Section<MembershipFigures>& membership,
                     const std::vector<RowFlag>& flags) {
  std::vector<std::string> train_flags(audited.train.features.rows);
  for (const RowFlag& flag : flags) {
    for (const std::size_t row : flag.rows) {
      if (!train_flags[row].ends_with(flag.name))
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
    records.row.push_back(row + 1);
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
