#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include "synthwatch/control.hpp"
#include "synthwatch/error.hpp"
#include "synthwatch/generate.hpp"
#include "synthwatch/result.hpp"
#include "synthwatch/table.hpp"

namespace synthwatch {

/// Each may be linked tables, if all are.
struct AuditInputs {
  /// The real rows that the generator saw: the members.
  Table train;
  /// The release.
  Table synthetic;
  /// Real rows that the generator never saw: the non-members.
  std::optional<Table> holdout;
  /// More such rows, which the attacker holds. Without them, each half of the holdout serves the other.
  std::optional<Table> reference;
  /// The seed of each release row, in the columns `synthetic_row` and `train_row`, counted from 1.
  std::optional<Table> links;
};

/// A Gaussian kernel estimate, or a block neural autoregressive flow, which is far slower.
enum class Density { kde, flow };

/// The parameters of the published membership attacks.
struct AttackParameters {
  /// The release rows over which `gen_lra` and `gen_lra_refit` sum.
  std::size_t gen_lra_k = 10;
  /// Multiplies Silverman's bandwidth in `gen_lra`, `gen_lra_refit`, `domias` and `density`.
  double bandwidth = 1;
  std::size_t dpi_k = 20;
  /// The quantile of the targets' nearest squared distances that is `monte_carlo`'s radius.
  double monte_carlo_quantile = 0.5;
  /// `local_neighborhood`'s radius, in standard deviations.
  double radius = 1;
  /// The size of `classifier`'s forest.
  std::size_t trees = 50;
  /// The passes of `logan` and of a flow over their rows.
  std::size_t epochs = 30;
  /// The density estimate of `gen_lra` and `domias`.
  Density density = Density::kde;
};

/// A membership attack of the caller's. It feeds `combined` and the records like a built-in one.
struct CustomAttack {
  /// A score for each target, higher for "member". It is called for each half of the targets unless there is
  /// a reference table, never from two threads at once. In an audit of persons every table has their column,
  /// with the persons numbered from 0, and the scores are one for each person or, of a flat table, each row.
  using Score =
      std::function<std::vector<double>(const Table& targets, const Table& release, const Table& reference)>;

  /// A function alone converts to an attack.
  template <class Function>
  requires(!std::is_same_v<Function, CustomAttack>)
      CustomAttack(Function function, Knowledge knows = Knowledge::reference)
      : score(std::move(function)), attacker(knows) {}

  Score score;
  /// What the report says of it.
  Knowledge attacker;
};

inline constexpr std::size_t all_targets = SIZE_MAX;

struct AuditOptions {
  ColumnOptions columns;
  std::uint64_t seed = 0;
  /// The sections to run. Empty runs all.
  std::vector<std::string> only;
  /// The membership attacks to run, or "all". Empty runs all but the slow ones.
  std::vector<std::string> attacks;
  AttackParameters parameters;
  Named<CustomAttack> custom_attacks;
  /// The most members, non-members and reference rows to sample. Persons come whole.
  std::size_t targets = 20'000;
  /// A finding passes if the upper end of its size is at most this share of the members.
  double tolerate = 0;

  /// The declared generator, which adds the attacks that know it.
  std::optional<GeneratorOptions> generator;
  /// Supplies the shadow runs for a release that none of the seeded generators made.
  OutsideGenerator shadow_generator;
  std::size_t shadow_runs = 50;
  /// Release row i came from training row i.
  bool links_in_row_order = false;

  /// The columns that the attacker knows and those to infer. By default each is tried as the secret.
  std::vector<std::string> known;
  std::vector<std::string> secret;
  /// The outcome to predict, for utility.
  std::string target;
  std::optional<double> claimed_epsilon;
  double claimed_delta = 0;

  /// How the audit was asked for, for the report's record.
  std::string command;
  /// Whether the claim protects each person, with all their rows, or each row.
  Unit claimed_unit = Unit::person;
  /// How many people the real table was drawn from. It adds figures, and never changes the verdict.
  std::optional<std::size_t> population;
  /// Texts for the page that is signed. See `AuditRecord::about`.
  Named<std::string> about;
};

/// Attacks the release and decides. Throws `Error` for bad input. Move large tables in.
AuditResult audit(AuditInputs inputs, const AuditOptions& options = {}, const Control& control = {});

/// The names that `AuditOptions::only` takes.
std::vector<std::string> section_names();
/// The names that `AuditOptions::attacks` takes.
std::vector<std::string> attack_names();

/// One label-free attack's score for each target, higher for "member". Uses the options' columns, parameters
/// and seed.
std::vector<double> membership_scores(const std::string& attack, const Table& targets, const Table& synthetic,
                                      const std::optional<Table>& reference, const AuditOptions& options = {},
                                      const Control& control = {});

}  // namespace synthwatch
