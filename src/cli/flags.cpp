#include "cli/flags.hpp"

#include <charconv>

#include "base/fail.hpp"
#include "base/wording.hpp"
#include "options/values.hpp"

namespace synthwatch {
namespace {

/// Sets the value from one use of its flag. A list grows.
template <class Value>
void parse_flag(const OptionRow& row, const std::string& word, Value& value) {
  if constexpr (OptionalValue<Value>) {
    parse_flag(row, word, value.emplace());
  } else if constexpr (std::is_same_v<Value, std::vector<std::vector<std::string>>>) {
    value.push_back(split_at(',', word));
  } else if constexpr (ListValue<Value>) {
    for (const std::string& item : row.is_repeated ? std::vector{word} : split_at(',', word)) {
      if (row.is_repeated || !item.empty() || word.empty()) parse_flag(row, item, value.emplace_back());
    }
  } else if constexpr (std::is_enum_v<Value>) {
    value = static_cast<Value>(choice_named(row, word));
  } else if constexpr (NumberValue<Value>) {
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
    if (row.takes_all && word == "all") {
      value = std::numeric_limits<Value>::max();
    } else if (error != std::errc() || end != word.data() + word.size()) {
      fail("{} must be {}, not '{}'", Option{row.name}, describe_numbers(row, std::is_integral_v<Value>),
           word);
    }
  } else {
    // An unset shell variable must not pass for "not given".
    if (word.empty() && std::is_same_v<Value, std::filesystem::path>)
      fail("{}: the path is empty", Option{row.name});
    value = word;
  }
}

/// The flag takes one word each time that it is given.
CLI::Option* add_valued_flag(CLI::App& app, const OptionRow& row, bool is_list,
                             const std::function<void(const std::string&)>& parse) {
  std::string help(row.help);
  if (Option{row.name} == "only"_option) help += ": " + listed(section_names());
  const auto parse_each = [parse](const CLI::results_t& words) {
    std::ranges::for_each(words, parse);
    return true;
  };
  return app.add_option(flag_of({row.name}), parse_each, help)
      ->type_name(std::string(row.choices.empty() || is_list ? row.value : row.choices))
      ->multi_option_policy(is_list ? CLI::MultiOptionPolicy::TakeAll : CLI::MultiOptionPolicy::Throw);
}

template <class Value>
CLI::Option* add_flag(CLI::App& app, const OptionRow& row, Value& value) {
  if constexpr (std::is_same_v<Value, bool>) {
    return app.add_flag(flag_of({row.name}), value, std::string(row.help));
  } else {
    CLI::Option* flag = add_valued_flag(
        app, row, ListValue<Value>, [row, &value](const std::string& word) { parse_flag(row, word, value); });
    if constexpr (NumberValue<Value>) flag->default_str(fmt::format("{}", value));
    return flag;
  }
}

/// Notes which options were given, and the command line without those that cannot change its result.
void record_flags(const CLI::App& app, Command command, Settings& settings) {
  std::string& text = settings.audit.command = "synthwatch " + app.get_name();
  for (const CLI::Option* option : app.get_options()) {
    if (option->nonpositional()) continue;
    for (const std::string& word : option->results()) text += " " + shell_word(word);
  }
  const std::function<void(const OptionRow&)> record = [&](const OptionRow& row) {
    const CLI::Option& flag = *app.get_option(flag_of({row.name}));
    if (flag.count() == 0) return;
    settings.given.push_back({row.name});
    if (row.effect == Effect::none) return;
    for (const std::string& word : flag.results())
      text += " " + flag.get_name() + (flag.get_expected_max() > 0 ? " " + shell_word(word) : "");
  };
  for_each_option(settings, command, [&](const OptionRow& row, const auto& /*value*/) { record(row); });
}

}  // namespace

CLI::App& add_command(CLI::App& app, Session& session, Command command, const CommandText& text,
                      const std::function<void(Session&)>& run) {
  CLI::App& added = *app.add_subcommand(text.name, text.summary)->footer(text.footer);
  for_each_option(session.settings, command, [&](const OptionRow& row, auto& value) {
    add_flag(added, row, value)->group(std::string(row.group))->required(row.is_required);
  });
  added.callback([&added, &session, command, run] {
    const CallerScope scope(command);
    record_flags(added, command, session.settings);
    check_settings(session.settings, command);
    session.control.threads = session.settings.threads.value_or(0);
    run(session);
  });
  return added;
}

std::string shell_word(const std::string& word) {
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) || contains(std::string_view("-_./,:=+"), letter);
  };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return word;
  return "'" + CLI::detail::find_and_replace(word, "'", "'\\''") + "'";
}

}  // namespace synthwatch
