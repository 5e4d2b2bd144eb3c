#include <algorithm>
#include <cctype>
#include <cmath>

#include "base/wording.hpp"
#include "model/finding_kinds.hpp"
#include "report/html/parts.hpp"

namespace synthwatch {
namespace {

std::string headline_of(const AuditResult& result) {
  if (result.verdict == Verdict::leak_found) return "Leak found";
  if (result.verdict == Verdict::inconclusive) return "Inconclusive";
  return result.tolerated.empty() ? "No leak found" : "No leak found beyond the tolerated size";
}

/// The summary opens with the verdict, which the headline has already given.
std::string after_headline(std::string summary, const std::string& headline) {
  if (!summary.starts_with(headline + ": ") && !summary.starts_with(headline + ". ")) return summary;
  summary.erase(0, headline.size() + 2);
  summary[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(summary[0])));
  return summary;
}

Html fact(std::string_view label, std::string_view answer, std::string_view detail,
          const Html& picture = {}) {
  return html("<div><dt>{}</dt><dd><strong>{}</strong>{}{}</dd></div>\n", label, answer, picture,
              prose(detail));
}

/// A hundred dots, of which `share` are filled. Any share above 0 fills one.
Html hundred_dots(double share) {
  const long filled_dots = std::max(std::lround(100 * share), 1L);
  Html dots;
  for (int i = 0; i < 100; ++i) {
    dots += html("<circle cx=\"{}\" cy=\"{}\" r=\"3.4\"{}/>", 5 + 10 * (i / 4), 5 + 10 * (i % 4),
                 Html{i < filled_dots ? " class=\"exposed\"" : ""});
  }
  return html("<svg class=\"dots\" viewBox=\"0 0 250 40\" role=\"img\" aria-label=\"{} in 100\">{}</svg>",
              filled_dots, dots);
}

std::string people_in(const Estimate& size, double people) {
  if (size.value == 1) return "All " + whole(people);
  return is_countable(size, people)
             ? fmt::format("About {} of {}", whole(size.value * people), whole(people))
             : fmt::format("Up to {} of {}", whole(std::ceil(size.high * people)), whole(people));
}

Html exposed_fact(const Finding& leak, double people) {
  const std::string_view title = topic_of(leak.kind).title;
  if (!leak.size)
    return fact("People exposed", "Not counted", fmt::format("{}: this finding gives no number.", title));
  const Estimate& size = *leak.size;
  if (!is_countable(size, people)) {
    return fact("People exposed", people_in(size, people),
                fmt::format("{}: the leak shows, but how many it exposes is uncertain.", title));
  }
  return fact("People exposed", people_in(size, people),
              fmt::format("{}, the largest finding: {} of the members, beyond chance.", title, percent(size)),
              hundred_dots(size.value));
}

Html attacker_fact(const AuditResult& result, const Finding& largest, double people) {
  if (largest.attacker == Knowledge::none) return {};
  Html text = html("<p>An attacker who holds <b>{}</b>.</p>", describe(largest.attacker));
  if (const std::optional<Finding> other = lesser_attacker(result, people)) {
    text += html("<p>One who holds <b>{}</b> exposes about&nbsp;{}.</p>", describe(other->attacker),
                 whole(other->size.value().value * people));
  }
  return html("<div><dt>To whom</dt><dd>{}</dd></div>\n", text);
}

Html decision_fact(const AuditResult& result) {
  const char* label = "May it go out?";
  if (result.verdict == Verdict::leak_found) return fact(label, "No", "Treat it as personal data.");
  if (result.verdict == Verdict::inconclusive)
    return fact(label, "Not on this audit", "It has not been cleared.");
  return fact(label, "Your decision",
              result.tolerated.empty() ? "These tests give no reason against it."
                                       : "It leaks, by less than the size that was declared tolerable.");
}

Html facts_of(const AuditResult& result) {
  const auto people = static_cast<double>(input_of(result.record, "train").people());
  Html facts = decision_fact(result);
  if (const std::vector<Finding> leaks = leaks_of(result); !leaks.empty())
    return facts + exposed_fact(leaks[0], people) + attacker_fact(result, leaks[0], people);
  if (result.verdict != Verdict::no_leak_found)
    return facts + fact("People exposed", "Unknown", "That is not the same as none.");
  facts += fact("People exposed", "None found", "The attacks did no better than chance explains.");
  if (result.largest_missed_leak) {
    facts += fact("Could have been missed", people_in({0, 0, *result.largest_missed_leak}, people),
                  "A leak this small can escape these tests, and a new attack may find more.");
  }
  return facts;
}

Html status_tag(const char* tone, std::string_view text) {
  return html("<span class=\"tag {}\">{}</span>", tone, text);
}

Html finding_card(const Finding& finding, bool is_tolerated, double people) {
  const bool is_leak = finding.kind != FindingKind::holdout;
  const char* tone = is_leak && !is_tolerated ? "leak_found" : "inconclusive";
  std::string status = !is_leak ? "unfit" : finding.severity.empty() ? "leak" : finding.severity + " leak";
  if (is_tolerated) status += ", tolerated";
  std::string detail;
  if (finding.size) detail = people_in(*finding.size, people) + " members, beyond chance. ";
  if (finding.attacker != Knowledge::none)
    detail += fmt::format("The attacker holds {}.", describe(finding.attacker));
  return html("<div class=\"finding {}\"><h3>{} {}</h3>\n{}<p class=\"faint\">{}</p></div>\n", tone,
              topic_of(finding.kind).title, status_tag(tone, status), paragraph(finding.message), detail);
}

bool was_asked(FindingKind kind, const AuditResult& result) {
  bool has_figures = false;
  for_each_section(result, [&](std::string_view name, const auto& section) {
    if (name == topic_of(kind).section) has_figures = section.figures.has_value();
  });
  if (kind == FindingKind::row_order && result.checks.figures)
    return result.checks.figures->row_order.figures.has_value();
  return has_figures;
}

/// The lack of a finding means something only if the audit could have cleared the release.
Html answer_to(FindingKind kind, const AuditResult& result) {
  if (has_kind(result.findings, kind)) return status_tag("leak_found", "leak found");
  if (has_kind(result.tolerated, kind)) return status_tag("inconclusive", "leak tolerated");
  if (!was_asked(kind, result)) return html("<a class=\"faint\" href=\"#reach\">not tested</a>");
  if (kind == FindingKind::linkage && result.linkage.figures.value().simulated)
    return html("<span class=\"faint\">method only</span>");
  if (!result.limits.empty() || has_kind(result.findings, FindingKind::holdout))
    return status_tag("inconclusive", "undecided");
  return status_tag("plain", kind == FindingKind::epsilon ? "not refuted" : "no finding");
}

}  // namespace

Html verdict_part(const AuditResult& result) {
  const std::string headline = headline_of(result);
  const bool is_qualified = result.verdict == Verdict::no_leak_found && !result.tolerated.empty();
  return banner(result.verdict, headline, after_headline(result.summary, headline), is_qualified) +
         html("<dl class=\"facts\">\n{}</dl>\n", facts_of(result));
}

Html findings_part(const AuditResult& result) {
  const auto people = static_cast<double>(input_of(result.record, "train").people());
  Html cards;
  for (const Finding& finding : result.findings) cards += finding_card(finding, false, people);
  for (const Finding& finding : result.tolerated) cards += finding_card(finding, true, people);
  return cards;
}

Html questions_part(const AuditResult& result) {
  Html rows;
  for (const FindingKind kind : finding_kinds) {
    const Topic topic = topic_of(kind);
    if (kind == FindingKind::holdout) continue;
    const Html title = was_asked(kind, result) ? html("<a href=\"#{}\">{}</a>", topic.section, topic.title)
                                               : escaped(topic.title);
    rows += html("<tr><th scope=\"row\">{}</th><td>{}</td><td>{}</td></tr>\n", title, topic.question,
                 answer_to(kind, result));
  }
  return rows;
}

}  // namespace synthwatch
