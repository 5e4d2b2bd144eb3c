#include "measures/row_order.hpp"

#include <array>
#include <cmath>
#include <deque>

#include "base/parallel.hpp"
#include "base/random.hpp"
#include "space/standardiser.hpp"
#include "stats/intervals.hpp"
#include "stats/summaries.hpp"

namespace synthwatch {
namespace {

using Offset = std::ptrdiff_t;

/// The mean difference of rows `lag` apart, or with a lag of 0 of random pairs.
double roughness(const Series& series, std::size_t lag) {
  const std::vector<double>& values = series.values;
  const std::size_t pairs = std::min<std::size_t>(values.size() - lag, 2000);
  Random random(0, "roughness");
  double sum = 0;
  for (std::size_t i = 0; i < pairs; ++i) {
    const std::size_t row = i * (values.size() - lag) / pairs;
    const double a = values[row];
    const double b = values[lag == 0 ? random.below(values.size()) : row + lag];
    if (series.field->is_discrete()) {
      sum += same_cell(a, b) ? 0 : 1;
    } else if (!is_missing(a) && !is_missing(b)) {
      sum += std::sqrt(std::abs(a - b));  // The root keeps a few outliers from deciding.
    }
  }
  return sum / static_cast<double>(pairs);
}

/// By default lags start past the few rows of one person. They hold a multiple of every period up to 32.
bool is_ordered(const Series& series, std::size_t first_lag = 8) {
  const double unordered = roughness(series, 0);
  for (std::size_t lag = first_lag; lag <= 32 && 2 * lag < series.values.size(); ++lag) {
    if (roughness(series, lag) < 0.75 * unordered) return true;
  }
  return false;
}

/// The two tables, both read forwards or both backwards.
struct Lineup {
  const Points& train;
  const Points& release;
  bool backwards;

  [[nodiscard]] std::size_t row_of(const Points& table, Offset place) const {
    return backwards ? table.rows() - 1 - place : place;
  }
  [[nodiscard]] bool has_train_row(Offset place) const {
    return place >= 0 && place < static_cast<Offset>(train.rows());
  }

  [[nodiscard]] float distance(Offset release_place, Offset train_place) const {
    return has_train_row(train_place) ? distance(release_place, train.cells.row(row_of(train, train_place)))
                                      : HUGE_VALF;
  }

  [[nodiscard]] float distance_to_previous(Offset release_place) const {
    return release_place > 0 ? distance(release_place, release.cells.row(row_of(release, release_place - 1)))
                             : HUGE_VALF;
  }

  /// No single cell adds more than two standard deviations would.
  [[nodiscard]] float distance(Offset release_place, std::span<const float> b) const {
    const std::span<const float> a = release.cells.row(row_of(release, release_place));
    const std::size_t numbers = a.size() - train.codes;
    const auto number_term = [](float x, float y) { return std::min((x - y) * (x - y), 4.0F); };
    float sum = std::transform_reduce(a.data(), a.data() + numbers, b.data(), 0.0F, std::plus(), number_term);
    for (std::size_t i = numbers; i < a.size(); ++i) sum += a[i] == b[i] ? 0 : train.mismatch;
    return sum;
  }
};

/// Viterbi's recursion over the offsets around the best one so far.
class OffsetTracker {
 public:
  OffsetTracker() {
    for (Offset i = 0; i < width; ++i) scores_[i] = jump_score(i);
  }

  [[nodiscard]] Offset offset() const { return centre_; }

  void observe(const Lineup& lineup, Offset place) {
    static const auto rewards = tabulate(
        2 * width, [](std::size_t twice_rank) { return -std::log(static_cast<float>(twice_rank + 1)); });
    std::array<float, width> distances{};
    for (Offset i = 0; i < width; ++i) distances[i] = lineup.distance(place, place + centre_ + i - reach);
    for (Offset i = 0; i < width; ++i) {
      int twice_rank = -1;
      for (const float other : distances)
        twice_rank += (other < distances[i] ? 1 : 0) + (other <= distances[i] ? 1 : 0);
      scores_[i] += rewards[twice_rank];
    }
    recentre();
  }

 private:
  static constexpr Offset reach = 12;
  static constexpr Offset width = 2 * reach;

  /// The log chance of a shift: about 1 row in 100, and less for a long one.
  static float jump_score(Offset to) {
    return to == reach ? 0 : -4.5F - 0.3F * static_cast<float>(std::abs(to - reach));
  }

  void recentre() {
    const Offset best = std::ranges::max_element(scores_) - scores_.begin();
    const std::array before = scores_;
    for (Offset i = 0; i < width; ++i) {
      const Offset old = i + best - reach;
      scores_[i] =
          old >= 0 && old < width ? std::max(jump_score(i), before[old] - before[best]) : jump_score(i);
    }
    centre_ += best - reach;
  }

  std::array<float, width> scores_{};
  Offset centre_ = 0;
};

/// Bets, row after row, that the row in place has the rank r among those compared with a chance that falls as
/// r^-power. By chance alone the winnings since any one start pass 1 / p at most with chance p (Ville). A
/// fixed bet also loses on a faint alignment, such as a sorted column leaves in the columns that go with it.
class RankBet {
 public:
  explicit RankBet(double power) {
    for (std::size_t rank = 0; rank < payoffs_.size(); ++rank) payoffs_[rank] = std::pow(rank + 1, -power);
    const double fair = std::reduce(payoffs_.begin(), payoffs_.end()) / OrderEvidence::compared;
    for (double& payoff : payoffs_) payoff /= fair;
  }

  void settle(std::size_t nearer, std::size_t tied) {
    const double payoff =
        std::reduce(&payoffs_[nearer], &payoffs_[nearer] + tied) / static_cast<double>(tied);
    log_winnings_ = std::max(0.0, log_winnings_ + std::log(payoff));
    most_ = std::max(most_, log_winnings_);
  }

  [[nodiscard]] double most_log_winnings() const { return most_; }

 private:
  std::array<double, OrderEvidence::compared> payoffs_{};
  double log_winnings_ = 0;
  double most_ = 0;
};

OrderEvidence follow(const Lineup& lineup) {
  constexpr Offset around = OrderEvidence::compared / 2;
  // A row is tested at the offset known 8 rows earlier, so neither it nor its person's other rows chose it.
  std::deque<Offset> offsets(8, 0);
  OffsetTracker tracker;
  std::array bets{RankBet(0.5), RankBet(1.5)};
  OrderEvidence evidence;
  double tested = 0;
  double first_places = 0;
  double shared_first_places = 0;
  double by_chance = 0;
  for (Offset place = 0; place < static_cast<Offset>(lineup.release.rows()); ++place) {
    const Offset expected = place + offsets.front();
    if (place % 4096 == 0) check_cancelled();
    if (expected > static_cast<Offset>(lineup.train.rows())) break;
    tracker.observe(lineup, place);
    offsets.pop_front();
    offsets.push_back(tracker.offset());
    if (!lineup.has_train_row(expected - around) || !lineup.has_train_row(expected + around)) continue;
    std::array<float, OrderEvidence::compared> distances{};
    for (Offset i = -around; i <= around; ++i) distances[i + around] = lineup.distance(place, expected + i);
    // A row that all but repeats the one before, as a person's visits do, is no new evidence.
    if (2 * lineup.distance_to_previous(place) < std::ranges::min(distances)) continue;
    const std::size_t nearer =
        std::ranges::count_if(distances, [&](float other) { return other < distances[around]; });
    const std::size_t tied = std::ranges::count(distances, distances[around]);
    for (RankBet& bet : bets) bet.settle(nearer, tied);
    ++tested;
    if (nearer == 0) first_places += 1 / static_cast<double>(tied);
    shared_first_places += nearer == 0 ? 1 : 0;
    by_chance += static_cast<double>(std::ranges::count(distances, std::ranges::min(distances))) /
                 OrderEvidence::compared;
    if (nearer == 0 && tied == 1) evidence.train_rows.push_back(lineup.row_of(lineup.train, expected));
  }
  if (tested == 0) return evidence;
  evidence.aligned = wilson(first_places / tested, tested);
  by_chance /= tested;
  evidence.excess =
      excess_share(wilson(shared_first_places / tested, tested), {by_chance, by_chance, by_chance});
  const double tries = 2 * bets.size() * tested;  // Directions, bets and starts.
  evidence.p_value =
      std::min(1.0, tries * std::exp(-std::max(bets[0].most_log_winnings(), bets[1].most_log_winnings())));
  return evidence;
}

/// A quick sign that a column is in place: the largest z, over all stretches from the top or from the bottom,
/// by which its cells are nearer to the real cell in their place than to the one a few rows on.
double sign_of_order(const Series& train, const Series& release) {
  constexpr std::size_t rows_on = OrderEvidence::compared / 2;
  const auto apart = [&](double a, double b) {
    if (same_cell(a, b)) return 0.0;
    return train.field->is_discrete() || is_missing(a) || is_missing(b) ? HUGE_VAL : std::abs(a - b);
  };
  double most = 0;
  for (const bool backwards : {false, true}) {
    const auto cell = [&](const Series& series, std::size_t place) {
      return series.values[backwards ? series.values.size() - 1 - place : place];
    };
    double lead = 0;
    double decided = 0;
    for (std::size_t place = 0; place + rows_on < std::min(train.values.size(), release.values.size());
         ++place) {
      const double own = apart(cell(release, place), cell(train, place));
      const double other = apart(cell(release, place), cell(train, place + rows_on));
      if (own == other) continue;
      lead += own < other ? 1 : -1;
      ++decided;
      if (lead > 0) most = std::max(most, lead * lead / decided);
    }
  }
  return std::sqrt(most);
}

}  // namespace

std::optional<OrderEvidence> compare_order(const Frame& train, const Frame& release) {
  if (std::min(train.rows, release.rows) < 2 * OrderEvidence::compared) return {};
  const Indices unordered = indices_where(train.width(), [&](std::size_t i) {
    return !is_ordered(train.columns[i]) || !is_ordered(release.columns[i]);
  });
  if (unordered.empty()) return {};
  const auto encoded = [](const Frame& real, const Frame& synthetic) {
    const Standardiser standardiser(real, synthetic);
    return std::array{standardiser.one_hot(real), standardiser.one_hot(synthetic)};
  };
  const std::array points = unordered.size() == train.width()
                                ? encoded(train, release)
                                : encoded(take_columns(train, unordered), take_columns(release, unordered));
  // Reading backwards finds the order when many of the first rows are gone.
  std::array<OrderEvidence, 2> found;
  parallel_for(2, [&](std::size_t i) { found[i] = follow({points[0], points[1], i == 1}); });
  const bool backwards = found[1].p_value < std::min(found[0].p_value, 0.01);
  OrderEvidence evidence = found[backwards ? 1 : 0];
  if (evidence.p_value > 0.01) return evidence;

  // Tables with a rhythm, such as four visits a patient, line up wherever they are laid side by side. So the
  // alignment must clearly beat a wrong one, with the training table begun in its middle.
  const Indices rotated =
      tabulate(train.rows, [&](std::size_t row) { return (row + train.rows / 2) % train.rows; });
  const OrderEvidence wrong = follow({points[0].take(rotated), points[1], backwards});
  const double margin =
      2 * std::hypot(evidence.aligned.value - evidence.aligned.low, wrong.aligned.high - wrong.aligned.value);
  const bool has_rhythm = wrong.aligned.low > 1.0 / OrderEvidence::compared;
  if (evidence.aligned.value - wrong.aligned.value < (has_rhythm ? std::max(margin, 0.15) : margin / 2))
    evidence.p_value = 1;
  return evidence;
}

std::optional<OrderEvidence> compare_order_by_column(const Frame& train, const Frame& release) {
  // The part of the error rate that the single columns get.
  constexpr double column_share = 0.1;
  // Only the columns with the clearest signs are worth following.
  constexpr double telling_sign = 4;
  constexpr std::size_t most_followed = 8;
  constexpr double clear_p_value = 1e-4;
  std::optional<OrderEvidence> best = compare_order(train, release);
  if (!best) return {};
  best->p_value = std::min(1.0, best->p_value / (1 - column_share));
  if (best->p_value < clear_p_value && best->excess.value > 0.5) return best;

  std::vector<double> signs(train.width());
  parallel_for(signs.size(),
               [&](std::size_t i) { signs[i] = -sign_of_order(train.columns[i], release.columns[i]); });
  Indices in_place;
  std::size_t followed = 0;
  for (const std::size_t column : ascending_order(signs)) {
    if (-signs[column] < telling_sign || followed == most_followed) break;
    // Where both tables have runs, such as a person's rows, one coincidence would count many times.
    if (is_ordered(train.columns[column], 1) && is_ordered(release.columns[column], 1)) continue;
    ++followed;
    std::optional<OrderEvidence> own =
        compare_order(take_columns(train, {&column, 1}), take_columns(release, {&column, 1}));
    if (!own) continue;
    own->p_value *= static_cast<double>(train.width()) / column_share;
    if (own->p_value < clear_p_value || own->p_value < best->p_value) in_place.push_back(column);
    // Of two sure findings the wider counts, since a tolerance is set against its size.
    const bool are_both_clear = std::max(own->p_value, best->p_value) < clear_p_value;
    if (are_both_clear ? own->excess.value > best->excess.value : own->p_value < best->p_value)
      best = std::move(own);
  }
  best->columns = std::move(in_place);
  return best;
}

}  // namespace synthwatch
