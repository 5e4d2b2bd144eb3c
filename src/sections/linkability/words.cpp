#include "sections/criteria/words.hpp"
#include "base/wording.hpp"
#include "sections/linkability/section.hpp"

namespace synthwatch {

Passage describe(const LinkabilityFigures& figures, const AuditResult& result) {
  Passage passage = describe_criterion(
      figures, result,
      {FindingKind::linkability, "attack",
       "Can the release serve as a bridge between two real records of one person? The columns are split in "
       "two, "
       "and the attack succeeds if a person's nearest release rows under one half and under the other "
       "overlap. "
       "This is not linkage, which traces a synthetic row to the person it was made from."});
  Grid splits{{"split", "one table", "the other"}};
  for (const auto& [name, split] : figures.splits)
    splits.rows.push_back({name, listed(split.first, 15), listed(split.second, 15)});
  passage.grids.push_back(std::move(splits));
  return passage;
}

}  // namespace synthwatch
