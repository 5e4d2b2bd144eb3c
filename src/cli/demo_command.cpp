#include <fmt/core.h>

#include "cli/flags.hpp"
#include "io/folders.hpp"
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

/// The same for the linked tables of a clinic.
AuditResult audit_demo_clinic(const std::filesystem::path& out, Session& session) {
  constexpr std::size_t patients = 500;
  AuditInputs inputs{.train = simulate_clinic(patients, 0), .holdout = simulate_clinic(patients, 1)};
  inputs.synthetic = disguise_clinic(inputs.train, 0);
  AuditOptions options{.columns = {.by = "patient_id"}};
  if (out.empty()) return audit(std::move(inputs), options, session.control);
  options.command = "synthwatch audit";
  for (const auto& [role, table] :
       {std::pair{"train", &inputs.train}, {"holdout", &*inputs.holdout}, {"synthetic", &inputs.synthetic}}) {
    write_files(csv_files(*table, out / role));
    *table = session.read(out / role);
    options.command += fmt::format(" --{} {}", role, shell_word(out / role));
  }
  options.command += " --by patient_id";
  AuditResult result = audit(std::move(inputs), options, session.control);
  save(result, out);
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
  session.print(
      "\n=== Release 3: a clinic's patients and visits, with new keys, shifted dates and noise ===\n\n");
  const AuditResult linked = audit_demo_clinic(out.empty() ? out : out / "linked", session);
  session.print(wrapped(linked.summary));
  session.print(out.empty()
                    ? "\nGive --out DIR to write the tables and the reports.\n"
                    : fmt::format("\nOpen report.html in {}, {} and {}.\n", (out / "leaking").string(),
                                  (out / "independent").string(), (out / "linked").string()));
}

}  // namespace

void add_demo_command(CLI::App& app, Session& session) {
  add_command(app, session, Command::demo,
              {"demo", "Audit simulated releases: one that leaks, one that does not, and linked tables",
               "Example:\n  synthwatch demo --out demo"},
              run_demo);
}

}  // namespace synthwatch
