#include "synthwatch/assess.hpp"

#include "audit/options.hpp"
#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "base/random.hpp"
#include "base/wording.hpp"
#include "generators/aim/inputs.hpp"
#include "options/values.hpp"
#include "persons/cohort.hpp"
#include "stats/summaries.hpp"
#include "study/game.hpp"
#include "study/job_dispatch.hpp"
#include "study/pooling.hpp"
#include "study/release.hpp"
#include "synthwatch/split.hpp"
#include "table/dataset.hpp"

namespace synthwatch {
namespace {

void check_assess_options(const AssessOptions& options) {
  if (options.generators.empty() && options.outside.empty())
    fail("there is no generator to assess; give {} or {}", "method"_option, "command"_option);
  check_settings({.assess = options}, Command::assess);
  check_options(options.audit);
}

/// The built-in generators, then the outside ones. Those that would share a name are numbered.
std::vector<AssessedSetting> named_settings(const AssessOptions& options) {
  std::vector<AssessedSetting> settings;
  for (const GeneratorOptions& generator : options.generators) {
    const std::string method = name_of(generator.method);
    std::string name = method;
    if (generator.k) name += fmt::format(", k = {}", *generator.k);
    if (generator.epsilon) name += fmt::format(", epsilon = {}", *generator.epsilon);
    settings.push_back({name, method, generator.k});
  }
  for (const auto& [name, generator] : options.outside) {
    if (std::ranges::count(options.outside, name, &Named<OutsideGenerator>::value_type::first) > 1)
      fail("two generators are called '{}'; name them apart", name);
    settings.push_back({name, name});
  }
  const auto names = tabulate(settings.size(), [&](std::size_t i) { return settings[i].name; });
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (std::ranges::count(names, names[i]) > 1) settings[i].name += fmt::format(" (setting {})", i + 1);
  }
  return settings;
}

/// Refuses a bad table or a misspelt column before any generator runs.
AuditRecord checked_record(const Table& real, const AssessOptions& options) {
  const AuditOptions& audit = options.audit;
  if (std::ranges::count(options.generators, Method::aim, &GeneratorOptions::method) > 0)
    check_aim_inputs(real, audit.columns);
  if (real.linked.empty()) {
    check_columns(align(std::array{&real}, 1, audit.columns).tables[0].features, audit);
  } else if (!options.generators.empty() || options.outside_shadow_runs || audit.claimed_epsilon) {
    fail(
        "the built-in generators, shadow runs and the test of a claimed epsilon take one table; assess "
        "linked tables with {} alone",
        "command"_option);
  }
  Inspection inspection = inspect({&real, 1}, audit.columns);
  const Split parts =
      split(real, {options.holdout_share, audit.columns.by, 0, audit.columns.schema, audit.columns.ignore});
  std::ranges::copy(parts.warnings, std::back_inserter(inspection.notes));
  const auto columns = tabulate(inspection.columns.size(), [&](std::size_t i) {
    ColumnRecord column = inspection.columns[i].record;
    column.name.insert(0, TableLink{inspection.columns[i].table}.prefix());
    return column;
  });
  const AssessOptions defaults;
  const auto threshold = [](const char* name, auto value, auto usual) {
    return Threshold{name, static_cast<double>(value), value == usual ? "default" : "user"};
  };
  return {.version = SYNTHWATCH_VERSION,
          .seed = audit.seed,
          .command = audit.command,
          .inputs = {record_of("real", real)},
          .columns = columns,
          .notes = inspection.notes,
          .thresholds = {threshold("repeats", options.repeats, defaults.repeats),
                         threshold("holdout_share", options.holdout_share, defaults.holdout_share),
                         threshold("tolerate", audit.tolerate, defaults.audit.tolerate)},
          .about = audit.about};
}

/// The steps of one assessment. Each plans a batch, has it run, and merges the outcomes into the result.
struct Assessment {
  const AssessOptions& options;
  JobDispatcher dispatcher;
  AssessResult result;

  /// Every setting gets the same splits, so that differences between them are not those of the splits.
  void repeat(const Indices& settings, std::string_view stage) {
    std::vector<PlannedJob> jobs;
    for (const std::size_t setting : settings) {
      for (std::size_t i = 0; i < options.repeats; ++i) {
        const std::size_t repeat = result.settings[setting].repeats.size() + i;
        jobs.push_back(cell_job(setting, Random(options.audit.seed, "repeat", repeat)()));
      }
    }
    const std::vector<JobOutcome> outcomes = dispatcher.run(jobs, stage);
    for (std::size_t i = 0; i < outcomes.size(); ++i) {
      AssessedSetting& setting = result.settings[settings[i / options.repeats]];
      setting.repeats.push_back(
          cell_from(outcomes[i], fmt::format("{}, audit {}", setting.name, setting.repeats.size() + 1)));
    }
  }

  [[nodiscard]] PooledVerdict pooled(std::size_t setting) const {
    return pool_audits(result.settings[setting].repeats, options.repeats, options.audit.tolerate);
  }

  void play_game(std::size_t index, double claimed_epsilon) {
    AssessedSetting& setting = result.settings[index];
    const auto jobs =
        tabulate((options.game_runs + game_block_runs - 1) / game_block_runs, [&](std::size_t block) {
          PlannedJob job = job_for(index, JobKind::game, options.audit.seed);
          job.task = GameTask{job.calls_generator ? setting.generator : "", block};
          return job;
        });
    // One block goes first, so that a generator which hangs on the game's table costs one time-out.
    std::vector<GameSigns> blocks;
    for (const std::span<const PlannedJob> batch : {std::span(jobs).first(1), std::span(jobs).subspan(1)}) {
      for (const JobOutcome& outcome : dispatcher.run(batch, "the direct game: " + setting.name)) {
        if (!outcome.error.empty()) {
          setting.epsilon.not_assessed = fmt::format("The direct game failed: {}.", outcome.error);
          result.failures.push_back(fmt::format("{}, the direct game: {}", setting.name, outcome.error));
          return;
        }
        blocks.push_back(outcome.value.get<GameSigns>());
      }
    }
    const double delta = options.audit.claimed_delta;
    const bool is_aim = index < options.generators.size() && options.generators[index].method == Method::aim;
    setting.epsilon.figures = judge_game(blocks, claimed_epsilon, delta, is_aim && delta > 0);
  }

  /// The setting with the best figures may owe them to luck, so it must also pass on a split that had no part
  /// in choosing it. If it does not, the next is tried.
  void confirm_the_best() {
    Indices cleared = indices_where(result.settings.size(), [&](std::size_t i) {
      return result.settings[i].verdict == Verdict::no_leak_found;
    });
    std::ranges::stable_sort(cleared, std::greater(),
                             [&](std::size_t i) { return result.settings[i].utility; });
    for (const std::size_t index : cleared) {
      AssessedSetting& setting = result.settings[index];
      const PlannedJob job = cell_job(index, Random(options.audit.seed, "confirmation of " + setting.name)());
      const AssessedCell& cell = setting.confirmation.emplace(
          cell_from(dispatcher.run({&job, 1}, "confirming")[0], setting.name + ", the fresh split"));
      if (cell.verdict == Verdict::no_leak_found) {
        setting.reason += " A fresh split found none either.";
        result.recommended = setting.name;
        return;
      }
      setting.verdict = is_decisive(cell, options.repeats) ? Verdict::leak_found : Verdict::inconclusive;
      setting.reason += " The audit of a fresh split did not bear that out. " + trouble_of(cell);
    }
  }

  /// It is no job, since no outcome that is kept or carried may hold a release. A file that fails is not made
  /// again, or any generator would pass in the end.
  void release_the_best(const Table& real) {
    const std::size_t index = std::ranges::find_if(result.settings,
                                                   [&](const AssessedSetting& setting) {
                                                     return result.recommended == setting.name;
                                                   }) -
                              result.settings.begin();
    result.release = index == result.settings.size()
                         ? AssessedRelease{.summary = "No file was made."}
                         : release_all_rows(real, result.settings[index].generator,
                                            job_for(index, JobKind::cell, options.audit.seed).audit, options,
                                            result.failures);
  }

  /// The game tests the claim, so no job holds it, and one run's cells serve any claim.
  [[nodiscard]] PlannedJob job_for(std::size_t setting, JobKind kind, std::uint64_t seed) const {
    PlannedJob job{
        .kind = kind, .audit = options.audit, .calls_generator = setting >= options.generators.size()};
    job.audit.seed = seed;
    job.audit.generator = job.calls_generator ? std::nullopt : std::optional(options.generators[setting]);
    job.audit.links_in_row_order = false;
    job.audit.claimed_epsilon.reset();
    job.audit.claimed_delta = 0;
    return job;
  }

  [[nodiscard]] PlannedJob cell_job(std::size_t setting, std::uint64_t seed) const {
    PlannedJob job = job_for(setting, JobKind::cell, seed);
    job.task = CellTask{job.calls_generator ? result.settings[setting].generator : "",
                        job.calls_generator && options.outside_shadow_runs, options.holdout_share};
    return job;
  }

  AssessedCell cell_from(const JobOutcome& outcome, const std::string& name) {
    if (outcome.error.empty()) return outcome.value.get<AssessedCell>();
    result.failures.push_back(name + ": " + outcome.error);
    return {.error = outcome.error};
  }
};

void merge_repeats(AssessedSetting& setting, const PooledVerdict& pooled) {
  setting.verdict = pooled.verdict;
  setting.reason = pooled.reason;
  setting.auc = mean_over(setting.repeats, &AssessedCell::auc);
  setting.risk = mean_over(setting.repeats, &AssessedCell::risk);
  std::vector<double> utilities;
  for (const AssessedCell& cell : setting.repeats) {
    if (cell.utility) utilities.push_back(*cell.utility);
  }
  if (!utilities.empty()) setting.utility = mean(utilities);
}

void merge_game(AssessedSetting& setting) {
  const std::optional<EpsilonGame>& game = setting.epsilon.figures;
  if (!game) {
    if (setting.verdict == Verdict::no_leak_found) setting.verdict = Verdict::inconclusive;
    setting.reason += " The claimed epsilon could not be tested.";
  } else if (game->refuted) {
    setting.verdict = Verdict::leak_found;
    setting.reason += fmt::format(" The claim of epsilon = {} is refuted: it is at least {:.2f}.",
                                  game->claimed_epsilon, game->lower_bound);
  }
}

std::string assessment_summary(const AssessResult& result) {
  const std::size_t leaking =
      std::ranges::count(result.settings, Verdict::leak_found, &AssessedSetting::verdict);
  const std::size_t undecided =
      std::ranges::count(result.settings, Verdict::inconclusive, &AssessedSetting::verdict);
  const std::string tally =
      fmt::format("Of {}, {} leaked{}.", counted(result.settings.size(), "setting"), leaking,
                  undecided > 0 ? fmt::format(" and {} could not be decided", undecided) : "");
  if (!result.recommended) return "There is no setting to recommend: none passed its audits. " + tally;
  const char* caution = result.release ? "" : " Check the release itself before it goes out.";
  if (tolerated_leak(result) != nullptr) {
    return fmt::format(
        "The most useful setting that stays within the tolerated size is \"{}\", and it does leak: {}{}",
        *result.recommended, tolerated_leak(result)->message, caution);
  }
  return fmt::format(
      "The most useful setting in which no leak was found is \"{}\", and it passed again on a fresh split. "
      "{} An audit can show a leak, but never that there is none.{}",
      *result.recommended, tally, caution);
}

void add_privacy_note(const AssessOptions& options, AssessResult& result) {
  const auto is_private = [](const GeneratorOptions& generator) { return generator.epsilon.has_value(); };
  if (!options.audit.claimed_epsilon && std::ranges::none_of(options.generators, is_private)) return;
  result.summary +=
      " Differential privacy covers one file at an epsilon fixed beforehand. Choosing epsilon, or whether to "
      "release, by looking at the data is outside the guarantee, and so is this report.";
}

}  // namespace

const Finding* tolerated_leak(const AssessResult& result) {
  for (const AssessedSetting& setting : result.settings) {
    if (result.recommended != setting.name) continue;
    for (const AssessedCell& cell : setting.repeats) {
      if (!cell.tolerated.empty()) return cell.tolerated.data();
    }
  }
  return nullptr;
}

AssessResult assess(const Table& real, const AssessOptions& options, const Control& control) {
  const RunScope scope(control);
  const CallerScope caller(Command::assess);
  check_assess_options(options);
  AssessResult start{.settings = named_settings(options), .record = checked_record(real, options)};
  Assessment study{options,
                   {options.jobs, control, {options.outside, options.audit.custom_attacks}, pack_table(real)},
                   std::move(start)};
  const std::size_t count = study.result.settings.size();
  study.repeat(first_indices(count), "auditing each setting");
  study.repeat(indices_where(count, [&](std::size_t i) { return study.pooled(i).wants_more; }),
               "settling doubts");
  for (std::size_t i = 0; i < count; ++i) {
    AssessedSetting& setting = study.result.settings[i];
    merge_repeats(setting, study.pooled(i));
    setting.epsilon.not_assessed =
        fmt::format("No differential privacy claim was given. {} tests one.", "claimed_epsilon"_option);
    if (!options.audit.claimed_epsilon) continue;
    setting.epsilon.not_assessed = "The generator failed in every audit.";
    if (std::ranges::count(setting.repeats, "", &AssessedCell::error) > 0) {
      setting.epsilon.not_assessed.clear();
      study.play_game(i, *options.audit.claimed_epsilon);
    }
    merge_game(setting);
  }
  study.confirm_the_best();
  if (options.release) study.release_the_best(real);
  study.result.summary = assessment_summary(study.result);
  add_privacy_note(options, study.result);
  return std::move(study.result);
}

}  // namespace synthwatch
