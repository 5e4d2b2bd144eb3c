#include "base/wording.hpp"
#include "cli/flags.hpp"
#include "io/folders.hpp"
#include "io/output.hpp"
#include "report/about.hpp"
#include "report/terminal.hpp"
#include "synthwatch/report.hpp"

namespace synthwatch {
namespace {

int exit_code(Verdict verdict) {
  return verdict == Verdict::no_leak_found ? 0 : verdict == Verdict::leak_found ? 1 : 3;
}

void run_audit(Session& session) {
  AuditOptions options = audit_options(session.settings);
  auto files = session.settings.files;
  if (files.links == "row-order") {
    options.links_in_row_order = true;
    files.links.clear();
  }
  if (!files.about.empty()) options.about = read_about(files.about);
  const std::vector paths{files.train, files.synthetic, files.holdout, files.reference, files.links};
  const std::vector<std::filesystem::path> outputs = report_paths(files.out, files.records);
  check_outputs(outputs, files_in(paths));
  check_outputs(outputs, std::array{options.columns.schema, files.about});
  std::vector<std::optional<Table>> tables = session.read_all(paths);
  const AuditResult result = audit({std::move(tables[0]).value(), std::move(tables[1]).value(),
                                    std::move(tables[2]), std::move(tables[3]), std::move(tables[4])},
                                   options, session.control);
  save(result, files.out, files.records);
  session.print(to_text(result));
  if (files.out.empty()) session.print(findings_text(result));
  // Whoever narrows an audit is after its figures.
  if (!options.only.empty() || !options.attacks.empty()) session.print(sections_text(result));
  const std::vector<std::string> written(outputs.begin(), outputs.end());
  session.print(written.empty() ? "\nGive --out DIR to write the page to sign, and all the figures.\n"
                                : fmt::format("\nWrote {}.\n", listed(written)));
  session.exit_code = exit_code(result.verdict);
}

}  // namespace

void add_audit_command(CLI::App& app, Session& session) {
  add_command(
      app, session, Command::audit,
      {"audit", "Attack a release and say whether it leaks",
       "Exit code: 0 no leak found, 1 leak found, 2 bad input or usage, 3 inconclusive.\n\n"
       "Examples:\n"
       "  synthwatch audit --train train.csv --holdout holdout.csv --synthetic release.csv --out out\n"
       "  synthwatch audit ... --method avatar --k 20    add the attacks that know the generator\n"
       "  synthwatch audit ... --by patient_id           a patient has several rows\n"
       "  synthwatch audit ... --quiet && publish        publish only if no leak was found"},
      run_audit);
}

}  // namespace synthwatch
