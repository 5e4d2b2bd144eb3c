#include "search/counting.hpp"

#include <algorithm>
#include <boost/sort/pdqsort/pdqsort.hpp>
#include <charconv>

#include "measures/counters.hpp"
#include "table/text.hpp"

namespace synthwatch {
namespace {

/// A random split that keeps nine rows in ten leaves hardly any run this long.
constexpr std::size_t long_run = 100;

struct Numbered {
  /// The hash of the text around its last number.
  std::uint64_t rest;
  std::uint64_t number;
  std::size_t text;

  auto operator<=>(const Numbered&) const = default;
};

std::vector<Numbered> numbered_texts(const Texts& texts) {
  std::vector<Numbered> numbered;
  std::string buffer;
  for (std::size_t i = 0; i < texts.count; ++i) {
    const std::string_view text = texts.text(i, buffer);
    const auto last_digit = std::find_if(text.rbegin(), text.rend(), is_digit);
    const std::size_t end = text.rend() - last_digit;
    const std::size_t begin = text.rend() - std::find_if_not(last_digit, text.rend(), is_digit);
    std::uint64_t number = 0;
    if (std::from_chars(text.data() + begin, text.data() + end, number).ec != std::errc()) continue;
    const std::hash<std::string_view> hash;
    numbered.push_back({mix_hash(hash(text.substr(0, begin)), hash(text.substr(end))), number, i});
  }
  boost::sort::pdqsort(numbered.begin(), numbered.end());
  return numbered;
}

}  // namespace

Counting find_counting(const Texts& texts) {
  const std::vector<Numbered> numbered = numbered_texts(texts);
  const auto step_to = [&](std::size_t i) {
    return numbered[i].rest == numbered[i - 1].rest ? numbered[i].number - numbered[i - 1].number
                                                    : UINT64_MAX;
  };
  std::uint64_t step = UINT64_MAX - 1;
  std::size_t steps = 0;
  std::size_t distinct = texts.count;
  for (std::size_t i = 1; i < numbered.size(); ++i) {
    if (step_to(i) == 0) {
      --distinct;
    } else if (step_to(i) <= step) {
      steps = step_to(i) == step ? steps + 1 : 1;
      step = step_to(i);
    }
  }
  Counting found{steps >= 2 && static_cast<double>(steps) >= counter_fill * static_cast<double>(distinct - 1),
                 std::vector<bool>(texts.count)};
  for (std::size_t begin = 0, end = 1; begin < numbered.size(); begin = end++) {
    while (end < numbered.size() && step_to(end) <= step) ++end;
    if (end - begin < (found.is_counter ? 2 : long_run)) continue;
    for (std::size_t i = begin; i < end; ++i) found.counts[numbered[i].text] = true;
  }
  return found;
}

}  // namespace synthwatch
