#pragma once

#include <cstddef>
#include <cstdint>

#include "synthwatch/table.hpp"

namespace synthwatch {

/// Independent patients of an invented blood-pressure trial: numbers, codes, categories and missing values.
Table simulate_trial(std::size_t patients, std::uint64_t seed);

/// The linked tables `patients` and `visits` of an invented clinic. The column `patient_id` names the person.
Table simulate_clinic(std::size_t patients, std::uint64_t seed);

/// Such tables with new keys, each patient's dates shifted, and much noise on every number. Only the
/// intervals and the order of the reasons for the visits stay, which is enough to give the patients away.
Table disguise_clinic(Table clinic, std::uint64_t seed);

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
