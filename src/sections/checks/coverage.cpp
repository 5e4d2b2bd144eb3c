#include "base/wording.hpp"
#include "measures/counters.hpp"
#include "sections/checks/direct_checks.hpp"
#include "table/text.hpp"

namespace synthwatch {

void check_coverage(const Dataset& data, Evidence& evidence) {
  // A renamed column may hold anything. A counter or a constant holds nothing.
  std::vector<std::string> names;
  for (const Series& series : data.release_only) {
    const bool varies =
        std::ranges::adjacent_find(series.values, std::not_fn(same_cell)) != series.values.end();
    const bool counts = series.field->kind == FieldKind::identifier && is_counter(series);
    if (varies && !counts) names.push_back(quoted_name(series.field->name));
  }
  if (names.empty()) return;
  const bool is_one = names.size() == 1;
  evidence.limits.push_back(
      fmt::format("The release has {} that the training table lacks, so no attack saw {}. "
                  "Give {} the training table's header, or take responsibility for {} with {}.",
                  is_one ? "a column" : "columns", listed(names, 8), is_one ? "it" : "each",
                  is_one ? "it" : "them", "ignore"_option));
}

}  // namespace synthwatch
