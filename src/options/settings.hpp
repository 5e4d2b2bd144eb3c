#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/sequences.hpp"
#include "options/option.hpp"
#include "synthwatch/assess.hpp"
#include "synthwatch/split.hpp"

namespace synthwatch {

/// A field for every row of the table. The command and Python fill it, and the functions below make each
/// entry point's options from it. What several commands share, such as the columns, stands in `audit`.
struct Settings {
  AuditOptions audit;
  GeneratorOptions generator;
  GenerateOptions generate;
  AssessOptions assess;
  ReadOptions reading;
  struct {
    std::filesystem::path train, synthetic, holdout, reference, real, links, out, records, release, about;
  } files;
  struct {
    std::vector<Method> methods;
    std::vector<std::size_t> ks;
    std::optional<std::size_t> components;
    std::vector<double> epsilons;
    std::optional<double> delta;
  } grid;
  struct {
    std::vector<std::string> commands;
    std::vector<std::string> names;
    std::optional<double> timeout_seconds;
  } outside;
  std::optional<std::size_t> threads;
  bool quiet = false;
  bool drafts_domain = false;
  /// The options that the user set.
  std::vector<Option> given;

  [[nodiscard]] bool has(Option option) const { return contains(given, option); }
};

/// Calls `visit(row, field)` for each option of the command.
template <class AnySettings, class Visitor>
void for_each_option(AnySettings& settings, Command command, const Visitor& visit) {
  option_table([&](const OptionRow& row, auto field) {
    if (includes(row.commands, command)) visit(row, field(settings));
  });
}

AuditOptions audit_options(const Settings& settings);
GenerateOptions generate_options(const Settings& settings);
SplitOptions split_options(const Settings& settings);
/// With the grid of built-in generators if it was asked for, or if `has_outside` is false.
AssessOptions assess_options(const Settings& settings, bool has_outside);

/// The inverse of `audit_options`.
Settings settings_of(const AuditOptions& options);

}  // namespace synthwatch
