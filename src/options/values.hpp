#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "options/settings.hpp"

// The values that an option takes. Each check throws `Error`.
namespace synthwatch {

template <class Value>
concept OptionalValue = std::is_same_v<Value, std::optional<typename Value::value_type>>;

template <class Value>
concept ListValue = std::is_same_v<Value, std::vector<typename Value::value_type>>;

template <class Value>
concept NumberValue = std::is_arithmetic_v<Value> && !std::is_same_v<Value, bool>;

std::vector<std::string> split_at(char separator, std::string_view text);

std::vector<std::string> choices_of(const OptionRow& row);

/// The place of a word among the row's choices.
std::size_t choice_named(const OptionRow& row, std::string_view word);

/// Throws unless each of the names is known.
void check_names(Option option, const std::vector<std::string>& names, const std::vector<std::string>& known);

/// "a whole number of at least 1"
std::string describe_numbers(const OptionRow& row, bool are_whole);

/// Checks the range of each of the command's options, and that those which were given have what they need.
void check_settings(const Settings& settings, Command command);

}  // namespace synthwatch
