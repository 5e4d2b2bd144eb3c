#include "synthwatch/audit.hpp"

#include <fmt/core.h>

#include "audit/options.hpp"
#include "audit/records.hpp"
#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "base/wording.hpp"
#include "generators/synthesise.hpp"
#include "search/left_out.hpp"
#include "sections/all_section.hpp"
#include "sections/criteria/criterion.hpp"
#include "verdict/verdict.hpp"

namespace synthwatch {
namespace {

/// Runs the sections side by side, stores their figures in the result, and returns all their evidence.
Evidence run_sections(const Case& audited, AuditResult& result) {
  std::vector<std::function<Evidence()>> runs;
  for_each_section(result, [&](const char* name, auto& section) {
    if (!definition_of(section).always_runs && !is_chosen(audited.options, name)) {
      section.not_assessed = fmt::format("{} left it out.", "only"_option);
      return;
    }
    runs.emplace_back([&] {
      auto assessed = definition_of(section).assess(audited);
      section = std::move(assessed.section);
      return std::move(assessed.evidence);
    });
  });
  // Membership takes most of the time, so where it runs, its own loops report the progress.
  const bool has_membership = audited.holdout != nullptr && is_chosen(audited.options, "membership");
  std::vector<Evidence> by_section(runs.size());
  parallel_for(
      runs.size(), [&](std::size_t i) { by_section[i] = runs[i](); },
      has_membership ? "" : "attacking the release");
  Evidence all;
  for (Evidence& evidence : by_section) all.add(std::move(evidence));
  return all;
}

/// The real tables, then the release.
Named<const Table*> tables_by_role(const AuditInputs& inputs) {
  Named<const Table*> tables{{"train", &inputs.train}};
  if (inputs.holdout) tables.emplace_back("holdout", &*inputs.holdout);
  if (inputs.reference) tables.emplace_back("reference", &*inputs.reference);
  tables.emplace_back("synthetic", &inputs.synthetic);
  for (const auto& [role, table] : tables) {
    if (table->rows() == 0)
      fail("{}: the {} table has no rows; check that it is the right one", table->source, role);
  }
  return tables;
}

AuditRecord record_of(const Named<const Table*>& tables, const Dataset& data, const AuditOptions& options) {
  AuditRecord record{.version = SYNTHWATCH_VERSION,
                     .seed = options.seed,
                     .command = options.command,
                     .generator = options.generator ? describe(*options.generator) : "",
                     .columns = data.columns,
                     .notes = data.notes};
  for (const auto& [role, table] : tables)
    record.inputs.push_back({role, table->source, table->sha256, table->rows()});
  record.thresholds = {{"tolerate", options.tolerate, options.tolerate == 0 ? "default" : "user"},
                       {"false_accusation_rate", false_accusation_rate, "default"},
                       {"fewest_to_clear", fewest_to_clear, "default"}};
  if (options.claimed_epsilon) {
    record.thresholds.push_back({"claimed_epsilon", *options.claimed_epsilon, "user"});
    record.thresholds.push_back(
        {"claimed_delta", options.claimed_delta, options.claimed_delta == 0 ? "default" : "user"});
  }
  return record;
}

void check_persons(const Case& audited) {
  const std::size_t persons = audited.labels.persons_on(true);
  if (audited.options.columns.by.empty() || persons >= 10 || audited.train.features.rows < 20 * persons)
    return;
  if (audited.labels.side(true).size() < audited.train.features.rows) return;
  fail("{}: '{}' has only {} in the training table; name the column that identifies a person", "by"_option,
       audited.options.columns.by, counted(persons, "value"));
}

}  // namespace

std::vector<std::string> section_names() {
  std::vector<std::string> names;
  const AuditResult result;
  for_each_section(result, [&](const char* name, const auto& section) {
    if (!definition_of(section).always_runs) names.emplace_back(name);
  });
  return names;
}

AuditResult audit(AuditInputs inputs, const AuditOptions& options, const Control& control) {
  const RunScope scope(control);
  const CallerScope caller(Command::audit);
  check_options(options);
  const Named<const Table*> tables = tables_by_role(inputs);
  hide_real_values_in_header(inputs.synthetic,
                             tabulate(tables.size() - 1, [&](std::size_t i) { return tables[i].second; }),
                             options.columns.ignore);
  const Dataset data = align(tabulate(tables.size(), [&](std::size_t i) { return tables[i].second; }),
                             tables.size() - 1, options.columns);
  check_columns(data.tables[0].features, options);
  const Case audited =
      with_targets({.options = options,
                    .train = data.tables.front(),
                    .release = data.tables.back(),
                    .holdout = inputs.holdout ? &data.tables[1] : nullptr,
                    .reference = inputs.reference ? &data.tables[tables.size() - 2] : nullptr,
                    .links = inputs.links ? &*inputs.links : nullptr,
                    .raw = &inputs,
                    .data = &data});

  check_persons(audited);
  column_roles(audited);  // Refuses a column that is both known and secret.

  AuditResult result{.record = record_of(tables, data, options)};
  Evidence evidence = run_sections(audited, result);
  result.records = make_records(audited, result.membership, evidence.flags);
  decide(audited, std::move(evidence), result);
  return result;
}

}  // namespace synthwatch
