#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "synthwatch/control.hpp"
#include "synthwatch/table.hpp"

namespace synthwatch {

/// The first three are seeded: they combine a real row's neighbours, and exist to be audited. AIM is
/// differentially private.
enum class Method { smote, simulant, avatar, aim };

/// "smote", "simulant", "avatar" and "aim", in the order of `Method`.
std::vector<std::string> method_names();
std::string name_of(Method method);
/// Throws `Error` for any other name.
Method method_named(std::string_view name);

/// One of the built-in generators and its settings.
struct GeneratorOptions {
  Method method = Method::smote;
  /// The number of neighbours. By default, the method's own: 20 for Avatar, 5 for the others.
  std::optional<std::size_t> k;
  /// Avatar and Simulant: the dimensions in which neighbours are found. By default, half the columns.
  std::optional<std::size_t> components;
  /// A categorical column. If named, a seed's neighbours come from its own class.
  std::string within;
  /// Draws each seed at random, as imbalanced-learn does. Otherwise all rows serve equally often.
  bool with_replacement = false;

  /// SMOTE: finds neighbours without scaling the columns, as imbalanced-learn does.
  bool unscaled = false;
  /// Avatar: rounds whole-number columns to the nearest. The vendor truncates them.
  bool round_integers = false;

  /// Simulant: the standard deviation of the factor on each ungrouped number.
  double noise = 0.05;
  /// Simulant: columns share a donor if their correlation exceeds this in size...
  double correlation = 0.7;
  /// ...or if one of these lists names them.
  std::vector<std::vector<std::string>> groups;
  /// Simulant: the 5% of rows that are farthest from their nearest neighbour are not seeds.
  bool drop_outliers = false;

  /// AIM: the privacy budget of one release, for adding or removing a person. It also needs a public domain
  /// in `ColumnOptions::schema`.
  std::optional<double> epsilon;
  /// AIM: by default, one in a billion.
  std::optional<double> delta;
};

struct GenerateOptions {
  GeneratorOptions generator;
  ColumnOptions columns;
  /// By default, one for each seed. AIM makes as many as its noisy count of the real rows.
  std::optional<std::size_t> rows;
  /// Makes only the rows that would bring each class of `generator.within` up to the largest.
  bool balance = false;
  /// By default, drawn from the operating system: whoever knows it can undo the noise. Giving one
  /// voids AIM's guarantee.
  std::optional<std::uint64_t> seed;
};

struct Generated {
  /// In random order, with the real table's header, types, missing values and precision. Identifiers are
  /// renumbered and free text is left empty. AIM takes types and precision from the schema.
  Table table;
  /// The seed of each row, in the columns `synthetic_row` and `train_row`, counted from 1. AIM has none.
  Table links;
  /// What was done to columns and rows that the user might not expect.
  std::vector<std::string> notes;
  /// The differential privacy that the table has, as a sentence. Empty if it has none.
  std::string guarantee;
};

/// Makes a release. That of a seeded generator is for auditing only. Throws `Error` for bad input.
Generated generate(const Table& real, const GenerateOptions& options, const Control& control = {});

/// Any other generator: makes `rows` rows from a training table. It may be called from several threads at
/// once.
using OutsideGenerator = std::function<Table(const Table& train, std::size_t rows, std::uint64_t seed)>;

}  // namespace synthwatch
