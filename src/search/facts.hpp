#pragma once

#include <cstdint>
#include <vector>

#include "search/spelling.hpp"
#include "synthwatch/table.hpp"

// A fact is a number, a date or a label, hashed so that the way it is written does not matter.
namespace synthwatch {

using Fact = std::uint64_t;

inline constexpr Fact no_fact = 0;

/// Whether it is a number or a date, and not a label.
inline bool is_figure(Fact fact) {
  return (fact & 1) != 0;
}

/// Appends every fact that a text may state. "1,250" is read in each of its three ways.
void add_facts(const Spelling& text, std::vector<Fact>& facts);

/// The one fact of each row's cell, or `no_fact`.
std::vector<Fact> facts_of(const Column& column);

}  // namespace synthwatch
