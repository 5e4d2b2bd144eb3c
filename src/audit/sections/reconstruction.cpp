#include <fmt/core.h>

#include "attacks/knowledge.hpp"
#include "attacks/reconstruction/matches.hpp"
#include "attacks/reconstruction/oversampling.hpp"
#include "attacks/reconstruction/segments.hpp"
#include "audit/sections.hpp"
#include "base/random.hpp"
#include "base/wording.hpp"
#include "space/standardiser.hpp"
#include "stats/summaries.hpp"

namespace synthwatch::reconstruction {
namespace {

/// Neighbour searches within the release are quadratic, so rows * rows * columns is kept below this.
constexpr double most_reconstruction_work = 5e10;
constexpr std::size_t fewest_rows_to_reconstruct = 5;

/// The part of each table that the attacks are about: the oversampled classes, or else everything.
class ClassScope {
 public:
  explicit ClassScope(const Case& audited) {
    const GeneratorOptions& generator = audited.options.generator.value();
    const std::string& name = generator.within.empty() ? audited.options.target : generator.within;
    if (name.empty()) return;
    column_ = find_column(audited.train.features, name, "--target");
    if (audited.train.features.field(column_).is_discrete())
      classes_ = oversampled_classes(audited.train.features.columns[column_],
                                     audited.release.features.columns[column_]);
  }

  [[nodiscard]] bool is_narrowed() const { return !classes_.empty(); }
  [[nodiscard]] Frame of(const Frame& table) const {
    return is_narrowed() ? take_rows(table, rows_in_classes(table.columns[column_], classes_)) : table;
  }

 private:
  std::size_t column_ = 0;
  std::vector<double> classes_;
};

/// Whether whole numbers were cut off and not rounded, which lowers their means by up to half a step. The
/// attacker is taken to know this setting. It is read from the pooled targets, which favours neither side.
bool looks_truncated(const Canvas& canvas, const Frame& release, const Frame& targets) {
  double shift = 0;
  double weights = 0;
  for (const BlendedColumn& column : canvas.blended()) {
    const std::vector<double> real = without_missing(targets.columns[column.column]);
    if (column.decimals != 0 || real.empty()) continue;
    const double weight = 1 / (column.deviation * column.deviation);
    shift += weight * (mean(without_missing(release.columns[column.column])) - mean(real));
    weights += weight;
  }
  return shift < -0.3 * weights;
}

GuessScore score_matches(const Matches& matches) {
  const auto count = [](const std::vector<Match>& all, Match least) {
    return static_cast<std::size_t>(std::ranges::count_if(all, [&](Match match) { return match >= least; }));
  };
  const auto share = [&](const std::vector<Match>& all, Match least) {
    return all.empty() ? 0 : static_cast<double>(count(all, least)) / static_cast<double>(all.size());
  };
  return {count(matches.real, Match::hit),     share(matches.guesses, Match::hit),
          share(matches.real, Match::hit),     count(matches.real, Match::near),
          share(matches.guesses, Match::near), share(matches.real, Match::near)};
}

std::size_t hits_at_precision(const Matches& ranked, double precision) {
  std::size_t cut = 0;
  double right = 0;
  for (std::size_t i = 0; i < ranked.guesses.size(); ++i) {
    right += ranked.guesses[i] == Match::hit ? 1 : 0;
    if (right >= precision * static_cast<double>(i + 1)) cut = i + 1;
  }
  return std::ranges::count_if(ranked.first_hit, [&](std::size_t guess) { return guess < cut; });
}

/// One attack's guesses.
struct Attempt {
  std::string name;
  std::string attacker;
  Frame guesses;
};

Finding reconstruction_finding(const Outcome& outcome, const Labels& labels, const std::string& name,
                               const std::string& attacker, Match least) {
  const Estimate members = side_rate(outcome.values, labels, true);
  const Estimate others = side_rate(outcome.values, labels, false);
  return {
      .kind = FindingKind::reconstruction,
      .message = fmt::format("Real rows can be rebuilt from the release: {} recovers {} of the members {}, "
                             "against {} of the people who were not in the training table.",
                             name, percent(members), least == Match::hit ? "exactly" : "exactly or nearly",
                             percent(others.value)),
      .attacker = attacker,
      .size = excess_share(members, others)};
}

Comparison compare_attempts(const Case& audited, const Canvas& canvas, std::span<const Attempt> attempts) {
  Comparison comparison;
  std::vector<Finding> findings;
  for (const Attempt& attempt : attempts) {
    const std::vector<Match> matches = match_guesses(canvas, attempt.guesses, audited.targets).real;
    for (const Match least : {Match::hit, Match::near}) {
      comparison.outcomes.push_back(
          {attempt.name + (least == Match::hit ? " hits" : " near hits"),
           tabulate(matches.size(), [&](std::size_t i) { return matches[i] >= least ? 1.0 : 0.0; })});
      findings.push_back(reconstruction_finding(comparison.outcomes.back(), audited.labels, attempt.name,
                                                attempt.attacker, least));
    }
  }
  comparison.finding = [findings](std::size_t winner) { return findings[winner]; };
  return comparison;
}

Indices searched_region(const Canvas& canvas, const Frame& release, std::uint64_t seed) {
  const auto width = static_cast<double>(std::max<std::size_t>(canvas.blended().size(), 8));
  return region_around(canvas.points(canvas.positions(release)),
                       Random(seed, "reconstruction region").below(release.rows),
                       std::llround(std::sqrt(most_reconstruction_work / width)));
}

Assessed<ReconstructionFigures> assess(const Case& audited) {
  const AuditOptions& options = audited.options;
  if (!options.generator) {
    return not_assessed<ReconstructionFigures>(
        "These attacks need to know the generator. If it was SMOTE, Simulant or Avatar, give --method and "
        "--k.");
  }
  const ClassScope scope(audited);
  const Frame whole_release = scope.of(audited.release.features);
  const Canvas canvas(whole_release);
  if (whole_release.rows < fewest_rows_to_reconstruct || canvas.blended().size() < 2) {
    return not_assessed<ReconstructionFigures>(fmt::format(
        "The release has no segments to follow: that takes {} rows and two columns of numbers that vary. If "
        "the generator blended columns that were read as categories, name them in --numeric.",
        fewest_rows_to_reconstruct));
  }
  const Frame release = take_rows(whole_release, searched_region(canvas, whole_release, options.seed));
  const Frame train = scope.of(audited.train.features);
  const Frame reference = audited.reference != nullptr ? scope.of(audited.reference->features) : Frame{};

  Briefing briefing{options.generator.value(),
                    static_cast<double>(whole_release.rows) / static_cast<double>(train.rows),
                    audited.reference != nullptr ? &reference : nullptr, options.seed};
  briefing.generator.within.clear();  // A small shadow table may hold one row of a class.
  if (briefing.generator.method == Method::avatar &&
      !looks_truncated(canvas, whole_release, scope.of(audited.targets)))
    briefing.generator.round_integers = true;
  const Guesses guesses = reconstruct(canvas, release, briefing);
  const std::array attempts{
      Attempt{"recon_smote", knows::release, guesses.recon_smote},
      Attempt{"recon_segments", guesses.used_reference ? knows::generator : knows::generator_alone,
              take_rows(guesses.ranked, first_indices(guesses.kept))}};

  Evidence evidence;
  if (audited.holdout != nullptr) evidence.comparisons.push_back(compare_attempts(audited, canvas, attempts));
  if (!audited.only_outcome.empty()) return {.evidence = evidence};

  const Frame real = without_twins(train);
  const Frame unseen =
      audited.holdout != nullptr ? without_twins(scope.of(audited.holdout->features)) : Frame{};
  const auto measure = [&](const Attempt& attempt) {
    ReconstructionAttack attack{score_matches(match_guesses(canvas, attempt.guesses, real)), attempt.attacker,
                                attempt.guesses.rows};
    if (unseen.rows > 0) attack.control = score_matches(match_guesses(canvas, attempt.guesses, unseen));
    return attack;
  };
  ReconstructionFigures figures{
      .release_rows =
          measure({.attacker = knows::release, .guesses = without_twins(canvas.on_real_grid(release))}),
      .real_rows = real.rows,
      .is_oversampled = scope.is_narrowed(),
      .near_twin_share = near_twin_share(canvas, real),
      .rows_per_seed = briefing.rows_per_seed,
      .blended_columns = canvas.blended().size(),
      .searched_share = static_cast<double>(release.rows) / static_cast<double>(whole_release.rows)};
  for (const Attempt& attempt : attempts) figures.attacks.emplace_back(attempt.name, measure(attempt));
  figures.attacks.back().second.hits_at_80_percent =
      hits_at_precision(match_guesses(canvas, guesses.ranked, real), 0.8);
  return {{std::move(figures)}, std::move(evidence)};
}

}  // namespace
}  // namespace synthwatch::reconstruction

namespace synthwatch {

Assessed<ReconstructionFigures> assess_reconstruction(const Case& audited) {
  return reconstruction::assess(audited);
}

}  // namespace synthwatch
