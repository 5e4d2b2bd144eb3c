#include "sections/criteria/criterion.hpp"

#include <fmt/format.h>

#include "base/fail.hpp"
#include "base/wording.hpp"
#include "options/option.hpp"
#include "stats/summaries.hpp"

namespace synthwatch {
namespace {

Indices columns_given_role(const Frame& frame, const std::vector<std::string>& names, Option option) {
  const Indices given =
      tabulate(names.size(), [&](std::size_t i) { return find_column(frame, names[i], spelled(option)); });
  return indices_where(frame.width(), [&](std::size_t column) { return contains(given, column); });
}

/// The test's winner is the clearest attack. The finding names the one that surely reaches the most members,
/// so that a clear small leak cannot pass for the whole under `tolerate`.
Finding widest_finding(const std::vector<Finding>& findings, std::size_t winner) {
  return findings[std::ranges::max(first_indices(findings.size()), {}, [&](std::size_t i) {
    return std::pair(findings[i].size.value().low, i == winner);
  })];
}

/// A target that was not attacked gets the mean, which counts for neither side.
std::vector<double> for_all_targets(std::vector<double> hits, const Case& audited) {
  if (!hits.empty()) hits.resize(audited.labels.size(), mean(hits));
  return hits;
}

}  // namespace

ColumnRoles column_roles(const Case& audited) {
  const Frame& frame = audited.targets;
  ColumnRoles roles{columns_given_role(frame, audited.options.known, "known"_option),
                    columns_given_role(frame, audited.options.secret, "secret"_option)};
  for (const std::size_t column : roles.secret) {
    if (contains(roles.known, column))
      fail("the column '{}' is in both {} and {}; take it out of one", frame.field(column).name,
           "known"_option, "secret"_option);
  }
  const auto all_but = [&](const Indices& taken) {
    return indices_where(frame.width(), [&](std::size_t column) { return !contains(taken, column); });
  };
  if (roles.known.empty()) roles.known = all_but(roles.secret);
  if (roles.secret.empty()) roles.secret = all_but(roles.known);
  if (roles.known.empty())
    fail("{} names every column; leave at least one for the attacker to know", "secret"_option);
  return roles;
}

TargetSample first_targets(const Case& audited, std::size_t count) {
  const Indices& person = audited.labels.person;
  count = std::min(count, person.size());
  while (count < person.size() && person[count] == person[count - 1]) ++count;
  const Indices first = first_indices(count);
  return {take_rows(audited.targets, first), audited.labels.take(first)};
}

TargetSample searched_targets(const Case& audited) {
  if (audited.options.targets == all_targets) return first_targets(audited, SIZE_MAX);
  constexpr std::size_t large_release = 250'000;
  constexpr std::size_t fewest_a_side = 5000;
  const std::size_t rows = audited.targets.rows;
  return first_targets(audited, std::max(rows * large_release / audited.release.features.rows,
                                         rows * fewest_a_side / smaller_side(audited.labels)));
}

Evidence criterion_evidence(const Case& audited, FindingKind kind, Knowledge attacker,
                            std::vector<CriterionAttack> attacks, const Labels& labels) {
  if (audited.holdout == nullptr) return {};
  const auto findings = std::make_shared<std::vector<Finding>>();
  Family family;
  for (CriterionAttack& attack : attacks) {
    const Risk risk = risk_of(tally_hits(attack.hits.name, attack.hits.values, labels), attacks.size());
    const Estimate size = share_beyond_control(risk);
    findings->push_back(
        {.kind = kind,
         .message = fmt::format("{} for {} of the members, against {} of other people. So {} of the members "
                                "are exposed because they were in the training table.",
                                attack.feat, percent(risk.attack.value), percent(risk.control.value().value),
                                percent(size)),
         .attacker = attacker,
         .size = size,
         .columns = attack.columns});
    family.push_back(
        {{attack.hits.name, for_all_targets(std::move(attack.hits.values), audited)},
         [hits_of = attack.compute](const Case& other) { return for_all_targets(hits_of(other), other); },
         [findings, winner = family.size()] { return widest_finding(*findings, winner); }});
  }
  Evidence evidence;
  evidence.families.push_back(std::move(family));
  return evidence;
}

}  // namespace synthwatch
