#include "cli/flags.hpp"
#include "io/output.hpp"
#include "synthwatch/benchmark.hpp"

namespace synthwatch {
namespace {

void run_benchmark(const std::filesystem::path& folder, Session& session) {
  const Settings& settings = session.settings;
  if (folder.empty()) throw Error("folder: the path is empty");
  const std::vector<std::filesystem::path> outputs = benchmark_paths(settings.files.out);
  check_outputs(outputs, std::array{settings.audit.columns.schema});
  const auto read = [&session](const std::filesystem::path& path) { return session.read(path); };
  const BenchmarkResult result =
      benchmark(folder, {settings.audit, settings.reading, read, {settings.files.out}}, session.control);
  save(result, settings.files.out);
  session.finish_study(to_text(result), outputs, result.failures, result.overall.cases > 0);
}

}  // namespace

void add_benchmark_command(CLI::App& app, Session& session) {
  const auto folder = std::make_shared<std::string>();
  add_command(app, session, Command::benchmark,
              {"benchmark", "Rank the membership attacks over a folder of releases",
               "A subfolder's name gives its generator: aids_avatar_0 and aids_avatar are by `avatar`.\n"
               "Exit code: 0 if any case ran; otherwise 2.\n\n"
               "Example:\n  synthwatch benchmark releases --out out"},
              [folder](Session& running) { run_benchmark(*folder, running); })
      .add_option("folder", *folder, "Each subfolder holds train, holdout and synthetic files")
      ->required()
      ->type_name("DIR");
}

}  // namespace synthwatch
