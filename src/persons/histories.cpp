#include "persons/histories.hpp"

#include <fmt/format.h>

#include "persons/profiles.hpp"
#include "stats/summaries.hpp"

namespace synthwatch {
namespace {

constexpr double seconds_in_a_day = 24 * 60 * 60;
/// The cells that the sequences of all tables share. A few dozen tell a person apart, and each costs time.
constexpr std::size_t most_sequence_cells = 120;
/// A sequence is long enough for this share of the persons, if the cells allow.
constexpr double covered_share = 0.8;

double in_days(double value, const Field& field) {
  return field.notation == Notation::datetime ? value / seconds_in_a_day : value;
}

/// A person's first value in a column of dates.
double first_day(const PersonTable& table, std::size_t column, const PersonPlace& place) {
  const Series& series = table.features(place.role).columns[column];
  for (const std::size_t row : table.rows[place.role].of(place.person)) {
    if (!is_missing(series.values[row])) return in_days(series.values[row], *series.field);
  }
  return missing;
}

/// Each person's day zero: their first value in the column of dates that the most real persons have. One that
/// orders a history is preferred, since dates of birth are often left as they are.
std::vector<double> day_zero(const Cohort& cohort, std::span<const PersonTable> tables,
                             std::span<const PersonPlace> persons) {
  std::pair<std::size_t, bool> best;
  std::vector zeros(persons.size(), missing);
  for (const PersonTable& table : tables) {
    for (std::size_t column = 0; column < table.features(0).width(); ++column) {
      if (!is_date(table.features(0).field(column))) continue;
      std::pair merit(std::size_t{0}, table.time == column);
      for (std::size_t role = 0; role < cohort.release_role(); ++role) {
        for (std::size_t person = 0; person < cohort.owners[role].persons(); ++person)
          merit.first += is_missing(first_day(table, column, {role, person})) ? 0 : 1;
      }
      if (merit <= best) continue;
      best = merit;
      zeros = tabulate(persons.size(), [&](std::size_t i) { return first_day(table, column, persons[i]); });
    }
  }
  return zeros;
}

History history_in(const PersonTable& table, std::span<const PersonPlace> persons,
                   const std::vector<double>& zeros) {
  History history{.starts = {0}};
  const auto rows_of = [&](const PersonPlace& place) {
    const std::span<const std::size_t> rows = table.rows[place.role].of(place.person);
    return rows.first(std::min(rows.size(), most_rows_a_person));
  };
  for (const PersonPlace& place : persons)
    history.starts.push_back(history.rows.rows += rows_of(place).size());
  // `cell` gets the person's place in the list, their table, and this row and the one before, if there is
  // one.
  const auto add = [&](std::shared_ptr<const Field> field, const auto& cell) {
    std::vector<double>& values = history.rows.columns.emplace_back(Series{std::move(field)}).values;
    values.reserve(history.rows.rows);
    for (std::size_t i = 0; i < persons.size(); ++i) {
      std::optional<std::size_t> before;
      for (const std::size_t row : rows_of(persons[i]))
        values.push_back(cell(i, table.features(persons[i].role), row, std::exchange(before, row)));
    }
  };
  for (const std::size_t column : table.changing) {
    const Field& field = table.features(0).field(column);
    if (table.time == column) {
      add(derived_number(table, field, "interval"),
          [&](std::size_t i, const Frame& frame, std::size_t row, auto before) {
            const double now = in_days(frame(row, column), field);
            return now - (before ? in_days(frame(*before, column), field) : is_date(field) ? zeros[i] : now);
          });
    }
    if (is_date(field)) {
      add(derived_number(table, field, "day"),
          [&](std::size_t i, const Frame& frame, std::size_t row, auto /*before*/) {
            return in_days(frame(row, column), field) - zeros[i];
          });
    } else {
      add(derived_field(table, field), [&](std::size_t, const Frame& frame, std::size_t row,
                                           auto /*before*/) { return frame(row, column); });
    }
  }
  return history;
}

}  // namespace

Histories histories_of(const Cohort& cohort, std::span<const PersonTable> tables,
                       std::span<const PersonPlace> persons) {
  const std::vector<double> zeros = day_zero(cohort, tables, persons);
  Histories histories{.fixed = {persons.size()}};
  for (const PersonTable& table : tables) {
    for (const std::size_t column : table.fixed) {
      const Field& field = table.features(0).field(column);
      const auto value = [&](std::size_t i) {
        const auto [role, person] = persons[i];
        const double own = fixed_value(table.features(role).columns[column], table.rows[role].of(person));
        return is_date(field) ? in_days(own, field) - zeros[i] : own;
      };
      histories.fixed.columns.push_back(
          {is_date(field) ? derived_number(table, field, "day") : derived_field(table, field),
           tabulate(persons.size(), value)});
    }
    if (table.has_histories) histories.tables.push_back(history_in(table, persons, zeros));
  }
  return histories;
}

Indices sequence_lengths(const Histories& real) {
  return tabulate(real.tables.size(), [&](std::size_t table) {
    const History& history = real.tables[table];
    const auto lengths =
        tabulate(real.fixed.rows, [&](std::size_t i) { return static_cast<double>(history.length(i)); });
    const std::size_t affordable =
        most_sequence_cells / (real.tables.size() * std::max<std::size_t>(history.rows.width(), 1));
    return std::max<std::size_t>(
        2, std::min(static_cast<std::size_t>(std::ceil(quantile(lengths, covered_share))), affordable));
  });
}

Frame as_sequences(const Histories& histories, const Indices& lengths) {
  Frame sequences = histories.fixed;
  for (std::size_t table = 0; table < histories.tables.size(); ++table) {
    const History& history = histories.tables[table];
    for (std::size_t position = 0; position < lengths[table]; ++position) {
      for (const Series& series : history.rows.columns) {
        const auto cell = [&](std::size_t i) {
          return position < history.length(i) ? series.values[history.starts[i] + position] : missing;
        };
        sequences.columns.push_back({series.field, tabulate(sequences.rows, cell)});
      }
    }
  }
  return sequences;
}

}  // namespace synthwatch
