#include "synthwatch/benchmark.hpp"

#include <map>

#include "audit/options.hpp"
#include "base/caller.hpp"
#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "base/sequences.hpp"
#include "io/folders.hpp"
#include "model/sizes.hpp"
#include "study/job_dispatch.hpp"
#include "study/ranking.hpp"
#include "study/tasks.hpp"
#include "table/text.hpp"

namespace synthwatch {
namespace {

/// In the order of `AuditInputs`. Only the last is optional.
constexpr std::array<std::string_view, 4> case_roles{"train", "synthetic", "holdout", "reference"};

/// Empty if the folder holds none of a case's files.
std::vector<InputRecord> case_files(const std::filesystem::path& folder) {
  std::map<std::string, std::vector<std::filesystem::path>, std::less<>> by_role;
  for (const std::filesystem::path& path : sorted_entries(folder)) {
    const std::string name = path.filename();
    const std::string role = fold(name.substr(0, name.find('.')));
    if (contains(case_roles, role) && !std::filesystem::is_directory(path)) by_role[role].push_back(path);
  }
  std::vector<InputRecord> files;
  for (const std::string_view role : case_roles) {
    const auto found = by_role.find(role);
    if (found == by_role.end()) {
      if (by_role.empty() || role == case_roles.back()) continue;
      fail("it has no {0} file, such as {0}.csv", role);
    }
    const std::vector<std::filesystem::path>& paths = found->second;
    if (paths.size() > 1)
      fail("it has both {} and {}; keep one", paths[0].filename().string(), paths[1].filename().string());
    files.push_back(
        {found->first, std::filesystem::absolute(paths[0]).lexically_normal(), file_sha256(paths[0])});
  }
  return files;
}

/// What lies between the first underscore and a closing number.
std::string generator_in_name(std::string name) {
  const std::size_t last = name.rfind('_');
  if (last != std::string::npos && last > 0 &&
      name.find_first_not_of("0123456789", last + 1) == std::string::npos)
    name.resize(last);
  return name.substr(name.find('_') + 1);
}

ByMetric<Estimate> metrics_of(const AttackFigures& attack) {
  ByMetric<Estimate> metrics{{"auc", attack.auc}};
  for (const auto& [fpr, tpr] : attack.tpr_at_fpr) metrics.emplace_back("tpr_at_fpr_" + fpr, tpr);
  return metrics;
}

void add_rankings(BenchmarkResult& result) {
  std::vector<const BenchmarkCase*> all;
  std::vector<const BenchmarkCase*> leaking;
  std::map<std::string, std::vector<const BenchmarkCase*>> by_generator;
  for (const auto& [name, one] : result.cases) {
    if (!one.error.empty()) {
      result.failures.push_back(name + ": " + one.error);
      continue;
    }
    all.push_back(&one);
    if (one.membership_leak) leaking.push_back(&one);
    by_generator[one.generator].push_back(&one);
  }
  result.overall = rank_attacks(all);
  result.leaking = rank_attacks(leaking);
  for (const auto& [generator, cases] : by_generator)
    result.by_generator.emplace_back(generator, rank_attacks(cases));
}

}  // namespace

BenchmarkCase run_case(const CaseTask& task, const AuditOptions& options, const JobTools& tools) {
  std::array<std::optional<Table>, case_roles.size()> tables;
  parallel_for(task.files.size(), [&](std::size_t i) {
    const InputRecord& file = task.files[i];
    tables.at(i) = tools.read ? tools.read(file.source) : read_table(file.source, {task.encoding});
    if (file_sha256(file.source) != file.sha256)
      fail("{} changed while the benchmark ran; run it again", file.source);
  });
  const AuditResult result = audit({std::move(tables[0]).value(), std::move(tables[1]).value(),
                                    std::move(tables[2]), std::move(tables[3])},
                                   options);
  const std::optional<MembershipFigures>& membership = result.membership.figures;
  if (!membership) fail("no attack could run. {}", result.membership.not_assessed);
  BenchmarkCase one{.membership_leak = has_kind(result.findings, FindingKind::membership),
                    .holdout_is_fit = !has_kind(result.findings, FindingKind::holdout),
                    .members = membership->members,
                    .non_members = membership->non_members,
                    .inputs = result.record.inputs};
  for (InputRecord& input : one.inputs) input.source = std::filesystem::path(input.source).filename();
  for (const auto& [name, attack] : membership->attacks) {
    one.attacks.push_back(
        {name,
         {attack.figures ? std::optional(metrics_of(*attack.figures)) : std::nullopt, attack.not_assessed}});
  }
  return one;
}

BenchmarkResult benchmark(const std::filesystem::path& folder, const BenchmarkOptions& options,
                          const Control& control) {
  const RunScope scope(control);
  const CallerScope caller(Command::benchmark);
  AuditOptions audit = options.audit;
  audit.only = {"checks", "membership"};
  audit.tolerate = 0;
  audit.claimed_epsilon.reset();
  if (audit.attacks.empty()) audit.attacks = {"all"};
  check_options(audit);

  BenchmarkResult result{.version = SYNTHWATCH_VERSION, .seed = audit.seed, .command = audit.command};
  std::vector<PlannedJob> jobs;
  Indices planned;
  for (const std::filesystem::path& path : sorted_entries(folder)) {
    check_cancelled();
    std::error_code ignored;
    if (!std::filesystem::is_directory(path, ignored)) continue;
    try {
      const CaseTask task{case_files(path), options.reading.encoding};
      if (task.files.empty()) continue;
      jobs.push_back({JobKind::benchmark_case, audit, task});
      planned.push_back(result.cases.size());
      result.cases.emplace_back(path.filename(), BenchmarkCase{});
    } catch (const std::runtime_error& error) {
      result.cases.emplace_back(path.filename(), BenchmarkCase{.error = error.what()});
    }
  }
  if (result.cases.empty())
    fail("{} has no subfolder with train, holdout and synthetic files; give the folder above the cases",
         folder.string());

  const JobDispatcher dispatcher{
      options.jobs, control, {.custom_attacks = audit.custom_attacks, .read = options.read}};
  const std::vector<JobOutcome> outcomes = dispatcher.run(jobs, "attacking each case");
  for (std::size_t i = 0; i < outcomes.size(); ++i) {
    result.cases[planned[i]].second = outcomes[i].error.empty() ? outcomes[i].value.get<BenchmarkCase>()
                                                                : BenchmarkCase{.error = outcomes[i].error};
  }
  for (auto& [name, one] : result.cases) one.generator = generator_in_name(name);
  add_rankings(result);
  return result;
}

}  // namespace synthwatch
