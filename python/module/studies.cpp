#include <nanobind/stl/variant.h>

#include "base/caller.hpp"
#include "io/folders.hpp"
#include "io/output.hpp"
#include "module/keywords.hpp"
#include "module/results.hpp"
#include "report/stored.hpp"
#include "report/studies/release_files.hpp"
#include "synthwatch/assess.hpp"
#include "synthwatch/benchmark.hpp"

namespace synthwatch::python {
namespace {

/// Calls `runner(jobs, data, done)` in Python.
JobRunner python_runner(nb::handle runner) {
  return for_engine(JobRunner([runner](const JobBatch& batch, const JobDone& done) {
    const nb::gil_scoped_acquire held;
    runner(std::vector(batch.jobs.begin(), batch.jobs.end()), nb::bytes(batch.data.data(), batch.data.size()),
           nb::cpp_function([&done](std::size_t job, const std::string& outcome) { done(job, outcome); }));
  }));
}

/// The caller's dictionary keeps the runner alive.
JobOptions job_options_in(const nb::dict& tools) {
  JobOptions jobs{tool_named<std::filesystem::path>(tools, "out"),
                  tool_named<std::string>(tools, "functions_key")};
  if (tools.contains("runner")) jobs.runner = python_runner(tools["runner"]);
  return jobs;
}

FileReader reader_in(const nb::dict& tools) {
  return tools.contains("read") ? for_engine(tool_named<FileReader>(tools, "read")) : FileReader();
}

AssessResult run_assess(const Table& real, const nb::dict& keywords, const nb::dict& tools,
                        Monitor& monitor) {
  AssessOptions options =
      assess_options(settings_from(keywords, Command::assess), tools.contains("generators"));
  options.outside = generators_in(tools);
  options.audit.custom_attacks = custom_attacks_in(tools);
  options.audit.command = tool_named<std::string>(tools, "call");
  options.audit.about = tool_named<Named<std::string>>(tools, "about");
  options.jobs = job_options_in(tools);
  const auto release = tool_named<std::filesystem::path>(tools, "release");
  options.release = !release.empty();
  const CallerScope caller(Command::assess);
  check_assess_outputs(real, options, release);
  return without_gil([&] {
    AssessResult result = assess(real, options, monitor.control());
    name_release(result, release);
    save(result, options.jobs.folder, release);
    return result;
  });
}

BenchmarkResult run_benchmark(const std::filesystem::path& folder, const nb::dict& keywords,
                              const nb::dict& tools, Monitor& monitor) {
  const Settings settings = settings_from(keywords, Command::benchmark);
  BenchmarkOptions options{settings.audit, settings.reading, reader_in(tools), job_options_in(tools)};
  options.audit.custom_attacks = custom_attacks_in(tools);
  options.audit.command = tool_named<std::string>(tools, "call");
  check_outputs(benchmark_paths(options.jobs.folder), {});
  return without_gil([&] { return benchmark(folder, options, monitor.control()); });
}

std::string run_one_job(const std::string& job, const nb::bytes& data, const nb::dict& given,
                        Monitor& monitor) {
  const JobTools tools{generators_in(given), custom_attacks_in(given), reader_in(given)};
  const std::string_view bytes(data.c_str(), data.size());
  return without_gil([&] { return run_job(job, bytes, tools, monitor.control()); });
}

template <class Result>
void bind_study(nb::module_& module, const char* name, Result (*from_json)(std::string_view)) {
  bind_result(module, name, from_json)
      .def("to_csv", [](const Result& result) { return to_csv(result); })
      .def("save", [](const Result& result, const std::filesystem::path& folder) { save(result, folder); });
}

}  // namespace

void bind_studies(nb::module_& module) {
  bind_study(module, "AssessResult", assess_from_json);
  bind_study(module, "BenchmarkResult", benchmark_from_json);
  module.def("assess", run_assess);
  module.def("benchmark", run_benchmark);
  module.def("draw_again", draw_again, nb::arg(), nb::arg().none(), nb::arg().none());
  module.def("run_job", run_one_job);
}

}  // namespace synthwatch::python
