#pragma once

#include <fmt/format.h>

#include <string>
#include <string_view>
#include <type_traits>

#include "options/table.hpp"

// How the engine's messages refer to an option: `fail("name it in {}", "ignore"_option)`.
namespace synthwatch {

struct Option {
  std::string_view name;

  bool operator==(const Option&) const = default;
};

/// A name that is not in the table does not compile.
consteval Option operator""_option(const char* name, std::size_t /*length*/) {
  bool is_known = false;
  option_table([&](const OptionRow& row, auto /*field*/) { is_known = is_known || row.name == name; });
  return is_known ? Option{name} : throw "there is no such option";
}

/// The option's row for the current command, or else its first.
const OptionRow& row_of(Option option);

/// As a command-line flag.
std::string flag_of(Option option);

/// As the current caller writes it: a flag, or Python's keyword.
std::string spelled(Option option);

/// Whether the current command has the option. Outside any command, all count.
bool is_offered(Option option);

/// The formatted text, or nothing if the current command lacks an option that it names. Advice that follows a
/// sentence starts with a space.
template <class... Arguments>
std::string advice(fmt::format_string<const Arguments&...> text, const Arguments&... arguments) {
  const auto can_be_followed = []<class Argument>(const Argument& argument) {
    if constexpr (std::is_same_v<Argument, Option>) return is_offered(argument);
    return true;
  };
  return (can_be_followed(arguments) && ...) ? fmt::format(text, arguments...) : "";
}

}  // namespace synthwatch

template <>
struct fmt::formatter<synthwatch::Option> : fmt::formatter<std::string> {
  template <class Context>
  auto format(synthwatch::Option option, Context& context) const {
    return fmt::formatter<std::string>::format(synthwatch::spelled(option), context);
  }
};
