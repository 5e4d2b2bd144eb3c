#include "base/fail.hpp"
#include "base/random.hpp"
#include "generators/outside_command.hpp"
#include "model/sizes.hpp"
#include "persons/repeats.hpp"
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

/// About one random split in a hundred is unfit by chance. If so many in a row are, chance is not the cause.
constexpr std::size_t most_draws = 4;

Split drawn_split(const CellTask& task, const Table& real, const AuditOptions& options, std::size_t draw) {
  const ColumnOptions& columns = options.columns;
  return split(real, {task.holdout_share, columns.by, Random(options.seed, "cell split", draw)(),
                      columns.schema, columns.ignore, false});
}

AuditResult audit_split(const CellTask& task, const Table& real, AuditOptions options, const JobTools& tools,
                        std::size_t draw) {
  Split parts = drawn_split(task, real, options, draw);
  // A generator of linked tables is asked for so many persons.
  const std::size_t wanted = real.linked.empty() ? parts.train.rows() : parts.members;
  MadeRelease release = make_release(parts.train, wanted, Random(options.seed, "cell release", draw)(),
                                     task.outside, options, tools);
  // A few rows leak little, whatever the generator would do with more.
  if (2 * release.table.rows() < parts.train.rows()) {
    fail("the generator made only {} rows from {}; make it write as many", release.table.rows(),
         parts.train.rows());
  }
  if (task.outside_shadow_runs) options.shadow_generator = named_generator(task.outside, tools);
  return audit({.train = std::move(parts.train),
                .synthetic = std::move(release.table),
                .holdout = std::move(parts.holdout),
                .links = std::move(release.links)},
               options);
}

/// Whether an unfit split may be so by chance. Persons with rows on both sides are no bad luck:
/// a new split could only hide them.
bool was_unlucky(const AuditResult& result, const Split& parts, const ColumnOptions& columns) {
  if (result.unit == Unit::person) return true;
  if (const auto& checks = result.checks.figures;
      checks && checks->holdout.figures && checks->holdout.figures->shared_persons > 0)
    return false;
  return !find_repeated_persons(align(std::array{&parts.train, &parts.holdout}, 2, columns).tables);
}

}  // namespace

MadeRelease make_release(const Table& train, std::size_t rows, std::uint64_t seed, const std::string& outside,
                         const AuditOptions& options, const JobTools& tools) {
  if (!options.generator) return {named_generator(outside, tools)(train, rows, seed)};
  Generated made = generate(
      train, {.generator = *options.generator, .columns = options.columns, .rows = rows, .seed = seed});
  made.table.source = "the generator's output";
  if (made.links.columns.empty()) return {std::move(made.table)};
  return {std::move(made.table), std::move(made.links)};
}

AssessedCell run_cell(const CellTask& task, const Table& real, const AuditOptions& options,
                      const JobTools& tools) {
  std::size_t draw = 0;
  AuditResult result = audit_split(task, real, options, tools, draw);
  while (draw + 1 < most_draws && result.verdict == Verdict::inconclusive &&
         has_kind(result.findings, FindingKind::holdout) &&
         was_unlucky(result, drawn_split(task, real, options, draw), options.columns)) {
    result = audit_split(task, real, options, tools, ++draw);
  }
  AssessedCell cell{.verdict = result.verdict,
                    .findings = std::move(result.findings),
                    .tolerated = std::move(result.tolerated),
                    .limits = std::move(result.limits),
                    .unfit_splits = draw};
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
