// A beam search over tables of counts, for copies that only show in several coarse columns together.

#include <array>
#include <cmath>

#include "attacks/membership/subsets/leads.hpp"
#include "base/parallel.hpp"

namespace synthwatch {
namespace {

constexpr std::size_t count_bins = 16;
/// So many pairs are extended. The beam halves with each further axis, since true sets pull ahead quickly.
constexpr std::size_t widest_beam = 32;
constexpr std::size_t narrowest_beam = 2;
/// Enough yes-or-no columns to tell thousands of rows apart.
constexpr std::size_t most_counted_axes = 14;
/// The bound on each step's work, in rows times tables: about a third of a second.
constexpr double counting_budget = 1 << 28;
/// An axis must add this much to the merit, and split this many more cells. A nearly constant one does
/// neither.
constexpr double least_gain = 0.25;
constexpr double least_split = 1.15;

/// What gives copies away in a table of counts.
enum CountTest : std::uint8_t {
  /// The release's counts follow the candidates' more closely than another sample's would. Rows that were
  /// copied
  /// once each do that, even where every cell is crowded.
  too_alike,
  /// Fewer release rows than real rows fall where no other candidate is, however often a row was copied.
  too_few_strays,
};

struct CellCounts {
  std::uint32_t candidates = 0;
  std::uint32_t release = 0;
};

/// Both tests, summed over the cells of one table.
class TableTests {
 public:
  TableTests(double candidates, double release) : candidates_(candidates), release_(release) {}

  void add(CellCounts cell) {
    const double real = cell.candidates;
    const double synthetic = cell.release;
    ++cells;
    singles_ += cell.candidates == 1 ? 1 : 0;
    doubles_ += cell.candidates == 2 ? 1 : 0;
    strays_ += cell.candidates == 0 ? synthetic : 0;
    stray_squares_ += cell.candidates == 0 ? synthetic * synthetic : 0;
    // Pearson's term less what each row adds by itself. It has mean 0 and variance 2 (1 - 1 / rows).
    const double odds = release_ / candidates_;
    const double each = 1 / (real + synthetic);
    excess_ += each * (synthetic * (synthetic - 1) / odds + real * (real - 1) * odds - 2 * real * synthetic);
    variance_ += 2 * (1 - each);
    shared_ += cell.candidates + cell.release > 1 ? 1 : 0;
  }

  [[nodiscard]] double z(CountTest test) const {
    if (test == too_few_strays) {
      // Good and Turing: a new real row strays as often as a candidate is alone.
      const double expected = singles_ / candidates_;
      const double variance =
          (singles_ * (1 - expected) + 2 * doubles_ + 1) / (candidates_ * candidates_) +
          (std::max(stray_squares_ / release_, expected) - expected * expected) / release_;
      return (expected - strays_ / release_) / std::sqrt(variance);
    }
    if (shared_ == 0) return 0;
    // The cube root makes a chi-square nearly normal (Wilson and Hilferty).
    const double spread = std::sqrt(variance_) / shared_;
    return 3 * (1 - std::cbrt(std::max(0.0, 1 + excess_ / shared_))) / spread - spread / 3;
  }

  double cells = 0;

 private:
  double candidates_;
  double release_;
  double singles_ = 0;
  double doubles_ = 0;
  double strays_ = 0;
  double stray_squares_ = 0;
  double excess_ = 0;
  double variance_ = 0;
  double shared_ = 0;
};

using Bins = std::vector<std::uint8_t>;

/// The rows, divided into cells by some axes.
class Cells {
 public:
  Cells(const std::vector<Bins>& bins, const Indices& axes, const PlacedRows& placed)
      : candidates_(placed.candidates), cell_of_(placed.rows) {
    for (const std::size_t axis : axes) {
      std::vector<std::uint32_t> numbers(count_ * count_bins);
      count_ = 0;
      for (std::size_t row = 0; row < cell_of_.size(); ++row) {
        std::uint32_t& number = numbers[cell_of_[row] * count_bins + bins[axis][row]];
        if (number == 0) number = static_cast<std::uint32_t>(++count_);
        cell_of_[row] = number - 1;
      }
    }
    table_.resize(count_ * count_bins);
  }

  [[nodiscard]] double count() const { return static_cast<double>(count_); }

  /// Tests the table that one more axis gives.
  TableTests split_by(const Bins& bins) {
    const auto cell = [&](std::size_t row) -> CellCounts& {
      return table_[cell_of_[row] * count_bins + bins[row]];
    };
    const std::size_t rows = cell_of_.size();
    for (std::size_t row = 0; row < candidates_; ++row) ++cell(row).candidates;
    for (std::size_t row = candidates_; row < rows; ++row) ++cell(row).release;
    // Filled cells are gathered without a branch, from the table or from the rows, whichever is shorter.
    filled_.resize(std::min(rows, table_.size()));
    std::size_t found = 0;
    for (std::size_t i = 0; i < filled_.size(); ++i) {
      filled_[found] = std::exchange(table_.size() <= rows ? table_[i] : cell(i), {});
      found += filled_[found].candidates + filled_[found].release > 0 ? 1 : 0;
    }
    TableTests tests(static_cast<double>(candidates_), static_cast<double>(rows - candidates_));
    for (std::size_t i = 0; i < found; ++i) tests.add(filled_[i]);
    return tests;
  }

 private:
  std::size_t candidates_;
  std::size_t count_ = 1;
  std::vector<std::uint32_t> cell_of_;
  std::vector<CellCounts> table_;
  std::vector<CellCounts> filled_;
};

/// Subsets with their merits under each test.
using ByTest = std::array<std::vector<Subset>, 2>;

class CountSearch {
 public:
  explicit CountSearch(const PlacedRows& placed) : placed_(placed) {
    bins_ = tabulate(placed.axes.size(), [&](std::size_t axis) {
      return tabulate(placed.rows, [&](std::size_t row) {
        return static_cast<std::uint8_t>(placed.axes[axis].places[row] * count_bins);
      });
    });
    // Where not every pair is affordable, the axes that look most like copies by themselves are paired.
    Cells whole(bins_, {}, placed);
    const auto merits =
        tabulate(bins_.size(), [&](std::size_t axis) { return whole.split_by(bins_[axis]).z(too_alike); });
    ranked_ = first_indices(bins_.size());
    std::ranges::stable_sort(ranked_, std::greater(), [&](std::size_t axis) { return merits[axis]; });
  }

  [[nodiscard]] ByTest best_pairs() const {
    const std::size_t paired = std::min(ranked_.size(), static_cast<std::size_t>(std::sqrt(2 * tables())));
    std::vector<ByTest> found(paired);
    parallel_for(paired, [&](std::size_t i) {
      found[i] = extensions({{ranked_[i]}}, std::span(ranked_).first(i), widest_beam);
    });
    return {merged(found, too_alike, widest_beam), merged(found, too_few_strays, widest_beam)};
  }

  /// The best subsets that one more axis makes of those in the beam.
  [[nodiscard]] std::vector<Subset> step(const std::vector<Subset>& beam, CountTest test,
                                         std::size_t width) const {
    const auto affordable = static_cast<std::size_t>(tables()) / beam.size() + 1;
    std::vector<ByTest> found(beam.size());
    parallel_for(beam.size(), [&](std::size_t i) {
      found[i] = extensions(beam[i], std::span(ranked_).first(std::min(affordable, ranked_.size())), width);
    });
    return merged(found, test, width);
  }

 private:
  [[nodiscard]] double tables() const { return counting_budget / static_cast<double>(placed_.rows); }

  [[nodiscard]] ByTest extensions(const Subset& subset, std::span<const std::size_t> axes,
                                  std::size_t most) const {
    Cells cells(bins_, subset.axes, placed_);
    ByTest found;
    // Once most rows are alone in their cells, following links between rows does better.
    if (cells.count() > static_cast<double>(placed_.rows) / 2) return found;
    for (const std::size_t axis : axes) {
      check_cancelled();
      if (contains(subset.axes, axis)) continue;
      const TableTests tests = cells.split_by(bins_[axis]);
      for (const CountTest test : {too_alike, too_few_strays}) {
        if (tests.cells < least_split * cells.count() || tests.z(test) < subset.merit + least_gain) continue;
        found[test].push_back({.axes = subset.axes, .merit = tests.z(test)});
        found[test].back().axes.push_back(axis);
      }
    }
    for (std::vector<Subset>& some : found) keep_best(some, most);
    return found;
  }

  static std::vector<Subset> merged(const std::vector<ByTest>& found, CountTest test, std::size_t most) {
    std::vector<Subset> all;
    for (const ByTest& some : found) all.insert(all.end(), some[test].begin(), some[test].end());
    keep_best(all, most);
    return all;
  }

  const PlacedRows& placed_;
  std::vector<Bins> bins_;
  Indices ranked_;
};

}  // namespace

std::vector<Subset> matching_counts(const PlacedRows& placed, std::size_t most) {
  const CountSearch search(placed);
  ByTest pairs = search.best_pairs();
  std::vector<Subset> leads;
  for (const CountTest test : {too_alike, too_few_strays}) {
    std::vector<Subset> best;
    std::vector<Subset> beam = std::move(pairs[test]);
    for (std::size_t width = widest_beam / 2; !beam.empty(); width = std::max(width / 2, narrowest_beam)) {
      best.insert(best.end(), beam.begin(), beam.end());
      if (beam[0].axes.size() == most_counted_axes) break;
      beam = search.step(beam, test, width);
    }
    keep_best(best, most);
    leads.insert(leads.end(), best.begin(), best.end());
  }
  for (Subset& lead : leads) {
    // A number that stays in its bin is typically off by less than a quarter of it.
    for (const std::size_t axis : lead.axes)
      lead.blurs.push_back(placed.axes[axis].axis.is_coarse() ? 0 : 0.25F / count_bins);
  }
  return leads;
}

}  // namespace synthwatch
