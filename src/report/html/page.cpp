#include <algorithm>
#include <filesystem>

#include "base/sequences.hpp"
#include "base/wording.hpp"
#include "report/html/parts.hpp"
#include "report/html/plot.hpp"
#include "report/html/templates.hpp"
#include "report/terminal.hpp"
#include "sections/all_section.hpp"
#include "synthwatch/report.hpp"

namespace synthwatch {
namespace {

/// A longer table goes to the appendix, so that a table of 200 columns reads like one of 20.
constexpr std::size_t most_rows_in_place = 24;

/// Returns the passage's long tables, and leaves a pointer to them.
Html take_long_grids(Passage& passage) {
  const auto is_long = [](const Grid& grid) { return grid.rows.size() > most_rows_in_place; };
  Html tables;
  for (const Grid& grid : passage.grids) {
    if (is_long(grid)) tables += to_html(grid);
  }
  if (std::erase_if(passage.grids, is_long) == 0) return {};
  passage.paragraphs.emplace_back("The full figures are in the appendix.");
  return html("<h3>{}</h3>\n{}", passage.title, tables);
}

std::string subtitle_of(const AuditRecord& record) {
  const auto table = [&](const char* role) {
    const InputRecord input = input_of(record, role);
    return fmt::format("{} ({})", std::filesystem::path(input.source).filename().string(), extent_of(input));
  };
  return fmt::format("The release {}, tested against the real table {}", table("synthetic"), table("train"));
}

}  // namespace

std::string to_html(const AuditResult& result) {
  Html leading;
  Html others;
  Html appendix;
  for_each_section(result, [&](const char* name, const auto& section) {
    if (!section.figures) return;
    Passage passage = describe(*section.figures, result);
    appendix += take_long_grids(passage);
    (definition_of(section).leads ? leading : others) += to_html(passage, to_html(passage.plots), name);
  });
  return whole_page("Privacy audit of a synthetic table", subtitle_of(result.record),
                    filled(templates::audit_html, {{"verdict", verdict_part(result)},
                                                   {"advice", advice_part(result)},
                                                   {"findings", findings_part(result)},
                                                   {"questions", questions_part(result)},
                                                   {"sections", leading + others},
                                                   {"reach", reach_part(result)},
                                                   {"record", record_part(result.record)},
                                                   {"appendix", appendix}}));
}

}  // namespace synthwatch
