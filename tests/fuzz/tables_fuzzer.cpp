// libFuzzer's target for cells, headers and schemas. Bad input may throw `Error`; anything else is a finding.
#include <algorithm>
#include <cstdlib>

#include "base/parallel.hpp"
#include "io/delimited.hpp"
#include "synthwatch/error.hpp"
#include "table/dataset.hpp"
#include "table/schema.hpp"

namespace synthwatch {
namespace {

void require(bool holds) {
  if (!holds) std::abort();
}

void check_frame(const Frame& frame) {
  for (const Series& series : frame.columns) {
    require(series.values.size() == frame.rows);
    const auto levels = static_cast<double>(series.field->levels.size());
    for (const double value : series.values) {
      require(!std::isinf(value));
      require(levels == 0 || is_missing(value) || (value >= 0 && value < levels));
    }
  }
}

/// Unless a note says that lines were left out, a written table reads as its source did.
void check_round_trip(const Table& table) {
  const Table written = read_delimited(to_csv(table), "written");
  if (!written.notes.empty() || table.columns.empty()) return;
  require(written.rows() == table.rows());
  const Dataset dataset = align(std::vector{&table, &written}, 2, {.date_order = "dmy"});
  require(row_hashes(dataset.tables[0].features) == row_hashes(dataset.tables[1].features));
}

/// A form feed parts the real table from the release. Without one, the release is a copy and must read as
/// one.
void read_pair(std::string_view text) {
  const std::size_t cut = text.find('\f');
  const Table real = read_delimited(text.substr(0, cut), "real");
  const Table release = read_delimited(text.substr(cut + 1), "release");
  const Dataset dataset = align(std::vector{&real, &release}, 1, {.date_order = "dmy"});
  for (const TypedTable& table : dataset.tables) {
    check_frame(table.features);
    check_frame(table.excluded);
  }
  const Frame& features = dataset.tables[0].features;
  require(cut != std::string_view::npos || row_hashes(features) == row_hashes(dataset.tables[1].features));
  check_round_trip(real);
  check_round_trip(to_table(features));
}

}  // namespace
}  // namespace synthwatch

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
  const std::string_view text(bytes, size);
  const synthwatch::RunScope scope({.threads = 1});
  try {
    if (text.starts_with('{')) {
      synthwatch::parse_schema(text, "schema");
    } else {
      synthwatch::read_pair(text);
    }
  } catch (const synthwatch::Error& error) {
    synthwatch::require(std::string_view(error.what()).find('\n') == std::string_view::npos);
  }
  return 0;
}
