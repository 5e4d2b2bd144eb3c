#include "report/front_page.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <filesystem>

#include "base/sequences.hpp"
#include "base/wording.hpp"
#include "model/finding_kinds.hpp"
#include "report/who_is_exposed.hpp"
#include "sections/epsilon/section.hpp"
#include "table/text.hpp"

namespace synthwatch {
namespace {

/// Of columns, as many as a cause names.
constexpr std::size_t most_named = 6;

bool was_tested(FindingKind kind, const AuditResult& result) {
  if (kind == FindingKind::values && contains(result.record.notes, first_release_note)) return false;
  if (kind == FindingKind::row_order && result.checks.figures)
    return result.checks.figures->row_order.figures.has_value();
  bool has_figures = false;
  for_each_section(result, [&](std::string_view name, const auto& section) {
    if (name == topic_of(kind).section) has_figures = section.figures.has_value();
  });
  return has_figures;
}

/// A check states its doubt about a few matches as a limit, in the words that open its finding. Once the
/// finding is made, that limit tells nothing more, and the other tests stand.
bool has_open_limits(const AuditResult& result) {
  const std::vector<Finding> leaks = leaks_of(result);
  return std::ranges::any_of(result.limits, [&](const std::string& limit) {
    const std::string opening = limit.substr(0, limit.find(". "));
    return std::ranges::none_of(leaks,
                                [&](const Finding& leak) { return leak.message.starts_with(opening); });
  });
}

/// The lack of a finding means something only if the audit could have cleared the release.
TestResult result_of_test(FindingKind kind, const AuditResult& result) {
  if (has_kind(result.findings, kind)) return TestResult::leak_found;
  if (has_kind(result.tolerated, kind)) return TestResult::tolerated;
  if (!was_tested(kind, result)) return TestResult::not_tested;
  if (kind == FindingKind::linkage && result.linkage.figures.value().simulated)
    return TestResult::method_only;
  if (has_open_limits(result) || has_kind(result.findings, FindingKind::holdout))
    return TestResult::undecided;
  return kind == FindingKind::epsilon ? TestResult::not_refuted : TestResult::no_finding;
}

std::string what_leaks(const Finding& counted_one, const AuditResult& result) {
  std::string text = fmt::format("{}.", topic_of(counted_one.kind).meaning);
  if (counted_one.kind == FindingKind::membership)
    text += " That alone can reveal something, such as a diagnosis.";
  // Most meanings begin with "It", and can share one sentence.
  std::vector<std::string> deeds;
  std::string others;
  for (const FindingKind kind : finding_kinds) {
    if (kind == counted_one.kind || kind == FindingKind::holdout || !leaks_by(kind, result)) continue;
    const std::string_view meaning = topic_of(kind).meaning;
    if (meaning.starts_with("It ")) {
      deeds.emplace_back(meaning.substr(3));
    } else {
      others += fmt::format(" {}.", meaning);
    }
  }
  if (!deeds.empty()) text += fmt::format(" It also {}.", listed(deeds));
  if (!counted_one.size) return text + others;
  return text + others +
         (leaks_of(result).size() > 1
              ? " The count is that of the largest finding, less what chance explains."
              : " The count leaves out what chance explains.");
}

std::string unexplained(const Finding& leak) {
  return "The audit did not establish the mechanism." +
         (leak.columns.empty() ? ""
                               : fmt::format(" The leak shows in {}.", listed(leak.columns, most_named)));
}

std::string in_the_population(const AttackersFigures& figures, bool has_leak) {
  if (!figures.population.figures) return "";
  const PopulationFigures& population = *figures.population.figures;
  std::string text;
  if (const auto& strongest = figures.candidates.figures; has_leak && strongest && strongest->precision) {
    text = fmt::format(
        "Of those whom the best informed attacker names, {} were in the table, against {} by guessing. ",
        percent(strongest->precision->value), percent(population.member_share));
  }
  if (const auto& disclosure = population.identity_disclosure.figures) {
    text += fmt::format(
        "The identity disclosure risk is {:.3f}{}. Its customary limit, {}, has no part in the verdict.",
        disclosure->risk.value,
        disclosure->control
            ? fmt::format(", and {:.3f} for people outside the table", disclosure->control->value)
            : "",
        disclosure->threshold);
  }
  return text;
}

std::string remainder_words(const Remainder& left) {
  return left.size.low > 0 ? percent(left.size.value) : "at most " + percent(left.size.high);
}

/// The warning comes first, where a crowded page keeps it.
std::string what_is_left(const WhatIfFigures& figures) {
  // A test that misses the leak itself says nothing on what would be left of it.
  if (!shows_a_leak(figures.as_it_is)) return "";
  const char* them = figures.columns.size() == 1 ? "it" : "them";
  std::string text;
  const auto add = [&](const Section<Remainder>& left, const char* opening, const std::string& change) {
    if (!left.figures) return;
    text += fmt::format(" {} {}{}, {} ({}{}).", opening,
                        text.empty() ? listed(figures.columns, most_named) : them, change,
                        shows_a_leak(*left.figures) ? "it would still leak" : "a quick test sees no leak",
                        remainder_words(*left.figures), text.empty() ? " of the people" : "");
  };
  add(figures.without, "Without", "");
  add(figures.coarsened, "With", fmt::format(" coarsened to {} bands", figures.bands));
  return text.empty() ? "" : "These estimates clear nothing." + text;
}

bool lacks_holdout(const AuditResult& result) {
  return input_of(result.record, "holdout").role.empty();
}

constexpr const char* no_holdout_words =
    "There is no holdout: no real people whom the generator never saw. Most tests need them as their "
    "control.";

std::string why_undecided(const AuditResult& result) {
  std::vector<std::string> obstacles;
  if (lacks_holdout(result)) obstacles.emplace_back(no_holdout_words);
  for (const Finding& finding : result.findings) obstacles.push_back(finding.message);
  // The lack of a holdout is the first limit. Each states its cause first, and then the remedy, which the
  // steps give.
  for (std::size_t i = lacks_holdout(result) ? 1 : 0; i < result.limits.size(); ++i) {
    const std::size_t stop = result.limits[i].find(". ");
    obstacles.push_back(result.limits[i].substr(0, stop == std::string::npos ? stop : stop + 1));
  }
  return fmt::format("{}", fmt::join(obstacles, " "));
}

/// After a leak the limits are left to the annex, since some count people too.
std::string limits_after_leak(const AuditResult& result) {
  if (lacks_holdout(result)) return fmt::format("More may leak. {}", no_holdout_words);
  if (has_kind(result.findings, FindingKind::holdout))
    return "More may leak. The real rows that were given as the control are unfit for that.";
  return has_open_limits(result) ? "More may leak. The audit was incomplete, and the report's annex says how."
                                 : "";
}

Named<std::string> answers_of(const AuditResult& result) {
  Named<std::string> answers;
  const auto add = [&](const char* label, const std::string& answer) {
    if (!answer.empty()) answers.emplace_back(label, answer);
  };
  if (result.verdict == Verdict::inconclusive) add("Why undecided", why_undecided(result));
  if (const std::optional<Finding> leak = counted_leak(result)) {
    add("What leaks", what_leaks(*leak, result));
    add("Worst hit", worst_hit(result));
    const Named<std::string> causes =
        causes_of(result.verdict == Verdict::leak_found ? result.findings : result.tolerated);
    std::ranges::copy(causes, std::back_inserter(answers));
    if (causes.empty()) add("Why", unexplained(*leak));
    add("To whom", to_whom(*leak, result));
    add("Attackers", other_attackers(result));
    if (result.what_if.figures) add("What if", what_is_left(*result.what_if.figures));
  } else if (result.verdict == Verdict::no_leak_found) {
    add("Attackers",
        "The audit played attackers who hold the release and a person's whole record. The best informed also "
        "holds the other people's records, and knows for most of them whether they were in the table.");
  }
  if (result.attackers.figures && result.verdict != Verdict::inconclusive)
    add("Population", in_the_population(*result.attackers.figures, counted_leak(result).has_value()));
  if (result.verdict == Verdict::leak_found) add("Limits", limits_after_leak(result));
  if (result.epsilon.figures) add("Privacy claim", describe(*result.epsilon.figures, result).summary);
  if (result.verdict == Verdict::no_leak_found && result.utility.figures) {
    add("Usefulness",
        fmt::format(
            "It scores {:.2f}, where 1 is as useful as the real table. That says nothing about privacy.",
            result.utility.figures->score));
  }
  return answers;
}

}  // namespace

FrontPage front_page_of(const AuditResult& result) {
  const auto name = [&](const char* role) {
    return std::filesystem::path(input_of(result.record, role).source).filename().string();
  };
  FrontPage page{.title = "Privacy audit of a synthetic table",
                 .subject = fmt::format("The release {}, tested against the real table {}", name("synthetic"),
                                        name("train")),
                 .verdict = result.verdict,
                 .is_qualified = result.verdict == Verdict::no_leak_found && !result.tolerated.empty(),
                 .words = verdict_words(result),
                 .answers = answers_of(result),
                 .steps = advice_for(result),
                 .not_searched = never_searched(result.record),
                 .record = result.record};
  const std::optional<Finding> leak = counted_leak(result);
  if (result.verdict != Verdict::inconclusive && leak && leak->size && leak->size->low > 0)
    page.exposed_share = leak->size->value;
  for (const FindingKind kind : finding_kinds) {
    if (kind != FindingKind::holdout) page.tests[kind] = result_of_test(kind, result);
  }
  return page;
}

std::string never_searched(const AuditRecord& record) {
  const std::string always =
      "Attacks that synthwatch lacks, several releases put together, access to the generator's model, and "
      "harm from true patterns, which hold for people inside and outside the table alike.";
  return contains(record.notes, first_release_note) ? fmt::format("{} {}", first_release_note, always)
                                                    : always;
}

Named<std::string> causes_of(std::span<const Finding> findings) {
  Named<std::string> causes;
  Mechanism told = Mechanism::unknown;
  for (const Finding& finding : main_findings(findings)) {
    if (finding.mechanism == Mechanism::unknown || finding.mechanism == told) continue;
    causes.emplace_back(causes.empty() ? "Why" : "Second cause", cause_of(finding));
    if (told != Mechanism::unknown) break;
    told = finding.mechanism;
  }
  return causes;
}

std::string what_if_basis(const WhatIfFigures& figures) {
  return fmt::format(
      "The estimates under 'What if' come from a quick test at 1% false alarms, beyond chance. In the "
      "unchanged release it picks out {} of the members.",
      remainder_words(figures.as_it_is));
}

std::vector<std::string_view> lines_of_answer(std::string_view answer) {
  std::vector<std::string_view> lines;
  for (std::size_t end = 0; (end = answer.find(item_mark)) != std::string_view::npos;) {
    lines.push_back(answer.substr(0, end));
    answer.remove_prefix(end + item_mark.size());
  }
  lines.push_back(answer);
  return lines;
}

std::string words_for(TestResult outcome) {
  switch (outcome) {
    case TestResult::leak_found:
      return "leak found";
    case TestResult::tolerated:
      return "leak tolerated";
    case TestResult::undecided:
      return "undecided";
    case TestResult::no_finding:
      return "no finding";
    case TestResult::not_refuted:
      return "not refuted";
    case TestResult::method_only:
      return "method only";
    case TestResult::not_recorded:
      return "not recorded";
    case TestResult::not_tested:
      break;
  }
  return "not tested";
}

std::string title_of(const InputRecord& input) {
  if (input.role == "train") return "Training table";
  if (input.role == "real") return "Real table";
  return input.role == "synthetic" ? "Release" : capitalised(input.role);
}

InputRecord input_of(const AuditRecord& record, std::string_view role) {
  const auto input = std::ranges::find(record.inputs, role, &InputRecord::role);
  return input == record.inputs.end() ? InputRecord() : *input;
}

std::string capitalised(std::string_view words) {
  std::string text(words);
  if (!text.empty()) text[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(text[0])));
  return text;
}

}  // namespace synthwatch
