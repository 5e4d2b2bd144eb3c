#include "table/dataset.hpp"

#include <algorithm>
#include <set>

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "base/sequences.hpp"
#include "options/option.hpp"
#include "synthwatch/inspect.hpp"
#include "table/column.hpp"
#include "table/limits.hpp"
#include "table/typing.hpp"

namespace synthwatch {
namespace {

struct TypedColumns {
  std::vector<MatchedColumn> columns;
  std::vector<std::string> notes;
  std::optional<std::size_t> by;
};

void note_file_orders(std::span<MatchedColumn> columns, std::size_t tables) {
  std::vector<std::set<DateOrder>> shown(tables);
  for (const MatchedColumn& column : columns) {
    for (const ColumnPart& part : column.parts) shown[part.index].insert(shown_order(part));
  }
  for (std::set<DateOrder>& orders : shown) orders.erase(DateOrder::unknown);
  for (MatchedColumn& column : columns) {
    for (ColumnPart& part : column.parts) {
      if (shown[part.index].size() == 1) part.file_order = *shown[part.index].begin();
    }
  }
}

bool is_ignored(const MatchedColumn& column) {
  return column.declared.type == DeclaredType::ignored;
}

/// A release that leaves a column empty has withheld it. That must not set its rows apart from real ones.
void drop_blanked_parts(MatchedColumn& column) {
  const ColumnPart& first = column.parts.front();
  if (!first.is_real || 2 * first.filled() <= first.table->rows()) return;
  std::erase_if(column.parts, [](const ColumnPart& part) {
    return !part.is_real && part.filled() == 0 && part.table->rows() >= telling_cells;
  });
}

TypedColumns type_columns(std::span<const Table* const> tables, std::size_t real_tables,
                          const ColumnOptions& options) {
  TypedColumns typed{.columns = match_columns(tables, real_tables)};
  std::vector<MatchedColumn>& columns = typed.columns;
  for (const Table* table : tables)
    typed.notes.insert(typed.notes.end(), table->notes.begin(), table->notes.end());
  const auto names = tabulate(columns.size(), [&](std::size_t i) { return columns[i].field.name; });
  check_header_encodings(tables);
  const std::vector<Declaration> declared = declare_columns(names, options, typed.notes);
  for (std::size_t i = 0; i < columns.size(); ++i) columns[i].declared = declared[i];
  if (!options.by.empty()) typed.by = find_name(names, options.by);

  parallel_for(columns.size(), [&](std::size_t i) {
    if (!is_ignored(columns[i])) read_words(columns[i]);
  });
  note_file_orders(columns, tables.size());
  parallel_for(columns.size(), [&](std::size_t i) {
    MatchedColumn& column = columns[i];
    if (is_ignored(column)) return;
    drop_blanked_parts(column);
    type_column(column);
    review_mismatches(column);
    for (ColumnPart& part : column.parts) part.words = std::vector<Word>();
  });
  for (const MatchedColumn& column : columns) {
    typed.notes.insert(typed.notes.end(), column.notes.begin(), column.notes.end());
  }
  return typed;
}

bool is_feature(const Field& field) {
  return field.kind != FieldKind::identifier && field.kind != FieldKind::text;
}

std::string type_name(const Field& field) {
  constexpr std::array kinds = {"number", "code", "category", "identifier", "text"};
  constexpr std::array notations = {"number", "date", "datetime", "time"};
  return field.kind == FieldKind::number ? notations[static_cast<std::size_t>(field.notation)]
                                         : kinds[static_cast<std::size_t>(field.kind)];
}

bool has_part(const MatchedColumn& column, std::size_t table) {
  return std::ranges::count(column.parts, table, &ColumnPart::index) > 0;
}

ColumnRecord record_of(const MatchedColumn& column, std::span<const Table* const> tables) {
  const Field& field = column.field;
  if (is_ignored(column)) return {field.name, "ignored", false, column.declared.reason};
  ColumnRecord record{field.name, type_name(field), is_feature(field), field.reason};
  const Indices lacking = indices_where(tables.size(), [&](std::size_t i) { return !has_part(column, i); });
  if (!lacking.empty()) {
    record.used = false;
    record.reason += column.parts.size() == 1 ? "; only in " + column.parts.front().table->source
                                              : "; not in " + tables[lacking.front()]->source;
  }
  return record;
}

void check_real_tables_have(const MatchedColumn& column, std::span<const Table* const> real) {
  if (column.parts.front().index != 0 || column.parts.back().is_real) return;
  for (std::size_t index = 0; index < real.size(); ++index) {
    if (has_part(column, index)) continue;
    fail("{} lacks column {}, which {} and {} have; add it, or name it in {}", real[index]->source,
         quoted_name(column.field.name), real.front()->source, column.parts.back().table->source,
         "ignore"_option);
  }
}

void move_into_frames(MatchedColumn& column, Frame TypedTable::*frame, std::span<TypedTable> tables) {
  const auto field = std::make_shared<const Field>(std::move(column.field));
  for (TypedTable& table : tables) (table.*frame).columns.push_back({field});
  for (ColumnPart& part : column.parts)
    (tables[part.index].*frame).columns.back().values = std::move(part.values);
  for (TypedTable& table : tables) (table.*frame).columns.back().values.resize((table.*frame).rows, missing);
}

Column column_of(const Series& series) {
  const Field& field = *series.field;
  Column column = number_column(field.name == row_names ? "" : field.name, series.values, field.notation);
  column.missing_text = field.missing_text;
  if (!field.levels.empty()) {
    column.words = field.levels;
    for (double& value : column.numbers) {
      column.codes.push_back(is_missing(value) ? -1 : static_cast<std::int32_t>(value));
      value = missing;
    }
    drop_unused_words(column);
    return column;
  }
  WordIndex padded;
  for (std::size_t row = 0; row < column.numbers.size(); ++row) {
    double& value = column.numbers[row];
    if (value == field.plus_infinity) value = HUGE_VAL;
    if (value == field.minus_infinity) value = -HUGE_VAL;
    if (field.padded_width == 0 || !(value >= 0 && value < 1e15) || value != std::floor(value)) continue;
    column.codes.resize(column.numbers.size(), -1);
    column.codes[row] =
        padded.add(fmt::format("{:0{}}", static_cast<std::int64_t>(value), field.padded_width));
    value = missing;
  }
  column.words = std::move(padded).release();
  return column;
}

}  // namespace

Dataset align(std::span<const Table* const> tables, std::size_t real_tables, const ColumnOptions& options) {
  TypedColumns typed = type_columns(tables, real_tables, options);
  Dataset dataset{.notes = std::move(typed.notes)};
  for (const Table* table : tables) dataset.tables.push_back({{table->rows()}, {table->rows()}});
  for (std::size_t i = 0; i < typed.columns.size(); ++i) {
    MatchedColumn& column = typed.columns[i];
    const ColumnRecord& record = dataset.columns.emplace_back(record_of(column, tables));
    if (is_ignored(column)) {
      if (column.parts.front().index != 0 || column.parts.back().is_real) continue;
      read_words(column);
      read_levels(column);  // Unlike typing, this cannot fail.
      column.field.kind = FieldKind::text;
      move_into_frames(column, &TypedTable::excluded, dataset.tables);
      continue;
    }
    if (typed.by == i) {
      for (const ColumnPart& part : column.parts) {
        dataset.tables[part.index].persons = part.values;
        dataset.tables[part.index].person_column = record.name;
      }
    }
    if (column.parts.front().index != 0 && !column.parts.back().is_real) {
      dataset.release_only.push_back(
          {std::make_shared<const Field>(column.field), column.parts.back().values});
    }
    if (record.used) {
      if (column.field.levels.size() > limits::levels) {
        fail("column {} has more than {} labels, which is the limit; name it in {}", quoted_name(record.name),
             limits::levels, "ignore"_option);
      }
      move_into_frames(column, &TypedTable::features, dataset.tables);
    } else if (is_feature(column.field)) {
      check_real_tables_have(column, tables.first(real_tables));
      dataset.notes.push_back(fmt::format("Column {} is left out, as not every table has it ({}).",
                                          quoted_name(record.name), record.reason));
    } else if (column.parts.front().index == 0 && (column.parts.size() > 1 || tables.size() == 1)) {
      move_into_frames(column, &TypedTable::excluded, dataset.tables);
    }
  }
  // One of several linked tables may hold keys alone.
  if (!tables.empty() && options.table.empty() && dataset.tables.front().features.width() == 0) {
    fail(
        "{} has no column that can be used: none is in every table and is not an identifier or free text; "
        "check the headers, and see `synthwatch inspect`",
        tables.front()->source);
  }
  return dataset;
}

Inspection inspect_columns(std::span<const Table* const> tables, const ColumnOptions& options) {
  const TypedColumns typed = type_columns(tables, tables.size(), options);
  Inspection inspection{.notes = typed.notes};
  inspection.columns.resize(typed.columns.size());
  parallel_for(typed.columns.size(), [&](std::size_t i) {
    const MatchedColumn& column = typed.columns[i];
    InspectedColumn& inspected = inspection.columns[i];
    inspected.record = record_of(column, tables);
    inspected.distinct = count_distinct(column.parts);
    for (const ColumnPart& part : column.parts)
      inspected.missing_cells += std::ranges::count_if(part.values, is_missing);
    const DateOrder order = column.declared.date_order;
    if (column.field.notation != Notation::plain && order != DateOrder::unknown) {
      inspected.date_order = order == DateOrder::day_first ? "dmy" : "mdy";
    }
  });
  return inspection;
}

std::size_t find_column(const Frame& frame, std::string_view name, std::string_view option) {
  return require_name(tabulate(frame.width(), [&](std::size_t i) { return frame.field(i).name; }), name,
                      option);
}

Table to_table(const Frame& frame) {
  return {.columns = tabulate(frame.width(), [&](std::size_t i) { return column_of(frame.columns[i]); })};
}

}  // namespace synthwatch
