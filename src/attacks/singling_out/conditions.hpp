#pragma once

#include "attacks/singling_out/row_finder.hpp"

// Singling out: a condition that only one release row meets is tried on real people.
namespace synthwatch {

/// Writes different conditions that each match exactly one row of a release, which must outlive it.
class ConditionWriter {
 public:
  ConditionWriter(const Frame& release, Indices columns);

  /// About one for each release row, up to 20,000, or as many as a bounded search finds. On one column they
  /// are a value that occurs once, or at least as extreme as the largest or the smallest. On several they are
  /// a row's levels and missing values, and its numbers with >= above the median and <= elsewhere.
  [[nodiscard]] std::vector<Condition> on_columns(std::size_t count, std::uint64_t seed) const;

 private:
  struct ColumnSummary {
    double median = 0;
    /// The rows whose cell no other row has.
    std::vector<std::uint32_t> lone_rows;
    /// On the smallest and the largest number, where one row has it.
    std::vector<Condition> extremes;
  };

  [[nodiscard]] ColumnSummary summarise(std::size_t column) const;
  [[nodiscard]] std::size_t wanted() const;
  [[nodiscard]] std::vector<Condition> on_one_column() const;
  [[nodiscard]] Condition describing(std::size_t row, std::span<const std::size_t> columns) const;

  const Frame& release_;
  Indices columns_;
  RowFinder finder_;
  std::vector<ColumnSummary> summaries_;
};

}  // namespace synthwatch
