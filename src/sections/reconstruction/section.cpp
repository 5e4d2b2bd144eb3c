#include "sections/reconstruction/section.hpp"

#include <fmt/format.h>

#include "attacks/reconstruction/matches.hpp"
#include "attacks/reconstruction/oversampling.hpp"
#include "attacks/reconstruction/segments.hpp"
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
    column_ = find_column(audited.train.features, name, spelled("target"_option));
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
bool looks_truncated(const BlendSpace& space, const Frame& release, const Frame& targets) {
  double shift = 0;
  double weights = 0;
  for (const BlendedColumn& column : space.blended()) {
    const std::vector<double> real = without_missing(targets.columns[column.column]);
    if (column.decimals != 0 || real.empty()) continue;
    const double weight = 1 / (column.deviation * column.deviation);
    shift += weight * (mean(without_missing(release.columns[column.column])) - mean(real));
    weights += weight;
  }
  return shift < -0.3 * weights;
}

GuessScore score_matches(const MatchedGuesses& matches) {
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

std::size_t hits_at_precision(const MatchedGuesses& ranked, double precision) {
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
  Knowledge attacker = Knowledge::none;
  Frame guesses;
};

Finding reconstruction_finding(std::span<const double> rebuilt, const Labels& labels, const std::string& name,
                               Knowledge attacker, Match least) {
  const Estimate members = side_rate(rebuilt, labels, true);
  const Estimate others = side_rate(rebuilt, labels, false);
  return {
      .kind = FindingKind::reconstruction,
      .message = fmt::format("Real rows can be rebuilt from the release: {} recovers {} of the members {}, "
                             "against {} of the people who were not in the training table.",
                             name, percent(members), least == Match::hit ? "exactly" : "exactly or nearly",
                             percent(others.value)),
      .attacker = attacker,
      .size = excess_share(members, others)};
}

Indices searched_region(const BlendSpace& space, const Frame& release, std::uint64_t seed) {
  const auto width = static_cast<double>(std::max<std::size_t>(space.blended().size(), 8));
  return region_around(space.points(space.positions(release)),
                       Random(seed, "reconstruction region").below(release.rows),
                       std::llround(std::sqrt(most_reconstruction_work / width)));
}

/// The part of a case that the attacks see, in the space in which its rows are blends.
struct Search {
  explicit Search(const Case& audited)
      : scope(audited), whole_release(scope.of(audited.release.features)), space(whole_release) {}

  [[nodiscard]] bool has_segments() const {
    return whole_release.rows >= fewest_rows_to_reconstruct && space.blended().size() >= 2;
  }

  ClassScope scope;
  Frame whole_release;
  BlendSpace space;
};

struct Attempts {
  /// The region of the release that was searched.
  Frame release;
  double rows_per_seed = 1;
  Attempt smote;
  Attempt segments;
  /// All the guesses of `segments`, likeliest first.
  Frame ranked;
};

Attempts make_attempts(const Case& audited, const Search& search) {
  const AuditOptions& options = audited.options;
  const Frame& whole = search.whole_release;
  Frame release = take_rows(whole, searched_region(search.space, whole, options.seed));
  const Frame reference =
      audited.reference != nullptr ? search.scope.of(audited.reference->features) : Frame{};
  Briefing briefing{
      options.generator.value(),
      static_cast<double>(whole.rows) / static_cast<double>(search.scope.of(audited.train.features).rows),
      audited.reference != nullptr ? &reference : nullptr, options.seed};
  briefing.generator.within.clear();  // A small shadow table may hold one row of a class.
  if (briefing.generator.method == Method::avatar &&
      !looks_truncated(search.space, whole, search.scope.of(audited.targets)))
    briefing.generator.round_integers = true;
  const GuessedRows guesses = reconstruct(search.space, release, briefing);
  return {std::move(release),
          briefing.rows_per_seed,
          {"recon_smote", Knowledge::release, guesses.recon_smote},
          {"recon_segments", guesses.used_reference ? Knowledge::generator : Knowledge::generator_alone,
           take_rows(guesses.ranked, first_indices(guesses.kept))},
          guesses.ranked};
}

std::vector<double> at_least(Match least, const std::vector<Match>& matches) {
  return tabulate(matches.size(), [&](std::size_t i) { return matches[i] >= least ? 1.0 : 0.0; });
}

std::vector<double> rebuilt_by(Attempt Attempts::*attempt, Match least, const Case& audited) {
  const Search search(audited);
  if (!search.has_segments()) return {};
  return at_least(
      least,
      match_guesses(search.space, (make_attempts(audited, search).*attempt).guesses, audited.targets).real);
}

Family compare_attempts(const Case& audited, const BlendSpace& space, const Attempts& attempts) {
  Family family;
  for (const auto which : {&Attempts::smote, &Attempts::segments}) {
    const Attempt& attempt = attempts.*which;
    const std::vector<Match> matches = match_guesses(space, attempt.guesses, audited.targets).real;
    for (const Match least : {Match::hit, Match::near}) {
      const std::vector<double> rebuilt = at_least(least, matches);
      const Finding finding =
          reconstruction_finding(rebuilt, audited.labels, attempt.name, attempt.attacker, least);
      family.push_back({{.values = rebuilt}, std::bind_front(rebuilt_by, which, least), [finding] {
                          return Finding(finding);
                        }});
    }
  }
  return family;
}

Assessed<ReconstructionFigures> assess(const Case& audited) {
  if (!audited.options.generator) {
    return not_assessed<ReconstructionFigures>(
        "These attacks need to know the generator." +
        advice(" If it was SMOTE, Simulant or Avatar, give {} and {}.", "method"_option, "k"_option));
  }
  const Search search(audited);
  if (!search.has_segments()) {
    return not_assessed<ReconstructionFigures>(fmt::format(
        "The release has no segments to follow: that takes {} rows and two columns of numbers that vary. If "
        "the generator blended columns that were read as categories, name them in {}.",
        fewest_rows_to_reconstruct, "numeric"_option));
  }
  const ClassScope& scope = search.scope;
  const BlendSpace& space = search.space;
  const Attempts attempts = make_attempts(audited, search);
  const Frame& release = attempts.release;
  Evidence evidence;
  if (audited.holdout != nullptr) evidence.families.push_back(compare_attempts(audited, space, attempts));

  const Frame real = without_twins(scope.of(audited.train.features));
  const Frame unseen =
      audited.holdout != nullptr ? without_twins(scope.of(audited.holdout->features)) : Frame{};
  const auto measure = [&](const Attempt& attempt) {
    ReconstructionAttack attack{score_matches(match_guesses(space, attempt.guesses, real)), attempt.attacker,
                                attempt.guesses.rows};
    if (unseen.rows > 0) attack.control = score_matches(match_guesses(space, attempt.guesses, unseen));
    return attack;
  };
  ReconstructionFigures figures{
      .release_rows =
          measure({.attacker = Knowledge::release, .guesses = without_twins(space.on_real_grid(release))}),
      .real_rows = real.rows,
      .is_oversampled = scope.is_narrowed(),
      .near_twin_share = near_twin_share(space, real),
      .rows_per_seed = attempts.rows_per_seed,
      .blended_columns = space.blended().size(),
      .searched_share = static_cast<double>(release.rows) / static_cast<double>(search.whole_release.rows)};
  ReconstructionAttack segments = measure(attempts.segments);
  segments.hits_at_80_percent = hits_at_precision(match_guesses(space, attempts.ranked, real), 0.8);
  figures.attacks = {{attempts.smote.name, measure(attempts.smote)}, {attempts.segments.name, segments}};
  return {{std::move(figures)}, std::move(evidence)};
}

}  // namespace
}  // namespace synthwatch::reconstruction

namespace synthwatch {

Assessed<ReconstructionFigures> assess_reconstruction(const Case& audited) {
  return reconstruction::assess(audited);
}

}  // namespace synthwatch
