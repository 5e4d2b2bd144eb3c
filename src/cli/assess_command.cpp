#include "base/fail.hpp"
#include "cli/flags.hpp"
#include "generators/outside_command.hpp"
#include "io/output.hpp"
#include "report/about.hpp"
#include "report/studies/release_files.hpp"

namespace synthwatch {
namespace {

std::vector<std::string> command_names(const Settings& settings) {
  const std::size_t count = settings.outside.commands.size();
  const std::vector<std::string>& names = settings.outside.names;
  if (names.empty())
    return tabulate(count, [&](std::size_t i) {
      return count == 1 ? std::string("command") : fmt::format("command {}", i + 1);
    });
  if (names.size() != count || contains(names, ""))
    fail("give one {} for each {}, in the same order", "name"_option, "command"_option);
  return names;
}

void add_outside_commands(const Settings& settings, AssessOptions& options) {
  const std::filesystem::path& out = settings.files.out;
  const std::vector<std::string> names = command_names(settings);
  for (std::size_t i = 0; i < names.size(); ++i) {
    OutsideCommand command{.words = split_command(settings.outside.commands[i]),
                           .log_folder = out.empty() ? out : out / "logs"};
    command.timeout_seconds = settings.outside.timeout_seconds.value_or(command.timeout_seconds);
    options.outside.emplace_back(names[i], outside_generator(command));
    options.jobs.functions_key += fingerprint(command);
  }
}

/// The codes of `audit`.
int release_exit_code(const AssessResult& result, const AssessedRelease& release) {
  if (release.cleared) return 0;
  if (result.recommended && !release.file) return 2;
  const bool all_leak = std::ranges::all_of(
      result.settings, [](const AssessedSetting& setting) { return setting.verdict == Verdict::leak_found; });
  return all_leak || !release.findings.empty() ? 1 : 3;
}

void run_assess(Session& session) {
  const Settings& settings = session.settings;
  const std::filesystem::path& release = settings.files.release;
  AssessOptions options = assess_options(settings, settings.has("command"_option));
  options.jobs.folder = settings.files.out;
  options.release = settings.has("release"_option);
  if (options.release && release.empty()) fail("{} is empty; name the file to write", "release"_option);
  if (!settings.files.about.empty()) options.audit.about = read_about(settings.files.about);
  if (options.release && std::filesystem::is_regular_file(release))
    check_outputs({&release, 1}, {&settings.files.about, 1});
  add_outside_commands(settings, options);
  const Table real = session.read(settings.files.real);
  check_assess_outputs(real, options, release);
  AssessResult result = assess(real, options, session.control);
  name_release(result, release);
  save(result, settings.files.out, release);
  if (result.release) session.exit_code = release_exit_code(result, *result.release);
  session.finish_study(to_text(result), assess_paths(settings.files.out), result.failures,
                       std::ranges::any_of(result.settings, [](const AssessedSetting& setting) {
                         return std::ranges::count(setting.repeats, "", &AssessedCell::error) > 0;
                       }));
  if (!result.release) return;
  if (result.release->cleared)
    return session.print(fmt::format("Wrote the release to {}.\n", release.string()));
  session.print(fmt::format("Did not write {}.{}\n", release.string(),
                            std::filesystem::exists(release)
                                ? " What is there now is older, and this report does not cover it."
                                : ""));
}

}  // namespace

void add_assess_command(CLI::App& app, Session& session) {
  add_command(
      app, session, Command::assess,
      {"assess", "Find the most useful generator setting in which no leak is found",
       "Exit code: 0 if any audit ran, whatever it found; otherwise 2. With --release it is 0\n"
       "only if the file was written: 1 is a leak, 2 a failure and 3 inconclusive.\n\n"
       "Examples:\n"
       "  synthwatch assess --real trial.csv --schema public.json --method aim --epsilon 1,3,10 \\\n"
       "      --release synthetic.csv --out out\n"
       "  synthwatch assess --real trial.csv --method smote,avatar --k 5,20 --target event --out out\n"
       "  synthwatch assess --real trial.csv --command 'python make.py {train} {out} {rows} {seed}' --out "
       "out\n"
       "  synthwatch assess ... --claimed-epsilon 1    test a differential privacy claim"},
      run_assess);
}

}  // namespace synthwatch
