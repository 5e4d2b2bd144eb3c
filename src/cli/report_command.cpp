#include "base/wording.hpp"
#include "cli/flags.hpp"
#include "report/about.hpp"
#include "report/stored.hpp"
#include "synthwatch/report.hpp"

namespace synthwatch {
namespace {

void run_report(const std::filesystem::path& stored, Session& session) {
  const auto& files = session.settings.files;
  if (stored.empty()) throw Error("result: the path is empty");
  const StoredResult result = draw_again(
      stored, files.about.empty() ? std::nullopt : std::optional(read_about(files.about)), files.out);
  const std::vector<std::filesystem::path> outputs = paths_of(result, files.out);
  const std::vector<std::string> written(outputs.begin(), outputs.end());
  session.print(std::visit([](const auto& any) { return to_text(any); }, result) +
                fmt::format("\nWrote {}.\n", listed(written)));
}

}  // namespace

void add_report_command(CLI::App& app, Session& session) {
  const auto stored = std::make_shared<std::string>();
  add_command(app, session, Command::report,
              {"report", "Draw a stored result again, as a page to sign",
               "No table is read and no figure changes. --about replaces the stored texts.\n"
               "Exit code: 0 if the page was drawn, whatever its verdict; otherwise 2.\n\n"
               "Example:\n  synthwatch report out/report.json --about about.json --out signed"},
              [stored](Session& running) { run_report(*stored, running); })
      .add_option("result", *stored, "A report.json, assess.json or benchmark.json, from any release")
      ->required()
      ->type_name("FILE");
}

}  // namespace synthwatch
