#include "synthwatch/generate.hpp"

#include <random>

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "base/wording.hpp"
#include "generators/aim/aim.hpp"
#include "generators/seeded.hpp"
#include "generators/synthesise.hpp"
#include "options/values.hpp"
#include "table/dataset.hpp"

namespace synthwatch {
namespace {

/// The release is held in memory, several times over while it is written.
constexpr std::size_t most_generated_cells = 100'000'000;

std::uint64_t seed_from_system() {
  std::random_device device("/dev/urandom");
  return std::uniform_int_distribution<std::uint64_t>()(device);
}

void check_sizes(const Frame& real, const GenerateOptions& options) {
  const GeneratorOptions& generator = options.generator;
  if (options.balance && (generator.within.empty() || options.rows))
    fail("{} needs {}, and sets the number of rows itself", "balance"_option, "target"_option);
  const std::size_t k = neighbour_count(generator);
  const std::size_t needed = generator.method == Method::simulant ? k : k + 1;
  if (real.rows < needed)
    fail("k = {} needs {} rows, and the generator was given {}; lower {}", k, needed, real.rows, "k"_option);
  if (generator.within.empty()) return;
  for (const auto& [key, rows] :
       rows_by_class(real.columns[find_column(real, generator.within, spelled(classes_option()))])) {
    if (rows.size() >= std::max<std::size_t>(needed, 2)) continue;
    fail("the class of row {} in column '{}' has only {}, too few for k = {}; lower {} or merge the class",
         rows[0] + 1, generator.within, counted(rows.size(), "row"), k, "k"_option);
  }
}

Column numbered_from_one(std::string name, const Indices& rows) {
  return number_column(std::move(name), tabulate(rows.size(), [&](std::size_t i) {
                         return static_cast<double>(rows[i] + 1);
                       }));
}

/// Puts the columns that were not generated back among the others, with nothing of the real rows in them.
void restore_header(const Dataset& data, const ColumnOptions& options, Generated& generated) {
  const std::size_t rows = generated.table.rows();
  std::vector<Column> made = std::exchange(generated.table.columns, {});
  auto next = made.begin();
  for (const ColumnRecord& record : data.columns) {
    if (next != made.end() && next->name == record.name) {
      generated.table.columns.push_back(std::move(*next++));
    } else if (record.type == "identifier" || (!options.by.empty() && record.name == options.by)) {
      generated.table.columns.push_back(numbered_from_one(record.name, first_indices(rows)));
      generated.notes.push_back(
          fmt::format("Column '{}' is an identifier: it is numbered afresh.", record.name));
    } else {
      generated.table.columns.push_back(number_column(record.name, std::vector(rows, missing)));
      generated.notes.push_back(fmt::format("Column '{}' is left empty: {}.", record.name, record.reason));
    }
  }
}

}  // namespace

Generated generate(const Table& real, const GenerateOptions& options, const Control& control) {
  const RunScope scope(control);
  const CallerScope caller(Command::generate);
  check_settings({.generate = options}, Command::generate);
  const std::size_t most_rows = most_generated_cells / std::max<std::size_t>(1, real.columns.size());
  if (options.rows > most_rows) fail("{} can be at most {} for this table", "rows"_option, most_rows);
  if (options.generator.method == Method::aim) return generate_with_aim(real, options, most_rows);
  if (!real.linked.empty()) fail("{} holds linked tables, and these generators take one table", real.source);
  if (real.rows() == 0) fail("{}: the real table has no rows; check that it is the right one", real.source);
  const Dataset data = align(std::array{&real}, 1, options.columns);
  const Frame& features = data.tables[0].features;
  if (features.width() == 0)
    fail("{}: there is no column to generate; see `synthwatch inspect`", real.source);
  if (!options.generator.within.empty())
    find_column(features, options.generator.within, spelled(classes_option()));
  check_generator(features, options.generator);
  check_sizes(features, options);

  const std::uint64_t seed = options.seed ? *options.seed : seed_from_system();
  const LinkedRelease release = options.balance
                                    ? synthesise_to_balance(features, options.generator, seed)
                                    : synthesise_linked(features, options.generator, seed, options.rows);
  const std::size_t rows = release.rows.rows;
  if (rows == 0 && options.balance)
    fail("{} made no rows; check that the classes differ in size", "balance"_option);
  if (rows < options.rows.value_or(1))
    fail("Simulant deletes outputs that equal a real row, and too few others came; raise {}", "k"_option);

  Generated generated{.table = to_table(release.rows),
                      .links = {.columns = {numbered_from_one("synthetic_row", first_indices(rows)),
                                            numbered_from_one("train_row", release.seeds)}},
                      .notes = data.notes};
  restore_header(data, options.columns, generated);
  if (!options.rows && !options.balance && rows < features.rows) {
    generated.notes.push_back(fmt::format(
        "Simulant left out {}: it deletes copies of real rows{}.", counted(features.rows - rows, "row"),
        options.generator.drop_outliers ? ", and outliers are no seeds" : ""));
  }
  return generated;
}

}  // namespace synthwatch
