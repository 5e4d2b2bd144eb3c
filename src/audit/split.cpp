#include "synthwatch/split.hpp"

#include <array>
#include <cmath>

#include "base/fail.hpp"
#include "base/random.hpp"
#include "measures/matches.hpp"
#include "options/values.hpp"

namespace synthwatch {

Split split(const Table& real, const SplitOptions& options) {
  check_settings({.assess = {.holdout_share = options.holdout_share}}, Command::split);
  const Indices person = options.by.empty()
                             ? first_indices(real.rows())
                             : persons_of(align(std::array{&real}, 1, {.by = options.by}).tables[0]);
  const std::size_t persons = person.empty() ? 0 : std::ranges::max(person) + 1;
  if (persons < 2)
    fail("{}: a split needs at least two {}", real.source, options.by.empty() ? "rows" : "persons");
  const auto held = std::clamp<std::size_t>(
      std::llround(options.holdout_share * static_cast<double>(persons)), 1, persons - 1);
  const Indices place = Random(options.seed, "split").sample(persons);
  const auto part = [&](bool holdout) {
    return take_rows(real, indices_where(person.size(), [&](std::size_t row) {
                       return (place[person[row]] < held) == holdout;
                     }));
  };
  return {part(false), part(true)};
}

}  // namespace synthwatch
