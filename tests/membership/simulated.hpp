#pragma once

#include <functional>
#include <memory>
#include <string>

#include "attacks/membership/view.hpp"
#include "base/random.hpp"
#include "stats/roc.hpp"

namespace synthwatch {

/// Three independent samples of one population, of which the tests make the third leak.
struct Samples {
  Frame train;
  Frame holdout;
  Frame release;

  /// `draw` gives a row of the given width.
  Samples(std::size_t rows, std::size_t width, const Field& field,
          const std::function<void(Random&, std::span<double>)>& draw) {
    Random random(1, "samples");
    const auto shared = std::make_shared<const Field>(field);
    for (Frame* frame : {&train, &holdout, &release}) {
      *frame = {rows, std::vector<Series>(width, {shared, std::vector<double>(rows)})};
      std::vector<double> cells(width);
      for (std::size_t row = 0; row < rows; ++row) {
        draw(random, cells);
        for (std::size_t column = 0; column < width; ++column) (*frame)(row, column) = cells[column];
      }
    }
  }

  static Samples normal(std::size_t rows, std::size_t width) {
    return {rows, width, {}, [](Random& random, std::span<double> cells) {
              for (double& cell : cells) cell = random.normal();
            }};
  }

  static Samples categories(std::size_t rows, std::size_t width, std::size_t levels) {
    return {rows, width, {.kind = FieldKind::category}, [=](Random& random, std::span<double> cells) {
              for (double& cell : cells) cell = static_cast<double>(random.below(levels));
            }};
  }

  /// The members are the first targets.
  [[nodiscard]] std::unique_ptr<View> view() const {
    return std::make_unique<View>(stack_rows(train, holdout), train.rows + holdout.rows, release,
                                  AttackParameters(), 0);
  }

  [[nodiscard]] double auc(const Scores& scores) const { return Roc(scores, labels()).auc().value; }
  /// At 1% false alarms.
  [[nodiscard]] double found(const Scores& scores) const { return Roc(scores, labels()).tpr_at(0.01).value; }

 private:
  [[nodiscard]] Labels labels() const {
    const std::size_t targets = train.rows + holdout.rows;
    return {tabulate(targets, [&](std::size_t i) -> std::uint8_t { return i < train.rows; }),
            first_indices(targets)};
  }
};

}  // namespace synthwatch
