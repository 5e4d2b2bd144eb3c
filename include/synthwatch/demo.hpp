#pragma once

#include <cstddef>
#include <cstdint>

#include "synthwatch/table.hpp"

namespace synthwatch {

/// Independent patients of an invented blood-pressure trial: numbers, codes, categories and missing values.
Table simulate_trial(std::size_t patients, std::uint64_t seed);

struct DemoTables {
  Table train;
  Table holdout;
  /// The training rows, shuffled, with noise on every measurement. It copies no row, and it leaks.
  Table leaking;
  /// New patients from the simulator, which never read the training table.
  Table independent;
};

DemoTables demo_tables(std::uint64_t seed = 0);

}  // namespace synthwatch
