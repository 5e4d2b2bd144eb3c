#include "sections/evidence.hpp"

#include "options/option.hpp"

namespace synthwatch {

void Evidence::add(Evidence other) {
  const auto append = [](auto& items, auto& more) { std::ranges::move(more, std::back_inserter(items)); };
  append(families, other.families);
  append(direct_tests, other.direct_tests);
  append(limits, other.limits);
  append(holdout_faults, other.holdout_faults);
  append(flags, other.flags);
  missed_leak = std::max(missed_leak, other.missed_leak);
}

std::string needs_holdout() {
  return "There is no holdout to compare with." +
         advice(" Give {}: real rows that the generator never saw.", "holdout"_option);
}

}  // namespace synthwatch
