#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "synthwatch/inspect.hpp"
#include "synthwatch/table.hpp"
#include "table/dates.hpp"

namespace synthwatch {

enum class DeclaredType { none, number, date, code, category, identifier, text, ignored };

/// What the user says that a column is.
struct Declaration {
  DeclaredType type = DeclaredType::none;
  /// Where they said so.
  std::string reason;
  DateOrder date_order = DateOrder::unknown;
  /// As `strptime` takes it, or empty.
  std::string date_format;
};

using Schema = std::vector<std::pair<std::string, Declaration>>;

/// Reads our own schema or SDV's metadata. `source` names it in messages, and `table` picks one of several.
Schema parse_schema(std::string_view json, std::string_view source, std::string_view table = {});

/// One declaration for each of `names`, from the options and their schema file. Adds to `notes`.
std::vector<Declaration> declare_columns(std::span<const std::string> names, const ColumnOptions& options,
                                         std::vector<std::string>& notes);

/// What a schema says of persons, in SDV's words, which our own schemas share.
struct SchemaLinks {
  std::string sequence_key;
  std::vector<Relationship> relationships;
};

SchemaLinks read_schema_links(const std::filesystem::path& path);

/// Where the column that the user named in `option` is among `names`. Throws if it is not.
std::size_t require_name(std::span<const std::string> names, std::string_view name, std::string_view option);

}  // namespace synthwatch
