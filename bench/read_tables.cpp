// Reads and types the files named on the command line, and prints the seconds taken and the peak memory in
// MB.
#include <fmt/format.h>

#include <chrono>
#include <exception>
#include <fstream>
#include <string>

#include "base/parallel.hpp"
#include "base/sequences.hpp"
#include "table/dataset.hpp"

namespace synthwatch {
namespace {

/// getrusage would also count the process that started this one.
double peak_megabytes() {
  std::ifstream status("/proc/self/status");
  std::string word;
  while (status >> word && word != "VmHWM:") {
  }
  double kibibytes = 0;
  status >> kibibytes;
  return kibibytes * 1024 / 1e6;
}

void time_reading(std::span<char*> paths) {
  const auto start = std::chrono::steady_clock::now();
  const RunScope scope(Control{});
  std::vector<Table> tables(paths.size());
  parallel_for(paths.size(), [&](std::size_t i) { tables[i] = read_table(paths[i]); });
  const auto pointers = tabulate(tables.size(), [&](std::size_t i) -> const Table* { return &tables[i]; });
  const Dataset dataset = align(pointers, std::max<std::size_t>(1, tables.size() - 1), {});
  const std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start;
  fmt::print("{} {}\n", seconds.count(), peak_megabytes());
}

}  // namespace
}  // namespace synthwatch

int main(int count, char** arguments) {
  try {
    synthwatch::time_reading({arguments + 1, arguments + count});
  } catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 1;
  }
}
