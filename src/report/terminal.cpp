#include "report/terminal.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "base/wording.hpp"
#include "sections/all_section.hpp"
#include "synthwatch/report.hpp"
#include "table/text.hpp"

namespace synthwatch {
namespace {

constexpr std::size_t line_width = 100;

std::size_t letters(std::string_view text) {
  return std::ranges::count_if(text, [](unsigned char byte) { return (byte & 0xc0) != 0x80; });
}

std::string findings_text(const std::string& title, const std::vector<Finding>& findings) {
  std::string text = findings.empty() ? "" : "\n" + title + "\n";
  for (const Finding& finding : findings) {
    const std::string severity = finding.severity.empty() ? "" : ", " + finding.severity;
    text += wrapped(fmt::format("[{}{}] {}", name_of(finding.kind), severity, finding.message), 4)
                .replace(2, 1, "-");
  }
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

std::string to_text(const AuditResult& result) {
  std::string text = wrapped(result.summary) + findings_text("Findings", result.findings) +
                     findings_text("Found, and within the tolerated size", result.tolerated);
  if (!result.limits.empty()) text += "\nLimits of this audit\n";
  for (const std::string& limit : result.limits) text += wrapped(limit, 4).replace(2, 1, "-");
  std::vector<std::string> notes;
  for (const InputRecord& input : result.record.inputs) {
    if (input.persons) notes.push_back(fmt::format("{}: {}.", input.role, extent_of(input)));
  }
  std::ranges::copy(result.record.notes, std::back_inserter(notes));
  if (!notes.empty()) text += "\nHow the tables were read\n";
  for (const std::string& note : notes) text += wrapped(note, 4).replace(2, 1, "-");
  std::vector<std::string> skipped;
  for_each_section(result, [&](const char* name, const auto& section) {
    if (section.figures) {
      text += passage_text(describe(*section.figures, result));
    } else {
      skipped.emplace_back(name);
    }
  });
  if (!skipped.empty())
    text += "\n" + wrapped(fmt::format("Not assessed: {}. The report says why.", listed(skipped)));
  return text;
}

}  // namespace synthwatch
