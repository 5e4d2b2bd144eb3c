#pragma once

#include <optional>
#include <span>
#include <vector>

#include "synthwatch/result.hpp"

// The arithmetic of findings, which the verdict, the studies and the reports share.
namespace synthwatch {

/// The rate of false alarms at which attacks are compared.
inline constexpr double headline_fpr = 0.01;

/// The share of members that an attack picks out at one of the reported rates of false alarms.
Estimate tpr_at(const AttackFigures& attack, double fpr);

/// The share of members picked out, less those whom guessing picks out at that rate. Never below 0.
Estimate beyond_chance(const Estimate& tpr, double fpr = headline_fpr);

/// A leak passes if the upper limit of its size is within the tolerance. One without a size never does.
bool is_tolerated(const std::optional<Estimate>& size, double tolerate);

/// Largest first. Those without a size come last, since the first gives a report its count of people.
void sort_by_size(std::vector<Finding>& leaks);

bool has_kind(std::span<const Finding> findings, FindingKind kind);

/// The findings against the release, tolerated or not, largest first.
std::vector<Finding> leaks_of(const AuditResult& result);

/// Whether either figure is clear of chance.
bool shows_a_leak(const Remainder& remainder);

/// A leak can be certain while its size is lost in the noise. That must not read as "0 people".
bool is_countable(const Estimate& size, double people);

/// A leak that an attacker other than the largest leak's can use: the one who holds the release alone, or
/// else the runner-up.
std::optional<Finding> lesser_attacker(const AuditResult& result, double people);

}  // namespace synthwatch
