#pragma once

#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "persons/links.hpp"

namespace synthwatch {

/// The persons of one set of tables, numbered from 0 in order of first appearance.
struct Owners {
  /// A number for each person that is the same, in any set of tables, for the same key. A row whose key is
  /// empty is a person of its own, and so are the rows that refer to one absent parent.
  std::vector<double> keys;
  std::unordered_map<double, std::size_t> person_with;
  /// For each table of the plan, each row's person. Empty for a lookup table and for one that is absent.
  std::vector<Indices> of_rows;
  /// How many rows could not be traced to a person, and why.
  std::vector<std::string> notes;

  [[nodiscard]] std::size_t persons() const { return keys.size(); }
};

/// A table that lacks its key column has a person for each row. Throws if a parent's key repeats.
Owners find_owners(const Table& whole, const LinkPlan& plan);

/// Throws if next to none of a real table's persons are in any other table. Its keys are then written
/// otherwise, and one person would count as two, on both sides of a split.
void check_keys_meet(const Table& whole, const LinkPlan& plan, const Owners& owners);

/// Each cell as a number that is equal for 7, 7.0 and "007", and for texts that differ in case only. An empty
/// cell is missing.
std::vector<double> key_numbers(const Column& column);

/// The rows of each person, one person after another.
class RowsByPerson {
 public:
  RowsByPerson() = default;
  RowsByPerson(const Indices& owners, std::size_t persons);

  [[nodiscard]] std::span<const std::size_t> of(std::size_t person) const {
    return std::span(rows_).subspan(starts_[person], starts_[person + 1] - starts_[person]);
  }
  [[nodiscard]] std::size_t persons() const { return starts_.size() - 1; }

  /// Orders each person's rows by these values, missing ones last. Ties keep the file's order.
  void sort_by(std::span<const double> values);

 private:
  Indices starts_{0};
  Indices rows_;
};

}  // namespace synthwatch
