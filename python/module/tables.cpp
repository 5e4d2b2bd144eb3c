#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "base/parallel.hpp"
#include "base/sequences.hpp"
#include "io/delimited.hpp"
#include "io/folders.hpp"
#include "module/bindings.hpp"
#include "table/text.hpp"

namespace synthwatch::python {
namespace {

/// The number that a float prints as, which is what a file would hold: 0.1, not 0.10000000149.
double as_printed(float single) {
  double value = single;
  if (!std::isfinite(single)) return value;
  std::array<char, 32> text{};
  std::from_chars(text.data(), std::to_chars(text.begin(), text.end(), single).ptr, value);
  return value;
}

/// Whether some cell is neither a number nor missing. A word such as NA is missing among numbers only.
bool holds_text(const Column& column) {
  const auto is_marker = [](const std::string& word) { return missing_marker(fold(word)) != Marker::none; };
  const auto is_nan = [](double number) { return std::isnan(number); };
  return !column.words.empty() &&
         (!std::ranges::all_of(column.words, is_marker) || std::ranges::all_of(column.numbers, is_nan));
}

/// Each cell's text as an index into the labels, or -1 for a missing value.
std::pair<ArrayOut<std::int32_t>, std::vector<std::string>> labels_of(const Column& column) {
  std::vector<std::string> labels = column.words;
  auto codes = tabulate(column.numbers.size(), [&](std::size_t row) {
    if (column.code(row) >= 0 || std::isnan(column.numbers[row])) return column.code(row);
    labels.push_back(cell_text(column, row));
    return static_cast<std::int32_t>(labels.size() - 1);
  });
  return {to_array(std::move(codes)), std::move(labels)};
}

void add_numbers(Table& table, std::string name, const ArrayIn<double>& values, Notation notation) {
  table.columns.push_back(
      number_column(std::move(name), {values.data(), values.data() + values.size()}, notation));
}

void add_floats(Table& table, std::string name, const ArrayIn<float>& values) {
  const nb::gil_scoped_release released;
  table.columns.push_back(number_column(
      std::move(name), tabulate(values.size(), [&](std::size_t row) { return as_printed(values(row)); })));
}

void add_labels(Table& table, std::string name, const ArrayIn<std::int32_t>& codes,
                const std::vector<std::string>& labels) {
  const nb::gil_scoped_release released;
  table.columns.push_back(label_column(std::move(name), span_of(codes), labels));
  // A frame's categories are saved with it, also those that no row has.
  std::vector<bool> is_used(labels.size());
  for (const std::int32_t code : span_of(codes)) {
    if (code >= 0) is_used[code] = true;
  }
  for (std::size_t code = 0; code < labels.size(); ++code) {
    if (!is_used[code] && !labels[code].empty()) table.left_out.push_back(labels[code]);
  }
}

void add_booleans(Table& table, std::string name, const ArrayIn<std::int8_t>& values) {
  table.columns.push_back(boolean_column(std::move(name), span_of(values)));
}

}  // namespace

void bind_tables(nb::module_& module) {
  nb::enum_<Notation>(module, "Notation")
      .value("plain", Notation::plain)
      .value("date", Notation::date)
      .value("datetime", Notation::datetime)
      .value("time", Notation::time);

  nb::class_<Column>(module, "Column")
      .def_ro("name", &Column::name)
      .def_ro("notation", &Column::notation)
      .def("holds_text", holds_text)
      .def("numbers", [](const Column& column) { return to_array(column.numbers); })
      .def("labels", labels_of);

  nb::class_<Table>(module, "Table")
      .def(nb::init<std::string>())
      .def_ro("source", &Table::source)
      .def_rw("name", &Table::name)
      .def_ro("linked", &Table::linked)
      .def("link", [](Table& whole, Table& table) { whole.linked.push_back(std::move(table)); })
      .def_rw("sha256", &Table::sha256)
      .def_rw("notes", &Table::notes)
      .def_rw("left_out", &Table::left_out)
      .def_ro("columns", &Table::columns)
      .def("names",
           [](const Table& table) {
             return tabulate(table.columns.size(), [&](std::size_t i) { return table.columns[i].name; });
           })
      .def("rows", &Table::rows)
      .def("add_numbers", add_numbers)
      .def("add_floats", add_floats)
      .def("add_labels", add_labels)
      .def("add_booleans", add_booleans);

  module.def("read_table",
             [](const std::filesystem::path& path, const std::string& encoding, Monitor& monitor) {
               const nb::gil_scoped_release released;
               const RunScope scope(monitor.control());
               return read_table(path, {encoding});
             });
  module.def("read_folder", [](const std::filesystem::path& folder, FileReader read) {
    return without_gil([&] { return read_folder(folder, for_engine(std::move(read))); });
  });
  module.def("read_delimited", [](const std::string& text, const std::string& source) {
    return without_gil([&] { return read_delimited(text, source); });
  });
}

}  // namespace synthwatch::python
