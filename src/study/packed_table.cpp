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

// The path and the file's hash are left out, so that a moved table still resumes.
Json packed(const Table& table) {
  Json columns = Json::array();
  for (const Column& column : table.columns) {
    columns.push_back(
        Json::array({column.name, raw_bytes(column.numbers), raw_bytes(column.codes), column.words,
                     column.notation, raw_bytes(column.places), column.value_labels, column.missing_text}));
  }
  Json linked = Json::array();
  for (const Table& part : table.linked) linked.push_back(packed(part));
  return {{"name", table.name}, {"columns", std::move(columns)}, {"linked", std::move(linked)}};
}

Table unpacked(const Json& json) {
  Table table{.name = json.at("name")};
  table.source = table.name.empty() ? "the real table" : "the real table " + table.name;
  for (const Json& column : json.at("columns")) {
    table.columns.push_back({column.at(0), from_raw_bytes<double>(column.at(1)),
                             from_raw_bytes<std::int32_t>(column.at(2)), column.at(3), column.at(4),
                             from_raw_bytes<std::uint8_t>(column.at(5)), column.at(6), column.at(7)});
  }
  for (const Json& part : json.at("linked")) table.linked.push_back(unpacked(part));
  return table;
}

}  // namespace

std::string pack_table(const Table& table) {
  std::string bytes;
  Json::to_msgpack(packed(table), bytes);
  return bytes;
}

Table unpack_table(std::string_view bytes) {
  return unpacked(Json::from_msgpack(bytes));
}

}  // namespace synthwatch
