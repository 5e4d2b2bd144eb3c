#include "base/sequences.hpp"
#include "io/output.hpp"
#include "synthwatch/report.hpp"

namespace synthwatch {

std::string to_csv(const Records& records) {
  const std::size_t count = records.row.size();
  Table table;
  table.columns.push_back(text_column("table", tabulate(count, [&](std::size_t i) {
                                        return std::string(records.is_member[i] ? "train" : "holdout");
                                      })));
  table.columns.push_back(number_column("row", {records.row.begin(), records.row.end()}));
  if (!records.linked_table.empty())
    table.columns.push_back(text_column("linked_table", records.linked_table));
  for (const auto& [name, scores] : records.scores) table.columns.push_back(number_column(name, scores));
  if (!records.flags.empty()) table.columns.push_back(text_column("flags", records.flags));
  return to_csv(table);
}

std::vector<std::filesystem::path> report_paths(const std::filesystem::path& folder,
                                                const std::filesystem::path& records) {
  std::vector<std::filesystem::path> paths;
  if (!folder.empty()) paths = {folder / "report.json", folder / "report.html"};
  if (!records.empty()) paths.push_back(records);
  return paths;
}

void save(const AuditResult& result, const std::filesystem::path& folder,
          const std::filesystem::path& records) {
  const std::vector<std::filesystem::path> reports = report_paths(folder);
  std::vector<OutputFile> files;
  if (!reports.empty()) files = {{reports[0], to_json(result)}, {reports[1], to_html(result)}};
  if (!records.empty()) files.push_back({records, to_csv(result.records), true});
  write_files(files);
}

}  // namespace synthwatch
