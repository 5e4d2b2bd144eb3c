#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "synthwatch/audit.hpp"
#include "synthwatch/jobs.hpp"

namespace synthwatch {

struct AssessOptions {
  /// The built-in generators to try. See `generator_grid`.
  std::vector<GeneratorOptions> generators;
  /// Other generators to try. The seeds that they get are below 2^31. Of an exception, only an `Error`'s
  /// message reaches the result: any other goes to an owner-only log, since it may quote a real row.
  Named<OutsideGenerator> outside;
  /// The outside generators supply shadow runs too, which is `audit.shadow_runs` more runs for each audit.
  bool outside_shadow_runs = false;
  /// The splits on which each setting is audited.
  std::size_t repeats = 3;
  double holdout_share = 0.5;
  /// With `audit.claimed_epsilon`: the runs of each generator in the direct game.
  std::size_t game_runs = 1000;
  /// For every audit. Its seed also decides the splits and the generators' seeds. Its generators are not
  /// used.
  AuditOptions audit;
  JobOptions jobs;
  /// Runs the recommended setting on all the rows, in this process and with a secret seed, and checks the
  /// file.
  bool release = false;
};

/// Each seeded method with each k, and AIM with each epsilon. No methods means the three seeded ones, and no
/// k means 5, 20 and 50.
std::vector<GeneratorOptions> generator_grid(std::vector<Method> methods, std::vector<std::size_t> ks,
                                             std::optional<std::size_t> components = {},
                                             std::vector<double> epsilons = {},
                                             std::optional<double> delta = {});

/// One split, one release and its audit.
struct AssessedCell {
  /// Why there is no audit, or empty.
  std::string error;
  Verdict verdict = Verdict::inconclusive;
  std::vector<Finding> findings;
  /// Leaks that were found, and that `tolerate` lets pass.
  std::vector<Finding> tolerated;
  std::vector<std::string> limits;
  /// The headline membership attack, its AUC, and the share of members that it picks out at 1% false alarms.
  std::string attack;
  std::optional<Estimate> auc;
  std::optional<Estimate> risk;
  /// From 0 to 1.
  std::optional<double> utility;
  /// The splits that were put aside before this one, because their halves differed by chance.
  std::size_t unfit_splits = 0;
};

/// Runs of a generator with and without one planted outlier.
struct EpsilonGame {
  double claimed_epsilon = 0;
  double claimed_delta = 0;
  /// False means "not refuted", never "confirmed".
  bool refuted = false;
  /// The generator's epsilon is at least this, at `confidence`.
  double lower_bound = 0;
  double confidence = 0;
  /// The bound that a faultless attack would give in as many runs. No larger claim can be refuted.
  double ceiling = 0;
  /// What the attack looks at. Other runs than those that measure it chose it and its threshold.
  std::string attack;
  /// Of each kind: with the outlier, and without.
  std::size_t choosing_runs = 0;
  std::size_t measuring_runs = 0;
  /// The measuring runs in which the attack said "present".
  std::size_t alarms_with = 0;
  std::size_t alarms_without = 0;
};

struct AssessedSetting {
  /// Such as "avatar, k = 20".
  std::string name;
  /// The method, or the outside generator's name.
  std::string generator;
  std::optional<std::size_t> k;
  /// Of all its audits together. A setting with a failed or inconclusive one is never `no_leak_found`.
  Verdict verdict = Verdict::inconclusive;
  std::string reason;
  /// Means over the repeats, of the intervals' ends too: repeats share their people.
  std::optional<Estimate> auc;
  std::optional<Estimate> risk;
  std::optional<double> utility;
  /// Twice as many as were asked for, if the first ones left a doubt.
  std::vector<AssessedCell> repeats;
  /// The audit on a fresh split, if the setting was about to be recommended.
  std::optional<AssessedCell> confirmation;
  Section<EpsilonGame> epsilon;
};

/// The file made from all the rows, and what the checks that need no holdout found in it.
struct AssessedRelease {
  /// Whether the setting passed its audits and the file its checks.
  bool cleared = false;
  std::string summary;
  /// The file's hash and size, if one was made.
  std::optional<InputRecord> file;
  std::vector<Finding> findings;
  std::vector<Finding> tolerated;
  /// The lack of a holdout is not among them.
  std::vector<std::string> limits;
  Section<ChecksFigures> checks;
  Section<UtilityFigures> utility;
  /// If cleared, the bytes that were checked: of each linked table by its name, or of one without a name.
  /// They are in no report.
  Named<std::string> csv;
};

/// Its reports hold no value from a real row, no release and no generator's seed.
struct AssessResult {
  int format = 1;
  /// The most useful setting in which no leak was found, also on a fresh split.
  std::optional<std::string> recommended;
  std::string summary;
  std::vector<AssessedSetting> settings;
  /// A line for each job that failed.
  std::vector<std::string> failures;
  AuditRecord record;
  /// If `AssessOptions::release` asked for one.
  std::optional<AssessedRelease> release;
};

/// Splits, generates and audits for each setting. Throws `Error` for bad input, but not for a failed job.
AssessResult assess(const Table& real, const AssessOptions& options, const Control& control = {});

std::string to_json(const AssessResult& result);
AssessResult assess_from_json(std::string_view text);
/// Risk against utility: one file that opens offline.
std::string to_html(const AssessResult& result);
/// A leak that `tolerate` let pass in the recommended setting, or null.
const Finding* tolerated_leak(const AssessResult& result);

std::string to_text(const AssessResult& result);
/// A line for each setting.
std::string to_csv(const AssessResult& result);

/// assess.json, assess.csv and assess.html in `folder`, which `save` writes: all or none.
std::vector<std::filesystem::path> assess_paths(const std::filesystem::path& folder);
void save(const AssessResult& result, const std::filesystem::path& folder);
/// The same, and with them a cleared release: to a CSV file or, for linked tables, a folder.
void save(const AssessResult& result, const std::filesystem::path& folder,
          const std::filesystem::path& release);

}  // namespace synthwatch
