#include <algorithm>
#include <array>
#include <cmath>

#include "base/fail.hpp"
#include "base/sequences.hpp"
#include "table/typing.hpp"

namespace synthwatch {
namespace {

/// A way to write a date as a plain number.
struct Epoch {
  std::string_view name;
  /// In seconds. 0 for digits that spell the date.
  double unit;
  /// In days since 1970.
  double origin;
};

constexpr std::array<Epoch, 9> epochs = {{
    {"days since 1970", seconds_a_day, 0},
    {"a spreadsheet's day numbers", seconds_a_day, -25569},
    {"days since 1960", seconds_a_day, -3653},
    {"seconds since 1970", 1, 0},
    {"seconds since 1960", 1, -3653},
    {"milliseconds since 1970", 1e-3, 0},
    {"microseconds since 1970", 1e-6, 0},
    {"nanoseconds since 1970", 1e-9, 0},
    {"year, month and day in eight digits", 0, 0},
}};

/// Moments are kept to the microsecond, so that every spelling of one gives the same number.
double to_microsecond(double seconds) {
  const double whole = std::floor(seconds);
  return std::isfinite(seconds) ? whole + std::round((seconds - whole) * 1e6) / 1e6 : seconds;
}

double epoch_seconds(double number, const Epoch& epoch) {
  if (epoch.unit == seconds_a_day) return std::round((number + epoch.origin) * seconds_a_day);
  if (epoch.unit != 0) return to_microsecond(number * epoch.unit + epoch.origin * seconds_a_day);
  if (!(number >= 1e7 && number < 1e8)) return missing;
  const int digits = static_cast<int>(number);
  return date_seconds({.year = digits / 10000, .day = digits % 100, .month = digits / 100 % 100}, {});
}

std::vector<double> sorted_finite(std::vector<double> values) {
  std::erase_if(values, [](double value) { return !std::isfinite(value); });
  std::ranges::sort(values);
  return values;
}

bool holds_plain_numbers(const ColumnPart& part) {
  const std::size_t words = part.cells_where([](const Word& word) { return !is_missing(word.number); });
  return part.column->notation == Notation::plain && 2 * (part.numbers + words) > part.filled();
}

/// Reads plain numbers by the epoch that puts their median nearest to that of `known`, which is sorted.
void read_counted_dates(MatchedColumn& column, ColumnPart& part, std::span<const double> known,
                        bool has_dates) {
  part.fill_values(tabulate(part.words.size(), [&](std::size_t i) { return part.words[i].number; }));
  const std::vector<double> numbers = sorted_finite(part.values);
  if (numbers.empty() || !has_dates) return;
  const Epoch* best = nullptr;
  if (!known.empty()) {
    double nearest = std::max(known.back() - known.front(), 366 * seconds_a_day);
    for (const Epoch& epoch : epochs) {
      const double distance =
          std::abs(epoch_seconds(numbers[numbers.size() / 2], epoch) - known[known.size() / 2]);
      if (distance < nearest) {
        nearest = distance;
        best = &epoch;
      }
    }
  }
  if (best == nullptr) {
    fail(
        "{} holds plain numbers where another table has dates; write dates in every file, or name it in "
        "--ignore",
        part.place());
  }
  for (double& value : part.values) value = epoch_seconds(value, *best);
  column.notes.push_back(fmt::format("{} holds numbers where another table has dates. They are read as {}.",
                                     part.place(), best->name));
}

DateOrder choose_order(const ColumnPart& part, const Declaration& declared, DateOrder file_order) {
  for (const DateOrder order : {shown_order(part), declared.date_order, file_order}) {
    if (order != DateOrder::unknown) return order;
  }
  const bool is_open = std::ranges::any_of(part.words, [](const Word& word) {
    return word.date && word.date->is_order_open && !word.date->is_dotted &&
           word.date->day != word.date->month;
  });
  if (is_open) {
    fail("{} has dates whose day and month cannot be told apart; give --date-order dmy or --date-order mdy",
         part.place());
  }
  return DateOrder::day_first;
}

/// The year up to which two-digit years run: their century surrounds the full years of the other tables, and
/// without any it is that of POSIX.
int latest_year(const MatchedColumn& column) {
  int earliest = 2068;
  int latest = 0;
  for (const ColumnPart& part : column.parts) {
    for (const Word& word : part.words) {
      if (!word.date || !word.date->has_date || !word.date->has_century) continue;
      const int year = word.date->year;
      if (year < 1900 || year > 2068) continue;
      earliest = std::min(earliest, year);
      latest = std::max(latest, year);
    }
  }
  return latest == 0 ? 2068 : std::max(latest, (earliest + latest) / 2 + 50);
}

void read_written_dates(ColumnPart& part, DateOrder order, int latest, bool has_dates) {
  part.fill_values(tabulate(part.words.size(), [&](std::size_t i) {
    const Word& word = part.words[i];
    if (std::isinf(word.number)) return word.number;
    return word.date && word.date->has_date == has_dates ? date_seconds(*word.date, order, latest) : missing;
  }));
  const Notation notation = part.column->notation;
  for (std::size_t row = 0; row < part.values.size(); ++row) {
    double& value = part.values[row];
    if (part.column->code(row) < 0 && notation == Notation::plain && !is_missing(value)) {
      fail("{} holds dates or times, but row {} holds a plain number; correct that cell", part.place(),
           row + 1);
    }
    if (part.column->code(row) < 0 && notation == Notation::date) value *= seconds_a_day;
    value = to_microsecond(value);
  }
}

bool has_calendar_dates(const MatchedColumn& column) {
  std::size_t dates = 0;
  std::size_t times = 0;
  for (const ColumnPart& part : column.parts) {
    if (part.column->notation != Notation::plain) {
      (part.column->notation == Notation::time ? times : dates) += part.numbers;
    }
    for (const Word& word : part.words) {
      if (word.date) (word.date->has_date ? dates : times) += word.count;
    }
  }
  return dates >= times;
}

}  // namespace

DateOrder shown_order(const ColumnPart& part) {
  const auto cells_for = [&](int WrittenDate::*number) {
    return part.cells_where(
        [&](const Word& word) { return word.date && word.date->is_order_open && (*word.date).*number > 12; });
  };
  const std::size_t day_first = cells_for(&WrittenDate::day);
  const std::size_t month_first = cells_for(&WrittenDate::month);
  if (day_first == month_first) return DateOrder::unknown;
  return day_first > month_first ? DateOrder::day_first : DateOrder::month_first;
}

void read_dates(MatchedColumn& column, const Declaration& declared, std::span<const DateOrder> file_orders) {
  const bool has_dates = has_calendar_dates(column);
  const int latest = latest_year(column);
  const bool has_counted = std::ranges::any_of(column.parts, holds_plain_numbers);
  std::vector<double> known;
  for (ColumnPart& part : column.parts) {
    if (holds_plain_numbers(part)) continue;
    read_written_dates(part, choose_order(part, declared, file_orders[part.index]), latest, has_dates);
    if (has_counted) known.insert(known.end(), part.values.begin(), part.values.end());
  }
  known = sorted_finite(std::move(known));
  for (ColumnPart& part : column.parts) {
    if (holds_plain_numbers(part)) read_counted_dates(column, part, known, has_dates);
  }

  const bool has_clock = std::ranges::any_of(column.deciding(), [](const ColumnPart& part) {
    return std::ranges::any_of(part.values, [](double seconds) {
      return std::isfinite(seconds) && std::floor(seconds / seconds_a_day) * seconds_a_day != seconds;
    });
  });
  column.field.notation = !has_dates ? Notation::time : has_clock ? Notation::datetime : Notation::date;
  if (column.field.notation != Notation::date) return;
  for (ColumnPart& part : column.parts) {
    for (double& value : part.values) value /= seconds_a_day;
  }
}

}  // namespace synthwatch
