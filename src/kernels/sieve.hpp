#pragma once

#include <cstdint>
#include <vector>

#include "kernels/packed_base.hpp"

namespace synthwatch {

/// The bin of each of a panel's cells in one column.
struct alignas(64) PanelBins {
  std::uint8_t bins[panel_rows];
};

/// A coarse copy of the base, with each column cut into 16 bins. A query works out once the least that each
/// bin can add to a pair's value. One byte shuffle then looks that up for a whole vector of rows, whatever
/// the term, and only rows whose sum is within reach need their true value. It changes no result.
class Sieve {
 public:
  Sieve(const Points& base, const PackedBase& packed);

  /// For each column, the range of the cells in each bin.
  [[nodiscard]] const BoxColumn* ranges() const { return ranges_.data(); }
  /// The panel's columns.
  [[nodiscard]] const PanelBins* panel(std::size_t panel) const {
    return bins_.data() + panel * ranges_.size();
  }

 private:
  std::vector<BoxColumn> ranges_;
  std::vector<PanelBins> bins_;
};

}  // namespace synthwatch
