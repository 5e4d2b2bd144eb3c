#include <fmt/format.h>

#include "base/wording.hpp"
#include "model/holdings.hpp"
#include "sections/reconstruction/section.hpp"

namespace synthwatch {
namespace {

std::vector<std::string> reconstruction_row(const std::string& name, const ReconstructionAttack& attack,
                                            bool near) {
  const auto recall = near ? &GuessScore::near_recall : &GuessScore::recall;
  return {name,
          whole(attack.guesses),
          whole(near ? attack.near_hits : attack.hits),
          attack.guesses == 0 ? "no guess" : percent(near ? attack.near_precision : attack.precision),
          percent(attack.*recall),
          attack.control ? percent((*attack.control).*recall) : "no holdout"};
}

Grid reconstruction_grid(const ReconstructionFigures& figures, bool near) {
  Grid grid{.header = {"Attack", "Guesses", near ? "Near hits" : "Hits", "Precision", "Recall",
                       "Recall on the holdout"},
            .on_terminal = !near};
  for (const auto& [name, attack] : figures.attacks)
    grid.rows.push_back(reconstruction_row(name, attack, near));
  grid.rows.push_back(reconstruction_row("the release's own rows", figures.release_rows, near));
  return grid;
}

std::string reconstruction_summary(const ReconstructionFigures& figures, const AuditResult& result) {
  const auto best = std::ranges::max_element(figures.attacks, {}, [](const auto& named) {
    return std::pair(named.second.hits, named.second.near_hits);
  });
  const std::string rows = counted(figures.real_rows, "distinct training row") +
                           (figures.is_oversampled ? " of the oversampled class" : "");
  if (best == figures.attacks.end() || best->second.near_hits == 0) {
    return fmt::format(
        "The attacks rebuilt none of the {}. That is no sign of safety: they need several release rows on "
        "one segment, and they fail on releases that other attacks break.",
        rows);
  }
  if (result.verdict == Verdict::no_leak_found && !leaks_by(FindingKind::reconstruction, result))
    return "The attacks' guesses did not match the training table clearly better than the holdout.";
  const auto& [name, attack] = *best;
  const std::string control =
      attack.control ? fmt::format("Of the holdout, which shows what chance does, they match {} and {}.",
                                   percent(attack.control->recall), percent(attack.control->near_recall))
                     : "Without a holdout to show what chance matches, these are figures and not a finding.";
  return fmt::format(
      "Of the {}, the guesses of {} match {} exactly and {} at least nearly. {} A low figure is no sign of "
      "safety.",
      rows, name, percent(attack.recall), percent(attack.near_recall), control);
}

}  // namespace

Passage describe(const ReconstructionFigures& figures, const AuditResult& result) {
  Passage passage{.title = "Reconstruction",
                  .summary = reconstruction_summary(figures, result),
                  .grids = {reconstruction_grid(figures, false), reconstruction_grid(figures, true)}};
  passage.paragraphs = {
      fmt::format(
          "SMOTE, and Avatar with few neighbours, put each release row on a segment between real rows. The "
          "attacks look for the ends of those segments in {}. recon_smote guesses where three lines meet. "
          "recon_segments also tries close pairs and the release's own rows, and keeps what a filter, taught "
          "by runs of the generator, expects to be right. The guesses are counted and thrown away.",
          counted(figures.blended_columns, "column")),
      fmt::format("A hit equals a real row at its printed precision. A near hit is off by one printed step, "
                  "or on average by a hundredth of a standard deviation, and may have a quarter of its "
                  "categories wrong; {} of the real rows are that near to another. Precision is the share of "
                  "the guesses that are right, and recall the share of the real rows that are found.",
                  percent(figures.near_twin_share))};
  for (const auto& [name, attack] : figures.attacks)
    passage.paragraphs.push_back(fmt::format("For {}, the attacker holds {}.", name,
                                             holdings_of(attack.attacker, FindingKind::reconstruction)));
  passage.paragraphs.emplace_back(
      "The tables count equal rows once. A finding counts every person, so its shares can differ.");
  if (figures.searched_share < 1) {
    passage.summary +=
        fmt::format(" Only one region, {} of the release, was searched, so recall is understated.",
                    percent(figures.searched_share));
  }
  return passage;
}

}  // namespace synthwatch
