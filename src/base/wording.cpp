#include "base/wording.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace synthwatch {

std::string percent(double share) {
  const double value = 100 * share;
  if (value > 0 && value < 0.005) return "<0.01%";
  if (value > 99.9 && value < 100) return ">99.9%";
  const double from_end = std::abs(value) > 99 ? 0.5 : std::abs(value);
  const int decimals = from_end >= 9.95 ? 0 : from_end >= 0.095 ? 1 : 2;
  const double unit = std::pow(10, decimals);
  return fmt::format("{:g}%", std::round(value * unit) / unit + 0.0);
}

std::string percent(const Estimate& share) {
  return fmt::format("{} ({} to {})", percent(share.value), percent(share.low), percent(share.high));
}

std::string decimal(const Estimate& figure) {
  return fmt::format("{:.2f} ({:.2f} to {:.2f})", figure.value, figure.low, figure.high);
}

std::string whole(double count) {
  std::string digits = std::to_string(std::llround(count));
  for (auto place = std::ssize(digits) - 3; place > (count < 0 ? 1 : 0); place -= 3)
    digits.insert(place, ",");
  return digits;
}

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", whole(static_cast<double>(count)), noun, count == 1 ? "" : "s");
}

std::string listed(std::span<const std::string> items, std::size_t most) {
  const std::size_t shown = std::min(items.size(), most);
  std::string text;
  for (std::size_t i = 0; i < shown; ++i) {
    if (i > 0) text += i + 1 == items.size() ? " and " : ", ";
    text += items[i];
  }
  return shown == items.size() ? text : fmt::format("{} and {} more", text, items.size() - shown);
}

}  // namespace synthwatch
