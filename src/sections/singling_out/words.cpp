#include <fmt/format.h>

#include "base/wording.hpp"
#include "sections/criteria/words.hpp"
#include "sections/singling_out/section.hpp"

namespace synthwatch {

Passage describe(const SinglingOutFigures& figures, const AuditResult& result) {
  std::vector<std::string> counts;
  for (const auto& [kind, count] : figures.conditions)
    counts.push_back(fmt::format("{} on {}", whole(count), kind));
  return describe_criterion(
      figures, result,
      {FindingKind::singling_out, "attack",
       fmt::format("Does the release describe somebody so closely that nobody else fits? The attacker writes "
                   "conditions that exactly one release row meets: {}. 'Conditions' is the share of them "
                   "that exactly one person meets in a real table of {}. 'People' is the share of the people "
                   "who are the only one, of all those tested, to meet one of them; a finding rests on that.",
                   listed(counts), whole(figures.table_size))});
}

}  // namespace synthwatch
