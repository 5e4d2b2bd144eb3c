// Times the tile loop alone.
//   tile_loop neighbours QUERIES BASE COLUMNS K  reads rows of float32, prints seconds, writes QUERIES.found
//   tile_loop rate                               prints the arithmetic rate on each instruction set, on one
//   core

#include <fmt/format.h>
#include <immintrin.h>

#include <chrono>
#include <filesystem>
#include <fstream>

#include "base/random.hpp"
#include "kernels/jobs.hpp"

namespace synthwatch {
namespace {

template <class Work>
double best_seconds(const Work& work) {
  double best = 1e9;
  for (int repeat = 0; repeat < 3; ++repeat) {
    const auto start = std::chrono::steady_clock::now();
    work();
    best = std::min(best, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }
  return best;
}

Points read_points(const std::string& path, std::size_t columns) {
  Points points{.cells = {std::filesystem::file_size(path) / sizeof(float) / columns, columns}};
  const std::span<float> cells = points.cells.values();
  std::ifstream(path, std::ios::binary).read(reinterpret_cast<char*>(cells.data()), cells.size_bytes());
  return points;
}

void time_neighbours(const std::vector<std::string>& arguments) {
  const Points queries = read_points(arguments.at(2), std::stoul(arguments.at(4)));
  const Points base = read_points(arguments.at(3), std::stoul(arguments.at(4)));
  Neighbours found;
  fmt::print("{}\n", best_seconds([&] { found = nearest(queries, base, std::stoul(arguments.at(5))); }));
  const std::span<const std::uint32_t> rows = found.rows.values();
  std::ofstream(arguments[2] + ".found", std::ios::binary)
      .write(reinterpret_cast<const char*>(rows.data()), rows.size_bytes());
}

constexpr std::size_t peak_steps = 5'000'000;
constexpr std::size_t peak_chains = 10;

// Independent subtractions and multiply-adds in registers, which is all that a cell needs.
// An instruction set cannot be a template argument, so each function names its `Vector` and expands this.
#define SYNTHWATCH_PEAK_LOOP                                   \
  Vector sums[peak_chains] = {};                               \
  for (std::size_t step = 0; step < peak_steps; ++step) {      \
    _Pragma("GCC unroll 10") for (auto& sum : sums) {          \
      Vector difference;                                       \
      asm volatile("vsubps %2, %2, %1; vfmadd231ps %1, %1, %0" \
                   : "+v"(sum), "=&v"(difference)              \
                   : "v"(Vector{}));                           \
    }                                                          \
  }

[[gnu::target("avx512f")]] void avx512_peak() {
  using Vector = __m512;
  SYNTHWATCH_PEAK_LOOP
}

[[gnu::target("avx2,fma")]] void avx2_peak() {
  using Vector = __m256;
  SYNTHWATCH_PEAK_LOOP
}

/// The distance of every pair, unpruned, with the cheapest collector.
void print_rate(const char* instruction_set) {
  constexpr std::size_t rows = 4096;
  const std::string_view name = instruction_set;
  if (!name.starts_with("AVX")) return;
  const bool is_wide = name != "AVX2";
  const double peak = (is_wide ? 16.0 : 8.0) * peak_steps * peak_chains /
                      best_seconds(is_wide ? avx512_peak : avx2_peak) / 1e9;
  for (const std::size_t columns : {9, 26, 100}) {
    Random random(1, "rate");
    Points base{.cells = {rows, columns}};
    for (float& cell : base.cells.values()) cell = static_cast<float>(random.normal());
    const Indices order = first_indices(rows);
    const PackedBase packed(base, order);
    const ScanRequest request{.radii = {0}};
    ScanResult result{.counts = {rows, 1}};
    const double seconds = best_seconds([&] {
      for (std::size_t first = 0; first < rows; first += 64)
        scan_queries({base, packed, request, false, nullptr, result}, std::span(order).subspan(first, 64));
    });
    const double rate = static_cast<double>(rows * rows * columns) / seconds / 1e9;
    fmt::print("{:7} {:4} columns {:6.1f} G cells/s of {:6.1f} at peak: {:3.0f}%\n", instruction_set, columns,
               rate, peak, 100 * rate / peak);
  }
}

}  // namespace
}  // namespace synthwatch

int main(int count, char** words) try {
  const std::vector<std::string> arguments(words, words + count);
  if (arguments.at(1) == "neighbours") {
    synthwatch::time_neighbours(arguments);
  } else {
    synthwatch::on_each_instruction_set(synthwatch::print_rate);
  }
  return 0;
} catch (const std::exception& error) {
  std::puts(error.what());
  return 2;
}
