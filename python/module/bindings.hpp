#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/function.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <atomic>
#include <memory>
#include <mutex>

#include "synthwatch/audit.hpp"

// synthwatch._engine, which only the package calls. A function that takes a `Table&` empties that table.
namespace synthwatch::python {

namespace nb = nanobind;

template <class Value>
using ArrayIn = nb::ndarray<const Value, nb::ndim<1>, nb::c_contig, nb::device::cpu>;

template <class Value>
using ArrayOut = nb::ndarray<nb::numpy, Value, nb::ndim<1>>;

template <class Value>
std::span<const Value> span_of(const ArrayIn<Value>& array) {
  return {array.data(), array.size()};
}

template <class Value>
ArrayOut<Value> to_array(std::vector<Value> values) {
  auto* kept = new std::vector<Value>(std::move(values));
  const nb::capsule owner(kept, [](void* held) noexcept { delete static_cast<std::vector<Value>*>(held); });
  return ArrayOut<Value>(kept->data(), {kept->size()}, owner);
}

template <class Work>
auto without_gil(const Work& work) {
  const nb::gil_scoped_release released;
  return work();
}

/// Lets one Python thread follow and stop a call that another one makes.
class Monitor {
 public:
  explicit Monitor(std::size_t threads) : threads_(threads) {}

  Control control();
  void stop() { stop_ = true; }
  /// The stage, and the share of it that is done.
  std::pair<std::string, double> progress();

 private:
  std::size_t threads_;
  std::atomic<bool> stop_ = false;
  std::mutex mutex_;
  std::pair<std::string, double> progress_;
};

/// Throws `Cancelled` for KeyboardInterrupt and `Error` for synthwatch.Error, and returns for any other.
void throw_as_engine_error(const nb::python_error& error);

/// A Python function whose exceptions the engine can tell apart.
template <class Result, class... Arguments>
auto for_engine(std::function<Result(Arguments...)> function) {
  return [function = std::move(function)](Arguments... arguments) -> Result {
    try {
      return function(std::forward<Arguments>(arguments)...);
    } catch (const nb::python_error& error) {
      throw_as_engine_error(error);
      throw;
    }
  };
}

void bind_keywords(nb::module_& module);
void bind_tables(nb::module_& module);
void bind_audit(nb::module_& module);
void bind_studies(nb::module_& module);

}  // namespace synthwatch::python
