#include "measures/rules.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/matrix.hpp"
#include "base/parallel.hpp"
#include "base/random.hpp"

namespace synthwatch {
namespace {

/// If independent columns would break a rule in so many rows, it holds by chance twice in a billion times.
constexpr double fewest_expected_breaks = 20;
// These bound the work, which grows with the square of the columns and, for sums, with the cube.
constexpr std::size_t most_rule_columns = 100;
constexpr std::size_t most_summed_columns = 30;
constexpr std::size_t most_rule_levels = 20;
constexpr std::size_t most_rules_between_columns = 200;

struct WeighedRule {
  Rule rule;
  /// The rows of the sample that would break it if the columns were independent.
  double expected_breaks = 0;
};

bool is_obeyed(const Rule& rule, const Frame& frame) {
  for (std::size_t row = 0; row < frame.rows; ++row) {
    if (rule.is_broken(frame, row)) return false;
  }
  return true;
}

Indices rows_breaking(const Rule& rule, const Frame& frame) {
  return indices_where(frame.rows, [&](std::size_t row) { return rule.is_broken(frame, row); });
}

/// Adds the orders and sums among these columns of numbers.
void add_arithmetic_rules(const Frame& sample, const Indices& numbers, std::uint64_t seed,
                          std::vector<WeighedRule>& rules) {
  Frame shuffled = sample;
  for (const std::size_t column : numbers)
    Random(seed, "rules", column).shuffle(shuffled.columns[column].values);
  const auto add_if_obeyed = [&](Rule rule, const auto& text) {
    if (!is_obeyed(rule, sample)) return;
    const auto breaks = static_cast<double>(rows_breaking(rule, shuffled).size());
    rule.text = text();
    rules.push_back({std::move(rule), breaks});
  };
  const auto name = [&](std::size_t column) { return sample.field(column).name; };
  for (const std::size_t a : numbers) {
    check_cancelled();
    for (const std::size_t b : numbers) {
      if (a == b || sample.field(a).notation != sample.field(b).notation) continue;
      add_if_obeyed(
          {.is_broken = [=](const Frame& frame, std::size_t row) { return frame(row, a) > frame(row, b); }},
          [&] { return fmt::format("{} <= {}", name(a), name(b)); });
    }
  }
  const auto summed = std::span(numbers).first(std::min(numbers.size(), most_summed_columns));
  for (const std::size_t total : summed) {
    check_cancelled();
    for (const std::size_t a : summed) {
      for (const std::size_t b : summed) {
        if (a >= b || a == total || b == total) continue;
        const auto is_broken = [=](const Frame& frame, std::size_t row) {
          constexpr double float_error = 1e-9;
          return std::abs(frame(row, a) + frame(row, b) - frame(row, total)) >
                 float_error * (std::abs(frame(row, a)) + std::abs(frame(row, b)));
        };
        add_if_obeyed({.is_broken = is_broken},
                      [&] { return fmt::format("{} = {} + {}", name(total), name(a), name(b)); });
      }
    }
  }
}

/// Sorts a column's cells into states: each common level, or a number's zero; then the rest; then the gaps.
struct CellStates {
  std::size_t column;
  std::vector<double> levels;

  [[nodiscard]] std::size_t count() const { return levels.size() + 2; }
  [[nodiscard]] std::size_t of(double cell) const {
    return is_missing(cell) ? levels.size() + 1 : std::ranges::find(levels, cell) - levels.begin();
  }
  [[nodiscard]] std::size_t of(const Frame& frame, std::size_t row) const { return of(frame(row, column)); }
};

/// A column of the sample, by state.
struct StatedColumn {
  CellStates states;
  Indices cells;
  std::vector<double> rows;
  /// Such as "sex is female". Empty for a state that too few persons have, or that has no short name.
  std::vector<std::string> words;

  StatedColumn(const RealSample& sample, std::size_t column) : states{column} {
    const Field& field = sample.rows.field(column);
    if (field.is_discrete()) {
      states.levels = common_levels(sample, column, most_rule_levels);
    } else if (field.notation == Notation::plain && contains(sample.rows.columns[column].values, 0)) {
      states.levels = {0};
    }
    cells = tabulate(sample.rows.rows, [&](std::size_t row) { return states.of(sample.rows, row); });
    for (const double level : states.levels) words.push_back(field.name + " is " + level_name(field, level));
    words.push_back(states.levels.empty() ? field.name + " has a value"
                    : field.is_discrete() ? ""
                                          : field.name + " is not 0");
    words.push_back(field.name + " is missing");
    for (std::size_t state = 0; state < states.count(); ++state) {
      const Indices holders =
          indices_where(cells.size(), [&](std::size_t row) { return cells[row] == state; });
      rows.push_back(static_cast<double>(holders.size()));
      if (!sample.may_name(holders)) words[state].clear();
    }
  }

  [[nodiscard]] bool varies() const { return !contains(rows, static_cast<double>(cells.size())); }
};

/// The rules of two columns' states. No two rules forbid just the same.
class StateRules {
 public:
  StateRules(const StatedColumn& first, const StatedColumn& second)
      : first_(first), second_(second), cells_(first.states.count(), second.states.count()) {
    for (std::size_t row = 0; row < first.cells.size(); ++row)
      cells_(first.cells[row], second.cells[row]) = seen;
  }

  void add_to(std::vector<WeighedRule>& rules) {
    for (const bool forward : {true, false}) {
      for (std::size_t state = 0; state < (forward ? first_ : second_).states.count(); ++state)
        add_implication(forward, state, rules);
    }
    for (std::size_t a = 0; a < cells_.rows(); ++a) {
      for (std::size_t b = 0; b < cells_.columns(); ++b) {
        if (cells_(a, b) != unseen || first_.words[a].empty() || second_.words[b].empty()) continue;
        const auto is_broken = [one = first_.states, other = second_.states, a, b](const Frame& frame,
                                                                                   std::size_t row) {
          return one.of(frame, row) == a && other.of(frame, row) == b;
        };
        rules.push_back(
            {{fmt::format("never both: {}, and {}", first_.words[a], second_.words[b]), is_broken},
             first_.rows[a] * second_.rows[b] / sample_size()});
      }
    }
  }

 private:
  static constexpr int unseen = 0;
  static constexpr int seen = 1;
  static constexpr int forbidden = 2;

  [[nodiscard]] double sample_size() const { return static_cast<double>(first_.cells.size()); }

  void add_implication(bool forward, std::size_t state, std::vector<WeighedRule>& rules) {
    const StatedColumn& cause = forward ? first_ : second_;
    const StatedColumn& effect = forward ? second_ : first_;
    const auto cell = [&](std::size_t other) -> int& {
      return forward ? cells_(state, other) : cells_(other, state);
    };
    const Indices met =
        indices_where(effect.states.count(), [&](std::size_t other) { return cell(other) == seen; });
    const Indices news = indices_where(effect.states.count(), [&](std::size_t other) {
      return cell(other) == unseen && effect.rows[other] > 0;
    });
    if (met.size() != 1 || news.empty() || cause.words[state].empty() || effect.words[met[0]].empty()) return;
    const double expected_breaks = cause.rows[state] * (1 - effect.rows[met[0]] / sample_size());
    if (expected_breaks < fewest_expected_breaks) return;
    for (const std::size_t other : news) cell(other) = forbidden;
    const auto is_broken = [one = cause.states, other = effect.states, state, implied = met[0]](
                               const Frame& frame, std::size_t row) {
      return one.of(frame, row) == state && other.of(frame, row) != implied;
    };
    rules.push_back({{fmt::format("if {}, then {}", cause.words[state], effect.words[met[0]]), is_broken},
                     expected_breaks});
  }

  const StatedColumn& first_;
  const StatedColumn& second_;
  Matrix<int> cells_;
};

void add_state_rules(const RealSample& sample, const Indices& columns, std::vector<WeighedRule>& rules) {
  std::vector<StatedColumn> stated;
  for (const std::size_t column : columns) {
    check_cancelled();
    StatedColumn next(sample, column);
    if (!next.varies()) continue;
    for (const StatedColumn& earlier : stated) StateRules(earlier, next).add_to(rules);
    stated.push_back(std::move(next));
  }
}

}  // namespace

std::vector<Rule> find_rules(const RealSample& sample, const Frame& train, std::uint64_t seed) {
  Indices columns = Random(seed, "rule columns").sample(train.width(), most_rule_columns);
  std::ranges::sort(columns);
  Indices numbers = columns;
  std::erase_if(numbers, [&](std::size_t column) { return train.field(column).is_discrete(); });

  std::vector<WeighedRule> weighed;
  add_arithmetic_rules(sample.rows, numbers, seed, weighed);
  add_state_rules(sample, columns, weighed);
  std::erase_if(weighed, [](const WeighedRule& one) { return one.expected_breaks < fewest_expected_breaks; });
  std::ranges::stable_sort(weighed, std::greater(), &WeighedRule::expected_breaks);
  std::vector<Rule> rules = tabulate(std::min(weighed.size(), most_rules_between_columns),
                                     [&](std::size_t i) { return std::move(weighed[i].rule); });
  for (const std::size_t column : numbers) {
    if (train.field(column).notation != Notation::plain) continue;
    rules.push_back({train.field(column).name + " >= 0",
                     [column](const Frame& frame, std::size_t row) { return frame(row, column) < 0; }});
  }
  std::vector<std::uint8_t> holds(rules.size());
  parallel_for(rules.size(), [&](std::size_t i) { holds[i] = is_obeyed(rules[i], train) ? 1 : 0; });
  return gather(rules, indices_where(rules.size(), [&](std::size_t i) { return holds[i] != 0; }));
}

RuleFigures measure_rules(std::span<const Rule> rules, const Frame& release, const Frame* holdout) {
  // The share of the rows that break each rule, and last, any.
  const auto shares_in = [&](const Frame& frame) {
    const auto share = [&](auto count) {
      return static_cast<double>(count) / static_cast<double>(std::max<std::size_t>(frame.rows, 1));
    };
    std::vector<bool> breaks_any(frame.rows);
    std::vector<double> shares = tabulate(rules.size(), [&](std::size_t i) {
      const Indices rows = rows_breaking(rules[i], frame);
      for (const std::size_t row : rows) breaks_any[row] = true;
      return share(rows.size());
    });
    shares.push_back(share(std::count(breaks_any.begin(), breaks_any.end(), true)));
    return shares;
  };
  const std::vector<double> in_release = shares_in(release);
  const std::vector<double> in_holdout = holdout != nullptr ? shares_in(*holdout) : std::vector<double>();
  const auto of_holdout = [&](std::size_t i) {
    return holdout != nullptr ? std::optional(in_holdout[i]) : std::nullopt;
  };
  RuleFigures figures{rules.size(), in_release.back(), of_holdout(rules.size())};
  for (std::size_t i = 0; i < rules.size(); ++i) {
    if (in_release[i] > 0) figures.broken.push_back({rules[i].text, in_release[i], of_holdout(i)});
  }
  return figures;
}

}  // namespace synthwatch
