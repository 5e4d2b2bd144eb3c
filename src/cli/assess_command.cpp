#include "cli/flags.hpp"
#include "generators/outside_command.hpp"
#include "io/output.hpp"

namespace synthwatch {
namespace {

void add_outside_commands(const Settings& settings, AssessOptions& options) {
  const std::filesystem::path& out = settings.files.out;
  for (const std::string& text : settings.outside.commands) {
    OutsideCommand command{.words = split_command(text), .log_folder = out.empty() ? out : out / "logs"};
    command.timeout_seconds = settings.outside.timeout_seconds.value_or(command.timeout_seconds);
    const std::string name = settings.outside.commands.size() == 1
                                 ? "command"
                                 : fmt::format("command {}", options.outside.size() + 1);
    options.outside.emplace_back(name, outside_generator(command));
    options.jobs.functions_key += fingerprint(command);
  }
}

void run_assess(Session& session) {
  const Settings& settings = session.settings;
  const std::vector<std::filesystem::path> outputs = assess_paths(settings.files.out);
  check_outputs(outputs, std::array{settings.files.real, settings.audit.columns.schema});
  AssessOptions options = assess_options(settings, settings.has("command"_option));
  options.jobs.folder = settings.files.out;
  add_outside_commands(settings, options);
  const AssessResult result = assess(session.read(settings.files.real), options, session.control);
  save(result, settings.files.out);
  session.finish_study(to_text(result), outputs, result.failures,
                       std::ranges::any_of(result.settings, [](const AssessedSetting& setting) {
                         return std::ranges::count(setting.repeats, "", &AssessedCell::error) > 0;
                       }));
}

}  // namespace

void add_assess_command(CLI::App& app, Session& session) {
  add_command(
      app, session, Command::assess,
      {"assess", "Find the most useful generator setting in which no leak is found",
       "Exit code: 0 if any audit ran, whatever it found; otherwise 2.\n\n"
       "Examples:\n"
       "  synthwatch assess --real trial.csv --method smote,avatar --k 5,20 --target event --out out\n"
       "  synthwatch assess --real trial.csv --command 'python make.py {train} {out} {rows} {seed}' --out "
       "out\n"
       "  synthwatch assess ... --claimed-epsilon 1    test a differential privacy claim"},
      run_assess);
}

}  // namespace synthwatch
