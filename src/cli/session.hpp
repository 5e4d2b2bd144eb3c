#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "cli/progress_bar.hpp"
#include "cli/run.hpp"
#include "options/settings.hpp"

namespace synthwatch {

/// What a subcommand works with. It may set `exit_code`.
struct Session {
  ExtraReader extra_reader;
  Settings settings;
  Control control;
  ProgressBar progress;
  int exit_code = 0;

  [[nodiscard]] Table read(const std::filesystem::path& path) const;
  /// Reads the files side by side. An empty path gives no table.
  [[nodiscard]] std::vector<std::optional<Table>> read_all(
      const std::vector<std::filesystem::path>& paths) const;
  /// To standard output, unless the user asked for quiet.
  void print(const std::string& text);
  /// Prints a study's text and where its files are. Failures go to standard error, quiet or not. The exit
  /// code is 2 if nothing succeeded.
  void finish_study(const std::string& text, const std::vector<std::filesystem::path>& outputs,
                    const std::vector<std::string>& failures, bool any_succeeded);
};

}  // namespace synthwatch
