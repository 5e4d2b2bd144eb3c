#include "base/caller.hpp"
#include "cli/run.hpp"
#include "module/bindings.hpp"

namespace synthwatch::python {
namespace {

/// synthwatch.Error. The module keeps it alive.
nb::handle error_type;

}  // namespace

Control Monitor::control() {
  const auto note = [this](std::string_view stage, double done) {
    const std::scoped_lock lock(mutex_);
    progress_ = {std::string(stage), done};
  };
  return {threads_, &stop_, note};
}

std::pair<std::string, double> Monitor::progress() {
  const std::scoped_lock lock(mutex_);
  return progress_;
}

void throw_as_engine_error(const nb::python_error& error) {
  const nb::gil_scoped_acquire held;
  if (error.matches(PyExc_KeyboardInterrupt)) throw Cancelled();
  if (error.matches(error_type)) throw Error(nb::str(error.value()).c_str());
}

void bind_module(nb::module_& module) {
  // Objects that a traceback or a notebook still holds at exit are no fault of the user's.
  nb::set_leak_warnings(false);
  module.attr("version") = SYNTHWATCH_VERSION;
  default_caller.is_python = current_caller.is_python = true;
  error_type = nb::exception<Error>(module, "Error", PyExc_ValueError);
  error_type.attr("__module__") = "synthwatch";
  error_type.attr("__doc__") = "Bad input or usage. The message holds no value from a table.";

  nb::class_<Monitor>(module, "Monitor")
      .def(nb::init<std::size_t>())
      .def("stop", &Monitor::stop)
      .def("progress", &Monitor::progress);
  bind_keywords(module);
  bind_tables(module);
  bind_audit(module);
  bind_studies(module);
  module.def("run_command", [](const std::vector<nb::bytes>& arguments, const ExtraReader& reader) {
    std::vector<std::string> words;
    words.reserve(arguments.size());
    for (const nb::bytes& argument : arguments) words.emplace_back(argument.c_str(), argument.size());
    return without_gil([&] { return run_command(words, for_engine(reader)); });
  });
}

}  // namespace synthwatch::python

NB_MODULE(_engine, module) {  // NOLINT(performance-unnecessary-value-param)
  synthwatch::python::bind_module(module);
}
