#include "base/fail.hpp"
#include "base/random.hpp"
#include "generators/outside_command.hpp"
#include "study/tasks.hpp"
#include "synthwatch/split.hpp"

namespace synthwatch {
namespace {

OutsideGenerator named_generator(const std::string& name, const JobTools& tools) {
  const auto found = std::ranges::find(tools.generators, name, &Named<OutsideGenerator>::value_type::first);
  if (found == tools.generators.end()) fail("the worker was not given the generator '{}'", name);
  return [&generator = found->second](const Table& train, std::size_t rows, std::uint64_t seed) {
    Table release = generator(train, rows, seed % outside_seeds);
    release.source = "the generator's output";
    for (Table& table : release.linked) table.source = "the generator's table " + table.name;
    return release;
  };
}

}  // namespace

MadeRelease make_release(const Table& train, std::size_t rows, std::uint64_t seed, const std::string& outside,
                         const AuditOptions& options, const JobTools& tools) {
  if (!options.generator) return {named_generator(outside, tools)(train, rows, seed)};
  Generated made = generate(
      train, {.generator = *options.generator, .columns = options.columns, .rows = rows, .seed = seed});
  if (made.links.columns.empty()) return {std::move(made.table)};
  return {std::move(made.table), std::move(made.links)};
}

AssessedCell run_cell(const CellTask& task, const Table& real, AuditOptions options, const JobTools& tools) {
  const ColumnOptions& columns = options.columns;
  Split parts = split(real, {task.holdout_share, columns.by, Random(options.seed, "cell split")(),
                             columns.schema, columns.ignore, false});
  // A generator of linked tables is asked for so many persons.
  const std::size_t wanted = real.linked.empty() ? parts.train.rows() : parts.members;
  MadeRelease release =
      make_release(parts.train, wanted, Random(options.seed, "cell release")(), task.outside, options, tools);
  // A few rows leak little, whatever the generator would do with more.
  if (2 * release.table.rows() < parts.train.rows()) {
    fail("the generator made only {} rows from {}; make it write as many", release.table.rows(),
         parts.train.rows());
  }
  if (task.outside_shadow_runs) options.shadow_generator = named_generator(task.outside, tools);
  AuditResult result = audit({.train = std::move(parts.train),
                              .synthetic = std::move(release.table),
                              .holdout = std::move(parts.holdout),
                              .links = std::move(release.links)},
                             options);
  AssessedCell cell{.verdict = result.verdict,
                    .findings = std::move(result.findings),
                    .tolerated = std::move(result.tolerated),
                    .limits = std::move(result.limits)};
  if (const auto& membership = result.membership.figures) {
    const AttackFigures& attack = *find_attack(*membership, membership->headline);
    cell.attack = membership->headline;
    cell.auc = attack.auc;
    cell.risk = tpr_at_one_percent(attack);
  }
  if (result.utility.figures) cell.utility = result.utility.figures->score;
  return cell;
}

}  // namespace synthwatch
