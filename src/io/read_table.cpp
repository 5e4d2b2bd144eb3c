#include <algorithm>

#include "base/fail.hpp"
#include "io/bytes.hpp"
#include "io/delimited.hpp"
#include "io/folders.hpp"
#include "io/stat_files.hpp"
#include "synthwatch/table.hpp"
#include "table/text.hpp"

namespace synthwatch {
namespace {

void refuse_other_formats(std::string_view bytes, const std::filesystem::path& path) {
  const std::string source = path.string();
  const bool is_zip = bytes.starts_with("PK\x03\x04");
  if (bytes.starts_with("PAR1") && bytes.ends_with("PAR1")) {
    fail(
        "{} is a Parquet file; save it as CSV, or use synthwatch's Python package with its reader: "
        "pip install pyarrow",
        source);
  }
  if (bytes.starts_with("\xd0\xcf\x11\xe0") || (is_zip && fold(path.extension().string()) != ".zip")) {
    fail(
        "{} is an Excel workbook; save it as CSV, or use synthwatch's Python package with its reader: "
        "pip install python-calamine",
        source);
  }
  if (is_zip || bytes.starts_with("\3757zXZ") || bytes.starts_with("\x28\xb5\x2f\xfd") ||
      (bytes.starts_with("BZh") &&
       bytes.substr(std::min<std::size_t>(4, bytes.size())).starts_with("1AY&SY"))) {
    fail("{} is an archive; unpack it first, as only gzip is read directly", source);
  }
  const std::string_view opening = trim(bytes.substr(0, 64));
  if (opening.starts_with("{\"") || opening.starts_with("[{") || opening.starts_with("{\n") ||
      opening.starts_with("[\n") || opening.starts_with("<?xml") || opening.starts_with("<!DOCTYPE")) {
    fail("{} is JSON, XML or HTML, not a table; save it as CSV", source);
  }
}

Table parse_file(std::string_view bytes, const std::filesystem::path& path, const ReadOptions& options) {
  refuse_other_formats(bytes, path);
  const std::string source = path.string();
  const bool is_utf8 =
      is_one_of(header_key(options.encoding), {"", "utf8", "utf8sig"}) || bytes.starts_with(byte_order_mark);
  if (auto table = read_stat_file(bytes, source, is_utf8 ? "" : options.encoding)) return std::move(*table);
  return read_delimited(is_utf8 ? bytes : std::string_view(to_utf8(bytes, options.encoding, source)), source);
}

}  // namespace

Table read_table(const std::filesystem::path& path, const ReadOptions& options) {
  if (std::error_code absent; std::filesystem::is_directory(path, absent))
    return read_folder(path, [&](const std::filesystem::path& file) { return read_table(file, options); });
  std::string bytes = read_bytes(path);
  std::string sha256 = sha256_of(bytes);
  std::vector<std::string> gzip_texts;
  if (bytes.starts_with("\x1f\x8b")) bytes = gunzip(bytes, path.string(), gzip_texts);
  Table table = parse_file(bytes, path, options);
  if (table.rows() == 0) fail("{} has a header but no rows; export the table again", table.source);
  table.sha256 = std::move(sha256);
  table.left_out.insert(table.left_out.end(), gzip_texts.begin(), gzip_texts.end());
  return table;
}

}  // namespace synthwatch
