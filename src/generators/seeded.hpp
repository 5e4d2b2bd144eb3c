#pragma once

#include <map>
#include <memory>
#include <optional>

#include "base/random.hpp"
#include "base/sequences.hpp"
#include "kernels/scan.hpp"
#include "options/option.hpp"
#include "synthwatch/generate.hpp"
#include "table/frame.hpp"

namespace synthwatch {

/// A row to generate from, and its neighbours in the generator's table, nearest first.
struct Seed {
  std::span<const double> cells;
  std::span<const std::uint32_t> neighbours;
  std::span<const float> squared_distances;
};

struct Seeds {
  Matrix<double> cells;
  Neighbours neighbours;
  /// How many neighbours each has: fewer than k in a small class.
  Indices counts;

  [[nodiscard]] Seed operator[](std::size_t i) const {
    return {cells.row(i), neighbours.rows.row(i).first(counts[i]), neighbours.values.row(i).first(counts[i])};
  }
};

/// The cells of a frame, row by row.
Matrix<double> cells_by_row(const Frame& frame);

/// The rows that have each value of a column, by its `cell_key`.
std::map<std::uint64_t, Indices> rows_by_class(const Series& series);

/// A generator that picks a real row, the seed, and combines its neighbours. It is fitted on one table, which
/// must outlive it. All its functions may be called from several threads.
class SeededGenerator {
 public:
  virtual ~SeededGenerator() = default;

  /// Any rows, in the space in which neighbours are found.
  [[nodiscard]] virtual Points embed(const Frame& frame) const = 0;
  /// The table's own rows in that space.
  [[nodiscard]] const Points& points() const { return points_; }

  /// The `count` nearest rows of the table to each of its rows, as the generator finds them.
  [[nodiscard]] Neighbours nearest_in_table(std::size_t count) const;

  /// Rows of the table as seeds. None is its own neighbour.
  [[nodiscard]] Seeds seeds(const Indices& rows) const;
  /// Other rows as seeds, with neighbours from the table.
  [[nodiscard]] Seeds outside_seeds(const Frame& frame) const;

  /// Writes one output, at the table's precision.
  virtual void draw(const Seed& seed, Random& random, std::span<double> row) const = 0;

  /// For the given rows of `outputs`, ln of the density that `draw` has there, up to a term that is the same
  /// for all seeds. It is smoothed, and so always finite: a release may come from another implementation.
  [[nodiscard]] virtual std::vector<double> log_likelihoods(const Seed& seed, const Matrix<double>& outputs,
                                                            const Indices& rows) const = 0;

 protected:
  /// The chance that the likelihoods give to a cell that the seed's neighbourhood cannot explain.
  static constexpr double stray_chance = 0.002;

  SeededGenerator(const Frame& real, const GeneratorOptions& options, std::size_t neighbours);

  /// The distance between printable values of a column, or 0 if it is not rounded.
  [[nodiscard]] double step(std::size_t column) const { return steps_[column] == 0 ? 0 : 1 / steps_[column]; }
  [[nodiscard]] double rounded(double value, std::size_t column) const {
    const double scaled = value * steps_[column];
    return steps_[column] == 0 || std::abs(scaled) > 0x1p52 ? value
                                                            : std::rint(scaled) / steps_[column] + 0.0;
  }

  const Frame& real_;
  Matrix<double> cells_;
  Indices number_columns_;
  Indices discrete_columns_;
  /// Each column's standard deviation, or 1 if it is constant.
  std::vector<double> spreads_;
  std::optional<std::size_t> class_column_;
  /// Each generator's constructor sets it.
  Points points_;

 private:
  /// `own_rows` is empty for rows from outside the table.
  [[nodiscard]] Seeds locate(Matrix<double> cells, const Points& queries, const Indices& own_rows) const;

  std::size_t neighbours_;
  /// Printable values in one unit.
  std::vector<double> steps_;
};

/// The option that names `GeneratorOptions::within` in the current command.
Option classes_option();

/// k, or the method's default.
std::size_t neighbour_count(const GeneratorOptions& options);

/// Throws if the options make no sense, on their own or for this table's columns.
void check_generator(const Frame& real, const GeneratorOptions& options);

/// Throws as `check_generator` does, and if the table has fewer than two rows. Where there are fewer than k
/// other rows, all serve as neighbours.
std::unique_ptr<SeededGenerator> fit_generator(const Frame& real, const GeneratorOptions& options);

std::unique_ptr<SeededGenerator> fit_smote(const Frame& real, const GeneratorOptions& options);
std::unique_ptr<SeededGenerator> fit_simulant(const Frame& real, const GeneratorOptions& options);
std::unique_ptr<SeededGenerator> fit_avatar(const Frame& real, const GeneratorOptions& options);

}  // namespace synthwatch
