#include <algorithm>
#include <array>
#include <set>
#include <tuple>
#include <unordered_map>

#include "base/sequences.hpp"
#include "table/numbers.hpp"
#include "table/typing.hpp"

namespace synthwatch {
namespace {

std::size_t cells_spelled(const ColumnPart& part, std::string_view folded) {
  return part.cells_where([&](const Word& word) { return word.folded == folded; });
}

std::size_t empty_cells(const ColumnPart& part) {
  return part.blanks + part.cells_where([](const Word& word) { return word.marker == Marker::blank; });
}

/// Whether one table seems to write as another kind of missing value what some table writes as `marker`.
bool is_respelled(const MatchedColumn& column, std::string_view marker) {
  const auto other_missing = [&](const ColumnPart& part) {
    return empty_cells(part) + part.cells_where([&](const Word& word) {
      return word.marker == Marker::usual && word.folded != marker;
    });
  };
  for (const ColumnPart& holder : column.parts) {
    const std::size_t cells = cells_spelled(holder, marker);
    if (cells == 0) continue;
    for (const ColumnPart& other : column.parts) {
      if (cells_spelled(other, marker) > 0 || other_missing(other) == 0) continue;
      constexpr std::size_t sure_to_occur = 10;  // Of ten expected cells, chance leaves none once in 22,000.
      const bool is_missed = cells * other.table->rows() >= sure_to_occur * holder.table->rows();
      if (other_missing(holder) == 0 || is_missed) return true;
    }
  }
  return false;
}

/// Whether the labels are like EU and APAC, among which NA is one more.
bool are_capital_codes(const ColumnPart& part) {
  bool has_pair = false;
  for (std::size_t code = 0; code < part.words.size(); ++code) {
    const std::string_view word = trim(part.column->words[code]);
    if (part.words[code].marker != Marker::none) continue;
    if (word.size() < 2 || word.size() > 5 || !std::ranges::all_of(word, is_upper)) return false;
    has_pair = has_pair || !is_one_of(word, {"TRUE", "FALSE", "YES", "NO"});
  }
  return has_pair;
}

/// The words for "missing" that are levels in this column.
std::set<std::string> markers_kept(const MatchedColumn& column) {
  std::set<std::string> seen;
  std::set<std::string> kept;
  for (const ColumnPart& part : column.parts) {
    for (const Word& word : part.words) {
      if (word.marker == Marker::none || word.marker == Marker::blank || !seen.insert(word.folded).second)
        continue;
      const bool is_level =
          word.marker == Marker::weak || std::ranges::any_of(column.deciding(), [&](const ColumnPart& real) {
            return cells_spelled(real, word.folded) > 0 &&
                   (empty_cells(real) > 0 || (word.folded == "na" && are_capital_codes(real)));
          });
      if (is_level && !is_respelled(column, word.folded)) kept.insert(word.folded);
    }
  }
  return kept;
}

/// Collects levels under their keys, each spelled as the first table that holds it spells it most often.
class LevelSet {
 public:
  double add(std::string_view key, std::string_view spelling, std::size_t table, std::size_t count) {
    const std::size_t code = keys_.add(key);
    Spelling offered{std::string(spelling), table, count};
    if (code == spellings_.size()) {
      spellings_.push_back(std::move(offered));
    } else if (Spelling& held = spellings_[code];
               held.table == table && std::tie(count, held.text) > std::tie(held.count, offered.text)) {
      held = std::move(offered);
    }
    return static_cast<double>(code);
  }

  /// Orders the levels by key and renumbers the cells to match.
  void finish(MatchedColumn& column) {
    const std::vector<std::string>& keys = keys_.words();
    Indices order = first_indices(keys.size());
    std::ranges::sort(order, [&](std::size_t a, std::size_t b) { return keys[a] < keys[b]; });
    std::vector<double> ranks(order.size());
    column.field.levels.reserve(order.size());
    for (std::size_t rank = 0; rank < order.size(); ++rank) {
      ranks[order[rank]] = static_cast<double>(rank);
      column.field.levels.push_back(std::move(spellings_[order[rank]].text));
    }
    for (ColumnPart& part : column.parts) {
      for (double& value : part.values) {
        if (!is_missing(value)) value = ranks[static_cast<std::int32_t>(value)];
      }
    }
  }

 private:
  struct Spelling {
    std::string text;
    std::size_t table;
    std::size_t count;
  };

  WordIndex keys_;
  std::vector<Spelling> spellings_;
};

std::string number_key(double number, Notation notation) {
  return notation == Notation::plain ? format_number(number + 0.0) : format_date_time(number, Notation::date);
}

/// 007 and 7 are one label, as are two spellings of a date. 12e3 and long numbers may be codes, and stay
/// text.
std::string word_key(const Word& word, DateOrder order) {
  double plain = 0;
  std::uint8_t places = 0;
  const bool is_padded = word.folded.size() <= exact_digits && is_all_digits(word.folded);
  if (!is_missing(word.number) && (is_padded || parse_plain(word.folded, plain, places))) {
    return number_key(word.number, Notation::plain);
  }
  if (word.date && word.date->has_date && (order != DateOrder::unknown || !word.date->is_order_open)) {
    const double seconds = date_seconds(*word.date, {order});
    if (!is_missing(seconds)) return number_key(seconds / seconds_a_day, Notation::date);
  }
  return label_key(word.folded);
}

void add_number_levels(ColumnPart& part, LevelSet& levels) {
  const Column& cells = *part.column;
  std::unordered_map<double, double> codes;
  for (std::size_t row = 0; row < cells.numbers.size() && part.numbers > 0; ++row) {
    const double number = cells.numbers[row];
    if (is_missing(number)) continue;
    const auto [entry, is_new] = codes.try_emplace(number);
    if (is_new) {
      const bool is_clock = cells.notation == Notation::time;
      const double count = cells.notation == Notation::datetime ? number / seconds_a_day : number;
      const std::string key = is_clock ? cell_text(cells, row) : number_key(count, cells.notation);
      entry->second = levels.add(key, cell_text(cells, row), part.index, 1);
    }
    part.values[row] = entry->second;
  }
}

std::optional<bool> truth_value(std::string_view folded) {
  if (is_one_of(folded, {"true", "t", "yes", "y", "vrai", "wahr"})) return true;
  if (is_one_of(folded, {"false", "f", "no", "n", "faux", "falsch"})) return false;
  return std::nullopt;
}

}  // namespace

void read_levels(MatchedColumn& column) {
  const std::set<std::string> kept = markers_kept(column);
  LevelSet levels;
  for (ColumnPart& part : column.parts) {
    const DateOrder order = shown_order(part);
    part.fill_values(tabulate(part.words.size(), [&](std::size_t code) {
      const Word& word = part.words[code];
      if (word.count == 0 || (word.marker != Marker::none && !kept.contains(word.folded))) return missing;
      return levels.add(word_key(word, order), part.column->words[code], part.index, word.count);
    }));
    add_number_levels(part, levels);
  }
  levels.finish(column);
}

bool unify_truth_values(MatchedColumn& column) {
  bool has_words = false;
  for (const ColumnPart& part : column.parts) {
    std::array<std::string_view, 2> spellings;
    for (const Word& word : part.words) {
      if (word.marker != Marker::none) continue;
      const std::optional<bool> truth = truth_value(word.folded);
      if (!truth || part.numbers > 0) return false;
      // Both F and N in one table are two labels, not two ways to say no.
      std::string_view& spelling = spellings[static_cast<std::size_t>(*truth)];
      if (!spelling.empty() && spelling != word.folded) return false;
      spelling = word.folded;
      has_words = true;
    }
  }
  const auto holds_bits = [](const ColumnPart& part) {
    return std::ranges::all_of(part.column->numbers,
                               [](double x) { return x == 0 || x == 1 || is_missing(x); });
  };
  if (!has_words || !std::ranges::all_of(column.parts, holds_bits)) return false;
  for (ColumnPart& part : column.parts) {
    for (Word& word : part.words) {
      if (word.marker != Marker::none) continue;
      word.number = truth_value(word.folded) == true ? 1 : 0;
      word.folded = format_number(word.number);
    }
  }
  return true;
}

}  // namespace synthwatch
