#include <algorithm>
#include <array>
#include <bit>
#include <cfloat>
#include <charconv>
#include <cmath>

#include "table/numbers.hpp"
#include "table/typing.hpp"

namespace synthwatch {
namespace {

/// Printing 15 digits, as R and spreadsheets do, moves a number by at most 5e-15 of itself.
bool is_within_print(double a, double b) {
  return std::abs(a - b) <= 1e-14 * std::abs(a);
}

/// Whether the number is a float, written in full or with the fewest digits that identify it.
bool is_single_precision(double value) {
  if (!(std::abs(value) <= FLT_MAX)) return is_missing(value);
  const auto single = static_cast<float>(value);
  if (is_within_print(value, single)) return true;
  std::array<char, 32> text{};
  const char* end = std::to_chars(text.begin(), text.end(), single, std::chars_format::scientific).ptr;
  return parse_number({text.data(), end}) == value;
}

/// Six digits survive single precision, so two such numbers are equal or clearly different.
bool has_few_digits(const Part& part) {
  const std::optional<int> decimals = decimals_needed(part.values);
  if (!decimals) return false;
  const double bound = 1e6 / powers_of_ten[*decimals];
  return std::ranges::none_of(part.values, [&](double value) { return std::abs(value) >= bound; });
}

/// Numbers, found again by the float that they round to.
class FloatIndex {
 public:
  explicit FloatIndex(std::size_t most) : slots_(std::bit_ceil(2 * most + 2), missing) {}

  void add(double value) {
    if (!(std::abs(value) <= FLT_MAX)) return;
    for (std::size_t probe = 0, at = home(value); probe < longest_probe; ++probe, ++at) {
      double& slot = slots_[at & (slots_.size() - 1)];
      if (is_missing(slot)) slot = value;
      if (slot == value) return;
    }
    is_crowded_ = true;
  }

  /// The nearest number that rounds to the same float, or a missing value.
  [[nodiscard]] double nearest(double value) const {
    double best = missing;
    if (!(std::abs(value) <= FLT_MAX)) return best;
    for (std::size_t probe = 0, at = home(value); probe < longest_probe; ++probe, ++at) {
      const double slot = slots_[at & (slots_.size() - 1)];
      if (is_missing(slot)) break;
      if (static_cast<float>(slot) != static_cast<float>(value)) continue;
      if (is_missing(best) ||
          std::pair(std::abs(slot - value), slot) < std::pair(std::abs(best - value), best))
        best = slot;
    }
    return best;
  }

  /// Whether so many numbers share floats that some were left out.
  [[nodiscard]] bool is_crowded() const { return is_crowded_; }

 private:
  static constexpr std::size_t longest_probe = 256;

  static std::size_t home(double value) {
    return std::bit_cast<std::uint32_t>(static_cast<float>(value) + 0.0F) *
               std::uint64_t{0x9e3779b97f4a7c15} >>
           32;
  }

  std::vector<double> slots_;
  bool is_crowded_ = false;
};

}  // namespace

void restore_last_digits(Namesakes& column) {
  const std::span<const Part> real = column.deciding();
  if (real.size() == column.parts.size() || std::ranges::all_of(column.parts, has_few_digits)) return;
  // All real tables count alike, so that a chance match favours neither members nor non-members.
  std::size_t cells = 0;
  for (const Part& part : real) cells += part.values.size();
  FloatIndex index(cells);
  for (const Part& part : real) {
    for (const double value : part.values) {
      index.add(value);
      if (index.is_crowded()) return;
    }
  }
  for (Part& release : std::span(column.parts).subspan(real.size())) {
    const auto opening = std::span(release.values).first(std::min<std::size_t>(release.values.size(), 1000));
    const bool is_single = std::ranges::all_of(opening, is_single_precision);
    for (double& value : release.values) {
      const double known = index.nearest(value);
      if (is_missing(known) || known == value) continue;
      if (is_within_print(known, value) || (is_single && is_single_precision(value))) value = known;
    }
  }
}

}  // namespace synthwatch
