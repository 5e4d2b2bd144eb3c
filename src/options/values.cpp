#include "options/values.hpp"

#include <cmath>

#include "base/fail.hpp"
#include "base/wording.hpp"

namespace synthwatch {
namespace {

template <class Value>
void check_value(const OptionRow& row, const Value& value) {
  if constexpr (OptionalValue<Value>) {
    if (value) check_value(row, *value);
  } else if constexpr (ListValue<Value>) {
    for (const auto& item : value) check_value(row, item);
  } else if constexpr (NumberValue<Value>) {
    const auto number = static_cast<double>(value);
    const Range& range = row.range;
    if (!std::isfinite(number) || (range.excludes_low ? number <= range.low : number < range.low) ||
        (range.excludes_high ? number >= range.high : number > range.high))
      fail("{} must be {}", Option{row.name}, describe_numbers(row, std::is_integral_v<Value>));
  } else if constexpr (std::is_same_v<Value, std::string>) {
    if (!row.choices.empty() && !value.empty()) choice_named(row, value);
  }
}

}  // namespace

std::vector<std::string> split_at(char separator, std::string_view text) {
  std::vector<std::string> parts(1);
  for (const char letter : text) {
    if (letter == separator) {
      parts.emplace_back();
    } else {
      parts.back() += letter;
    }
  }
  return parts;
}

std::vector<std::string> choices_of(const OptionRow& row) {
  return split_at('|', row.choices);
}

std::size_t choice_named(const OptionRow& row, std::string_view word) {
  const std::vector<std::string> choices = choices_of(row);
  check_names({row.name}, {std::string(word)}, choices);
  return std::ranges::find(choices, word) - choices.begin();
}

void check_names(Option option, const std::vector<std::string>& names,
                 const std::vector<std::string>& known) {
  for (const std::string& name : names) {
    if (!contains(known, name)) fail("{}: there is no '{}'; choose from {}", option, name, listed(known));
  }
}

std::string describe_numbers(const OptionRow& row, bool are_whole) {
  const Range& range = row.range;
  std::string text = fmt::format("a {}number {} {}", are_whole ? "whole " : "",
                                 range.excludes_low ? "above" : "of at least", range.low);
  if (std::isfinite(range.high))
    text += fmt::format(" and {} {}", range.excludes_high ? "below" : "at most", range.high);
  if (row.takes_all) text += ", or 'all'";
  return row.example.empty() ? text : fmt::format("{}, such as {}", text, row.example);
}

void check_settings(const Settings& settings, Command command) {
  const CallerScope scope(command);
  for_each_option(settings, command, [&](const OptionRow& row, const auto& value) {
    check_value(row, value);
    if (!row.needs.empty() && settings.has({row.name}) && !settings.has({row.needs}))
      fail("{} means nothing without {}; give that too", Option{row.name}, Option{row.needs});
  });
}

}  // namespace synthwatch
