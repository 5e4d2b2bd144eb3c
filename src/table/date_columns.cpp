#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>

#include "base/fail.hpp"
#include "base/sequences.hpp"
#include "options/option.hpp"
#include "table/numbers.hpp"
#include "table/typing.hpp"

// A wrong reading of a date hides every copy of its row. So wherever a table's dates can be read in several
// ways, each is compared with the other tables. The real tables share one reading, and count as one table.
namespace synthwatch {
namespace {

/// Readings are compared on at most this many cells of a table, which fix its deciles to a percent.
constexpr std::size_t compared_cells = 20'000;
/// A generator may narrow or widen the dates, but a wrong unit changes their spread sevenfold or more.
constexpr double most_spread_ratio = 4;
constexpr double seconds_a_year = 365.2425 * seconds_a_day;

/// A way to write a date or time as a plain number: a count, or else digits in the format that is its name.
struct NumberForm {
  std::string name;
  std::optional<Epoch> epoch;
};

const NumberForm years_alone = {"%Y"};

std::vector<NumberForm> number_forms(bool has_dates) {
  if (!has_dates)
    return {{"%H%M"}, {"%H%M%S"}, {"seconds", Epoch{}}, {"minutes", {{60}}}, {"days", {{seconds_a_day}}}};
  std::vector<NumberForm> forms = {{"days since 1970", {{seconds_a_day}}},
                                   {"a spreadsheet's day numbers", {{seconds_a_day, days_to_1900}}},
                                   {"days since 1960", {{seconds_a_day, days_to_1960}}},
                                   {"months since 1960", {{0, 1960, 12}}},
                                   {"seconds since 1970", Epoch{}},
                                   {"seconds since 1960", {{1, days_to_1960}}},
                                   {"seconds since 1582", {{1, days_to_1582}}},
                                   {"milliseconds since 1970", {{1e-3}}},
                                   {"milliseconds since 1960", {{1e-3, days_to_1960}}},
                                   {"microseconds since 1970", {{1e-6}}},
                                   {"nanoseconds since 1970", {{1e-9}}}};
  for (const char* format : {"%Y%m%d", "%d%m%Y", "%m%d%Y", "%y%m%d", "%d%m%y", "%m%d%y", "%Y%m", "%Y%j", "%Y",
                             "%Y%m%d%H%M", "%Y%m%d%H%M%S%f"}) {
    forms.push_back({format});
  }
  return forms;
}

/// How analysts complete a partial date: as `DateReading`'s last three members.
constexpr std::array<std::array<int, 3>, 6> completions = {
    {{1, 1, 1}, {15, 1, 7}, {15, 15, 6}, {15, 30, 6}, {15, 15, 7}, {31, 31, 12}}};

/// 20240131.0 has the digits of 20240131.
std::optional<WrittenDate> cell_as_date(const Column& cells, std::size_t row, const std::string& format) {
  const double number = cells.numbers[row];
  return parse_date(number == std::floor(number) ? fmt::format("{:.0f}", number) : cell_text(cells, row),
                    format);
}

/// Whether nearly all the filled cells are written in the format.
bool spells_dates(const ColumnPart& part, const std::string& format) {
  if (format.empty() || part.column->notation != Notation::plain) return false;
  std::size_t misfits = 0;
  for (std::size_t row = 0; row < part.table->rows(); ++row) {
    if (!part.is_filled(row) || cell_as_date(*part.column, row, format)) continue;
    if (++misfits > part.table->rows() / values_per_remark) return false;
  }
  return misfits * (values_per_remark + 1) <= part.filled() && part.filled() > 0;
}

/// One table's dates, under one reading.
struct DatedPart {
  ColumnPart* part;
  /// False for times of day.
  bool has_dates;
  DateReading reading;
  /// How plain numbers are read, once that is known.
  std::optional<NumberForm> form;
  /// Whether words are in the form's format too.
  bool is_stated = false;

  [[nodiscard]] double seconds(std::size_t row) const {
    const Column& cells = *part->column;
    const Word* const word = cells.code(row) < 0 ? nullptr : &part->words[cells.code(row)];
    const double number = word != nullptr ? word->number : cells.numbers[row];
    if (!form || std::isinf(number)) return form ? number : missing;
    if (word == nullptr && cells.notation != Notation::plain) {
      return epoch_seconds(cells.notation == Notation::date ? number * seconds_a_day : number);
    }
    if (!is_missing(number) && form->epoch) return epoch_seconds(number, *form->epoch);
    std::optional<WrittenDate> written;
    if (is_stated || !is_missing(number)) written = cell_as_date(cells, row, form->name);
    if (!written && word != nullptr) written = word->date;
    const bool fits = written && written->has_date == has_dates;
    return fits ? epoch_seconds(date_seconds(*written, reading)) : missing;
  }
};

/// The finite values of evenly spaced rows, in order.
std::vector<double> sorted_sample(std::span<const DatedPart> parts) {
  std::vector<double> values;
  for (const DatedPart& dated : parts) {
    const std::size_t rows = dated.part->table->rows();
    for (std::size_t row = 0; row < rows; row += 1 + rows / compared_cells)
      values.push_back(dated.seconds(row));
  }
  std::erase_if(values, [](double value) { return !std::isfinite(value); });
  std::ranges::sort(values);
  return values;
}

double count_shared(std::span<const double> sorted, std::span<const double> known) {
  std::vector<double> shared;
  std::ranges::set_intersection(sorted, known, std::back_inserter(shared));
  return static_cast<double>(shared.size());
}

/// Whether one count exceeds another by three standard deviations.
bool is_clearly_more(double count, double other) {
  return count - other > 3 * std::sqrt(count + other);
}

/// The summed distance between the deciles of two sorted samples, or none if they cannot be the same dates.
std::optional<double> misfit(std::span<const double> sorted, std::span<const double> known, bool is_count) {
  if (sorted.empty() || known.empty()) return std::nullopt;
  const auto decile = [](std::span<const double> values, std::size_t i) {
    return values[i * values.size() / 10];
  };
  const double ratio =
      (1 + decile(sorted, 9) - decile(sorted, 1)) / (1 + decile(known, 9) - decile(known, 1));
  const double reach = std::max(known.back() - known.front(), seconds_a_year);
  if (is_count && std::max(ratio, 1 / ratio) > most_spread_ratio) return std::nullopt;
  if (std::abs(decile(sorted, 5) - decile(known, 5)) > reach) return std::nullopt;
  double distance = 0;
  for (std::size_t i = 1; i < 10; ++i) distance += std::abs(decile(sorted, i) - decile(known, i));
  return distance;
}

/// Gives the parts that hold plain numbers the one form that matches clearly more of the known dates than any
/// other, or else lies under half as far from them.
void choose_form(MatchedColumn& column, std::span<DatedPart> side, std::span<const double> known) {
  struct Fit {
    NumberForm form;
    double distance;
    double shared;
  };
  const Indices open = indices_where(side.size(), [&](std::size_t i) { return !side[i].form; });
  if (open.empty()) return;
  std::vector<Fit> fits;
  for (const NumberForm& form : number_forms(side.front().has_dates)) {
    const auto is_spelled = [&](std::size_t i) { return spells_dates(*side[i].part, form.name); };
    if (!form.epoch && !std::ranges::all_of(open, is_spelled)) continue;
    for (const std::size_t i : open) side[i].form = form;
    const std::vector<double> values = sorted_sample(gather(side, open));
    const std::optional<double> distance = misfit(values, known, form.epoch.has_value());
    if (distance) fits.push_back({form, *distance, count_shared(values, known)});
  }
  const auto best = std::ranges::find_if(fits, [&](const Fit& fit) {
    return std::ranges::all_of(fits, [&](const Fit& other) {
      return &other == &fit || is_clearly_more(fit.shared, other.shared) ||
             (!is_clearly_more(other.shared, fit.shared) && 2 * fit.distance < other.distance);
    });
  });
  for (const std::size_t i : open) {
    const std::string opening = side[i].part->place() + " holds plain numbers where another table has dates";
    if (best == fits.end()) {
      fail("{}, and {} reading of them fits; write dates in every file, or name it in {}", opening,
           fits.empty() ? "no" : "more than one", "ignore"_option);
    }
    side[i].form = best->form;
    column.notes.push_back(fmt::format("{}. They are read as {}.", opening, best->form.name));
  }
}

/// Completes partial dates otherwise, or swaps a day and month that the cells do not tell apart, if the dates
/// then match clearly more of the other side's.
void prefer_matching_reading(MatchedColumn& column, std::span<DatedPart> side,
                             std::span<const DatedPart> other_side) {
  const std::vector<double> known = sorted_sample(other_side);
  const double usual = count_shared(sorted_sample(side), known);
  double most = usual;
  std::vector<DatedPart> trial(side.begin(), side.end());
  for (int turn = 0; turn < 2; ++turn) {
    for (const auto& [day_of_month, day, month] : completions) {
      for (DatedPart& dated : trial)
        dated.reading = {dated.reading.order, dated.reading.latest_year, day_of_month, day, month};
      const double shared = count_shared(sorted_sample(trial), known);
      if (shared <= most || !is_clearly_more(shared, usual)) continue;
      most = shared;
      std::ranges::copy(trial, side.begin());
    }
    for (DatedPart& dated : trial) {
      if (shown_order(*dated.part) != DateOrder::unknown) continue;
      DateOrder& order = dated.reading.order;
      order = order == DateOrder::day_first ? DateOrder::month_first : DateOrder::day_first;
    }
  }
  if (most == usual) return;
  column.notes.push_back(side.front().part->place() +
                         " has dates that are partial, or whose day and month could be swapped. They are "
                         "read so that most match another table's.");
}

std::vector<double> recounted(std::vector<double> counts, const Epoch& from, const Epoch& to) {
  for (double& count : counts)
    count = (count * from.unit + (from.origin - to.origin) * seconds_a_day) / to.unit;
  return counts;
}

DateOrder choose_order(const ColumnPart& part, DateOrder declared) {
  for (const DateOrder order : {shown_order(part), declared, part.file_order}) {
    if (order != DateOrder::unknown) return order;
  }
  const bool is_open = std::ranges::any_of(part.words, [](const Word& word) {
    return word.date && word.date->is_order_open && !word.date->is_dotted &&
           word.date->day != word.date->month;
  });
  if (is_open) {
    fail("{} has dates whose day and month cannot be told apart; give {} as dmy or mdy", part.place(),
         "date_order"_option);
  }
  return DateOrder::day_first;
}

/// Makes the century of two-digit years surround the dates that are written in full.
void choose_century(std::span<DatedPart> parts) {
  for (DatedPart& dated : parts) dated.reading.latest_year = 99;  // Puts two-digit years out of the way.
  std::vector<double> years = sorted_sample(parts);
  for (double& value : years) value = 1970 + std::floor(value / seconds_a_year);
  std::erase_if(years, [](double year) { return year < 1900 || year > posix_latest_year; });
  const double latest =
      years.empty() ? posix_latest_year : std::max(years.back(), (years.front() + years.back()) / 2 + 50);
  for (DatedPart& dated : parts) dated.reading.latest_year = static_cast<int>(latest);
}

bool has_calendar_dates(const MatchedColumn& column, const std::string& format) {
  if (!format.empty()) return format.find_first_of("YyF") != std::string::npos;
  std::size_t dates = 0;
  std::size_t times = 0;
  for (const ColumnPart& part : column.parts) {
    if (part.column->notation != Notation::plain)
      (part.column->notation == Notation::time ? times : dates) += part.numbers;
    for (const Word& word : part.words) {
      if (word.date) (word.date->has_date ? dates : times) += word.count;
    }
  }
  return dates >= times;
}

/// Whether the part's dates are mostly plain numbers. Among written dates, a number must be a year.
bool holds_plain_numbers(const ColumnPart& part, bool has_dates) {
  if (part.column->notation != Notation::plain) return false;
  const std::vector<double>& numbers = part.column->numbers;
  const auto odd =
      std::ranges::find_if(numbers, [&](double x) { return !is_missing(x) && !(has_dates && is_year(x)); });
  const std::size_t words = part.cells_where([](const Word& word) { return !is_missing(word.number); });
  if (2 * (part.numbers + words) > part.filled())
    return odd != numbers.end() || part.numbers + words == part.filled();
  if (odd == numbers.end()) return false;
  fail("{} holds dates or times, but row {} holds a plain number; correct that cell", part.place(),
       odd - numbers.begin() + 1);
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

std::string format_of_dates(const MatchedColumn& column) {
  std::string format = column.declared.type == DeclaredType::date ? column.declared.date_format : "";
  const auto is_in_calendar = [](const ColumnPart& part) {
    const auto cells =
        std::ranges::count_if(part.column->numbers, [](double x) { return is_year(std::floor(x / 1e4)); });
    return 2 * static_cast<std::size_t>(cells) >= part.filled();
  };
  if (column.declared.type == DeclaredType::none && !std::ranges::all_of(column.parts, is_in_calendar) &&
      std::ranges::any_of(column.parts, is_in_calendar))
    format = "%Y%m%d";
  return std::ranges::any_of(column.parts, [&](const ColumnPart& part) { return spells_dates(part, format); })
             ? format
             : "";
}

void reconcile_epochs(MatchedColumn& column) {
  const auto sample_of = [](std::span<ColumnPart> parts) {
    return sorted_sample(tabulate(parts.size(), [&](std::size_t i) {
      return DatedPart{&parts[i], true, {}, {{"", Epoch{}}}};
    }));
  };
  const std::span<ColumnPart> real = std::span(column.parts).first(column.deciding().size());
  // The nearest two epochs are ten years apart, so numbers that lie closer are counted from the same.
  const auto [low, high] = finite_range(column.parts);
  if (real.size() == column.parts.size() || !(high - low >= -days_to_1960)) return;
  const std::vector<double> known = sample_of(real);
  const std::vector<Epoch> epochs = {
      {seconds_a_day}, {seconds_a_day, days_to_1960}, {seconds_a_day, days_to_1900}, {1}, {1, days_to_1960}};
  for (ColumnPart& release : std::span(column.parts).subspan(real.size())) {
    const std::vector<double> own = sample_of({&release, 1});
    const double usual = count_shared(own, known);
    double most = usual;
    std::pair<Epoch, Epoch> best;
    for (const Epoch& from : epochs) {
      for (const Epoch& to : epochs) {
        const double shared = count_shared(recounted(own, from, to), known);
        if (shared > most) std::tie(most, best) = std::pair(shared, std::pair(from, to));
      }
    }
    if (!is_clearly_more(most, usual)) continue;
    release.values = recounted(release.values, best.first, best.second);
    column.notes.push_back(release.place() +
                           " seems to count the same dates from another epoch, and is converted.");
  }
}

void read_dates(MatchedColumn& column) {
  const std::string& format = column.declared.date_format;
  const bool has_dates = has_calendar_dates(column, format);
  std::vector<DatedPart> parts;
  for (ColumnPart& part : column.parts) {
    if (spells_dates(part, format)) {
      parts.push_back({&part, has_dates, {}, {{format}}, true});
    } else if (holds_plain_numbers(part, has_dates)) {
      parts.push_back({&part, has_dates});
    } else {
      parts.push_back({&part, has_dates, {choose_order(part, column.declared.date_order)}, years_alone});
    }
  }
  choose_century(parts);
  const std::vector<double> known = sorted_sample(parts);
  const std::span<DatedPart> real = std::span(parts).first(column.deciding().size());
  const std::span<DatedPart> releases = std::span(parts).subspan(real.size());
  choose_form(column, real, known);
  for (DatedPart& release : releases) {
    choose_form(column, {&release, 1}, known);
    prefer_matching_reading(column, {&release, 1}, real);
  }
  if (!releases.empty()) prefer_matching_reading(column, real, releases);
  for (const DatedPart& dated : parts) {
    dated.part->values =
        tabulate(dated.part->table->rows(), [&](std::size_t row) { return dated.seconds(row); });
  }

  const bool has_clock = std::ranges::any_of(column.deciding(), [](const ColumnPart& part) {
    return std::ranges::any_of(
        part.values, [](double seconds) { return std::abs(std::fmod(seconds, seconds_a_day)) > 0; });
  });
  column.field.notation = !has_dates ? Notation::time : has_clock ? Notation::datetime : Notation::date;
  if (column.field.notation != Notation::date) return;
  for (ColumnPart& part : column.parts) {
    for (double& value : part.values) value /= seconds_a_day;
  }
}

}  // namespace synthwatch
