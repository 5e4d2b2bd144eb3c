#pragma once

#include <vector>

#include "table/frame.hpp"

namespace synthwatch {

/// The summed weight of each level among a few rows. A missing value is a level.
class LevelTally {
 public:
  struct Entry {
    double level;
    double weight;
  };

  void clear() { entries_.clear(); }

  void add(double level, double weight = 1) {
    for (Entry& entry : entries_) {
      if (!same_cell(entry.level, level)) continue;
      entry.weight += weight;
      return;
    }
    entries_.push_back({level, weight});
  }

  [[nodiscard]] double weight_of(double level) const {
    for (const Entry& entry : entries_) {
      if (same_cell(entry.level, level)) return entry.weight;
    }
    return 0;
  }

  /// Drops all levels but those of the greatest weight.
  void keep_modes() {
    double most = 0;
    for (const Entry& entry : entries_) most = std::max(most, entry.weight);
    std::erase_if(entries_, [&](const Entry& entry) { return entry.weight < most; });
  }

  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }

 private:
  std::vector<Entry> entries_;
};

}  // namespace synthwatch
