#include "persons/profiles.hpp"

#include <fmt/format.h>

#include "base/parallel.hpp"
#include "stats/summaries.hpp"

namespace synthwatch {
namespace {

/// Each adds a column, and rarer levels are left to the attacks on rows.
constexpr std::size_t most_counted_levels = 6;

/// A person's values in one column, without the missing ones, ascending.
using Sorted = std::span<const double>;

struct Summary {
  std::shared_ptr<const Field> field;
  std::function<double(Sorted)> of;
};

double commonest_of(Sorted values) {
  double best = missing;
  std::ptrdiff_t most = 0;
  for (auto run = values.begin(); run != values.end();) {
    const auto end = std::upper_bound(run, values.end(), *run);
    if (end - run > most) std::tie(best, most) = std::pair(*run, end - run);
    run = end;
  }
  return best;
}

/// Counted in the training table and the holdout together.
Indices frequent_levels(const PersonTable& table, std::size_t column) {
  std::vector<double> rarity(table.features(0).field(column).levels.size());
  for (std::size_t role = 0; role < (table.raw.holdout ? 2U : 1U); ++role) {
    for (const double level : table.features(role).columns[column].values) {
      if (!is_missing(level)) --rarity[static_cast<std::size_t>(level)];
    }
  }
  Indices levels = ascending_order(rarity);
  levels.resize(std::min(levels.size(), most_counted_levels));
  return levels;
}

std::vector<Summary> summaries_of(const PersonTable& table, std::size_t column) {
  const Field& field = table.features(0).field(column);
  const auto lowest = [](Sorted values) { return values.front(); };
  if (is_date(field)) {
    return {
        {derived_field(table, field, "first"), lowest},
        {derived_number(table, field, "span"), [](Sorted values) { return values.back() - values.front(); }}};
  }
  if (field.kind != FieldKind::category) {
    return {{derived_number(table, field, "mean"), mean},
            {derived_field(table, field, "lowest"), lowest},
            {derived_field(table, field, "highest"), [](Sorted values) { return values.back(); }}};
  }
  std::vector<Summary> summaries{{derived_field(table, field, "commonest"), commonest_of}};
  // A name may not hold a level, which could be one person's.
  for (const std::size_t level : frequent_levels(table, column)) {
    summaries.push_back({derived_number(table, field, fmt::format("count of level {}", summaries.size())),
                         [level](Sorted values) {
                           return static_cast<double>(std::ranges::count(values, static_cast<double>(level)));
                         }});
  }
  return summaries;
}

/// By summary, a value for each person.
std::vector<Series> summarise(const std::vector<Summary>& summaries, const Series& series,
                              const RowsByPerson& rows) {
  auto made = tabulate(summaries.size(), [&](std::size_t i) {
    return Series{summaries[i].field, std::vector(rows.persons(), missing)};
  });
  std::vector<double> values;
  for (std::size_t person = 0; person < rows.persons(); ++person) {
    values.clear();
    for (const std::size_t row : rows.of(person)) {
      if (!is_missing(series.values[row])) values.push_back(series.values[row]);
    }
    std::ranges::sort(values);
    for (std::size_t i = 0; i < made.size() && !values.empty(); ++i)
      made[i].values[person] = summaries[i].of(values);
  }
  return made;
}

void add_table(const PersonTable& table, Cohort& cohort) {
  const auto add = [&](const std::shared_ptr<const Field>& field, const auto& of_rows) {
    for (std::size_t role = 0; role < cohort.profiles.size(); ++role) {
      const RowsByPerson& rows = table.rows[role];
      cohort.profiles[role].features.columns.push_back(
          {field,
           tabulate(rows.persons(), [&](std::size_t person) { return of_rows(role, rows.of(person)); })});
    }
  };
  for (const std::size_t column : table.fixed) {
    add(derived_field(table, table.features(0).field(column)),
        [&](std::size_t role, std::span<const std::size_t> rows) {
          // Where the release's rows stand alone, each is compared with a real person's first.
          return fixed_value(table.features(role).columns[column],
                             table.has_histories || rows.empty() ? rows : rows.first(1));
        });
  }
  if (!table.has_histories) return;
  add(std::make_shared<const Field>(Field{.name = table.link.prefix() + "(rows)", .decimals = 0}),
      [](std::size_t /*role*/, std::span<const std::size_t> rows) {
        return static_cast<double>(rows.size());
      });
  for (const std::size_t column : table.changing) {
    const std::vector<Summary> summaries = summaries_of(table, column);
    parallel_for(cohort.profiles.size(), [&](std::size_t role) {
      std::ranges::move(summarise(summaries, table.features(role).columns[column], table.rows[role]),
                        std::back_inserter(cohort.profiles[role].features.columns));
    });
  }
}

}  // namespace

double fixed_value(const Series& series, std::span<const std::size_t> rows) {
  double first = missing;
  double offsets = 0;
  double count = 0;
  for (const std::size_t row : rows) {
    const double value = series.values[row];
    if (is_missing(value)) continue;
    if (count++ == 0) first = value;
    offsets += value - first;
  }
  // A release may blur the value anew in each row, which the mean undoes.
  return series.field->is_discrete() ? first : first + offsets / count;
}

std::shared_ptr<const Field> derived_field(const PersonTable& table, Field source, std::string_view detail) {
  source.name = table.link.prefix() + source.name + (detail.empty() ? "" : fmt::format(" ({})", detail));
  return std::make_shared<const Field>(std::move(source));
}

std::shared_ptr<const Field> derived_number(const PersonTable& table, const Field& source,
                                            std::string_view detail) {
  return derived_field(table, {.name = source.name}, detail);
}

void make_profiles(Cohort& cohort) {
  for (const Owners& owners : cohort.owners)
    cohort.profiles.push_back({{owners.persons()}, {owners.persons()}, owners.keys});
  for (const PersonTable& table : cohort.tables) add_table(table, cohort);
}

std::vector<std::string> source_columns(const Cohort& cohort, const std::vector<std::string>& derived) {
  std::vector<std::string> sources;
  const auto is_column = [&](const std::string& name) {
    return std::ranges::count(cohort.columns, name, &ColumnRecord::name) > 0;
  };
  for (const std::string& name : derived) {
    const std::string source = is_column(name) ? name : name.substr(0, name.rfind(" ("));
    if (is_column(source) && !contains(sources, source)) sources.push_back(source);
  }
  return sources;
}

}  // namespace synthwatch
