#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "table/text.hpp"

namespace synthwatch {

/// The digits that a double holds for certain. A longer whole number is an identifier, and stays text.
inline constexpr std::size_t exact_digits = 15;

inline constexpr std::array<double, exact_digits + 1> powers_of_ten = {
    1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};

/// Set in a cell's `places`, until `settle_numbers` has run, if its mark was a comma.
inline constexpr std::uint8_t comma_flag = 0x80;

/// Reads a number whose text `format_number(value, places)` can restore: not 007, +33 or 12e3, which may be
/// codes. A comma is read as a decimal mark and flagged. Changes nothing if it returns false.
bool parse_plain(std::string_view text, double& value, std::uint8_t& places);

/// A quick test that rules out most labels and dates, folded or not.
bool could_be_number(std::string_view text);

/// The number that a folded word stands for: also 007, +5, .5, 12e3, inf, $12.50 and 12%.
std::optional<double> parse_number(std::string_view folded);

/// A folded word as `parse_number` reads it, if it is a number as people write them, with `mark` as its
/// decimal mark: 1 234,5 or (12) or 12- or $1,200.
std::optional<std::string> plain_spelling(std::string_view folded, char mark);

/// With `places` decimals or, if that is 0, the fewest that read back the same.
void append_number(std::string& text, double value, int places = 0);
std::string format_number(double value, int places = 0);

/// The decimals that the finite values need, or none if they use all the digits of a double.
std::optional<int> decimals_needed(std::span<const double> values);

}  // namespace synthwatch
