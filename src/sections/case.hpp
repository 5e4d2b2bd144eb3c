#pragma once

#include <optional>
#include <string>

#include "base/lazy.hpp"
#include "persons/repeats.hpp"
#include "stats/labels.hpp"
#include "synthwatch/audit.hpp"
#include "table/dataset.hpp"

namespace synthwatch {

class View;
struct ScoredAttack;
struct Cohort;

/// The typed tables of one audit, and the rows that are attacked.
struct Case {
  const AuditOptions& options;
  const TypedTable& train;
  const TypedTable& release;
  /// Null if there is none.
  const TypedTable* holdout = nullptr;
  const TypedTable* reference = nullptr;
  /// The user's table of links, or null.
  const Table* links = nullptr;

  /// Up to `options.targets` rows of each side, in a seeded order that depends on their values and not on
  /// their places in the files. Without a holdout, all are members.
  Frame targets;
  Labels labels;
  /// Each target's row in the training table or the holdout.
  Indices source_rows;

  /// The targets and the release as attackers see them, with the neighbour lists that sections share.
  std::shared_ptr<const View> view;

  /// The membership attacks' scores, which several sections use. See `scores_of`.
  std::shared_ptr<const Lazy<std::vector<ScoredAttack>>> scores;

  /// The tables as they were read, and all that typing made of them. Null in a case made up as a control.
  const AuditInputs* raw = nullptr;
  const Dataset* data = nullptr;

  /// In an audit of persons the tables above are their profiles, and these lead to their rows: see `RowCase`.
  struct {
    const Cohort* cohort = nullptr;
    /// The options as the user gave them.
    const AuditOptions* asked = nullptr;
    /// The role in the cohort whose persons are the release. A control takes the training table's.
    std::size_t release_role = 0;
  } persons;
  /// In an audit of rows: signs that it should have been one of persons.
  std::optional<RepeatedPersons> repeats;
};

/// Fills in the targets, their labels and their rows.
Case with_targets(Case tables);

/// Up to `most` rows of a table, by whole persons, in a seeded order that does not depend on the file's
/// order.
Indices sample_rows(const TypedTable& table, std::size_t most, std::uint64_t seed, std::string_view stage);

/// Two tables' rows, pooled and labelled as `with_targets` does, the first table's as members.
struct Pooled {
  Frame rows;
  Labels labels;
  Indices source_rows;
};

Pooled pool_tables(const TypedTable& first, const TypedTable* second, std::size_t most, std::uint64_t seed);

std::vector<std::string> names_of_columns(const Frame& frame, std::span<const std::size_t> columns);

TypedTable take_rows(const TypedTable& table, std::span<const std::size_t> rows);

}  // namespace synthwatch
