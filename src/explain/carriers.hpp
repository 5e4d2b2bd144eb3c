#pragma once

#include <string>
#include <vector>

#include "attacks/membership/view.hpp"
#include "stats/labels.hpp"

// Which columns carry a leak. These measures use the labels freely, since they explain a verdict and never
// make one.
namespace synthwatch {

/// What one column gives away about members, beyond what it does about others.
struct Carrier {
  std::string column;
  /// In standard errors.
  double z = 0;
  /// Orders the columns that one measure finds.
  double weight = 0;
};

/// How much more often members' rare values are in the release than other people's.
std::vector<Carrier> reuse_by_column(const View& view, const Labels& labels);

/// How much more often the release has a member's pair of bins, in each column together with others.
std::vector<Carrier> counts_by_column(const View& view, const Labels& labels);

/// Matches each of the suspects to a release row on the columns `matched`, and measures in every column how
/// much closer they are to it than non-members are to theirs. A column that was matched by chance gains
/// nothing, and one that was missed shows up.
std::vector<Carrier> closeness_by_column(const View& view, const Labels& labels, const Indices& suspects,
                                         const Indices& matched);

/// The names of the columns that stand out from chance, heaviest first.
std::vector<std::string> clear_carriers(std::vector<Carrier> carriers);

}  // namespace synthwatch
