#pragma once

#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "base/sequences.hpp"

namespace synthwatch {

/// How well a release's hold on a few people is shown.
enum class Proof {
  none,
  doubtful,  ///< Too unlikely to clear the release, and too likely to accuse it.
  clear,
};

/// An audit makes about a dozen tests for a handful of people, and most are far stricter than their levels.
/// These levels keep the false alarms of all together well under 1%.
inline Proof proof_at(double p_value) {
  return p_value < 3e-4 ? Proof::clear : p_value < 1.5e-3 ? Proof::doubtful : Proof::none;
}

/// People whom a release gives away, who may be too few to show in a rate.
struct Handful {
  Proof proof = Proof::none;
  /// A training row of each.
  Indices rows;
  /// The columns that carry the leak, strongest first.
  std::vector<std::string> columns;
  /// The search stopped early, so there may be any number more.
  bool is_cut_short = false;

  /// Whether it is better shown, or as well shown and larger.
  [[nodiscard]] bool is_stronger_than(const Handful& other) const {
    return std::pair(proof, rows.size()) > std::pair(other.proof, other.rows.size());
  }

  void keep_stronger(const Handful& other) {
    if (other.is_stronger_than(*this)) *this = other;
  }
};

}  // namespace synthwatch
