#include "base/fail.hpp"
#include "base/wording.hpp"
#include "cli/flags.hpp"
#include "io/output.hpp"
#include "report/terminal.hpp"

namespace synthwatch {
namespace {

void run_generate(Session& session) {
  const auto& paths = session.settings.files;
  const GenerateOptions options = generate_options(session.settings);
  if (options.generator.method == Method::aim && !paths.links.empty())
    fail("{} is not for aim, whose rows come from no one real row", "links"_option);
  std::vector outputs{paths.out};
  if (!paths.links.empty()) outputs.push_back(paths.links);
  check_outputs(outputs, std::array{paths.real, options.columns.schema});
  const Generated generated = generate(session.read_all({paths.real})[0].value(), options, session.control);
  std::vector<OutputFile> files;
  files.push_back({paths.out, to_csv(generated.table), true});
  if (!paths.links.empty()) files.push_back({paths.links, to_csv(generated.links), true});
  write_files(files);
  for (const std::string& note : generated.notes) session.print(wrapped(note));
  session.print(fmt::format("Wrote {} to {}.\n", counted(generated.table.rows(), "row"), paths.out.string()));
  session.print(wrapped(generated.guarantee.empty()
                            ? "They are not anonymous: test them with `synthwatch audit`."
                            : generated.guarantee));
}

}  // namespace

void add_generate_command(CLI::App& app, Session& session) {
  add_command(
      app, session, Command::generate,
      {"generate",
       "Make a differentially private release with AIM, or one to audit with SMOTE, Simulant or Avatar",
       "SMOTE, Simulant and Avatar exist to be audited. Their output is not anonymous: do not publish it.\n"
       "AIM needs each column's public bounds or levels, which `synthwatch inspect --domain` drafts.\n\n"
       "Examples:\n  synthwatch generate --real patients.csv --method aim --epsilon 3 --schema public.json "
       "--out release.csv\n"
       "  synthwatch generate --real train.csv --method avatar --k 20 --links links.csv --out "
       "release.csv"},
      run_generate);
}

}  // namespace synthwatch
