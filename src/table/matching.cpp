#include "table/matching.hpp"

#include <algorithm>
#include <map>

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "base/sequences.hpp"
#include "table/column.hpp"
#include "table/limits.hpp"
#include "table/numbers.hpp"

namespace synthwatch {
namespace {

void check_shape(const Table& table) {
  if (table.columns.size() > limits::columns) {
    fail("{} has more than {} columns, which is the limit; leave some out", table.source, limits::columns);
  }
  for (const Column& column : table.columns) {
    const auto fits = [&](const auto& cells) { return cells.empty() || cells.size() == table.rows(); };
    const auto has_word = [&](std::int32_t code) { return code < std::ssize(column.words); };
    if (column.numbers.size() != table.rows() || !fits(column.codes) || !fits(column.places) ||
        !std::ranges::all_of(column.codes, has_word)) {
      fail("{}: column {} does not have one cell for each row; give all columns the same length",
           table.source, quoted_name(column.name));
    }
  }
}

std::vector<std::string> readable_names(const Table& table) {
  std::vector<std::string> names;
  std::map<std::string, std::size_t> seen;
  for (const Column& column : table.columns) {
    std::string name(trim(column.name));
    if (names.empty() && is_one_of(name, {"", "Unnamed: 0", "...1", "__index_level_0__"})) name = row_names;
    if (name.empty()) name = fmt::format("(column {})", names.size() + 1);
    if (const auto [first, is_new] = seen.emplace(name, names.size()); !is_new) {
      fail("{}: columns {} and {} have one name; rename one, or add a header if it has none", table.source,
           first->second + 1, names.size() + 1);
    }
    names.push_back(std::move(name));
  }
  return names;
}

/// Pairs the names that are still unmatched and whose key is that of one name on each side.
template <class Key>
void pair_names(std::span<const std::string> known, std::span<const std::string> names, const Key& key,
                std::vector<std::optional<std::size_t>>& matches) {
  std::vector<bool> is_taken(known.size());
  std::map<std::string, std::pair<Indices, Indices>> sides;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (const auto match = matches[i]) {
      is_taken[*match] = true;
    } else {
      sides[key(names[i])].second.push_back(i);
    }
  }
  for (std::size_t i = 0; i < known.size() && !sides.empty(); ++i) {
    if (!is_taken[i]) sides[key(known[i])].first.push_back(i);
  }
  for (const auto& [shared, side] : sides) {
    if (side.first.size() == 1 && side.second.size() == 1) matches[side.second[0]] = side.first[0];
  }
}

}  // namespace

Word read_word(std::string_view text, std::size_t count) {
  Word word{.count = count, .folded = fold(text)};
  word.marker = missing_marker(word.folded);
  if (word.marker != Marker::none) return word;
  word.number = parse_number(word.folded).value_or(missing);
  if (is_missing(word.number)) word.date = parse_date(word.folded);
  return word;
}

std::vector<std::optional<std::size_t>> match_names(std::span<const std::string> known,
                                                    std::span<const std::string> names) {
  std::vector<std::optional<std::size_t>> matches(names.size());
  pair_names(known, names, std::identity(), matches);
  pair_names(known, names, fold, matches);
  pair_names(known, names, header_key, matches);
  return matches;
}

std::string ColumnPart::place() const {
  return fmt::format("{}: column {}", table->source, quoted_name(column->name));
}

void ColumnPart::fill_values(std::span<const double> word_values) {
  values = column->numbers;
  for (std::size_t row = 0; row < column->codes.size(); ++row) {
    if (column->codes[row] >= 0) values[row] = word_values[column->codes[row]];
  }
}

std::span<const ColumnPart> MatchedColumn::deciding() const {
  const std::size_t real = std::ranges::count_if(parts, &ColumnPart::is_real);
  return std::span(parts).first(real == 0 ? parts.size() : real);
}

std::pair<double, double> finite_range(std::span<const ColumnPart> parts) {
  std::pair range(missing, missing);
  for (const ColumnPart& part : parts) {
    for (const double value : part.values) {
      if (std::isfinite(value)) range = {std::min(value, range.first), std::max(value, range.second)};
    }
  }
  return range;
}

std::size_t count_distinct(std::span<const ColumnPart> parts) {
  std::vector<double> values;
  for (const ColumnPart& part : parts)
    std::ranges::remove_copy_if(part.values, std::back_inserter(values), is_missing);
  std::ranges::sort(values);
  return std::unique(values.begin(), values.end()) - values.begin();
}

std::vector<MatchedColumn> match_columns(std::span<const Table* const> tables, std::size_t real_tables) {
  std::vector<MatchedColumn> columns;
  std::vector<std::string> known;
  for (std::size_t index = 0; index < tables.size(); ++index) {
    const Table& table = *tables[index];
    check_shape(table);
    const std::vector<std::string> names = readable_names(table);
    const auto matches = match_names(known, names);
    // Such names may be a first row, so this comes before any message that shows one.
    const auto is_shared = [&](const auto& match) { return match && known[*match] != row_names; };
    if (index > 0 && std::ranges::none_of(matches, is_shared)) {
      fail("{} and {} have no column name in common; check that each starts with a header", tables[0]->source,
           table.source);
    }
    for (std::size_t i = 0; i < names.size(); ++i) {
      const std::size_t match = matches[i].value_or(known.size());
      if (match == known.size()) {
        known.push_back(names[i]);
        columns.push_back({.field = {.name = names[i]}});
      }
      columns[match].parts.push_back({index, &table, &table.columns[i], index < real_tables});
    }
  }
  return columns;
}

std::optional<std::size_t> find_name(std::span<const std::string> names, std::string_view name) {
  const auto exact = std::ranges::find(names, name);
  if (exact != names.end()) return exact - names.begin();
  return match_names(names, std::vector{std::string(name)}).front();
}

void read_words(MatchedColumn& column) {
  for (ColumnPart& part : column.parts) {
    const Column& cells = *part.column;
    const std::vector<std::size_t> counts = word_counts(cells);
    part.words.resize(counts.size());
    parallel_blocks(counts.size(), 1 << 14, [&](std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i) part.words[i] = read_word(cells.words[i], counts[i]);
    });
    const std::size_t others = std::ranges::count_if(cells.numbers, is_missing);
    part.numbers = cells.numbers.size() - others;
    part.blanks = others - std::min(others, part.cells_where([](const Word&) { return true; }));
  }
}

}  // namespace synthwatch
