#include "sections/utility/section.hpp"

#include <algorithm>

#include "base/parallel.hpp"
#include "measures/agreement.hpp"
#include "measures/detection.hpp"
#include "measures/prediction.hpp"
#include "measures/rules.hpp"
#include "persons/profiles.hpp"

namespace synthwatch {
namespace {

// The section is in every audit, so it works on samples. These give shares to a point or two.
constexpr std::size_t most_described_rows = 5000;
constexpr std::size_t most_detected_rows = 2000;
// What a page has room for.
constexpr std::size_t most_listed_rules = 10;
constexpr std::size_t most_plots_of_a_kind = 4;

Section<PredictionFigures> assess_prediction(const Case& audited) {
  const AuditOptions& options = audited.options;
  if (options.target.empty())
    return {.not_assessed = "No outcome was named." +
                            advice(" Give {}: the column that the release should predict.", "target"_option)};
  if (audited.holdout == nullptr) return {.not_assessed = needs_holdout()};
  const auto lessons = [&](const TypedTable& table) {
    constexpr std::size_t most = 50'000;
    return take_rows(table.features, sample_rows(table, most, options.seed, "utility"));
  };
  const Indices unseen = audited.labels.side(false);
  return measure_prediction(lessons(audited.train), lessons(audited.release),
                            take_rows(audited.targets, unseen), audited.labels.take(unseen),
                            find_column(audited.targets, options.target, spelled("target"_option)),
                            options.seed);
}

std::optional<DetectionFigures> assess_detection(const Case& audited) {
  const auto against_train = [&](const TypedTable& other) {
    const Pooled pooled = pool_tables(audited.train, &other, most_detected_rows, audited.options.seed);
    return measure_detection(pooled.rows, pooled.labels, audited.options.seed);
  };
  const std::optional<Estimate> release = against_train(audited.release);
  if (!release) return std::nullopt;
  return DetectionFigures{*release,
                          audited.holdout != nullptr ? against_train(*audited.holdout) : std::nullopt};
}

Frame sampled_rows(const Case& audited, const TypedTable& table) {
  return pool_tables(table, nullptr, most_described_rows, audited.options.seed).rows;
}

RealSample real_sample(const Case& audited, const TypedTable& train) {
  Pooled pooled = pool_tables(train, nullptr, most_described_rows, audited.options.seed);
  // Where the person's column was forgotten, any number of rows may be one person's.
  if (audited.repeats) std::ranges::fill(pooled.labels.person, 0);
  return {std::move(pooled.rows), std::move(pooled.labels.person)};
}

RuleFigures rules_of_table(const Case& audited, const TypedTable& train, const TypedTable& release,
                           const TypedTable* holdout) {
  const Frame unseen = holdout != nullptr ? sampled_rows(audited, *holdout) : Frame();
  return measure_rules(find_rules(real_sample(audited, train), train.features, audited.options.seed),
                       sampled_rows(audited, release), holdout != nullptr ? &unseen : nullptr);
}

/// Rules are about rows, and not about profiles. Each table counts as much as any other.
RuleFigures rules_of_linked_tables(const Case& audited) {
  const std::vector<PersonTable>& tables = audited.persons.cohort->tables;
  RuleFigures all;
  for (const PersonTable& table : tables) {
    const std::vector<TypedTable>& roles = table.data.tables;
    RuleFigures figures = rules_of_table(audited, roles.front(), roles.back(),
                                         audited.holdout != nullptr ? &roles[1] : nullptr);
    const auto count = static_cast<double>(tables.size());
    all.found += figures.found;
    all.release += figures.release / count;
    if (figures.holdout) all.holdout = all.holdout.value_or(0) + *figures.holdout / count;
    for (BrokenRule& broken : figures.broken) {
      broken.rule.insert(0, table.link.name + ": ");
      all.broken.push_back(std::move(broken));
    }
  }
  return all;
}

bool has_linked_tables(const Case& audited) {
  return audited.persons.cohort != nullptr && !audited.persons.cohort->is_flat();
}

RuleFigures assess_rules(const Case& audited) {
  RuleFigures figures = has_linked_tables(audited)
                            ? rules_of_linked_tables(audited)
                            : rules_of_table(audited, audited.train, audited.release, audited.holdout);
  std::ranges::stable_sort(figures.broken, std::greater(), &BrokenRule::release);
  figures.broken.resize(std::min(figures.broken.size(), most_listed_rules));
  return figures;
}

std::optional<Agreement> agreement_of(std::span<const PairAgreement> pairs) {
  return mean_agreement(tabulate(pairs.size(), [&](std::size_t i) { return pairs[i].agreement; }));
}

std::optional<double> structure_of(std::span<const PairAgreement> pairs) {
  std::vector<Dependence> dependences;
  for (const PairAgreement& pair : pairs) {
    if (pair.dependence) dependences.push_back(*pair.dependence);
  }
  return structure_kept(dependences);
}

/// Where a column of the persons' profiles comes from.
struct ProfileSource {
  std::string table;
  /// Empty for the number of the person's rows.
  std::vector<std::string> column;
};

std::vector<ProfileSource> profile_sources(const Cohort& cohort, const Frame& profiles) {
  return tabulate(profiles.width(), [&](std::size_t i) {
    const std::string& name = profiles.field(i).name;
    ProfileSource source{.column = source_columns(cohort, {name})};
    for (const PersonTable& table : cohort.tables) {
      if (name.starts_with(table.link.prefix())) source.table = std::max(source.table, table.link.name);
    }
    return source;
  });
}

/// Also forgets the dependences that summing up makes, as between a column's lowest and its mean, or between
/// the number of rows and any summary of them: shuffled columns would keep those.
LinkedUtility assess_links(const Case& audited, Agreements& agreements) {
  const std::vector<ProfileSource> sources = profile_sources(*audited.persons.cohort, audited.train.features);
  std::vector<PairAgreement> across;
  for (PairAgreement& pair : agreements.pairs) {
    const ProfileSource& first = sources[pair.first];
    const ProfileSource& second = sources[pair.second];
    if (first.table != second.table) {
      across.push_back(pair);
    } else if (first.column == second.column || first.column.empty() || second.column.empty()) {
      pair.dependence.reset();
    }
  }
  const Indices counts =
      indices_where(sources.size(), [&](std::size_t i) { return sources[i].column.empty(); });
  return {mean_agreement(gather(agreements.columns, counts)), agreement_of(across), structure_of(across)};
}

/// The columns that agree least, and the pairs that go together most.
std::vector<BinnedComparison> comparisons_to_plot(const Case& audited, const Agreements& agreements) {
  const RealSample real = real_sample(audited, audited.train);
  const Frame release = sampled_rows(audited, audited.release);
  std::vector<BinnedComparison> comparisons;
  Indices columns = first_indices(release.width());
  std::ranges::stable_sort(columns, {}, [&](std::size_t i) { return agreements.columns[i].release; });
  for (const std::size_t column : columns) {
    if (comparisons.size() == most_plots_of_a_kind) break;
    if (auto comparison = compare_bins(real, release, column)) comparisons.push_back(std::move(*comparison));
  }
  std::vector<PairAgreement> pairs = agreements.pairs;
  std::erase_if(pairs, [](const PairAgreement& pair) { return !pair.dependence; });
  std::ranges::stable_sort(pairs, std::greater(),
                           [](const PairAgreement& pair) { return pair.dependence->strength; });
  // Each column is in one pair at most, so that the plots differ.
  Indices shown;
  for (const PairAgreement& pair : pairs) {
    if (shown.size() == 2 * most_plots_of_a_kind) break;
    if (contains(shown, pair.first) || contains(shown, pair.second)) continue;
    if (auto comparison = compare_bins(real, release, pair.second, pair.first)) {
      comparisons.push_back(std::move(*comparison));
      shown.insert(shown.end(), {pair.first, pair.second});
    }
  }
  return comparisons;
}

/// Single columns are easy to get right, and analyses are about how columns go together. So structure weighs
/// more than the two parts that shuffled columns can earn, which then score 0.4 at most.
double utility_score(const UtilityFigures& figures) {
  double sum = 0;
  double weights = 0;
  const auto add = [&](double weight, std::optional<double> part) {
    sum += weight * part.value_or(0);
    weights += part ? weight : 0;
  };
  add(1, figures.columns.release);
  if (figures.detection) add(1, std::min(1.0, 2 * (1 - figures.detection->release.value)));
  add(3, figures.structure);
  if (figures.prediction.figures) add(2, figures.prediction.figures->retained);
  // A row that no real person could have counts half.
  const double impossible = std::max(0.0, figures.rules->release - figures.rules->holdout.value_or(0));
  return sum / weights * (1 - impossible / 2);
}

void add_agreement(const Case& audited, UtilityFigures& figures) {
  const Frame& train = audited.train.features;
  Agreements agreements = measure_agreement(audited.targets, train, audited.release.features,
                                            audited.holdout != nullptr ? &audited.holdout->features : nullptr,
                                            audited.options.seed);
  if (has_linked_tables(audited)) figures.linked = assess_links(audited, agreements);
  figures.columns = mean_agreement(agreements.columns).value_or(Agreement());
  figures.by_column = tabulate(
      train.width(), [&](std::size_t i) { return std::pair(train.field(i).name, agreements.columns[i]); });
  figures.pairs = agreement_of(agreements.pairs);
  figures.pairs_compared = agreements.pairs.size();
  figures.structure = structure_of(agreements.pairs);
  figures.comparisons = comparisons_to_plot(audited, agreements);
}

}  // namespace

Assessed<UtilityFigures> assess_utility(const Case& audited) {
  UtilityFigures figures;
  const std::vector<std::function<void()>> parts{[&] { figures.prediction = assess_prediction(audited); },
                                                 [&] { figures.detection = assess_detection(audited); },
                                                 [&] { figures.rules = assess_rules(audited); },
                                                 [&] { add_agreement(audited, figures); }};
  parallel_for(parts.size(), [&](std::size_t i) { parts[i](); });
  figures.score = utility_score(figures);
  return {{std::move(figures)}};
}

}  // namespace synthwatch
