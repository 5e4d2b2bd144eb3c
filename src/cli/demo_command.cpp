#include <fmt/core.h>

#include "cli/flags.hpp"
#include "io/output.hpp"
#include "report/terminal.hpp"
#include "synthwatch/demo.hpp"
#include "synthwatch/report.hpp"

namespace synthwatch {
namespace {

/// Audits one release. With a folder, it does so from files there, so that the user can repeat the command.
AuditResult audit_demo_release(const DemoTables& tables, const Table& release, const std::string& name,
                               const std::filesystem::path& out, Session& session) {
  if (out.empty())
    return audit({tables.train, release, tables.holdout}, {.target = "event"}, session.control);
  const std::array paths{out / "train.csv", out / "holdout.csv", out / (name + ".csv")};
  write_files(std::array{OutputFile{paths[0], to_csv(tables.train)},
                         OutputFile{paths[1], to_csv(tables.holdout)},
                         OutputFile{paths[2], to_csv(release)}});
  const std::string command =
      fmt::format("synthwatch audit --train {} --holdout {} --synthetic {} --target event",
                  shell_word(paths[0]), shell_word(paths[1]), shell_word(paths[2]));
  AuditResult result = audit({session.read(paths[0]), session.read(paths[2]), session.read(paths[1])},
                             {.target = "event", .command = command}, session.control);
  save(result, out / name);
  return result;
}

void run_demo(Session& session) {
  const std::filesystem::path& out = session.settings.files.out;
  // The demo's file names are those that users give their real tables.
  if (!out.empty() && std::filesystem::exists(out) && !std::filesystem::is_empty(out) &&
      !std::filesystem::exists(out / "leaking.csv")) {
    throw Error(
        fmt::format("{} holds other files, which the demo might overwrite; give a new folder", out.string()));
  }
  const DemoTables tables = demo_tables();
  session.print(
      "A simulated trial of 1,500 patients, with 1,500 more held out.\n\n"
      "=== Release 1: the patients' rows with noise on every measurement ===\n\n");
  session.print(to_text(audit_demo_release(tables, tables.leaking, "leaking", out, session)));
  session.print("\n=== Release 2: new patients from the simulator ===\n\n");
  session.print(wrapped(audit_demo_release(tables, tables.independent, "independent", out, session).summary));
  session.print(out.empty() ? "\nGive --out DIR to write the tables and both reports.\n"
                            : fmt::format("\nOpen {} and {}.\n", (out / "leaking/report.html").string(),
                                          (out / "independent/report.html").string()));
}

}  // namespace

void add_demo_command(CLI::App& app, Session& session) {
  add_command(app, session, Command::demo,
              {"demo", "Audit two releases of a simulated trial, one that leaks and one that does not",
               "Example:\n  synthwatch demo --out demo"},
              run_demo);
}

}  // namespace synthwatch
