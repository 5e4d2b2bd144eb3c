#include "space/avatar_space.hpp"

#include "base/random.hpp"
#include "space/mixed_space.hpp"
#include "space/standardiser.hpp"
#include "stats/summaries.hpp"

namespace synthwatch {
namespace {

constexpr std::size_t filling_neighbours = 5;
/// Past this, a sample of the rows fills the missing values, so that the cost stays linear.
constexpr std::size_t most_donors = 20'000;

}  // namespace

AvatarSpace::AvatarSpace(const Frame& basis, std::size_t components)
    : basis_(basis),
      means_(tabulate(basis.width(), [&](std::size_t i) { return mean(without_missing(basis.columns[i])); })),
      completed_(complete(basis)),
      projection_(completed_, components) {}

Points AvatarSpace::unscaled(const Frame& frame, const Indices& rows, std::size_t left_out) const {
  const Indices columns = indices_where(frame.width(), [&](std::size_t column) {
    return column != left_out && frame.field(column).kind != FieldKind::category;
  });
  Points points{{rows.size(), columns.size()}};
  for (std::size_t i = 0; i < rows.size(); ++i) {
    for (std::size_t j = 0; j < columns.size(); ++j) {
      const double cell = frame(rows[i], columns[j]);
      points.cells(i, j) = is_missing(cell) ? 0 : to_cell(cell - means_[columns[j]]);
    }
  }
  return points;
}

void AvatarSpace::fill_column(const Frame& frame, std::size_t column, std::vector<double>& values) const {
  const Indices lacking = indices_where(frame.rows, [&](std::size_t row) { return is_missing(values[row]); });
  if (lacking.empty()) return;
  Indices donors =
      indices_where(basis_.rows, [&](std::size_t row) { return !is_missing(basis_(row, column)); });
  if (donors.size() > most_donors)
    donors = gather(donors, Random(0, "donors").sample(donors.size(), most_donors));
  const Neighbours found =
      nearest(unscaled(frame, lacking, column), unscaled(basis_, donors, column), filling_neighbours);
  for (std::size_t i = 0; i < lacking.size(); ++i) {
    values[lacking[i]] = mean(
        tabulate(found.count(), [&](std::size_t j) { return basis_(donors[found.rows(i, j)], column); }));
  }
}

Frame AvatarSpace::complete(const Frame& frame) const {
  const auto flag = std::make_shared<const Field>(Field{.kind = FieldKind::code});
  Frame completed = frame;
  for (std::size_t column = 0; column < frame.width(); ++column) {
    if (frame.field(column).is_discrete()) continue;
    fill_column(frame, column, completed.columns[column].values);
    if (std::ranges::none_of(basis_.columns[column].values, is_missing)) continue;
    completed.columns.push_back({flag, tabulate(frame.rows, [&](std::size_t row) {
                                   return is_missing(frame(row, column)) ? 1.0 : 0.0;
                                 })});
  }
  return completed;
}

}  // namespace synthwatch
