#pragma once

#include "persons/cohort.hpp"
#include "sections/case.hpp"
#include "sections/evidence.hpp"

namespace synthwatch {

/// One table of an audit of persons, as a flat case of its own. Its targets include the rows of the audit's.
class RowCase {
 public:
  RowCase(const Case& persons, const PersonTable& table);
  RowCase(const RowCase&) = delete;
  RowCase& operator=(const RowCase&) = delete;

  [[nodiscard]] const Case& rows() const { return rows_; }

  /// Whether it has a column that varies, and rows on both sides.
  [[nodiscard]] bool can_be_attacked() const;
  /// Those of its targets that belong to some of the audit's.
  [[nodiscard]] Indices owned_by(Indices persons) const;

  /// From a value for each of its targets, one for each of the audit's: the sum of the person's deviations
  /// from the mean over the root of their number, which varies alike however many rows they have.
  [[nodiscard]] std::vector<double> pooled(std::span<const double> values) const;
  /// The largest of each person's values, or the least of all for one who has no row.
  [[nodiscard]] std::vector<double> highest(std::span<const double> values) const;

  /// Evidence about its rows as evidence about the persons, under the table's name.
  [[nodiscard]] Evidence lifted(Evidence evidence) const;

 private:
  /// The table's rows of the persons whose profiles are given.
  const TypedTable& rows_of(const TypedTable& profiles, std::size_t role, TypedTable& part) const;
  [[nodiscard]] AuditOptions row_options() const;

  const Case& persons_;
  const PersonTable& table_;
  /// Copies of some persons' rows, where a control takes only part of a table.
  TypedTable train_part_;
  TypedTable release_part_;
  AuditOptions options_;
  Case rows_;
  /// For each of its targets, the audit's target who owns it, or SIZE_MAX.
  Indices owners_;
};

/// Whose rows a target of an audit of persons has.
PersonPlace place_of_target(const Case& persons, std::size_t target);

/// The options for the audit of the persons' profiles: columns are named as there, and so many persons are
/// attacked that the largest table gives about as many rows as were asked for.
AuditOptions options_for_profiles(const AuditOptions& asked, const Cohort& cohort);

}  // namespace synthwatch
