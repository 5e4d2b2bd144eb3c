#include <fmt/format.h>

#include "cli/flags.hpp"
#include "io/folders.hpp"
#include "io/output.hpp"
#include "io/private_files.hpp"
#include "report/terminal.hpp"
#include "synthwatch/assess.hpp"
#include "synthwatch/demo.hpp"
#include "synthwatch/report.hpp"

namespace synthwatch {
namespace {

/// What the trial's protocol would say of each column, before any patient is seen.
constexpr const char* public_domain = R"({
  "format": 1,
  "columns": {
    "sex": {"type": "category", "levels": ["female", "male"]},
    "site": {"type": "category", "levels": ["north", "south", "east", "west", "island"]},
    "arm": {"type": "category", "levels": ["placebo", "treatment"]},
    "age": {"type": "number", "min": 18, "max": 100, "decimals": 0},
    "height_cm": {"type": "number", "min": 130, "max": 210, "decimals": 0},
    "weight_kg": {"type": "number", "min": 30, "max": 160, "decimals": 1},
    "smoker": {"type": "code", "levels": [0, 1]},
    "systolic": {"type": "number", "min": 80, "max": 220, "decimals": 0},
    "cholesterol": {"type": "number", "min": 1, "max": 10, "decimals": 2},
    "creatinine": {"type": "number", "min": 20, "max": 200, "decimals": 0},
    "followup": {"type": "number", "min": 80, "max": 220, "decimals": 1, "missing": true},
    "severity": {"type": "code", "levels": [1, 2, 3, 4]},
    "event": {"type": "code", "levels": [0, 1]}
  }
}
)";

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

/// The route from a real table to a file that may go out.
AssessResult release_demo_trial(const Table& patients, const std::filesystem::path& out, Session& session) {
  const PrivateFolder scratch;
  const std::filesystem::path folder = out.empty() ? scratch.path() : out;
  const std::array paths{folder / "patients.csv", folder / "public.json", folder / "synthetic.csv"};
  write_files(std::array{OutputFile{paths[0], to_csv(patients)}, OutputFile{paths[1], public_domain}});
  const std::string command = fmt::format(
      "synthwatch assess --real {} --schema {} --method aim --epsilon 1,3 --target event --release {}",
      shell_word(paths[0]), shell_word(paths[1]), shell_word(paths[2]));
  AssessResult result =
      assess(session.read(paths[0]),
             {.generators = generator_grid({Method::aim}, {}, {}, {1, 3}),
              .audit = {.columns = {.schema = paths[1]}, .target = "event", .command = command},
              .release = true},
             session.control);
  save(result, folder / "private", paths[2]);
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
  if (!out.empty()) {
    session.print(fmt::format("\nOpen report.html in {}, {} and {}.\n", (out / "leaking").string(),
                              (out / "independent").string(), (out / "linked").string()));
  }
  session.print("\n=== Release 4: the trial's patients through the private generator ===\n\n");
  const AssessResult assessed = release_demo_trial(tables.train, out, session);
  session.print(to_text(assessed));
  if (out.empty()) {
    session.print("\nGive --out DIR to write the tables and the reports.\n");
  } else if (assessed.release->cleared) {
    session.print(fmt::format("\n{} may go out. Its report is {}.\n", (out / "synthetic.csv").string(),
                              (out / "private" / "assess.html").string()));
  }
}

}  // namespace

void add_demo_command(CLI::App& app, Session& session) {
  add_command(app, session, Command::demo,
              {"demo", "Audit three simulated releases, then make a private one that may go out",
               "Example:\n  synthwatch demo --out demo"},
              run_demo);
}

}  // namespace synthwatch
