#include "kernels/coverage.hpp"

#include <gtest/gtest.h>

#include <array>

#include "base/random.hpp"
#include "base/sequences.hpp"
#include "kernels/jobs.hpp"

namespace synthwatch {
namespace {

std::uint32_t oracle_covered(const CoverageRequest& request, std::size_t reach, int radius,
                             std::size_t column) {
  std::uint32_t covered = 0;
  for (const Window& window : request.windows) {
    bool is_covered = false;
    for (std::size_t place = 0; place < request.order.size(); ++place) {
      const std::uint32_t row = request.order[place];
      is_covered |=
          place + reach >= window.begin && place < window.end + reach && row != window.row &&
          std::abs(request.rows[row].cells[column] - request.rows[window.row].cells[column]) <= radius;
    }
    covered += is_covered ? 1 : 0;
  }
  return covered;
}

TEST(Coverage, EqualsTheOracleOnEachInstructionSet) {
  on_each_instruction_set([](const char* name) {
    SCOPED_TRACE(name);
    Random random(1, "coverage");
    std::vector<ByteRow> rows(20);
    for (ByteRow& row : rows) {
      for (std::uint8_t& cell : row.cells) cell = static_cast<std::uint8_t>(random.below(256));
    }
    const Indices sample = random.sample(rows.size(), 12);
    const std::vector<std::uint32_t> order(sample.begin(), sample.end());
    // More windows than a byte can count, some of them empty or at an end.
    const auto windows = tabulate(300, [&](std::size_t) {
      const auto draw = [&](std::size_t count) { return static_cast<std::uint32_t>(random.below(count)); };
      const std::uint32_t begin = draw(order.size() + 1);
      return Window{draw(rows.size()), begin, begin + draw(order.size() + 1 - begin)};
    });
    const std::array<std::uint32_t, 3> reaches{0, 2, 50};
    const std::array<std::uint8_t, 3> radii{0, 9, 254};
    const CoverageRequest request{rows, order, windows, reaches, radii};
    const Matrix<std::uint32_t> counts = count_covered(request);
    for (std::size_t i = 0; i < counts.rows(); ++i) {
      for (const std::size_t column : {0, 15, 16, 33, 63})
        EXPECT_EQ(counts(i, column), oracle_covered(request, reaches.at(i / 3), radii.at(i % 3), column));
    }
  });
}

}  // namespace
}  // namespace synthwatch
