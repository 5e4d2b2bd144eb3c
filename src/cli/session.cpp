#include "cli/session.hpp"

#include <cstdio>

#include "base/parallel.hpp"
#include "base/wording.hpp"
#include "io/folders.hpp"
#include "report/terminal.hpp"

namespace synthwatch {

Table Session::read(const std::filesystem::path& path) const {
  if (std::error_code absent; std::filesystem::is_directory(path, absent))
    return read_folder(path, [this](const std::filesystem::path& file) { return read(file); });
  std::optional<Table> table = extra_reader ? extra_reader(path) : std::nullopt;
  return table ? std::move(*table) : read_table(path, settings.reading);
}

std::vector<std::optional<Table>> Session::read_all(const std::vector<std::filesystem::path>& paths) const {
  const RunScope scope(control);
  std::vector<std::optional<Table>> tables(paths.size());
  const auto read_one = [&](std::size_t i) {
    if (!paths[i].empty()) tables[i] = read(paths[i]);
  };
  parallel_for(paths.size(), read_one, "reading");
  return tables;
}

void Session::print(const std::string& text) {
  progress.clear();
  if (!settings.quiet) std::fputs(text.c_str(), stdout);
}

void Session::finish_study(const std::string& text, const std::vector<std::filesystem::path>& outputs,
                           const std::vector<std::string>& failures, bool any_succeeded) {
  const std::vector<std::string> written(outputs.begin(), outputs.end());
  print(text + (written.empty() ? "\nGive --out DIR to write the report, and to be able to resume.\n"
                                : fmt::format("\nWrote {}.\n", listed(written))));
  std::fflush(stdout);
  // As a grid's cell, a failure stays on one line and cannot steer the terminal.
  for (const std::string& failure : failures)
    std::fputs(("synthwatch:" + to_text(Grid{{failure}}).substr(1)).c_str(), stderr);
  if (!any_succeeded) exit_code = 2;
}

}  // namespace synthwatch
