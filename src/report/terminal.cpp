#include "report/terminal.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <sstream>

#include "base/wording.hpp"
#include "model/finding_kinds.hpp"
#include "sections/all_section.hpp"
#include "synthwatch/report.hpp"
#include "table/text.hpp"

namespace synthwatch {
namespace {

constexpr std::size_t line_width = 100;

std::size_t letters(std::string_view text) {
  return std::ranges::count_if(text, [](unsigned char byte) { return (byte & 0xc0) != 0x80; });
}

/// The label stands to the left of its text.
std::string labelled(const std::string& label, std::string_view text) {
  constexpr std::size_t label_width = 18;
  const std::vector<std::string_view> lines = lines_of_answer(text);
  std::string answer = wrapped(lines[0], label_width).replace(0, label.size(), label);
  for (const std::string_view item : std::span(lines).subspan(1))
    answer += wrapped(item, label_width + 2).replace(label_width, 1, "-");
  return answer;
}

std::string searched_sentences(const FrontPage& page) {
  std::map<TestResult, std::vector<std::string>> titles;
  for (const auto& [kind, outcome] : page.tests) titles[outcome].push_back(fold(topic_of(kind).title));
  std::string text;
  for (const auto& [outcome, kinds] : titles)
    text += fmt::format("{}: {}. ", capitalised(words_for(outcome)), listed(kinds));
  return text;
}

std::string passage_text(const Passage& passage) {
  std::string text = "\n" + passage.title + "\n" + wrapped(passage.summary, 2);
  for (const Grid& grid : passage.grids) {
    if (grid.on_terminal) text += "\n" + to_text(grid);
  }
  return text;
}

}  // namespace

std::string wrapped(std::string_view text, std::size_t indent) {
  std::istringstream words(printable(text));
  std::string lines;
  std::size_t used = 0;
  for (std::string word; words >> word;) {
    if (used > 0 && indent + used + 1 + letters(word) > line_width) {
      lines += '\n';
      used = 0;
    }
    lines += (used == 0 ? std::string(indent, ' ') : " ") + word;
    used += letters(word) + (used == 0 ? 0 : 1);
  }
  return lines + '\n';
}

std::string to_text(const Grid& grid) {
  std::vector<std::vector<std::string>> rows{grid.header};
  rows.insert(rows.end(), grid.rows.begin(), grid.rows.end());
  std::vector<std::size_t> widths(grid.header.size());
  for (const auto& row : rows) {
    // A row's last cell may run on, so a short row can hold a remark.
    for (std::size_t i = 0; i + 1 < row.size(); ++i) widths.at(i) = std::max(widths.at(i), letters(row[i]));
  }
  std::string text;
  for (const auto& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      text +=
          "  " + printable(row[i]) + std::string(i + 1 < row.size() ? widths[i] - letters(row[i]) : 0, ' ');
    }
    text += '\n';
  }
  return text;
}

std::string extent_of(const InputRecord& input) {
  return (input.persons ? counted(*input.persons, "person") + ", " : "") + counted(input.rows, "row") +
         (input.tables.empty() ? "" : " in " + counted(input.tables.size(), "table"));
}

std::string bulleted(const std::string& title, const std::vector<std::string>& items) {
  std::string text = items.empty() ? "" : "\n" + title + "\n";
  for (const std::string& item : items) text += wrapped(item, 4).replace(2, 1, "-");
  return text;
}

std::string to_text(const FrontPage& page) {
  std::string text =
      wrapped(page.words.headline + ".") + wrapped(page.words.lead + " " + page.words.remark) + "\n";
  for (const auto& [label, answer] : page.answers) text += labelled(label, answer);
  if (!page.tests.empty()) text += labelled("Searched for", searched_sentences(page));
  text += labelled("Not searched for", page.not_searched) + "\nWhat to do\n";
  for (std::size_t i = 0; i < page.steps.size(); ++i)
    text +=
        wrapped(page.steps[i].lead + ". " + page.steps[i].text, 5).replace(2, 2, fmt::format("{}.", i + 1));
  return text;
}

std::string findings_text(const AuditResult& result) {
  const auto lines = [](const std::vector<Finding>& findings) {
    return tabulate(findings.size(), [&](std::size_t i) {
      const Finding& finding = findings[i];
      return fmt::format("[{}{}] {}", name_of(finding.kind),
                         finding.severity.empty() ? "" : ", " + finding.severity, finding.message);
    });
  };
  return bulleted("Each finding (they overlap)", lines(result.findings)) +
         bulleted("Found, and within the tolerated size", lines(result.tolerated)) +
         bulleted("Limits of this audit",
                  result.verdict == Verdict::leak_found ? result.limits : std::vector<std::string>());
}

std::string sections_text(const AuditResult& result) {
  std::string text;
  for_each_section(result, [&](const char* /*name*/, const auto& section) {
    if (section.figures) text += passage_text(describe(*section.figures, result));
  });
  return text;
}

std::string to_text(const AuditResult& result) {
  std::vector<std::string> notes;
  for (const InputRecord& input : result.record.inputs) {
    if (input.persons) notes.push_back(fmt::format("{}: {}.", input.role, extent_of(input)));
  }
  std::ranges::copy(result.record.notes, std::back_inserter(notes));
  std::erase(notes, first_release_note);
  return to_text(front_page_of(result)) + bulleted("How the tables were read", notes);
}

}  // namespace synthwatch
