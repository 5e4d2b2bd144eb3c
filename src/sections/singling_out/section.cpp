#include "sections/singling_out/section.hpp"

#include <fmt/format.h>

#include "attacks/singling_out/conditions.hpp"
#include "base/parallel.hpp"
#include "base/wording.hpp"
#include "measures/isolation.hpp"
#include "sections/criteria/criterion.hpp"

namespace synthwatch {
namespace {

std::string singled_out_name(std::size_t columns) {
  return "people, by " + counted(columns, "column");
}

/// Conditions on a few columns reach only the outliers. It takes more to describe an ordinary row.
Indices condition_sizes(std::size_t columns) {
  Indices sizes;
  for (const std::size_t most : {1, 3, 6, 12}) {
    const std::size_t size = std::min(most, columns);
    if (!contains(sizes, size)) sizes.push_back(size);
  }
  return sizes;
}

std::vector<double> singled_out_by(const Indices& columns, std::size_t size, const Case& audited) {
  const auto conditions =
      ConditionWriter(audited.release.features, columns).on_columns(size, audited.options.seed);
  if (conditions.empty()) return {};
  return measure_isolation(conditions, RowFinder(audited.targets, columns), audited.labels).is_singled_out;
}

Assessed<SinglingOutFigures> singling_out_under(const Case& audited, const ColumnRoles& roles) {
  const Indices& columns = roles.known;
  const Indices sizes = condition_sizes(columns.size());
  const ConditionWriter writer(audited.release.features, columns);
  const RowFinder targets(audited.targets, columns);
  Indices counts(sizes.size());
  std::vector<Isolation> isolations(sizes.size());
  parallel_for(sizes.size(), [&](std::size_t i) {
    const std::vector<Condition> conditions = writer.on_columns(sizes[i], audited.options.seed);
    counts[i] = conditions.size();
    if (!conditions.empty()) isolations[i] = measure_isolation(conditions, targets, audited.labels);
  });

  Named<std::size_t> conditions;
  std::vector<CriterionAttack> attacks;
  std::vector<AttackTally> tallies;

  for (std::size_t i = 0; i < sizes.size(); ++i) {
    const std::string size = counted(sizes[i], "column");
    conditions.emplace_back(size, counts[i]);
    if (counts[i] == 0) continue;
    const Outcome hits{singled_out_name(sizes[i]), isolations[i].is_singled_out};
    tallies.push_back(isolations[i].at_equal_size);
    tallies.back().name = "conditions on " + size;
    tallies.push_back(tally_hits(hits.name, hits.values, audited.labels));
    attacks.push_back(
        {hits, std::bind_front(singled_out_by, columns, sizes[i]),
         fmt::format(
             "The release gives descriptions, on {}, that fit one real person and nobody else. There is one",
             size)});
  }
  if (attacks.empty()) {
    return not_assessed<SinglingOutFigures>(
        "No condition was found that matches exactly one release row, so there was none to try on real "
        "people.");
  }
  return {{SinglingOutFigures{criterion_figures(tallies, audited.labels, Knowledge::release), conditions,
                              smaller_side(audited.labels)}},
          criterion_evidence(audited, FindingKind::singling_out, Knowledge::release, std::move(attacks),
                             audited.labels)};
}

}  // namespace

Assessed<SinglingOutFigures> assess_singling_out(const Case& audited) {
  return under_all_roles(audited, singling_out_under);
}

}  // namespace synthwatch
