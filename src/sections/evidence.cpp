#include "sections/evidence.hpp"

#include "options/option.hpp"

namespace synthwatch {

void Evidence::add(Evidence other) {
  const auto append = [](auto& items, auto& more) { std::ranges::move(more, std::back_inserter(items)); };
  append(families, other.families);
  append(named_families, other.named_families);
  append(direct_tests, other.direct_tests);
  append(limits, other.limits);
  append(holdout_faults, other.holdout_faults);
  append(flags, other.flags);
  missed_leak = std::max(missed_leak, other.missed_leak);
}

std::string needs_holdout() {
  return "There is no holdout to compare with." +
         advice(" Give {} if real rows were set aside before generating.", "holdout"_option);
}

std::string missing_holdout_limit() {
  return needs_holdout() +
         " Do not split the real table now: a generator that has seen the holdout looks safe whatever it "
         "leaks. "
         "Use `assess`, which splits the table first and then runs the generator again.";
}

}  // namespace synthwatch
