#pragma once

#include <cstdint>
#include <span>

#include "base/matrix.hpp"

namespace synthwatch {

inline constexpr std::size_t byte_columns = 64;

/// One row's cells in 64 columns, a byte each.
struct alignas(64) ByteRow {
  std::uint8_t cells[byte_columns];
};

/// A row, and a range of places in some order of the rows. The range may be empty.
struct Window {
  std::uint32_t row;
  std::uint32_t begin;
  std::uint32_t end;
};

struct CoverageRequest {
  std::span<const ByteRow> rows;
  /// The row in each place.
  std::span<const std::uint32_t> order;
  std::span<const Window> windows;
  /// Ascending. Each window is widened by so many places on both sides.
  std::span<const std::uint32_t> reaches;
  /// Each is below 255.
  std::span<const std::uint8_t> radii;
};

/// In each column, how many windows hold another row whose cell is within a radius of the window's own row's.
/// The result has a row for each reach and radius, those of the first reach first.
Matrix<std::uint32_t> count_covered(const CoverageRequest& request);

}  // namespace synthwatch
