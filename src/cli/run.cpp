#include "cli/run.hpp"

#include <fmt/format.h>
#include <sys/time.h>

#include <csignal>
#include <cstdio>

#include "cli/flags.hpp"
#include "synthwatch/error.hpp"
#include "table/text.hpp"

namespace synthwatch {
namespace {

constexpr int bad_input = 2;

std::atomic<bool> interrupted = false;

volatile std::sig_atomic_t received_signal = SIGINT;

/// Dying of the signal, not exiting, is what stops a shell loop around the command.
void die_of_interrupt(int /*signal*/ = 0) {
  std::signal(received_signal, SIG_DFL);
  std::raise(received_signal);
}

/// The engine unwinds and removes its temporary files. Should a library call hold that up, a timer ends it.
void on_interrupt(int signal) {
  if (interrupted.exchange(true)) return;
  received_signal = signal;
  std::signal(SIGALRM, die_of_interrupt);
  const itimerval grace{.it_value = {.tv_usec = 700'000}};
  setitimer(ITIMER_REAL, &grace, nullptr);
}

int complain(Session& session, const std::string& message) {
  session.progress.clear();
  std::fputs(fmt::format("synthwatch: {}\n", printable(message)).c_str(), stderr);
  return bad_input;
}

/// An unknown word explains a missing option or command, so it is named first.
std::string usage_error(const CLI::App& app, const CLI::ParseError& error) {
  const std::vector<CLI::App*> given = app.get_subcommands();
  const std::vector<std::string> unknown = app.remaining(true);
  std::string cause = error.what();
  if (!unknown.empty())
    cause = fmt::format("unknown {} '{}'", given.empty() ? "command" : "argument", unknown[0]);
  return fmt::format("{}; see `synthwatch {}--help`", cause, given.empty() ? "" : given[0]->get_name() + " ");
}

}  // namespace

int run_command(std::span<const std::string> arguments, const ExtraReader& extra_reader) {
  const CallerScope command_line(Caller{});
  Session session{.extra_reader = extra_reader};
  session.control.stop = &interrupted;
  session.control.on_progress = [&](std::string_view stage, double done) {
    if (!session.settings.quiet) session.progress.show(stage, done);
  };
  std::signal(SIGINT, on_interrupt);
  for (const int signal : {SIGTERM, SIGHUP}) {
    if (std::signal(signal, on_interrupt) == SIG_IGN) std::signal(signal, SIG_IGN);  // As under nohup.
  }
  std::signal(SIGXFSZ, SIG_IGN);  // A write past the file size limit then fails like one to a full disk.

  CLI::App app("Tells the holder of a sensitive table whether a synthetic copy gives its people away.",
               "synthwatch");
  app.set_version_flag("--version", "synthwatch " SYNTHWATCH_VERSION);
  app.require_subcommand(1);
  app.get_formatter()->column_width(32);
  for (const auto add :
       {add_audit_command, add_assess_command, add_report_command, add_split_command, add_generate_command,
        add_inspect_command, add_benchmark_command, add_demo_command}) {
    add(app, session);
  }
  app.footer(
      "Examples:\n"
      "  synthwatch demo\n"
      "  synthwatch audit --train train.csv --holdout holdout.csv --synthetic release.csv --out out\n"
      "  synthwatch audit --help");
  try {
    app.parse(std::vector<std::string>(arguments.rbegin(), arguments.rend()));
  } catch (const CLI::ParseError& error) {
    return error.get_exit_code() == 0 ? app.exit(error) : complain(session, usage_error(app, error));
  } catch (const Cancelled&) {
    session.exit_code = complain(session, "interrupted");
  } catch (const std::bad_alloc&) {
    return complain(session, "out of memory; lower --targets, or leave columns out with --ignore");
  } catch (const std::exception& error) {
    return complain(session, error.what());
  }
  session.progress.clear();
  std::fflush(stdout);
  if (interrupted) die_of_interrupt();
  return session.exit_code;
}

}  // namespace synthwatch
