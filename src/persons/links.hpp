#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/sequences.hpp"
#include "synthwatch/inspect.hpp"

// How the rows of each table belong to persons, from the user's person column and the schema's relationships.
namespace synthwatch {

struct TableLink {
  /// Empty for a flat table.
  std::string name;
  /// The column that holds the person's key or, if there is a `parent`, that row's. Empty for a lookup table,
  /// which belongs to nobody.
  std::string key;
  /// An earlier or later entry of the plan, and its column that `key` refers to.
  std::optional<std::size_t> parent;
  std::string parent_key;
  /// The user named the whole table as one to leave out.
  bool is_ignored = false;

  [[nodiscard]] bool is_lookup() const { return key.empty(); }
  /// What stands before the names of its columns.
  [[nodiscard]] std::string prefix() const { return name.empty() ? "" : name + "."; }
};

struct LinkPlan {
  /// In order of name. Empty for a flat table without a person column.
  std::vector<TableLink> tables;
  std::vector<Relationship> relationships;
  /// What the user, or the schema, calls the person's column.
  std::string key;
};

/// Throws if a table can neither be traced to a person nor be taken for a lookup table.
LinkPlan plan_links(const Table& real, const ColumnOptions& options);

/// The linked table of that name, or null. A flat table answers to the empty name.
const Table* find_table(const Table& whole, const std::string& name);

/// Null if there is none. Names match as headers do.
const Column* find_raw_column(const Table& table, std::string_view name);

/// Of names such as "age" and "visits.age", those that the table has, without their prefix.
std::vector<std::string> names_within(const std::vector<std::string>& names, const TableLink& link,
                                      const Table& table);

/// The options as they apply to one table of the plan.
ColumnOptions options_within(const ColumnOptions& options, const LinkPlan& plan, std::size_t table,
                             std::span<const Table* const> in_roles);

}  // namespace synthwatch
