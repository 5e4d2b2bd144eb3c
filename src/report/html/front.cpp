#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "base/sequences.hpp"
#include "base/wording.hpp"
#include "io/bytes.hpp"
#include "model/finding_kinds.hpp"
#include "model/named.hpp"
#include "report/about.hpp"
#include "report/html/fitting.hpp"
#include "report/html/parts.hpp"
#include "report/html/templates.hpp"
#include "report/terminal.hpp"
#include "table/text.hpp"

namespace synthwatch {
namespace {

/// Drawn, since a font may lack a tick or a cross.
const char* sign_path(const FrontPage& page) {
  if (page.is_qualified) return "M20 11V22M20 29v.1";
  if (page.verdict == Verdict::leak_found) return "M14 14 26 26M26 14 14 26";
  if (page.verdict == Verdict::no_leak_found) return "M12 21 18 27 28 14";
  return "M15 15.5c0-6 10-6 10 0 0 4-5 3.5-5 8M20 29v.1";
}

/// A hundred dots, of which `share` are filled. Any share above 0 fills one.
Html hundred_dots(double share) {
  const long filled_dots = std::max(std::lround(100 * share), 1L);
  Html dots;
  for (int i = 0; i < 100; ++i) {
    dots += html("<circle cx=\"{}\" cy=\"{}\" r=\"3.6\"{}/>", 5 + 10 * (i % 10), 5 + 10 * (i / 10),
                 Html{i < filled_dots ? " class=\"exposed\"" : ""});
  }
  return html("<svg class=\"dots\" viewBox=\"0 0 100 100\" role=\"img\" aria-label=\"{} in 100\">{}</svg>",
              filled_dots, dots);
}

/// What a test looks for, in a few words that follow its title.
std::string_view gloss_of(FindingKind kind) {
  switch (kind) {
    case FindingKind::membership:
      return "who was in the table";
    case FindingKind::singling_out:
      return "only one person fits";
    case FindingKind::linkability:
      return "two real records are joined";
    case FindingKind::inference:
      return "unknown details are read off";
    case FindingKind::copies:
      return "real rows, exact or nearly";
    case FindingKind::values:
      return "a person's values are reused";
    case FindingKind::identifiers:
      return "real names, numbers or text";
    case FindingKind::row_order:
      return "a row's place gives it away";
    case FindingKind::linkage:
      return "a row is traced to its source";
    case FindingKind::reconstruction:
      return "real rows are rebuilt";
    case FindingKind::epsilon:
      return "more than epsilon allows";
    case FindingKind::holdout:
      break;
  }
  return "";
}

Html answer_markup(std::string_view answer) {
  const std::vector<std::string_view> lines = lines_of_answer(answer);
  return prose(lines[0]) + bullets({lines.begin() + 1, lines.end()});
}

Html test_list(const FrontPage& page) {
  Html tests;
  for (const auto& [kind, outcome] : page.tests)
    tests += html("<li><span><b>{}:</b> {}</span> {}</li>\n", topic_of(kind).title, gloss_of(kind),
                  to_html(outcome));
  return tests;
}

/// One hash for any number of linked tables: that of their hashes, sorted, each on a line.
std::string joint_hash(const InputRecord& input) {
  if (input.tables.empty()) return input.sha256;
  std::vector<std::string> hashes;
  for (const auto& [name, sha256] : input.tables) {
    if (sha256.empty()) return "";
    hashes.push_back(sha256 + "\n");
  }
  std::ranges::sort(hashes);
  return sha256_of(fmt::format("{}", fmt::join(hashes, "")));
}

Html file_rows(const AuditRecord& record) {
  constexpr double longest_name = 30;
  Html rows;
  for (const InputRecord& input : record.inputs) {
    const std::string hash = joint_hash(input);
    rows += html(
        "<tr><th scope=\"row\">{}</th><td><bdi>{}</bdi> <span "
        "class=\"faint\">({})</span></td><td>{}</td></tr>\n",
        title_of(input), shortened(std::filesystem::path(input.source).filename().string(), longest_name),
        extent_of(input),
        hash.empty() ? html("<span class=\"faint\">Not read from a file, so no hash</span>")
                     : html("<samp>{}</samp>", hash));
  }
  return rows;
}

/// The names share one column, where a long one takes two lines of small type.
double file_lines(const AuditRecord& record) {
  constexpr std::size_t short_name = 20;
  const bool may_wrap = std::ranges::any_of(record.inputs, [](const InputRecord& input) {
    return input.persons || std::filesystem::path(input.source).filename().string().size() > short_name;
  });
  return (may_wrap ? 1.8 : 1) * static_cast<double>(record.inputs.size());
}

Html decision_choices(const FrontPage& page) {
  const std::vector<std::string> choices =
      page.verdict == Verdict::no_leak_found
          ? std::vector<std::string>{"Share this release", "Share it on conditions", "Hold it back"}
          : std::vector<std::string>{"Hold the release back",
                                     "Handle it as personal data, like the real table"};
  Html boxes;
  for (const std::string& choice : choices) boxes += html("<span class=\"choice\">{}</span> ", choice);
  return boxes;
}

/// The user's text for each key, or else what the record knows, or else nothing.
Named<std::string> about_of(const AuditRecord& record) {
  Named<std::string> texts;
  for (const std::string_view key : about_keys) {
    const std::string* given = find_named(record.about, key);
    const std::string text(given != nullptr ? trim(*given) : "");
    texts.emplace_back(capitalised(key), text.empty() && key == "generator" ? record.generator : text);
  }
  return texts;
}

}  // namespace

Html to_html(TestResult outcome) {
  const char* tone = outcome == TestResult::leak_found    ? "leak_found"
                     : outcome <= TestResult::undecided   ? "inconclusive"
                     : outcome <= TestResult::not_refuted ? "plain"
                                                          : "absent";
  return html("<span class=\"tag {}\">{}</span>", tone, words_for(outcome));
}

std::string page_with_annex(const FrontPage& page, const Html& annex) {
  FrontPage shown = page;
  Named<std::string> about = about_of(page.record);
  std::string& title = about.front().second;
  const bool has_own_title = !title.empty();
  if (has_own_title) shown.subject = page.title + ". " + page.subject;
  if (!has_own_title) title = page.title;
  const std::string whole_title = title;

  std::vector<FittedText> texts{{"Title", &title, Prominence::title},
                                {"Tables", &shown.subject, Prominence::detail},
                                {"Verdict", &shown.words.headline, Prominence::heading},
                                {"Verdict", &shown.words.lead, Prominence::detail},
                                {"Verdict", &shown.words.remark},
                                {"Not searched for", &shown.not_searched}};
  for (auto& [label, text] : std::span(about).subspan(1))
    texts.push_back({label, &text, Prominence::particular});
  for (auto& [label, text] : shown.answers) texts.push_back({label, &text});
  for (Step& step : shown.steps) texts.push_back({step.lead, &step.text, Prominence::step});
  const Fit fit = fit_to_one_sheet(texts, file_lines(page.record));

  // The user's texts are escaped and never read as prose, so that nothing in them is taken for markup.
  Html particulars;
  for (const auto& [label, text] : std::span(about).subspan(1)) {
    if (!text.empty()) {
      particulars += definition(label, html("<bdi>{}</bdi>", text));
    } else if (page.is_signed) {
      particulars += html("<div class=\"blank\"><dt>{}</dt><dd></dd></div>\n", label);
    }
  }
  Html answers;
  for (const auto& [label, text] : shown.answers) answers += definition(label, answer_markup(text));
  Html steps;
  for (const Step& step : shown.steps) steps += html("<li><b>{}.</b> {}</li>\n", step.lead, prose(step.text));
  Html in_full;
  for (const auto& [label, text] : fit.cut_texts) in_full += definition(label, html("<bdi>{}</bdi>", text));
  const bool has_folders =
      std::ranges::any_of(page.record.inputs, [](const InputRecord& input) { return !input.tables.empty(); });

  return whole_page(whole_title,
                    filled(templates::front_html,
                           {{"density", html("{}", fit.density)},
                            {"title", escaped(title)},
                            {"subject", escaped(shown.subject)},
                            {"about", particulars},
                            {"tone", escaped(page.is_qualified ? "qualified" : name_of(page.verdict))},
                            {"sign", escaped(sign_path(page))},
                            {"headline", escaped(shown.words.headline)},
                            {"lead", escaped(shown.words.lead)},
                            {"remark", prose(shown.words.remark)},
                            {"dots", page.exposed_share ? hundred_dots(*page.exposed_share) : Html()},
                            {"answers", answers},
                            {"steps", steps},
                            {"tests", test_list(page)},
                            {"not_searched", prose(shown.not_searched)},
                            {"files", file_rows(page.record)},
                            {"folders", escaped(has_folders ? "A folder's hash covers its tables." : "")},
                            {"version", escaped(page.record.version)},
                            {"choices", page.is_signed ? decision_choices(page) : Html()},
                            {"in_full", in_full},
                            {"annex", annex}}));
}

}  // namespace synthwatch
