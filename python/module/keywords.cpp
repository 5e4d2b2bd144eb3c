#include "module/keywords.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nanobind/stl/tuple.h>

#include "options/values.hpp"

namespace synthwatch::python {
namespace {

bool is_keyword(const OptionRow& row) {
  return row.in_python.empty();
}

template <class Value>
std::string annotation_of(const OptionRow& row) {
  if constexpr (OptionalValue<Value>) {
    return annotation_of<typename Value::value_type>(row);
  } else if constexpr (ListValue<Value>) {
    return fmt::format("{0} | Sequence[{0}]", annotation_of<typename Value::value_type>(row));
  } else if constexpr (std::is_same_v<Value, bool>) {
    return "bool";
  } else if constexpr (NumberValue<Value>) {
    return std::is_floating_point_v<Value> ? "float" : row.takes_all ? "int | Literal[\"all\"]" : "int";
  } else if constexpr (std::is_same_v<Value, std::filesystem::path>) {
    return "str | PathLike[str]";
  } else {
    return row.choices.empty() ? "str" : fmt::format("Literal[\"{}\"]", fmt::join(choices_of(row), "\", \""));
  }
}

/// One value stands for a list of one. A name is any label, as in pandas.
template <class Value>
void convert(const OptionRow& row, nb::handle given, Value& value) {
  if constexpr (OptionalValue<Value>) {
    convert(row, given, value.emplace());
  } else if constexpr (ListValue<Value>) {
    if (!nb::isinstance<nb::list>(given)) return convert(row, given, value.emplace_back());
    for (const nb::handle item : given) convert(row, item, value.emplace_back());
  } else if constexpr (std::is_enum_v<Value>) {
    value = static_cast<Value>(choice_named(row, nb::str(given).c_str()));
  } else if constexpr (std::is_same_v<Value, std::string>) {
    value = nb::str(given).c_str();
  } else if (!nb::try_cast(given, value)) {
    std::string expected = std::is_same_v<Value, bool> ? "True or False" : "a path";
    if constexpr (NumberValue<Value>) {
      value = std::numeric_limits<Value>::max();
      if (row.takes_all && given.equal(nb::str("all"))) return;
      expected = describe_numbers(row, std::is_integral_v<Value>);
    }
    throw nb::type_error(fmt::format("{} must be {}", keyword_of(row), expected).c_str());
  }
}

/// Each keyword of a command, with its type annotation and whether a report's record should show it.
std::vector<std::tuple<std::string, std::string, bool>> keywords_of(Command command) {
  std::vector<std::tuple<std::string, std::string, bool>> keywords;
  const Settings settings;
  for_each_option(settings, command, [&]<class Value>(const OptionRow& row, const Value& /*value*/) {
    // What is required is an argument of the function's own.
    if (is_keyword(row) && !row.is_required)
      keywords.emplace_back(keyword_of(row), annotation_of<Value>(row), row.effect != Effect::none);
  });
  return keywords;
}

}  // namespace

Settings settings_from(const nb::dict& keywords, Command command) {
  Settings settings;
  const auto left = nb::steal<nb::dict>(PyDict_Copy(keywords.ptr()));
  const CallerScope scope(command);
  for_each_option(settings, command, [&](const OptionRow& row, auto& value) {
    const std::string keyword(keyword_of(row));
    if (!is_keyword(row) || !left.contains(keyword)) return;
    convert(row, left[keyword.c_str()], value);
    settings.given.push_back({row.name});
    nb::del(left[keyword.c_str()]);
  });
  for (const auto& unknown : left)
    throw nb::type_error(
        fmt::format("unexpected keyword argument {}", nb::repr(unknown.first).c_str()).c_str());
  // Python's generators are functions, which need no command.
  settings.given.push_back("command"_option);
  check_settings(settings, command);
  return settings;
}

Named<CustomAttack> custom_attacks_in(const nb::dict& tools) {
  Named<CustomAttack> attacks;
  for (auto& [name, attack] : tool_named<Named<std::pair<CustomAttack::Score, Knowledge>>>(tools, "attacks"))
    attacks.emplace_back(name, CustomAttack(for_engine(std::move(attack.first)), attack.second));
  return attacks;
}

Named<OutsideGenerator> generators_in(const nb::dict& tools) {
  auto generators = tool_named<Named<OutsideGenerator>>(tools, "generators");
  for (auto& named : generators) named.second = for_engine(std::move(named.second));
  return generators;
}

void bind_keywords(nb::module_& module) {
  nb::enum_<Command>(module, "Command")
      .value("audit", Command::audit)
      .value("assess", Command::assess)
      .value("benchmark", Command::benchmark)
      .value("generate", Command::generate)
      .value("split", Command::split)
      .value("membership_scores", Command::membership_scores);
  nb::enum_<Knowledge>(module, "Knowledge")
      .value("release", Knowledge::release)
      .value("reference", Knowledge::reference)
      .value("candidates", Knowledge::candidates)
      .value("generator", Knowledge::generator);
  module.def("keywords_of", keywords_of);
}

}  // namespace synthwatch::python
