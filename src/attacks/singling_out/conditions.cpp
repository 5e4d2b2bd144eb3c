#include "attacks/singling_out/conditions.hpp"

#include <unordered_set>

#include "base/parallel.hpp"
#include "base/random.hpp"
#include "base/sorted.hpp"
#include "space/sampling.hpp"
#include "stats/summaries.hpp"

namespace synthwatch {
namespace {

Clause at_least(std::size_t column, double value) {
  return {column, value, std::numeric_limits<double>::max()};
}

Clause at_most(std::size_t column, double value) {
  return {column, std::numeric_limits<double>::lowest(), value};
}

Clause equal_to(std::size_t column, double cell) {
  return {column, missing_last(cell), missing_last(cell)};
}

std::uint64_t condition_hash(const Condition& condition) {
  std::uint64_t hash = 0;
  for (const Clause& clause : condition)  // A sum, since the clauses' order does not matter.
    hash += mix_hash(mix_hash(mix_hash(0, clause.column), cell_key(clause.low)), cell_key(clause.high));
  return hash;
}

}  // namespace

ConditionWriter::ConditionWriter(const Frame& release, Indices columns)
    : release_(release),
      columns_(std::move(columns)),
      finder_(release, columns_),
      summaries_(release.width()) {
  parallel_for(columns_.size(), [&](std::size_t i) { summaries_[columns_[i]] = summarise(columns_[i]); });
}

ConditionWriter::ColumnSummary ConditionWriter::summarise(std::size_t column) const {
  const auto cells =
      tabulate(release_.rows, [&](std::size_t row) { return missing_last(release_(row, column)); });
  const Indices order = ascending_order(cells);
  const std::vector<double> sorted = gather(cells, order);
  const std::size_t present = count_below(sorted, missing_last(missing));
  const bool is_ordered = release_.field(column).kind != FieldKind::category;

  ColumnSummary summary;
  if (present > 0) summary.median = std::midpoint(sorted[(present - 1) / 2], sorted[present / 2]);
  for (std::size_t i = 0; i < sorted.size(); ++i) {
    const double value = sorted[i];
    if ((i > 0 && sorted[i - 1] == value) || (i + 1 < sorted.size() && sorted[i + 1] == value)) continue;
    summary.lone_rows.push_back(static_cast<std::uint32_t>(order[i]));
    if (is_ordered && i == 0 && present > 0) summary.extremes.push_back({at_most(column, value)});
    if (is_ordered && i + 1 == present) summary.extremes.push_back({at_least(column, value)});
  }
  return summary;
}

std::size_t ConditionWriter::wanted() const {
  return std::clamp<std::size_t>(release_.rows, 500, 20'000);
}

std::vector<Condition> ConditionWriter::on_one_column() const {
  std::size_t lone_cells = 0;
  for (const ColumnSummary& summary : summaries_) lone_cells += summary.lone_rows.size();
  const std::size_t step = (lone_cells + wanted() - 1) / wanted();
  std::vector<Condition> conditions;
  std::size_t seen = 0;
  for (const std::size_t column : columns_) {
    const ColumnSummary& summary = summaries_[column];
    for (const Condition& extreme : summary.extremes) {
      if (seen++ % step == 0) conditions.push_back(extreme);
    }
    for (const std::uint32_t row : summary.lone_rows) {
      if (seen++ % step == 0) conditions.push_back({equal_to(column, release_(row, column))});
    }
  }
  return conditions;
}

Condition ConditionWriter::describing(std::size_t row, std::span<const std::size_t> columns) const {
  return tabulate(columns.size(), [&](std::size_t i) {
    const std::size_t column = columns[i];
    const double cell = release_(row, column);
    if (is_missing(cell) || release_.field(column).kind == FieldKind::category) return equal_to(column, cell);
    return cell > summaries_[column].median ? at_least(column, cell) : at_most(column, cell);
  });
}

std::vector<Condition> ConditionWriter::on_columns(std::size_t count, std::uint64_t seed) const {
  if (count == 1) return on_one_column();
  const std::size_t most_attempts = std::min<std::size_t>(20 * wanted(), 60'000);
  // Rows take turns, so that the conditions cover as many of them as they can.
  const Indices rows = sample_by_content(release_, Random(seed, "condition rows", count)(), most_attempts);
  const std::size_t attempts = count == columns_.size() ? rows.size() : most_attempts;
  Random random(seed, "condition columns", count);
  Indices columns = columns_;
  std::vector<Condition> conditions;
  std::unordered_set<std::uint64_t> seen;
  for (std::size_t attempt = 0; attempt < attempts && conditions.size() < wanted(); ++attempt) {
    check_cancelled();
    for (std::size_t i = 0; i < count; ++i)
      std::swap(columns[i], columns[i + random.below(columns.size() - i)]);
    Condition condition = describing(rows[attempt % rows.size()], std::span(columns).first(count));
    if (finder_.find(condition, 2).size() == 1 && seen.insert(condition_hash(condition)).second)
      conditions.push_back(std::move(condition));
  }
  return conditions;
}

}  // namespace synthwatch
