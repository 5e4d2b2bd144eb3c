#include <fmt/format.h>

#include <algorithm>

#include "base/wording.hpp"
#include "model/holdings.hpp"
#include "sections/epsilon/section.hpp"

namespace synthwatch {

Passage describe(const EpsilonFigures& figures, const AuditResult& result) {
  std::string summary = fmt::format(
      "The claim of epsilon = {} and delta = {} for each {} is {}: at {:g}% confidence, epsilon is at least "
      "{:.2f}.",
      figures.claimed_epsilon, figures.claimed_delta, name_of(figures.claimed_unit),
      figures.refuted ? "refuted" : "not refuted", 100 * figures.confidence, figures.lower_bound);
  if (!figures.refuted) {
    summary +=
        fmt::format(" That does not confirm it. On these tables no attack could prove more than {:.2f}.",
                    figures.ceiling);
  }
  if (has_kind(result.findings, FindingKind::holdout))
    summary = "The rows compared with are unfit, so the claim could not be tested.";
  return {
      .title = "Privacy claim",
      .summary = summary,
      .paragraphs = {
          fmt::format(
              "A third of the persons chose the attack, `{}`, and its threshold. Of the other {} it called "
              "{} {}, {} of them rightly; blind guesses get {} right. The attacker holds {}.",
              figures.attack, whole(static_cast<double>(figures.persons)),
              whole(static_cast<double>(figures.guesses)), figures.names_members ? "members" : "non-members",
              whole(static_cast<double>(figures.right_guesses)), percent(figures.chance),
              holdings_of(figures.attacker)),
          "The bound is the one-run bound of Steinke, Nasr and Jagielski (2023), which does not take the "
          "rows of a release for independent trials. It assumes that each person was put in the training "
          "table or the holdout at random. It is about typical people, so the true epsilon may be far "
          "larger: `synthwatch assess` tests the claim on a planted outlier."}};
}

}  // namespace synthwatch
