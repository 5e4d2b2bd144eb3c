#include <cstring>

#include "study/tasks.hpp"

namespace synthwatch {
namespace {

template <class Value>
Json raw_bytes(const std::vector<Value>& values) {
  const auto* first = reinterpret_cast<const std::uint8_t*>(values.data());
  return Json::binary({first, first + values.size() * sizeof(Value)});
}

template <class Value>
std::vector<Value> from_raw_bytes(const Json& json) {
  const auto& bytes = json.get_binary();
  std::vector<Value> values(bytes.size() / sizeof(Value));
  if (!values.empty()) std::memcpy(values.data(), bytes.data(), values.size() * sizeof(Value));
  return values;
}

}  // namespace

// The path and the file's hash are left out, so that a moved table still resumes.
std::string pack_table(const Table& table) {
  Json columns = Json::array();
  for (const Column& column : table.columns) {
    columns.push_back(
        Json::array({column.name, raw_bytes(column.numbers), raw_bytes(column.codes), column.words,
                     column.notation, raw_bytes(column.places), column.value_labels, column.missing_text}));
  }
  std::string bytes;
  Json::to_msgpack(columns, bytes);
  return bytes;
}

Table unpack_table(std::string_view bytes) {
  Table table{.source = "the real table"};
  for (const Json& column : Json::from_msgpack(bytes)) {
    table.columns.push_back({column.at(0), from_raw_bytes<double>(column.at(1)),
                             from_raw_bytes<std::int32_t>(column.at(2)), column.at(3), column.at(4),
                             from_raw_bytes<std::uint8_t>(column.at(5)), column.at(6), column.at(7)});
  }
  return table;
}

}  // namespace synthwatch
