#include "attacks/membership/view.hpp"

namespace synthwatch {
namespace {

/// In the quantile space an unequal code counts as a number that is off by about half a standard deviation.
constexpr float light_mismatch = 0.3F;
/// Added to the share between two numbers, so that one lucky near-hit cannot outweigh the other columns.
constexpr float rank_slack = 0.02F;

Matrix<float> numbers_of(const Points& points) {
  return points.cells.first_columns(points.cells.columns() - points.codes);
}

Points with_mapped_numbers(const Points& points, const LinearMap& map) {
  const Matrix<float> numbers = map(numbers_of(points));
  Points mapped{.cells = {points.rows(), numbers.columns() + points.codes},
                .codes = points.codes,
                .mismatch = points.mismatch};
  for (std::size_t row = 0; row < points.rows(); ++row) {
    std::ranges::copy(points.cells.row(row).last(points.codes),
                      std::ranges::copy(numbers.row(row), mapped.cells.row(row).begin()).out);
  }
  return mapped;
}

}  // namespace

const Standardiser& View::standardiser() const {
  return standardiser_.get([&] { return Standardiser(release, candidates); });
}

const Encoded& View::standard() const {
  return standard_.get([&] {
    return Encoded{standardiser().one_hot(candidates), standardiser().one_hot(release)};
  });
}

const Points& View::standard_targets() const {
  if (targets == candidates.rows) return standard().candidates;
  return standard_targets_.get([&] { return first_targets(standard().candidates); });
}

const std::array<Ranked, 2>& View::ranked() const {
  return ranked_.get([&] { return rank_together(candidates, release); });
}

Points View::encode_block(Space space, Side side, std::span<const std::size_t> rows) const {
  const auto frame = [&] { return take_rows(side == of_candidates ? candidates : release, rows); };
  const auto in_standard = [&] {
    return (side == of_candidates ? standard().candidates : standard().release).take(rows);
  };
  switch (space) {
    case Space::whitened:
      return with_mapped_numbers(in_standard(),
                                 whitening_.get([&] { return whitening(numbers_of(standard().release)); }));
    case Space::quantiles:
      return quantile_encoder_.get([&] { return QuantileEncoder(candidates); })(frame(), light_mismatch);
    case Space::numbers:
      return standardiser().numbers_only(frame());
    case Space::ranks:
      return ranked()[side].take(rows).closeness(rank_slack);
    case Space::standard:
      break;
  }
  return in_standard();
}

Points View::encode_rows(Space space, Side side, std::span<const std::size_t> rows, bool with_weights) const {
  // A block at a time, since each step on the way would take as much memory as the result.
  constexpr std::size_t block_rows = 32'768;
  Points all = encode_block(space, side, {});
  all.cells = {rows.size(), all.cells.columns()};
  all.weights = {with_weights && space == Space::ranks ? rows.size() : 0, all.weights.columns()};
  for (std::size_t first = 0; first < rows.size(); first += block_rows) {
    const Points block =
        encode_block(space, side, rows.subspan(first, std::min(block_rows, rows.size() - first)));
    std::ranges::copy(block.cells.values(), all.cells.row(first).data());
    if (all.weights.rows() > 0) std::ranges::copy(block.weights.values(), all.weights.row(first).data());
  }
  return all;
}

const Points& View::encoded_candidates(Space space) const {
  if (space == Space::standard) return standard().candidates;
  return encoded_candidates_[static_cast<std::size_t>(space)].get(
      [&] { return encode_rows(space, of_candidates, first_indices(candidates.rows)); });
}

Encoded View::encode(Space space) const {
  return {encoded_candidates(space), encode_rows(space, of_release, first_indices(release.rows)),
          term_of(space)};
}

}  // namespace synthwatch
