#include "base/wording.hpp"
#include "cli/flags.hpp"
#include "io/output.hpp"

namespace synthwatch {
namespace {

void run_split(Session& session) {
  const auto& files = session.settings.files;
  const std::array paths{files.out / "train.csv", files.out / "holdout.csv"};
  check_outputs(paths, std::array{files.real});
  const Split parts = split(session.read(files.real), split_options(session.settings));
  write_files(std::array{OutputFile{paths[0], to_csv(parts.train), true},
                         OutputFile{paths[1], to_csv(parts.holdout), true}});
  session.print(fmt::format(
      "Wrote {} to {} and {} to {}.\nGenerate from the first only, and give both to `synthwatch audit`.\n",
      counted(parts.train.rows(), "row"), paths[0].string(), counted(parts.holdout.rows(), "row"),
      paths[1].string()));
}

}  // namespace

void add_split_command(CLI::App& app, Session& session) {
  add_command(
      app, session, Command::split,
      {"split", "Divide a real table into a training table and a holdout",
       "Example:\n  synthwatch split --real visits.csv --by patient_id --holdout-share 0.3 --out parts"},
      run_split);
}

}  // namespace synthwatch
