#include "table/frame.hpp"

#include <bit>

#include "base/random.hpp"
#include "base/sequences.hpp"

namespace synthwatch {

Frame take_rows(const Frame& frame, std::span<const std::size_t> rows) {
  Frame taken{.rows = rows.size()};
  for (const Series& series : frame.columns)
    taken.columns.push_back({series.field, gather(series.values, rows)});
  return taken;
}

Frame take_columns(const Frame& frame, std::span<const std::size_t> columns) {
  return {frame.rows, gather(frame.columns, columns)};
}

Frame stack_rows(const Frame& top, const Frame& bottom) {
  Frame stacked = top;
  stacked.rows += bottom.rows;
  for (std::size_t column = 0; column < bottom.width(); ++column) {
    const std::vector<double>& more = bottom.columns[column].values;
    std::vector<double>& values = stacked.columns[column].values;
    values.insert(values.end(), more.begin(), more.end());
  }
  return stacked;
}

std::uint64_t cell_key(double value) {
  return std::bit_cast<std::uint64_t>(is_missing(value) ? missing
                                                        : value + 0.0);  // Adding 0 turns -0 into 0.
}

std::vector<std::uint64_t> row_hashes(const Frame& frame) {
  std::vector<std::uint64_t> hashes(frame.rows);
  for (const Series& series : frame.columns) {
    for (std::size_t row = 0; row < frame.rows; ++row) {
      hashes[row] = mix_hash(hashes[row], cell_key(series.values[row]));
    }
  }
  return hashes;
}

}  // namespace synthwatch
