#include "verdict/verdict.hpp"

#include <fmt/format.h>

#include <cmath>
#include <utility>

#include "base/wording.hpp"
#include "model/sizes.hpp"
#include "options/option.hpp"
#include "sections/membership/scores.hpp"
#include "verdict/holdout_control.hpp"
#include "verdict/summary.hpp"

namespace synthwatch {
namespace {

/// Beyond this z, an outcome that learns from no labels is clear enough to be the one that the control
/// reruns.
constexpr double clear_z = 4;
/// A finding is slight below the first size, and severe from the second.
constexpr double moderate_size = 0.02;
constexpr double severe_size = 0.1;

Finding blamed_holdout() {
  return {
      .kind = FindingKind::holdout,
      .message =
          "An attack tells members from the holdout, but it does as well when other real rows stand in for "
          "the release. The holdout differs from the training table, so this is no evidence against the "
          "release. Make the holdout with `synthwatch split`, and generate again from its training part."};
}

/// The findings of the permutation test, or the one that blames the holdout for them.
std::vector<Finding> compared_findings(const Case& audited, std::vector<Family> compared, double level) {
  std::erase_if(compared, [](const Family& family) { return family.empty(); });
  if (compared.empty()) return {};
  const auto outcomes = tabulate(compared.size(), [&](std::size_t i) {
    return tabulate(compared[i].size(), [&](std::size_t j) { return std::move(compared[i][j].outcome); });
  });
  const std::vector<std::span<const Outcome>> families(outcomes.begin(), outcomes.end());
  const std::vector<FamilyTest> tests = test_families(families, audited.labels, audited.options.seed);
  const Indices significant =
      indices_where(tests.size(), [&](std::size_t i) { return tests[i].p_value <= level; });
  if (significant.empty()) return {};

  // An outcome that learns from the others costs as much to rerun as all of them, so a clear plain one is
  // preferred.
  const std::size_t strongest = std::ranges::max(significant, {}, [&](std::size_t i) { return tests[i].z; });
  const FamilyTest& test = tests[strongest];
  const std::size_t accusing = outcome_z(outcomes[strongest][test.plain_winner], audited.labels) > clear_z
                                   ? test.plain_winner
                                   : test.winner;
  if (holdout_explains(audited, outcomes[strongest][accusing], compared[strongest][accusing].compute))
    return {blamed_holdout()};
  return tabulate(significant.size(), [&](std::size_t i) {
    Finding finding = compared[significant[i]][tests[significant[i]].winner].finding();
    finding.p_value = tests[significant[i]].p_value;
    return finding;
  });
}

/// The shares of the error rate that this audit leaves unspent, having no claim or no true links to test.
double spare_share(const Case& audited) {
  const bool has_links = audited.links != nullptr || audited.options.links_in_row_order;
  return (audited.options.claimed_epsilon ? 0 : traits_of(FindingKind::epsilon).share.of_own_tests) +
         (has_links ? 0 : traits_of(FindingKind::linkage).share.of_own_tests);
}

/// The usual attacks are tested as if no columns had been named, so naming some can only add findings.
std::vector<Finding> all_compared_findings(const Case& audited, Evidence& evidence) {
  // With nothing to spare they share the one test, or a leak that only they see could pass.
  if (spare_share(audited) == 0)
    std::ranges::move(std::exchange(evidence.named_families, {}), std::back_inserter(evidence.families));
  std::vector<Finding> usual = compared_findings(audited, std::move(evidence.families), permutation_share);
  if (has_kind(usual, FindingKind::holdout)) return usual;
  std::vector<Finding> named =
      compared_findings(audited, std::move(evidence.named_families), spare_share(audited));
  // A doubt about the holdout must not void a leak that stands, but it does stop a pass.
  const bool would_pass = std::ranges::all_of(
      usual, [&](const Finding& leak) { return is_tolerated(leak.size, audited.options.tolerate); });
  if (has_kind(named, FindingKind::holdout) && would_pass) return named;
  if (!has_kind(named, FindingKind::holdout)) usual.insert(usual.end(), named.begin(), named.end());
  return usual;
}

/// Of several tests of one kind on the same columns, the first that holds speaks for all.
std::vector<Finding> direct_findings(const std::vector<DirectTest>& tests, bool holdout_is_fit) {
  std::vector<Finding> findings;
  for (const DirectTest& test : tests) {
    const Finding& finding = test.finding;
    const auto rivals = std::ranges::count_if(tests, [&](const DirectTest& other) {
      return other.finding.kind == finding.kind && other.finding.p_value;
    });
    const double share = traits_of(finding.kind).share.of_own_tests;
    if (finding.p_value && share == 0)
      throw std::logic_error("a direct test's kind needs an error share of its own");
    if (test.needs_holdout && !holdout_is_fit) continue;
    if (finding.p_value && *finding.p_value * static_cast<double>(rivals) > share) continue;
    const auto says_the_same = [&](const Finding& other) {
      return other.kind == finding.kind && other.columns == finding.columns;
    };
    if (std::ranges::none_of(findings, says_the_same)) findings.push_back(finding);
  }
  return findings;
}

/// Persons' rows, profiles and sequences in each table show one leak many times over. So of each kind the
/// largest stands for all, with their columns. Each identifier has to be removed, and keeps its own finding,
/// unless it is one column in several tables.
void merge_kinds(std::vector<Finding>& largest_first, double tolerate) {
  const auto identifier_of = [](const Finding& leak) {
    const std::string column =
        leak.kind == FindingKind::identifiers && !leak.columns.empty() ? leak.columns.front() : "";
    return column.substr(column.find('.') + 1);
  };
  std::vector<Finding> kept;
  for (const Finding& leak : largest_first) {
    const auto same = std::ranges::find_if(kept, [&](const Finding& other) {
      return other.kind == leak.kind && identifier_of(other) == identifier_of(leak) &&
             is_tolerated(other.size, tolerate) == is_tolerated(leak.size, tolerate);
    });
    if (same == kept.end()) {
      kept.push_back(leak);
    } else {
      std::ranges::copy(leak.columns, std::back_inserter(same->columns));
    }
  }
  largest_first = std::move(kept);
}

void add_size_in_words(Finding& finding, std::size_t members) {
  if (!finding.size) return;
  const double size = finding.size->value;
  finding.severity = size >= severe_size ? "severe" : size >= moderate_size ? "moderate" : "slight";
  finding.people = std::llround(size * static_cast<double>(members));
}

std::vector<std::string> limits_of(const Case& audited) {
  const AuditOptions& options = audited.options;
  const std::size_t members = audited.labels.persons_on(true);
  const std::size_t others = audited.labels.persons_on(false);
  std::vector<std::string> limits;
  if (audited.holdout == nullptr) {
    limits.push_back(missing_holdout_limit());
  } else if (std::min(members, others) < fewest_to_clear) {
    limits.push_back(fmt::format("Only {} and {} were tested. Clearing a release takes at least {} of each.",
                                 counted(members, "member"), counted(others, "non-member"), fewest_to_clear));
  }
  if (!options.only.empty())
    limits.push_back(fmt::format("{} left sections out. Run without it to clear a release.", "only"_option));
  if (!runs_all_attacks(options)) {
    limits.push_back(
        fmt::format("{} left attacks out. Run without it to clear a release.", "attacks"_option));
  }
  return limits;
}

}  // namespace

void decide(const Case& audited, Evidence evidence, AuditResult& result) {
  const double tolerate = audited.options.tolerate;
  std::vector<Finding>& faults = evidence.holdout_faults;
  std::vector<Finding> compared;
  if (faults.empty() && audited.holdout != nullptr) compared = all_compared_findings(audited, evidence);
  if (has_kind(compared, FindingKind::holdout)) faults.swap(compared);

  std::vector<Finding> leaks = direct_findings(evidence.direct_tests, faults.empty());
  for (const Finding& finding : compared) {
    // Near copies include the exact ones, so they are news only if there are many more, or too many to pass.
    // A secret that the user named is news whichever other column can be inferred.
    const auto same = std::ranges::find_if(leaks, [&](const Finding& other) {
      return other.kind == finding.kind &&
             (other.kind != FindingKind::inference || other.columns == finding.columns);
    });
    if (same == leaks.end() || !same->size || !finding.size || finding.size->low > same->size->high ||
        (is_tolerated(same->size, tolerate) && !is_tolerated(finding.size, tolerate))) {
      leaks.push_back(finding);
    }
  }
  sort_by_size(leaks);
  if (audited.persons.cohort != nullptr) merge_kinds(leaks, tolerate);
  for (Finding& leak : leaks) {
    add_size_in_words(leak, audited.train.features.rows);
    (is_tolerated(leak.size, tolerate) ? result.tolerated : result.findings).push_back(leak);
  }

  result.limits = limits_of(audited);
  for (const std::string& limit : evidence.limits) {
    if (!contains(result.limits, limit)) result.limits.push_back(limit);
  }
  result.verdict = !result.findings.empty()                  ? Verdict::leak_found
                   : faults.empty() && result.limits.empty() ? Verdict::no_leak_found
                                                             : Verdict::inconclusive;
  result.findings.insert(result.findings.end(), faults.begin(), faults.end());
  if (result.verdict == Verdict::no_leak_found) result.largest_missed_leak = evidence.missed_leak;
  result.summary = summary_of(result);
}

}  // namespace synthwatch
