#pragma once

#include <limits>
#include <string_view>

#include "base/caller.hpp"

namespace synthwatch {

/// The numbers that an option takes. They are always finite.
struct Range {
  double low = 0;
  double high = std::numeric_limits<double>::infinity();
  bool excludes_low = false;
  bool excludes_high = false;
};

/// What an option is about.
enum class Effect {
  result,  ///< It can change a result, so records and job files hold it.
  input,   ///< It says what to read. Records hold it.
  none,    ///< It only says how to run, or where to write.
};

/// All that is said of one option, but for the field that holds it.
struct OptionRow {
  /// With underscores. Several rows may share a name, if they share no command.
  std::string_view name;
  Command commands = Command::none;
  std::string_view help;
  /// What stands for the value in the help.
  std::string_view value = "N";
  /// The heading under which the help lists it.
  std::string_view group = "Options";
  Range range;
  /// The words that it takes, separated by bars. For an enum they are in its order.
  std::string_view choices;
  /// Ends the message that refuses a value.
  std::string_view example;
  /// A count for which "all" means no limit.
  bool takes_all = false;
  /// A list whose items may hold commas, so that each is given apart.
  bool is_repeated = false;
  bool is_required = false;
  /// An option without which this one means nothing.
  std::string_view needs;
  Effect effect = Effect::result;
  /// Python's keyword, where it is not the name.
  std::string_view keyword;
  /// Where Python has no such keyword, or an argument of its own for it: how a message refers to that.
  std::string_view in_python;
};

constexpr std::string_view keyword_of(const OptionRow& row) {
  return row.keyword.empty() ? row.name : row.keyword;
}

}  // namespace synthwatch
