#pragma once

#include "synthwatch/generate.hpp"

namespace synthwatch {

/// A differentially private release. Only the header and the schema are used for free: the table's cells and
/// its size reach the release and its notes through one `Accountant`. It makes at most `most_rows` rows.
Generated generate_with_aim(const Table& real, const GenerateOptions& options, std::size_t most_rows);

}  // namespace synthwatch
