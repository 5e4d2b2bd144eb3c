#include "generators/seeded.hpp"

#include "base/fail.hpp"
#include "space/standardiser.hpp"
#include "stats/summaries.hpp"
#include "table/dataset.hpp"

namespace synthwatch {
namespace {

/// In a larger table a seed's neighbours are the nearest among about so many rows around it, which keeps the
/// time linear. They depend on the seed and the table alone, so an attack that replays the generator finds
/// the same.
constexpr std::size_t most_searched_rows = 32'768;

Neighbours seed_neighbours(const Points& seeds, const Points& table, std::size_t count,
                           const Indices& own_rows) {
  return scan(seeds, table, {.neighbours = count, .own_rows = own_rows, .most_rows = most_searched_rows})
      .neighbours;
}

}  // namespace

Matrix<double> cells_by_row(const Frame& frame) {
  Matrix<double> cells(frame.rows, frame.width());
  for (std::size_t row = 0; row < frame.rows; ++row) {
    for (std::size_t column = 0; column < frame.width(); ++column) cells(row, column) = frame(row, column);
  }
  return cells;
}

std::map<std::uint64_t, Indices> rows_by_class(const Series& series) {
  std::map<std::uint64_t, Indices> classes;
  for (std::size_t row = 0; row < series.values.size(); ++row)
    classes[cell_key(series.values[row])].push_back(row);
  return classes;
}

SeededGenerator::SeededGenerator(const Frame& real, const GeneratorOptions& options, std::size_t neighbours)
    : real_(real), cells_(cells_by_row(real)), neighbours_(std::min(neighbours, real.rows - 1)) {
  for (std::size_t column = 0; column < real.width(); ++column) {
    const Field& field = real.field(column);
    (field.is_discrete() ? discrete_columns_ : number_columns_).push_back(column);
    const double spread = field.is_discrete() ? 1 : standard_deviation(without_missing(real.columns[column]));
    spreads_.push_back(std::isnormal(spread) ? spread : 1);
    steps_.push_back(field.decimals ? std::pow(10, *field.decimals) : 0);
  }
  if (!options.within.empty()) class_column_ = find_column(real, options.within, "the classes");
}

Neighbours SeededGenerator::nearest_in_table(std::size_t count) const {
  return seed_neighbours(points_, points_, count, first_indices(points_.rows()));
}

Seeds SeededGenerator::seeds(const Indices& rows) const {
  return locate(cells_.take(rows), points_.take(rows), rows);
}

Seeds SeededGenerator::outside_seeds(const Frame& frame) const {
  return locate(cells_by_row(frame), embed(frame), {});
}

Seeds SeededGenerator::locate(Matrix<double> cells, const Points& queries, const Indices& own_rows) const {
  const std::size_t count = queries.rows();
  if (!class_column_) {
    return {std::move(cells), seed_neighbours(queries, points_, neighbours_, own_rows),
            Indices(count, neighbours_)};
  }
  const std::size_t column = *class_column_;
  const Series labels{{}, tabulate(count, [&](std::size_t i) { return cells(i, column); })};
  Seeds seeds{std::move(cells), {{count, neighbours_}, {count, neighbours_}}, Indices(count)};
  std::map<std::uint64_t, Indices> classes = rows_by_class(real_.columns[column]);
  for (const auto& one_class : rows_by_class(labels)) {
    const std::uint64_t key = one_class.first;
    const Indices& asking = one_class.second;
    // A row that is alone in its class looks in the whole table.
    const Indices base = classes[key].size() > 1 ? std::move(classes[key]) : first_indices(real_.rows);
    const Indices own = tabulate(own_rows.empty() ? 0 : asking.size(), [&](std::size_t i) -> std::size_t {
      return std::ranges::lower_bound(base, own_rows[asking[i]]) - base.begin();
    });
    const Neighbours found = seed_neighbours(queries.take(asking), points_.take(base), neighbours_, own);
    for (std::size_t i = 0; i < asking.size(); ++i) {
      seeds.counts[asking[i]] = found.count();
      std::ranges::copy(found.values.row(i), seeds.neighbours.values.row(asking[i]).begin());
      std::ranges::transform(found.rows.row(i), seeds.neighbours.rows.row(asking[i]).begin(),
                             [&](std::uint32_t place) { return base[place]; });
    }
  }
  return seeds;
}

std::unique_ptr<SeededGenerator> fit_generator(const Frame& real, const GeneratorOptions& options) {
  check_generator(real, options);
  if (real.rows < 2) fail("a generator needs at least 2 real rows; give a larger table");
  constexpr std::array fit{fit_smote, fit_simulant, fit_avatar};
  return fit.at(static_cast<std::size_t>(options.method))(real, options);
}

}  // namespace synthwatch
