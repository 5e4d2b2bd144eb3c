#include "study/pooling.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/sequences.hpp"
#include "base/wording.hpp"
#include "model/finding_kinds.hpp"
#include "model/sizes.hpp"
#include "stats/intervals.hpp"

namespace synthwatch {
namespace {

// How the false accusations are shared out. The mean AUC is tested twice if the repeats are doubled. A
// decisive finding's level is divided by the repeats, and with three it admits the permutation test's
// smallest p-value.
constexpr double count_level = 0.035;
constexpr double mean_auc_level = 0.005;
constexpr double decisive_level = 0.0016;

/// The fewest accusing audits that chance rarely gives, even once the repeats are doubled.
std::size_t accusations_needed(std::size_t planned) {
  if (planned == 1) return 1;
  std::size_t needed = 1;
  while (binomial_tail(static_cast<double>(needed), 2.0 * static_cast<double>(planned),
                       false_accusation_rate) > count_level)
    ++needed;
  return needed;
}

std::string kinds_found(std::span<const AssessedCell> cells) {
  std::vector<std::string> kinds;
  for (const AssessedCell& cell : cells) {
    for (const Finding& finding : cell.findings) {
      if (finding.kind != FindingKind::holdout && !contains(kinds, name_of(finding.kind)))
        kinds.push_back(name_of(finding.kind));
    }
  }
  for (std::string& kind : kinds) std::ranges::replace(kind, '_', ' ');
  return listed(kinds);
}

/// Shows a leak that is too faint for any one audit. Only `combined` counts: any other headline attack was
/// picked for its luck.
bool mean_auc_is_above_chance(std::span<const AssessedCell> cells) {
  double excess = 0;
  double variance = 0;
  for (const AssessedCell& cell : cells) {
    if (!cell.auc || cell.attack != "combined" || has_kind(cell.findings, FindingKind::holdout)) continue;
    excess += cell.auc->value - 0.5;
    variance += std::pow((cell.auc->high - cell.auc->low) / (2 * z_95), 2);
  }
  return variance > 0 && normal_tail(excess / std::sqrt(variance)) <= mean_auc_level;
}

}  // namespace

bool is_decisive(const AssessedCell& cell, std::size_t planned) {
  return std::ranges::any_of(cell.findings, [&](const Finding& finding) {
    return finding.kind != FindingKind::holdout &&
           finding.p_value.value_or(0) * static_cast<double>(planned) <= decisive_level;
  });
}

std::string trouble_of(const AssessedCell& cell) {
  if (!cell.error.empty()) return fmt::format("It failed: {}.", cell.error);
  if (cell.verdict == Verdict::leak_found)
    return fmt::format("It found a leak: {}.", kinds_found({&cell, 1}));
  return !cell.findings.empty() ? cell.findings[0].message : cell.limits.empty() ? "" : cell.limits[0];
}

std::optional<Estimate> mean_over(std::span<const AssessedCell> cells,
                                  std::optional<Estimate> AssessedCell::*figure) {
  Estimate sum;
  double count = 0;
  for (const AssessedCell& cell : cells) {
    if (const std::optional<Estimate>& one = cell.*figure) {
      sum = {sum.value + one->value, sum.low + one->low, sum.high + one->high};
      ++count;
    }
  }
  if (count == 0) return {};
  return Estimate{sum.value / count, sum.low / count, sum.high / count};
}

PooledVerdict pool_audits(std::span<const AssessedCell> cells, std::size_t planned, double tolerate) {
  const std::size_t accusing = std::ranges::count(cells, Verdict::leak_found, &AssessedCell::verdict);
  const std::string audits = counted(cells.size(), "audit");
  const std::string found = fmt::format("{} of {} found a leak: {}.", accusing, audits, kinds_found(cells));
  if (accusing >= accusations_needed(planned) ||
      std::ranges::any_of(cells, [&](const AssessedCell& cell) { return is_decisive(cell, planned); })) {
    return {Verdict::leak_found, found};
  }
  const std::optional<Estimate> risk = mean_over(cells, &AssessedCell::risk);
  const bool passes = risk && is_tolerated(beyond_chance(*risk), tolerate);
  if (planned > 1 && !passes && mean_auc_is_above_chance(cells)) {
    return {Verdict::leak_found,
            fmt::format("Together, {} show a membership leak: their mean AUC is above chance.", audits)};
  }
  const auto undecided = std::ranges::find(cells, Verdict::inconclusive, &AssessedCell::verdict);
  if (undecided != cells.end()) {
    return {Verdict::inconclusive,
            fmt::format("{}Audit {} decided nothing. {}", accusing > 0 ? found + " " : "",
                        undecided - cells.begin() + 1, trouble_of(*undecided))};
  }
  if (accusing > 0 && cells.size() == planned) return {Verdict::inconclusive, found, true};
  if (accusing > 0)
    return {Verdict::no_leak_found, found + " The evidence was weak, and so few are within chance."};
  return {Verdict::no_leak_found,
          fmt::format("{} found no leak{}.", audits, tolerate > 0 ? " beyond the tolerated size" : "")};
}

}  // namespace synthwatch
