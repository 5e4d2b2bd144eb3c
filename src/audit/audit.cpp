#include "synthwatch/audit.hpp"

#include <fmt/format.h>

#include "audit/options.hpp"
#include "audit/records.hpp"
#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "base/wording.hpp"
#include "explain/explain.hpp"
#include "generators/synthesise.hpp"
#include "search/left_out.hpp"
#include "sections/all_section.hpp"
#include "sections/criteria/criterion.hpp"
#include "sections/row_case.hpp"
#include "verdict/verdict.hpp"

namespace synthwatch {
namespace {

template <class Figures>
Assessed<Figures> run_section(const SectionDefinition<Figures>& section, const Case& audited) {
  const Cohort* cohort = audited.persons.cohort;
  if (!section.takes_rows || cohort == nullptr || !cohort->is_flat()) return section.assess(audited);
  const RowCase rows(audited, cohort->tables.front());
  Assessed<Figures> assessed = section.assess(rows.rows());
  return {std::move(assessed.section), rows.lifted(std::move(assessed.evidence))};
}

/// Runs the sections side by side, stores their figures in the result, and returns all their evidence.
Evidence run_sections(const Case& audited, AuditResult& result) {
  std::vector<std::function<Evidence()>> runs;
  for_each_section(result, [&](const char* name, auto& section) {
    if (!definition_of(section).always_runs && !is_chosen(audited.options, name)) {
      section.not_assessed = fmt::format("{} left it out.", "only"_option);
      return;
    }
    runs.emplace_back([&] {
      auto assessed = run_section(definition_of(section), audited);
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

/// Throws if a table is empty.
AuditRecord record_of(const AuditInputs& inputs, const AuditOptions& options) {
  AuditRecord record{.version = SYNTHWATCH_VERSION,
                     .seed = options.seed,
                     .command = options.command,
                     .about = options.about};
  const auto add = [&](const char* role, const Table& table) {
    if (table.rows() == 0)
      fail("{}: the {} table has no rows; check that it is the right one", table.source, role);
    record.inputs.push_back(record_of(role, table));
  };
  add("train", inputs.train);
  if (inputs.holdout) add("holdout", *inputs.holdout);
  if (inputs.reference) add("reference", *inputs.reference);
  add("synthetic", inputs.synthetic);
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

/// Reports print the release's headers, so those that hold a real value are replaced.
void hide_headers(AuditInputs& inputs, const ColumnOptions& options) {
  std::vector<const Table*> real = tables_by_role(inputs);
  real.pop_back();
  if (inputs.synthetic.linked.empty())
    return hide_real_values_in_header(inputs.synthetic, real, options.ignore);
  std::vector<const Table*> parts;
  for (const Table* whole : real) {
    for (const Table& table : whole->linked) parts.push_back(&table);
  }
  for (Table& table : inputs.synthetic.linked)
    hide_real_values_in_header(table, parts, names_within(options.ignore, {table.name}, table));
}

/// `tables` are by role.
Case case_of(std::span<const TypedTable> tables, const AuditOptions& options, bool has_holdout,
             const std::optional<Table>& links) {
  const bool has_reference = tables.size() > (has_holdout ? 3U : 2U);
  return {.options = options,
          .train = tables.front(),
          .release = tables.back(),
          .holdout = has_holdout ? &tables[1] : nullptr,
          .reference = has_reference ? &tables[tables.size() - 2] : nullptr,
          .links = links ? &*links : nullptr};
}

void run_case(Case tables, AuditResult& result) {
  check_population(tables);
  const Case audited = with_targets(std::move(tables));
  column_roles(audited);  // Refuses a column that is both known and secret.
  Evidence evidence = run_sections(audited, result);
  result.records = make_records(audited, result.membership, evidence.flags);
  decide(audited, std::move(evidence), result);
  explain(audited, result);
}

void audit_rows(const AuditInputs& inputs, const AuditOptions& options, AuditResult& result) {
  const std::vector<const Table*> tables = tables_by_role(inputs);
  const Dataset data = align(tables, tables.size() - 1, options.columns);
  check_columns(data.tables[0].features, options);
  result.record.columns = data.columns;
  result.record.notes = data.notes;
  Case audited = case_of(data.tables, options, inputs.holdout.has_value(), inputs.links);
  audited.raw = &inputs;
  audited.data = &data;
  audited.repeats = find_repeated_persons(std::span(data.tables).first(inputs.holdout ? 2 : 1));
  run_case(std::move(audited), result);
}

/// A column with a few values and many rows for each is a site or an arm.
void check_key(const Cohort& cohort, const InputRecord& train) {
  constexpr std::size_t few_persons = 10;
  constexpr std::size_t many_rows = 20;
  if (train.people() < few_persons && train.rows >= many_rows * train.people())
    fail("{}: '{}' has only {} in the training table; name the column that identifies a person", "by"_option,
         cohort.key, counted(train.people(), "value"));
}

void audit_persons(AuditInputs inputs, const LinkPlan& plan, const AuditOptions& options,
                   AuditResult& result) {
  const std::optional<Table> links = std::move(inputs.links);
  const bool has_holdout = inputs.holdout.has_value();
  if (!inputs.train.linked.empty() &&
      (options.generator || options.shadow_generator || links || options.links_in_row_order))
    fail("the attacks that know the generator are for a single table; audit linked tables without {} and {}",
         "method"_option, "links"_option);
  const Cohort cohort = make_cohort(std::move(inputs), plan, options.columns);
  result.unit = Unit::person;
  result.record.columns = cohort.columns;
  result.record.notes = cohort.notes;
  for (std::size_t role = 0; role < cohort.owners.size(); ++role)
    result.record.inputs[role].persons = cohort.owners[role].persons();
  check_key(cohort, result.record.inputs.front());
  const AuditOptions for_profiles = options_for_profiles(options, cohort);
  Case audited = case_of(cohort.profiles, for_profiles, has_holdout, links);
  audited.persons = {&cohort, &options, cohort.release_role()};
  run_case(std::move(audited), result);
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

AuditResult audit(AuditInputs inputs, const AuditOptions& declared, const Control& control) {
  const RunScope scope(control);
  const CallerScope caller(Command::audit);
  check_options(declared);
  const AuditOptions options = attack_options(declared);
  AuditResult result{.record = record_of(inputs, options)};
  if (declared.generator) result.record.generator = describe(*declared.generator);
  const LinkPlan plan = plan_links(inputs.train, options.columns);
  check_alike(tables_by_role(inputs));
  hide_headers(inputs, options.columns);
  if (plan.tables.empty()) {
    audit_rows(inputs, options, result);
  } else {
    audit_persons(std::move(inputs), plan, options, result);
  }
  return result;
}

}  // namespace synthwatch
