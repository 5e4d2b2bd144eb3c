#pragma once

#include "attacks/membership/models/pairs.hpp"
#include "table/frame.hpp"

namespace synthwatch {

/// Both tables, column for column, with numbers in the bins that the generator seems to have used. A missing
/// value has a code of its own. Neither table is empty. The release's rows are shuffled by content.
CodedRows recover_bins(const Frame& candidates, const Frame& release);

struct BinnedTables {
  CodedRows rows;
  PairStudy pairs;
};

}  // namespace synthwatch
