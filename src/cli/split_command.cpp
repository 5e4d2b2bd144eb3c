#include "base/fail.hpp"
#include "base/wording.hpp"
#include "cli/flags.hpp"
#include "io/folders.hpp"
#include "io/output.hpp"
#include "report/terminal.hpp"

namespace synthwatch {
namespace {

void run_split(Session& session) {
  const auto& files = session.settings.files;
  const Table real = session.read(files.real);
  const Split parts = split(real, split_options(session.settings));
  std::vector<OutputFile> written = csv_files(parts.train, files.out / "train");
  std::ranges::move(csv_files(parts.holdout, files.out / "holdout"), std::back_inserter(written));
  const auto paths = tabulate(written.size(), [&](std::size_t i) { return written[i].path; });
  check_outputs(paths, files_in({files.real, session.settings.audit.columns.schema}));
  // A table of an earlier split would be audited with these.
  for (const std::filesystem::path& old :
       real.linked.empty() ? paths : files_in({files.out / "train", files.out / "holdout"})) {
    if (std::filesystem::exists(old) && !contains(paths, old))
      fail("{} is no table of this split; give a new folder", old.string());
  }
  write_files(written);
  const auto side = [&](const Table& part, std::size_t persons, const std::string& name) {
    const bool counts_rows = real.linked.empty() && persons == part.rows();
    return fmt::format("{}{} to {}", counts_rows ? "" : counted(persons, "person") + " with ",
                       counted(part.rows(), "row"),
                       (files.out / (real.linked.empty() ? name + ".csv" : name)).string());
  };
  session.print(fmt::format(
      "Wrote {} and {}.\nGenerate from the first only, and give both to `synthwatch audit`.\n",
      side(parts.train, parts.members, "train"), side(parts.holdout, parts.non_members, "holdout")));
  std::fflush(stdout);
  for (const std::string& warning : parts.warnings)
    std::fputs(wrapped("Warning: " + warning).c_str(), stderr);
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
