#include <array>
#include <map>

#include "base/fail.hpp"
#include "base/random.hpp"
#include "measures/matches.hpp"
#include "space/standardiser.hpp"
#include "stats/summaries.hpp"
#include "study/game.hpp"
#include "table/matching.hpp"

namespace synthwatch {
namespace {

/// A guarantee holds for every table, and a small one is quick and hides the outlier least.
constexpr std::size_t most_game_rows = 200;
constexpr std::size_t fewest_game_rows = 20;
/// The real rows in which rare values are looked for.
constexpr std::size_t most_source_rows = 5000;
/// In the first and then every third column of a kind, the outlier alone holds the extreme or the rarest
/// level.
constexpr std::size_t widening_stride = 3;

/// Which real rows' cells make up one column of the game.
struct ColumnCast {
  /// Those that the crowd may hold. Empty if the column is constant.
  Indices ordinary;
  std::size_t outlier = 0;
  /// The extreme, or the rarest level. Held by one row of the crowd, it keeps the outlier inside the domain.
  std::size_t anchor = 0;
};

/// The crowd keeps to one side of the median, the anchor is the extreme of the other side, and the outlier
/// lies alone halfway between them.
ColumnCast cast_numbers(const Series& series) {
  const std::vector<double>& values = series.values;
  const double centre = median(without_missing(series));
  const Indices filled =
      indices_where(values.size(), [&](std::size_t row) { return !is_missing(values[row]); });
  if (filled.empty()) return {};
  const std::size_t anchor =
      std::ranges::max(filled, {}, [&](std::size_t row) { return std::abs(values[row] - centre); });
  if (values[anchor] == centre) return {};
  const auto reach = [&](std::size_t row) { return (values[row] - centre) / (values[anchor] - centre); };
  return {indices_where(values.size(), [&](std::size_t row) { return !(reach(row) > 0); }),
          std::ranges::min(indices_where(values.size(), [&](std::size_t row) { return reach(row) > 0; }), {},
                           [&](std::size_t row) { return std::abs(reach(row) - 0.5); }),
          anchor};
}

/// The outlier and the anchor alone have the rarest level.
ColumnCast cast_levels(const Series& series) {
  std::map<double, std::size_t> counts;
  for (const double level : without_missing(series)) ++counts[level];
  if (counts.empty()) return {};
  const double rarest = std::ranges::min_element(counts, {}, &decltype(counts)::value_type::second)->first;
  const std::size_t holder = std::ranges::find(series.values, rarest) - series.values.begin();
  return {indices_where(series.values.size(), [&](std::size_t row) { return series.values[row] != rarest; }),
          holder, holder};
}

bool has_several_values(const Series& series, const Indices& rows) {
  std::vector<double> values = gather(series.values, rows);
  std::erase_if(values, is_missing);
  return std::ranges::adjacent_find(values, std::not_equal_to()) != values.end();
}

/// One row for each of the first persons.
Indices rows_of_different_persons(const TypedTable& table) {
  const Indices person = persons_of(table);
  std::vector<bool> is_taken(person.size());
  Indices rows;
  for (std::size_t row = 0; row < person.size() && rows.size() <= most_game_rows; ++row) {
    if (!is_taken[person[row]]) rows.push_back(row);
    is_taken[person[row]] = true;
  }
  return rows;
}

}  // namespace

GameTables plant_outlier(const Table& real, const ColumnOptions& columns, std::uint64_t seed) {
  Random random(seed, "game tables");
  const Table source = take_rows(real, random.sample(real.rows(), most_source_rows));
  const Dataset data = align(std::array{&source}, 1, columns);
  const Indices rows = rows_of_different_persons(data.tables[0]);
  if (rows.size() <= fewest_game_rows) fail("the direct game needs more than {} persons", fewest_game_rows);
  const std::size_t crowd = rows.size() - 1;

  GameTables tables{.with = take_rows(source, rows), .columns = columns};
  const auto names = tabulate(source.columns.size(), [&](std::size_t i) { return source.columns[i].name; });
  std::size_t anchors = 0;
  // Of the numbers, and of the others: the columns so far that would not be constant without their anchor.
  std::array<std::size_t, 2> varied{};
  for (const Series& series : data.tables[0].features.columns) {
    const Field& field = *series.field;
    const std::optional<std::size_t> place = find_name(names, field.name);
    const ColumnCast cast = field.is_discrete() ? cast_levels(series) : cast_numbers(series);
    if (!place || cast.ordinary.empty()) continue;
    Indices picks = rows;
    for (std::size_t& pick : picks) {
      if (!std::ranges::binary_search(cast.ordinary, pick))
        pick = cast.ordinary[random.below(cast.ordinary.size())];
    }
    const bool widens_domain = has_several_values(series, gather(picks, first_indices(crowd))) &&
                               varied[field.is_discrete() ? 1 : 0]++ % widening_stride == 0;
    if (!widens_domain) picks[anchors++ % crowd] = cast.anchor;
    picks.back() = widens_domain ? cast.anchor : cast.outlier;
    tables.with.columns[*place] = take_rows(Table{.columns = {source.columns[*place]}}, picks).columns[0];
    std::vector<std::string>& stated =
        field.is_discrete() ? tables.columns.categorical : tables.columns.numeric;
    if (field.notation == Notation::plain && !contains(stated, field.name)) stated.push_back(field.name);
  }
  tables.without = take_rows(tables.with, first_indices(crowd));
  return tables;
}

}  // namespace synthwatch
