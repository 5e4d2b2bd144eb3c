// A beam search over tables of counts, for copies that only show in several coarse columns together.

#include <array>
#include <cmath>

#include "attacks/membership/subsets/leads.hpp"
#include "base/parallel.hpp"

namespace synthwatch {
namespace {

/// A coarse axis is cut finely enough to keep most of its values apart. Other numbers may have been blurred.
constexpr std::size_t coarse_bins = 64;
constexpr std::size_t number_bins = 16;
/// The best pairs are extended: this many for each axis, since more axes give more pairs that look good by
/// chance. Strays show at once or not at all, so their beam starts at the least. The beam halves with each
/// further axis, since true sets pull ahead quickly.
constexpr double beam_for_an_axis = 1.5;
constexpr std::size_t least_first_beam = 32;
constexpr std::size_t most_first_beam = 160;
constexpr std::size_t narrowest_beam = 2;
/// Enough yes-or-no columns to tell thousands of rows apart.
constexpr std::size_t most_counted_axes = 14;
/// The bound on each step's work, in rows times tables: about half a second.
constexpr double counting_budget = 1 << 27;
/// An axis must add this much to the merit, and split this many more cells. A nearly constant one does
/// neither.
constexpr double least_gain = 0.25;
constexpr double least_split = 1.15;

/// What gives copies away in a table of counts.
enum CountTest : std::uint8_t {
  /// The release's counts follow the candidates' more closely than another sample's would. Rows that were
  /// copied once each do that, even where every cell is crowded.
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

  /// Adds so many cells with these counts.
  void add(CellCounts cell, double times) {
    const double real = cell.candidates;
    const double synthetic = cell.release;
    cells += times;
    singles_ += cell.candidates == 1 ? times : 0;
    doubles_ += cell.candidates == 2 ? times : 0;
    strays_ += cell.candidates == 0 ? times * synthetic : 0;
    stray_squares_ += cell.candidates == 0 ? times * synthetic * synthetic : 0;
    // Pearson's term less what each row adds by itself. It has mean 0 and variance 2 (1 - 1 / rows).
    const double each = times / (real + synthetic);
    excess_ += each * (synthetic * (synthetic - 1) * (candidates_ / release_) +
                       real * (real - 1) * (release_ / candidates_) - 2 * real * synthetic);
    variance_ += 2 * (times - each);
    shared_ += cell.candidates + cell.release > 1 ? times : 0;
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

/// Each row's bin on one axis. Only the bins that hold a row are numbered.
struct Bins {
  std::vector<std::uint8_t> of_row;
  std::size_t count = 0;

  explicit Bins(const PlacedRows::Placed& placed) {
    const float bins = placed.axis.is_coarse() ? coarse_bins : number_bins;
    std::array<std::uint8_t, coarse_bins> numbers{};
    of_row = tabulate(placed.places.size(), [&](std::size_t row) -> std::uint8_t {
      std::uint8_t& number = numbers[static_cast<std::size_t>(placed.places[row] * bins)];
      if (number == 0) number = static_cast<std::uint8_t>(++count);
      return number - 1;
    });
  }
};

/// The rows, divided into cells by some axes.
class Cells {
 public:
  Cells(const std::vector<Bins>& bins, const Indices& axes, const PlacedRows& placed)
      : candidates_(placed.candidates), cell_of_(placed.rows) {
    for (const std::size_t axis : axes) {
      std::vector<std::uint32_t> numbers(count_ * bins[axis].count);
      count_ = 0;
      for (std::size_t row = 0; row < cell_of_.size(); ++row) {
        std::uint32_t& number = numbers[cell_of_[row] * bins[axis].count + bins[axis].of_row[row]];
        if (number == 0) number = static_cast<std::uint32_t>(++count_);
        cell_of_[row] = number - 1;
      }
    }
  }

  [[nodiscard]] double count() const { return static_cast<double>(count_); }

  /// Tests the table that one more axis gives.
  TableTests split_by(const Bins& bins) {
    const std::size_t slots = count_ * bins.count;
    table_.resize(std::max(table_.size(), slots));
    const auto cell = [&](std::size_t row) -> CellCounts& {
      return table_[cell_of_[row] * bins.count + bins.of_row[row]];
    };
    const std::size_t rows = cell_of_.size();
    for (std::size_t row = 0; row < candidates_; ++row) ++cell(row).candidates;
    for (std::size_t row = candidates_; row < rows; ++row) ++cell(row).release;
    TableTests tests(static_cast<double>(candidates_), static_cast<double>(rows - candidates_));
    // Most cells hold few rows, so those with equal counts are tallied and tested together.
    std::array<std::uint32_t, few_rows * few_rows> tally{};
    const auto take = [&](CellCounts& slot) {
      const CellCounts counts = std::exchange(slot, {});
      if ((counts.candidates | counts.release) < few_rows) {
        ++tally[counts.candidates * few_rows + counts.release];
      } else {
        tests.add(counts, 1);
      }
    };
    if (slots <= rows) {
      for (std::size_t slot = 0; slot < slots; ++slot) take(table_[slot]);
    } else {
      for (std::size_t row = 0; row < rows; ++row) take(cell(row));
    }
    for (std::uint32_t i = 1; i < tally.size(); ++i) {
      if (tally[i] > 0) tests.add({i / few_rows, i % few_rows}, tally[i]);
    }
    return tests;
  }

 private:
  /// A power of two.
  static constexpr std::uint32_t few_rows = 8;

  std::size_t candidates_;
  std::size_t count_ = 1;
  std::vector<std::uint32_t> cell_of_;
  std::vector<CellCounts> table_;
};

/// Subsets with their merits under each test.
using ByTest = std::array<std::vector<Subset>, 2>;

class CountSearch {
 public:
  explicit CountSearch(const PlacedRows& placed) : placed_(placed) {
    bins_ = tabulate(placed.axes.size(), [&](std::size_t axis) { return Bins(placed.axes[axis]); });
    // Where not every pair is affordable, the axes that look most like copies by themselves are paired.
    Cells whole(bins_, {}, placed);
    const auto merits =
        tabulate(bins_.size(), [&](std::size_t axis) { return whole.split_by(bins_[axis]).z(too_alike); });
    ranked_ = first_indices(bins_.size());
    std::ranges::stable_sort(ranked_, std::greater(), [&](std::size_t axis) { return merits[axis]; });
  }

  [[nodiscard]] ByTest best_pairs(std::size_t width) const {
    const std::size_t paired = std::min(ranked_.size(), static_cast<std::size_t>(std::sqrt(2 * tables())));
    std::vector<ByTest> found(paired);
    parallel_for(paired, [&](std::size_t i) {
      found[i] = extensions({{ranked_[i]}}, std::span(ranked_).first(i), width);
    });
    return {merged(found, too_alike, width), merged(found, too_few_strays, least_first_beam)};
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
        const double merit = tests.z(test);
        if (tests.cells < least_split * cells.count() || merit < subset.merit + least_gain) continue;
        found[test].push_back({.axes = subset.axes, .merit = merit});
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
  const std::size_t first_beam =
      std::clamp(static_cast<std::size_t>(beam_for_an_axis * static_cast<double>(placed.axes.size())),
                 least_first_beam, most_first_beam);
  ByTest pairs = search.best_pairs(first_beam);
  std::vector<Subset> leads;
  for (const CountTest test : {too_alike, too_few_strays}) {
    std::vector<Subset> best;
    std::vector<Subset> beam = std::move(pairs[test]);
    for (std::size_t width = beam.size(); !beam.empty();) {
      best.insert(best.end(), beam.begin(), beam.end());
      if (beam[0].axes.size() == most_counted_axes) break;
      width = std::max(width / 2, narrowest_beam);
      beam = search.step(beam, test, width);
    }
    keep_best(best, most);
    leads.insert(leads.end(), best.begin(), best.end());
  }
  for (Subset& lead : leads) {
    // A number that stays in its bin is typically off by less than a quarter of it.
    for (const std::size_t axis : lead.axes)
      lead.blurs.push_back(placed.axes[axis].axis.is_coarse() ? 0 : 0.25F / number_bins);
  }
  return leads;
}

}  // namespace synthwatch
