#include <algorithm>

#include "base/wording.hpp"
#include "model/finding_kinds.hpp"
#include "model/holdings.hpp"
#include "report/html/parts.hpp"
#include "report/html/plot.hpp"
#include "sections/all_section.hpp"

namespace synthwatch {
namespace {

Html finding_card(const Finding& finding, bool is_tolerated) {
  const bool is_leak = finding.kind != FindingKind::holdout;
  const char* tone = is_leak && !is_tolerated ? "leak_found" : "inconclusive";
  std::string status = !is_leak ? "unfit" : finding.severity.empty() ? "leak" : finding.severity + " leak";
  if (is_tolerated) status += ", tolerated";
  std::string detail = finding.mechanism == Mechanism::unknown ? "" : cause_of(finding) + " ";
  if (finding.size)
    detail += fmt::format("Its size is {} of the members, beyond chance. ", percent(*finding.size));
  if (finding.attacker != Knowledge::none)
    detail += fmt::format("The attacker holds {}.", holdings_of(finding.attacker, finding.kind));
  return html(
      "<div class=\"finding {0}\"><h4>{1} <span class=\"tag {0}\">{2}</span></h4>\n{3}<p "
      "class=\"faint\">{4}</p></div>\n",
      tone, topic_of(finding.kind).section == "checks" ? topic_of(finding.kind).title : "Finding", status,
      paragraph(finding.message), detail);
}

Html findings_in(std::string_view section, const AuditResult& result) {
  Html cards;
  for (const auto* findings : {&result.findings, &result.tolerated}) {
    for (const Finding& finding : *findings) {
      if (topic_of(finding.kind).section == section)
        cards += finding_card(finding, findings == &result.tolerated);
    }
  }
  return cards;
}

}  // namespace

Html sections_part(const AuditResult& result) {
  enum Place { opening, with_finding, leading, other };
  const std::optional<Finding> counted_one = counted_leak(result);
  std::array<Html, other + 1> places;
  for_each_section(result, [&](std::string_view name, const auto& section) {
    const Html cards = findings_in(name, result);
    const bool has_finding = !cards.markup.empty();
    if (!section.figures && !has_finding) return;
    const Passage passage = section.figures ? describe(*section.figures, result)
                                            : Passage{.title = std::string(definition_of(section).title)};
    const Place place = name == "attackers"            ? opening
                        : has_finding                  ? with_finding
                        : definition_of(section).leads ? leading
                                                       : other;
    const Html part = html(
        "<section id=\"{}\">\n<h3>{}</h3>\n{}{}{}</section>\n", name, passage.title, cards,
        paragraph(passage.summary),
        folded("Method and figures", details_of(passage, to_html(passage.plots)), place <= with_finding));
    const bool holds_the_count = counted_one && topic_of(counted_one->kind).section == name;
    places.at(place) = holds_the_count ? part + places.at(place) : places.at(place) + part;
  });
  return places[opening] + places[with_finding] + places[leading] + places[other];
}

}  // namespace synthwatch
