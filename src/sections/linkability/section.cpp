#include "sections/linkability/section.hpp"

#include <fmt/format.h>

#include <array>

#include "attacks/linkability/halves.hpp"
#include "base/wording.hpp"
#include "sections/criteria/criterion.hpp"

namespace synthwatch {
namespace {

constexpr std::array<std::size_t, 2> linking_neighbours{1, 10};

std::vector<Halves> splits_to_link(const Case& audited, const ColumnRoles& roles, const Gower& gower) {
  const Indices known = gower.varied(roles.known);
  if (roles.secret.empty()) {
    if (known.size() < 2) return {};
    return default_splits(audited.release.features, known, audited.options.seed);
  }
  const Indices secret = gower.varied(roles.secret);
  if (known.empty() || secret.empty()) return {};
  return {{"known and secret columns", known, secret}};
}

std::string link_name(const Halves& halves, std::size_t neighbours) {
  return fmt::format("{}, {}", halves.name, counted(neighbours, "neighbour"));
}

std::string link_feat(const ColumnSplit& split, std::size_t neighbours) {
  return fmt::format(
      "The release can join two tables about the same people, one with {} and one with {}. A person's two "
      "records lead to {}",
      listed(split.first, 3), listed(split.second, 3),
      neighbours == 1 ? "the same release row"
                      : fmt::format("a shared row among their {} nearest", neighbours));
}

std::vector<double> linked_within(const Indices& needed, std::size_t k) {
  return tabulate(needed.size(), [&](std::size_t i) { return needed[i] <= k ? 1.0 : 0.0; });
}

std::vector<double> linked_by(const Halves& halves, std::size_t k, const Case& audited) {
  const Frame& release = audited.release.features;
  return linked_within(neighbours_to_link(Gower(audited.targets, release), searched_targets(audited).rows,
                                          release, halves, linking_neighbours.back()),
                       k);
}

Assessed<LinkabilityFigures> linkability_under(const Case& audited, const ColumnRoles& roles) {
  const Frame& release = audited.release.features;
  const Gower gower(audited.targets, release);
  const std::vector<Halves> splits = splits_to_link(audited, roles, gower);
  if (splits.empty()) {
    return not_assessed<LinkabilityFigures>(
        "Linkability needs two sets of columns, each with a column that has more than one value.");
  }

  const TargetSample targets = searched_targets(audited);
  Named<ColumnSplit> named_splits;
  std::vector<CriterionAttack> attacks;
  std::vector<AttackTally> tallies;

  for (const Halves& halves : splits) {
    const ColumnSplit split{names_of_columns(release, halves.first),
                            names_of_columns(release, halves.second)};
    named_splits.emplace_back(halves.name, split);
    const Indices needed =
        neighbours_to_link(gower, targets.rows, release, halves, linking_neighbours.back());
    for (const std::size_t k : linking_neighbours) {
      const Outcome hits{link_name(halves, k), linked_within(needed, k)};
      tallies.push_back(tally_hits(hits.name, hits.values, targets.labels));
      attacks.push_back({hits, std::bind_front(linked_by, halves, k), link_feat(split, k)});
    }
  }
  return {
      {LinkabilityFigures{criterion_figures(tallies, targets.labels, Knowledge::two_tables), named_splits}},
      criterion_evidence(audited, FindingKind::linkability, Knowledge::two_tables, std::move(attacks),
                         targets.labels)};
}

}  // namespace

Assessed<LinkabilityFigures> assess_linkability(const Case& audited) {
  return under_all_roles(audited, linkability_under);
}

}  // namespace synthwatch
