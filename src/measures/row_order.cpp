#include "measures/row_order.hpp"

#include <array>
#include <cmath>
#include <deque>

#include "base/parallel.hpp"
#include "base/random.hpp"
#include "space/standardiser.hpp"
#include "stats/intervals.hpp"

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

/// Lags start past the few rows of one person, and hold a multiple of every period up to 32.
bool is_ordered(const Series& series) {
  const double unordered = roughness(series, 0);
  for (std::size_t lag = 8; lag <= 32 && 2 * lag < series.values.size(); ++lag) {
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
    if (nearer == 0 && tied == 1) evidence.train_rows.push_back(lineup.row_of(lineup.train, expected));
  }
  if (tested == 0) return evidence;
  evidence.aligned = wilson(first_places / tested, tested);
  const double tries = 2 * bets.size() * tested;  // Directions, bets and starts.
  evidence.p_value =
      std::min(1.0, tries * std::exp(-std::max(bets[0].most_log_winnings(), bets[1].most_log_winnings())));
  return evidence;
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

}  // namespace synthwatch
