#pragma once

#include <CLI/CLI.hpp>
#include <functional>
#include <string>

#include "cli/session.hpp"

namespace synthwatch {

struct CommandText {
  std::string name;
  std::string summary;
  /// Ends the help.
  std::string footer;
};

/// Adds a subcommand with its flags from the options table. They fill the session's settings, which are
/// checked before `run` is called.
CLI::App& add_command(CLI::App& app, Session& session, Command command, const CommandText& text,
                      const std::function<void(Session&)>& run);

/// Quoted for a POSIX shell, if it needs that.
std::string shell_word(const std::string& word);

void add_audit_command(CLI::App& app, Session& session);
void add_report_command(CLI::App& app, Session& session);
void add_generate_command(CLI::App& app, Session& session);
void add_split_command(CLI::App& app, Session& session);
void add_assess_command(CLI::App& app, Session& session);
void add_benchmark_command(CLI::App& app, Session& session);
void add_inspect_command(CLI::App& app, Session& session);
void add_demo_command(CLI::App& app, Session& session);

}  // namespace synthwatch
