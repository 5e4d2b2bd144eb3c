#include "table/schema.hpp"

#include <fstream>
#include <map>
#include <nlohmann/json.hpp>

#include "base/fail.hpp"
#include "base/sequences.hpp"
#include "options/option.hpp"
#include "synthwatch/inspect.hpp"
#include "table/domain.hpp"
#include "table/limits.hpp"
#include "table/matching.hpp"

namespace synthwatch {
namespace {

using SchemaJson = nlohmann::json;

constexpr int schema_format = 1;

DateOrder order_named(std::string_view name, std::string_view where) {
  if (name.empty()) return DateOrder::unknown;
  if (name == "dmy") return DateOrder::day_first;
  if (name == "mdy") return DateOrder::month_first;
  fail("{} must be dmy (day first) or mdy (month first)", where);
}

Declaration own_declaration(const SchemaJson& entry, const std::string& where) {
  static const std::map<std::string, DeclaredType> types = {
      {"number", DeclaredType::number},  {"date", DeclaredType::date},
      {"datetime", DeclaredType::date},  {"time", DeclaredType::date},
      {"code", DeclaredType::code},      {"category", DeclaredType::category},
      {"text", DeclaredType::text},      {"identifier", DeclaredType::identifier},
      {"ignored", DeclaredType::ignored}};
  const auto type = types.find(entry.value("type", ""));
  if (type == types.end()) {
    fail("{} needs a \"type\" of number, date, datetime, time, code, category, identifier, text or ignored",
         where);
  }
  return {.type = type->second,
          .date_order = order_named(entry.value("date_order", ""), where + ": date_order")};
}

Declaration sdv_declaration(const SchemaJson& entry) {
  const std::string type = entry.at("sdtype");
  if (type == "numerical") return {DeclaredType::number};
  if (is_one_of(type, {"categorical", "boolean", "ordinal"})) return {DeclaredType::category};
  if (type == "id") return {DeclaredType::identifier};
  if (type == "datetime") {
    const auto stated = entry.find("datetime_format");
    const std::string format = stated != entry.end() && stated->is_string() ? stated->get<std::string>() : "";
    const DateOrder order = format.starts_with("%d")   ? DateOrder::day_first
                            : format.starts_with("%m") ? DateOrder::month_first
                                                       : DateOrder::unknown;
    // Dates such as 01/02/2024 need only the order, which another table's own cells can then overrule.
    const bool is_usual =
        is_one_of(header_key(format), {"dmy", "mdy", "dmyhm", "mdyhm", "dmyhms", "mdyhms"}) &&
        format[2] != '%';
    return {.type = DeclaredType::date, .date_order = order, .date_format = is_usual ? "" : format};
  }
  // SDV makes up new values for names, addresses and the like. Its other types, such as a latitude or a
  // postcode, describe a person as any column does, so they are typed by their values and attacked.
  const bool names_a_person =
      type.ends_with("name") || type.ends_with("email") || type.ends_with("address") ||
      is_one_of(type, {"phone_number", "ssn", "iban", "credit_card_number", "license_plate", "vin"});
  return {names_a_person && entry.value("pii", true) ? DeclaredType::text : DeclaredType::none};
}

/// A table that a schema of several leaves out is typed as usual.
const SchemaJson& columns_of(const SchemaJson& document, std::string_view source, std::string_view table) {
  static const SchemaJson none = SchemaJson::object();
  if (!document.contains("tables")) return document.contains("relationships") ? none : document.at("columns");
  const SchemaJson& tables = document["tables"];
  if (table.empty() && tables.size() != 1)
    fail("{} does not describe exactly one table; keep only the one that is audited", source);
  for (const auto& [name, entry] : tables.get_ref<const SchemaJson::object_t&>()) {
    if (table.empty() || header_key(name) == header_key(table)) return entry.at("columns");
  }
  return none;
}

Schema read_entries(const SchemaJson& document, std::string_view source, std::string_view table) {
  if (document.contains("format") && document["format"] != schema_format) {
    fail("{} is not a schema of format {}; write it again with `synthwatch inspect`", source, schema_format);
  }
  const SchemaJson& columns = columns_of(document, source, table);
  Schema schema;
  for (const auto& [name, entry] : columns.get_ref<const SchemaJson::object_t&>()) {
    const std::string where = fmt::format("{}: column {}", source, quoted_name(name));
    schema.emplace_back(name,
                        entry.contains("sdtype") ? sdv_declaration(entry) : own_declaration(entry, where));
    schema.back().second.reason = "as the schema says";
  }
  return schema;
}

std::string schema_text(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  std::string text(limits::schema_bytes + 1, '\0');
  text.resize(file.read(text.data(), std::ssize(text)).gcount());
  if (text.size() > limits::schema_bytes) {
    fail("{} is larger than the {} MiB that a schema may be; check {}", path.string(),
         limits::schema_bytes >> 20, "schema"_option);
  }
  if (!file.eof()) fail("cannot read the schema {}; check {}", path.string(), "schema"_option);
  return text;
}

/// What `read` makes of the document.
template <class Reader>
auto from_schema(std::string_view json, std::string_view source, const Reader& read) {
  if (std::ranges::count_if(json, [](char c) { return c == '{' || c == '['; }) >
      5 * std::ptrdiff_t{limits::columns}) {
    fail("{} has too many entries to be a schema; check {}", source, "schema"_option);
  }
  try {
    return read(SchemaJson::parse(json));
  } catch (const SchemaJson::parse_error& error) {
    fail("{} is not valid JSON near byte {}; correct it, or write a schema with `synthwatch inspect`", source,
         error.byte);
  } catch (const SchemaJson::exception&) {
    fail("{} is neither a synthwatch schema nor SDV's metadata; write one with `synthwatch inspect`", source);
  }
}

}  // namespace

Schema parse_schema(std::string_view json, std::string_view source, std::string_view table) {
  return from_schema(json, source,
                     [&](const SchemaJson& document) { return read_entries(document, source, table); });
}

SchemaLinks read_schema_links(const std::filesystem::path& path) {
  return from_schema(schema_text(path), path.string(), [](const SchemaJson& document) {
    SchemaLinks links;
    for (const SchemaJson& table : document.value("tables", SchemaJson::array({document}))) {
      if (table.contains("sequence_key") && !table["sequence_key"].is_null())
        links.sequence_key = table["sequence_key"];
    }
    for (const SchemaJson& edge : document.value("relationships", SchemaJson::array())) {
      links.relationships.push_back({edge.at("parent_table_name"), edge.at("parent_primary_key"),
                                     edge.at("child_table_name"), edge.at("child_foreign_key")});
    }
    return links;
  });
}

std::vector<std::string> schema_entries(std::span<const std::string> names, const ColumnOptions& options) {
  std::vector<std::string> entries(names.size(), "{}");
  if (options.schema.empty()) return entries;
  const std::string source = options.schema.string();
  return from_schema(schema_text(options.schema), source, [&](const SchemaJson& document) {
    const auto& columns = columns_of(document, source, options.table).get_ref<const SchemaJson::object_t&>();
    std::vector<std::string> stated;
    stated.reserve(columns.size());
    for (const auto& [name, entry] : columns) stated.push_back(name);
    const auto matches = match_names(names, stated);
    for (std::size_t i = 0; i < stated.size(); ++i) {
      if (const auto match = matches[i]) entries[*match] = columns.at(stated[i]).dump();
    }
    return entries;
  });
}

std::string schema_json(const Inspection& inspection) {
  nlohmann::ordered_json document = {{"format", schema_format}};
  for (const InspectedColumn& column : inspection.columns) {
    auto& entry =
        (column.table.empty() ? document : document["tables"][column.table])["columns"][column.record.name];
    entry = {{"type", column.record.type}, {"reason", column.record.reason}};
    if (!column.date_order.empty()) entry["date_order"] = column.date_order;
  }
  for (const Relationship& edge : inspection.relationships) {
    document["relationships"].push_back({{"parent_table_name", edge.parent_table},
                                         {"parent_primary_key", edge.parent_key},
                                         {"child_table_name", edge.child_table},
                                         {"child_foreign_key", edge.child_key}});
  }
  return document.dump(2, ' ', false, nlohmann::ordered_json::error_handler_t::replace) + "\n";
}

std::size_t require_name(std::span<const std::string> names, std::string_view name, std::string_view option) {
  if (const auto found = find_name(names, name)) return *found;
  fail(
      "{} names {}, which is no column here, or is an identifier, free text or ignored; `synthwatch inspect` "
      "lists the columns",
      option, quoted_name(name));
}

std::vector<Declaration> declare_columns(std::span<const std::string> names, const ColumnOptions& options,
                                         std::vector<std::string>& notes) {
  std::vector<Declaration> declared(names.size());
  if (!options.schema.empty()) {
    const Schema schema = parse_schema(schema_text(options.schema), options.schema.string(), options.table);
    const auto matches =
        match_names(names, tabulate(schema.size(), [&](std::size_t i) { return schema[i].first; }));
    for (std::size_t i = 0; i < schema.size(); ++i) {
      if (const auto match = matches[i]) {
        declared[*match] = schema[i].second;
      } else {
        notes.push_back(
            fmt::format("The schema names column {}, which no table has.", quoted_name(schema[i].first)));
      }
    }
  }
  std::vector<Option> named_in(names.size());
  const auto declare = [&](std::span<const std::string> chosen, Option option, DeclaredType type) {
    for (const std::string& name : chosen) {
      const std::size_t column = require_name(names, name, spelled(option));
      if (!named_in[column].name.empty() && named_in[column] != option) {
        fail("column {} is named in both {} and {}; keep one", quoted_name(name), named_in[column], option);
      }
      named_in[column] = option;
      declared[column].type = type;
      declared[column].reason = type == DeclaredType::identifier && !options.table.empty()
                                    ? "links its rows to a person"
                                    : fmt::format("named in {}", option);
    }
  };
  declare(options.categorical, "categorical"_option, DeclaredType::category);
  declare(options.numeric, "numeric"_option, DeclaredType::number);
  declare(options.ignore, "ignore"_option, DeclaredType::ignored);
  if (!options.by.empty()) declare({&options.by, 1}, "by"_option, DeclaredType::identifier);
  const DateOrder order = order_named(options.date_order, spelled("date_order"_option));
  for (Declaration& column : declared) {
    if (order != DateOrder::unknown) column.date_order = order;
  }
  return declared;
}

}  // namespace synthwatch
