#include <fmt/format.h>

#include "base/wording.hpp"
#include "measures/distances.hpp"
#include "sections/distances/section.hpp"

namespace synthwatch {
namespace {

std::string metric_title(const std::string& name) {
  if (name == "dcr") return "Distance to the closest record (DCR)";
  if (name == "nndr") return "Nearest-neighbour distance ratio (NNDR)";
  return name == "local_cloaking" ? "Local cloaking" : "Hidden rate";
}

std::string metric_text(const std::string& name, double value) {
  if (name == "hidden_rate") return percent(value);
  if (name == "local_cloaking") return whole(value) + (value >= most_cloaking ? " or more" : "");
  return fmt::format("{:.2f}", value);
}

}  // namespace

Passage describe(const DistancesFigures& figures, const AuditResult& result) {
  Grid grid{.header = {"Metric", "Release", "Holdout", "Vendor's pass mark", "Passes"}, .on_terminal = true};
  std::size_t passed = 0;
  for (const auto& [name, metric] : figures.metrics) {
    grid.rows.push_back({metric_title(name), metric_text(name, metric.value),
                         metric.holdout ? metric_text(name, *metric.holdout) : "",
                         "above " + metric_text(name, metric.pass_mark), metric.passes ? "yes" : "no"});
    passed += metric.passes ? 1 : 0;
  }
  const bool misleads = passed == figures.metrics.size() && result.verdict == Verdict::leak_found;
  return {
      .title = "Distance metrics",
      .summary =
          misleads
              ? "The release passes the distance metrics that vendors quote, and yet it leaks. Passing them "
                "is no evidence of safety."
              : "The distance metrics that vendors quote neither clear a release nor count against it.",
      .paragraphs =
          {fmt::format("Distances are Euclidean on {} of Avatar's projection, fitted on the training "
                       "table, with missing numbers filled by the mean. DCR and NNDR are medians from "
                       "release rows, or holdout rows, to the training table. Computing them takes {}.",
                       counted(figures.components, "component"), describe(figures.attacker)),
           fmt::format(
               "Local cloaking is the median number of other release rows that are as near to a person as "
               "their own. The hidden rate is the share of people with at least one. Both need {}.",
               "links"_option)},
      .grids = {grid}};
}

}  // namespace synthwatch
