#include "options/option.hpp"

#include <algorithm>
#include <vector>

namespace synthwatch {

const OptionRow& row_of(Option option) {
  static const std::vector<OptionRow> rows = [] {
    std::vector<OptionRow> all;
    option_table([&](const OptionRow& row, auto /*field*/) { all.push_back(row); });
    return all;
  }();
  return *std::ranges::max_element(rows, {}, [&](const OptionRow& row) {
    return std::pair(row.name == option.name, includes(row.commands, current_caller.command));
  });
}

std::string flag_of(Option option) {
  std::string flag = fmt::format("--{}", option.name);
  std::ranges::replace(flag, '_', '-');
  return flag;
}

std::string spelled(Option option) {
  if (!current_caller.is_python) return flag_of(option);
  const OptionRow& row = row_of(option);
  return row.in_python.empty() ? fmt::format("`{}=`", keyword_of(row)) : std::string(row.in_python);
}

bool is_offered(Option option) {
  return includes(row_of(option).commands, current_caller.command);
}

}  // namespace synthwatch
