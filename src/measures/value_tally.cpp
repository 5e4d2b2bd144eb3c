#include "measures/value_tally.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/random.hpp"
#include "base/sorted.hpp"
#include "measures/matches.hpp"
#include "stats/summaries.hpp"

namespace synthwatch {
namespace {

enum Source : std::uint8_t { from_train, from_holdout, from_release };

struct HeldCell {
  /// The table in the top two bits, then the person.
  std::uint32_t holder;
  std::uint32_t row;
};

constexpr int source_shift = 30;

/// Generators often work in single precision, so fractions are compared in that.
double comparable(double value) {
  return value == std::floor(value) ? value : static_cast<float>(value);
}

/// A number for each row that is equal for equal cells, or missing if all are. With a `shift`, each column
/// is read that many rows further on than the one before, which breaks the combinations up.
std::vector<double> row_values(const Frame& frame, const Indices& columns, std::size_t shift = 0) {
  if (columns.size() == 1) return frame.columns[columns[0]].values;
  std::vector<std::uint64_t> hashes(frame.rows);
  std::vector<std::uint8_t> is_filled(frame.rows);
  for (std::size_t i = 0; i < columns.size() && frame.rows > 0; ++i) {
    const std::vector<double>& cells = frame.columns[columns[i]].values;
    for (std::size_t row = 0, read = i * shift % frame.rows; row < frame.rows; ++row) {
      hashes[row] = mix_hash(hashes[row], cell_key(comparable(cells[read])));
      is_filled[row] |= is_missing(cells[read]) ? 0 : 1;
      read = read + 1 == frame.rows ? 0 : read + 1;
    }
  }
  return tabulate(frame.rows, [&](std::size_t row) {
    return is_filled[row] != 0 ? static_cast<double>(hashes[row] >> 11) : missing;
  });
}

/// The zeros at the end of a number that is written with these decimals.
std::uint8_t trailing_zeros(double value, int decimals) {
  double digits = std::abs(std::round(value * std::pow(10, decimals)));
  std::uint8_t zeros = 0;
  for (; zeros + 1U < roundness_grades && std::fmod(digits, 10) == 0; digits /= 10) ++zeros;
  return zeros;
}

/// The share of the steps between neighbouring values that are the smallest step. Months count as equal.
double grid_crowding(const std::vector<double>& ascending) {
  constexpr double equal_steps = 1.15;
  if (ascending.size() < 3) return 0;
  const auto steps =
      tabulate(ascending.size() - 1, [&](std::size_t i) { return ascending[i + 1] - ascending[i]; });
  const double smallest = std::ranges::min(steps);
  const auto filled =
      std::ranges::count_if(steps, [&](double step) { return step <= equal_steps * smallest; });
  return static_cast<double>(filled - 1) / static_cast<double>(steps.size() - 1);
}

/// The share of the release's combinations that are real ones after they are broken up.
double combination_crowding(const std::vector<double>& ascending, const Frame& release,
                            const Indices& columns) {
  const std::vector<double> broken = row_values(release, columns, release.rows / (columns.size() + 1) + 1);
  const auto met = std::ranges::count_if(broken, [&](double value) {
    const std::size_t place = count_below(ascending, value);
    return place < ascending.size() && ascending[place] == value;
  });
  return static_cast<double>(met) / static_cast<double>(std::max<std::size_t>(broken.size(), 1));
}

}  // namespace

ValueCounter::ValueCounter(const TypedTable& train, const TypedTable& release, const TypedTable* holdout)
    : tables_{&train, holdout, &release} {
  for (std::size_t source = 0; source < tables_.size(); ++source) {
    if (tables_[source] != nullptr) persons_[source] = persons_of(*tables_[source]);
    for (const std::size_t person : persons_[source]) {
      // People are numbered in order of first appearance.
      is_first_row_[source].push_back(static_cast<double>(person) == people_[source]);
      people_[source] += is_first_row_[source].back() ? 1 : 0;
    }
  }
}

double ValueCounter::member_share() const {
  return people_[from_train] / (people_[from_train] + people_[from_holdout]);
}

double ValueCounter::size_ratio() const {
  return std::max(people_[from_release] / (people_[from_train] + people_[from_holdout]),
                  static_cast<double>(persons_[from_release].size()) /
                      static_cast<double>(persons_[from_train].size() + persons_[from_holdout].size()));
}

ValueTally ValueCounter::tally(const Indices& columns) const {
  std::vector<double> held;
  std::vector<HeldCell> cells;
  for (const std::uint32_t source : {from_train, from_holdout, from_release}) {
    if (tables_[source] == nullptr) continue;
    const std::vector<double> values = row_values(tables_[source]->features, columns);
    for (std::uint32_t row = 0; row < values.size(); ++row) {
      if (is_missing(values[row])) continue;
      held.push_back(comparable(values[row]));
      cells.push_back({source << source_shift | static_cast<std::uint32_t>(persons_[source][row]), row});
    }
  }
  const Indices order = ascending_order(held);
  held = gather(held, order);
  cells = gather(cells, order);

  const Frame& train = tables_[from_train]->features;
  const Field& field = train.field(columns[0]);
  const bool is_number = columns.size() == 1 && !field.is_discrete();
  ValueTally tally{tabulate(columns.size(), [&](std::size_t i) { return train.field(columns[i]).name; })};
  tally.of_train_rows.resize(persons_[from_train].size(), no_value);
  tally.of_release_rows.resize(persons_[from_release].size(), no_value);
  std::vector<double> real_values;
  // The last value at which each person was counted.
  std::array counted_at{Indices(persons_[from_train].size()), Indices(persons_[from_holdout].size())};
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const double value = held[i];
    const auto [holder, row] = cells[i];
    if (i == 0 || value != held[i - 1]) {
      tally.values.emplace_back();
      if (is_number && field.decimals) tally.values.back().roundness = trailing_zeros(value, *field.decimals);
    }
    Holding& holding = tally.values.back();
    const std::uint32_t source = holder >> source_shift;
    const std::uint32_t person = holder & ((1U << source_shift) - 1);
    if (source != from_holdout && is_first_row_[source][row])
      (source == from_train ? tally.of_train_rows : tally.of_release_rows)[row] = tally.values.size() - 1;
    holding.in_release = holding.in_release || source == from_release;
    if (source == from_release ||
        std::exchange(counted_at[source][person], tally.values.size()) == tally.values.size())
      continue;
    if (real_values.empty() || real_values.back() != value) real_values.push_back(value);
    ++(source == from_holdout ? holding.holdout : holding.halves[mix_hash(0, person) % 2]);
    if (source == from_train) holding.train_row = row;
  }
  if (is_number) tally.crowding = grid_crowding(real_values);
  if (columns.size() > 1)
    tally.crowding = combination_crowding(real_values, tables_[from_release]->features, columns);
  return tally;
}

}  // namespace synthwatch
