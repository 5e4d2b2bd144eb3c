#include "persons/repeats.hpp"

#include <unordered_map>

#include <algorithm>
#include "base/parallel.hpp"
#include "base/random.hpp"
#include "base/sequences.hpp"
#include "base/wording.hpp"
#include "options/option.hpp"
#include "table/typing.hpp"

namespace synthwatch {
namespace {

/// A column is fixed within groups if a row differs from the one before it in its group at most this often,
/// relative to how often any two rows differ.
constexpr double most_relative_change = 0.03;
/// Nothing can be said of a column in which rows seldom differ anyway.
constexpr double least_variety = 0.1;
/// The share of the rows that must repeat an earlier row's value: if the column is named after a person, if
/// it is named like some key, and if only the other columns speak for it.
constexpr double repeats_of_a_person = 0.02;
constexpr double repeats_of_a_key = 0.1;
constexpr double repeats_of_any_column = 0.35;
/// With no name to go by, there must be this many groups, fixed columns, and at most this many rows a group.
constexpr std::size_t fewest_groups = 30;
constexpr std::size_t fewest_fixed_columns = 2;
constexpr double most_rows_a_group = 60;
/// Pairs of rows that are compared, and groupings that are tried.
constexpr std::size_t most_pairs = 2000;
constexpr std::size_t most_groupings = 100;

using RowPairs = std::vector<std::pair<std::size_t, std::size_t>>;

/// The rows as some columns group them.
struct Grouping {
  Indices columns;
  std::size_t groups = 0;
  std::size_t shared = 0;
  /// The share of the rows that are not the first of their group.
  double repeats = 0;
  /// A sample of those rows, each with the one before it in its group.
  RowPairs pairs;
};

class RepeatSearch {
 public:
  explicit RepeatSearch(std::span<const TypedTable> tables)
      : features_(tables[0].features.width()), first_rows_(tables[0].features.rows) {
    for (const TypedTable& table : tables) {
      Frame all = table.features;
      all.columns.insert(all.columns.end(), table.excluded.columns.begin(), table.excluded.columns.end());
      rows_ = rows_.rows == 0 ? std::move(all) : stack_rows(rows_, all);
    }
    Random random(0, "repeated persons");
    const RowPairs any = tabulate(most_pairs, [&](std::size_t) {
      const std::size_t first = random.below(rows_.rows);
      return std::pair(first, random.below(rows_.rows));
    });
    variety_ = tabulate(rows_.width(), [&](std::size_t column) { return change_in(column, any); });
  }

  [[nodiscard]] std::optional<RepeatedPersons> run() const {
    std::vector<Indices> tried;
    // Named keys and other identifiers stand last, and are tried first.
    for (std::size_t column = rows_.width(); column-- > 0;) {
      const bool has_many_values = variety_[column] > 1 - 2.0 / fewest_groups;
      if (key_hint(rows_.field(column).name) != KeyHint::none) {
        tried.insert(tried.begin(), {column});
      } else if (has_many_values && tried.size() < most_groupings) {
        tried.push_back({column});
      }
    }
    tried.push_back(columns_fixed_in_runs());
    std::vector<std::optional<RepeatedPersons>> found(tried.size());
    parallel_for(tried.size(), [&](std::size_t i) {
      if (tried[i].empty()) return;
      const Grouping grouping = group_by(tried[i]);
      if (!looks_like_persons(grouping)) return;
      const auto name = [&](std::size_t j) { return quoted_name(rows_.field(tried[i][j]).name); };
      found[i] = {tabulate(tried[i].size(), name), grouping.groups, grouping.shared};
    });
    const auto first = std::ranges::find_if(found, [](const auto& one) { return one.has_value(); });
    return first == found.end() ? std::nullopt : *first;
  }

 private:
  [[nodiscard]] double change_in(std::size_t column, const RowPairs& pairs) const {
    const auto differs = [&](const auto& pair) {
      return !same_cell(rows_(pair.first, column), rows_(pair.second, column));
    };
    return static_cast<double>(std::ranges::count_if(pairs, differs)) / static_cast<double>(pairs.size());
  }

  [[nodiscard]] Grouping group_by(const Indices& columns) const {
    struct Group {
      std::size_t last_row;
      bool is_shared = false;
    };
    Grouping grouping{columns};
    std::unordered_map<std::uint64_t, Group> groups;
    const std::vector<std::uint64_t> keys = row_hashes(take_columns(rows_, columns));
    for (std::size_t row = 0; row < rows_.rows; ++row) {
      if (columns.size() == 1 && is_missing(rows_(row, columns[0]))) continue;
      const auto [entry, is_new] = groups.try_emplace(keys[row], Group{row});
      if (is_new) continue;
      const std::size_t before = std::exchange(entry->second.last_row, row);
      const bool crosses = before < first_rows_ && row >= first_rows_;
      grouping.shared += crosses ? 1 : 0;
      // Two tables that are each numbered from 1 share values without repeating a person.
      if (!crosses) ++grouping.repeats;
      grouping.pairs.emplace_back(before, row);
    }
    grouping.groups = groups.size();
    grouping.repeats /= static_cast<double>(rows_.rows);
    grouping.pairs =
        gather(grouping.pairs, Random(0, "repeated rows").sample(grouping.pairs.size(), most_pairs));
    return grouping;
  }

  /// In a file without a key, a person's rows usually follow each other. The columns that do not change then
  /// are those that change least from row to row, and they change together.
  [[nodiscard]] Indices columns_fixed_in_runs() const {
    const RowPairs next = tabulate(std::min(most_pairs, rows_.rows - 1),
                                   [](std::size_t row) { return std::pair(row, row + 1); });
    const Indices varied =
        indices_where(features_, [&](std::size_t column) { return variety_[column] > least_variety; });
    if (next.empty() || varied.empty()) return {};
    const auto relative =
        tabulate(features_, [&](std::size_t column) { return change_in(column, next) / variety_[column]; });
    Indices steady = varied;
    std::erase_if(steady, [&](std::size_t column) { return relative[column] > 1 - repeats_of_any_column; });
    if (steady.size() <= fewest_fixed_columns) return {};
    // The one with the most values marks the runs best.
    const std::size_t leader = std::ranges::max(
        steady, {}, [&](std::size_t column) { return variety_[column] - relative[column] / 2; });
    RowPairs within = next;
    std::erase_if(within, [&](const auto& pair) {
      return !same_cell(rows_(pair.first, leader), rows_(pair.second, leader));
    });
    std::erase_if(steady, [&](std::size_t column) {
      return change_in(column, within) > 3 * most_relative_change * variety_[column];
    });
    return steady.size() > fewest_fixed_columns ? steady : Indices();
  }

  [[nodiscard]] bool looks_like_persons(const Grouping& grouping) const {
    if (grouping.pairs.empty() || grouping.groups < 3) return false;
    const KeyHint hint =
        grouping.columns.size() == 1 ? key_hint(rows_.field(grouping.columns[0]).name) : KeyHint::none;
    std::size_t fixed = grouping.columns.size() - 1;
    std::size_t changing = 0;
    for (std::size_t column = 0; column < features_; ++column) {
      if (variety_[column] <= least_variety || contains(grouping.columns, column)) continue;
      const bool is_fixed = change_in(column, grouping.pairs) <= most_relative_change * variety_[column];
      ++(is_fixed ? fixed : changing);
      // Households, tickets and postcodes group rows too, and hold persons of both sexes.
      if (!is_fixed && names_sex(rows_.field(column).name) && hint != KeyHint::person) return false;
    }
    // Rows that agree in everything are twins, which other checks weigh.
    if (changing == 0) return false;
    if (hint == KeyHint::person) return grouping.repeats >= repeats_of_a_person;
    if (hint == KeyHint::bare) return grouping.repeats >= repeats_of_a_key;
    return grouping.repeats >= repeats_of_any_column && grouping.groups >= fewest_groups &&
           fixed >= fewest_fixed_columns &&
           static_cast<double>(rows_.rows) <= most_rows_a_group * static_cast<double>(grouping.groups);
  }

  /// The features, then the excluded columns, of all the tables.
  Frame rows_;
  std::size_t features_;
  std::size_t first_rows_;
  /// How often two random rows differ in each column.
  std::vector<double> variety_;
};

}  // namespace

std::optional<RepeatedPersons> find_repeated_persons(std::span<const TypedTable> tables) {
  return RepeatSearch(tables).run();
}

std::string describe(const RepeatedPersons& repeats) {
  const std::string shared = repeats.shared == 0 ? ""
                                                 : fmt::format(", {} of them on both sides",
                                                               whole(static_cast<double>(repeats.shared)));
  return fmt::format(
      "People seem to have several rows: {} {}{}. Name the column that identifies a person in {}{}.",
      listed(repeats.columns, 6),
      fmt::format("{} {}", repeats.columns.size() == 1 ? "marks" : "together mark",
                  counted(repeats.persons, "person")),
      shared, "by"_option, repeats.columns.size() == 1 ? "" : ", adding it to the table if need be");
}

}  // namespace synthwatch
