#pragma once

#include <optional>
#include <string>
#include <vector>

#include "persons/owners.hpp"
#include "synthwatch/audit.hpp"
#include "table/dataset.hpp"

// The persons of an audit, with their rows in every table. A role is a place in a `Dataset`: the training
// table first, then any holdout and reference, and the release last.
namespace synthwatch {

/// The attacks see no more rows than this of one person in one table. The direct checks see all.
inline constexpr std::size_t most_rows_a_person = 64;

/// A person, by role and number.
struct PersonPlace {
  std::size_t role;
  std::size_t person;
};

/// One table of the persons, in every role.
struct PersonTable {
  TableLink link;
  /// Its place in the plan.
  std::size_t place = 0;
  /// As it was read. The release's is empty if the release withholds the table.
  AuditInputs raw;
  /// Typed, with each row's person. A withheld table has no last role.
  Dataset data;
  /// By role. Each person's rows are in the order of `time`.
  std::vector<RowsByPerson> rows;
  /// The features that stay the same within a person, and those that change. Constants are in neither.
  Indices fixed;
  Indices changing;
  /// The changing column that orders a person's rows: a date, or else a number that rises through them.
  std::optional<std::size_t> time;
  /// Whether a person can have several rows here, in the release as in the real tables.
  bool has_histories = false;

  [[nodiscard]] const Frame& features(std::size_t role) const { return data.tables[role].features; }
};

struct Cohort {
  /// By role.
  std::vector<Owners> owners;
  /// The tables that the release has, and those that it withholds.
  std::vector<PersonTable> tables;
  std::vector<PersonTable> withheld;
  /// The release's tables that are about nobody, or that the real data lacks. They are only searched.
  std::vector<Table> unattacked;
  /// Why part of the release is beyond the audit.
  std::vector<std::string> limits;
  /// Every table's columns, under their full names, and how the tables were read.
  std::vector<ColumnRecord> columns;
  std::vector<std::string> notes;

  /// By role, a row for each person: see `make_profiles`.
  std::vector<TypedTable> profiles;
  /// The name of the person's column.
  std::string key;

  [[nodiscard]] std::size_t release_role() const { return owners.size() - 1; }
  [[nodiscard]] bool is_flat() const { return tables.front().link.name.empty(); }
};

/// The real tables, then the release.
std::vector<const Table*> tables_by_role(const AuditInputs& inputs);

/// Traces each row to its person and types each table. Throws if the tables do not match the plan.
Cohort make_cohort(AuditInputs inputs, const LinkPlan& plan, const ColumnOptions& options);

/// Throws unless all are single tables, or all linked ones.
void check_alike(std::span<const Table* const> wholes);

InputRecord record_of(const std::string& role, const Table& table);

/// Throws if the options name a column that none of the tables has.
void check_linked_names(const ColumnOptions& options, const LinkPlan& plan,
                        std::span<const Table* const> wholes);

}  // namespace synthwatch
