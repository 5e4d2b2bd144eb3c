#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "table/text.hpp"

namespace synthwatch {

/// Stands for NA without quotes until the column is complete. R writes a missing value so, and quotes a
/// label.
inline constexpr std::int32_t bare_na = -2;

/// One column's cells within a chunk. The pointers lead into the final column, which starts out as missing.
struct Strip {
  double* numbers = nullptr;
  std::uint8_t* places = nullptr;
  std::vector<std::int32_t> codes;
  WordIndex words;
};

/// Whole lines of a file's body.
struct Chunk {
  std::string_view text;
  /// The rows set aside for it in the columns, of which it fills the first `rows`.
  std::size_t first_row = 0;
  std::size_t room = 0;
  std::size_t rows = 0;
  std::vector<Strip> strips;
  /// What is wrong with the row after its last.
  std::string fault;
  bool ends_in_quote = false;
};

/// Fills the strips, up to the first faulty row.
void parse_chunk(Chunk& chunk, char delimiter);

}  // namespace synthwatch
