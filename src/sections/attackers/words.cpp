#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/wording.hpp"
#include "sections/attackers/section.hpp"

namespace synthwatch {
namespace {

/// The rungs from the least knowledge to the most, each with the words that complete "An attacker who".
Named<Section<Rung>> rungs_in_words(const AttackersFigures& figures) {
  return {{figures.known.empty() ? "knows only a few of a person's columns"
                                 : "knows only a person's " + listed(figures.known, 4),
           figures.known_columns},
          {"knows a person's whole record", figures.whole_record},
          {"also holds the other candidates' records", figures.candidates}};
}

bool beats_guessing(const AttackersFigures& figures) {
  return std::ranges::any_of(rungs_in_words(figures), [](const auto& named) {
    return named.second.figures && named.second.figures->picked_out.low > headline_fpr;
  });
}

std::string ladder_sentence(const AttackersFigures& figures, const AuditResult& result) {
  if (!figures.candidates.figures) return "Without a holdout, no attacker's success can be measured.";
  const bool has_leak = !leaks_of(result).empty();
  if (!has_leak && !beats_guessing(figures)) {
    return fmt::format(
        "Even an attacker who knows a person's whole record and holds the other candidates' picks out {} of "
        "the "
        "members, which is not clearly more than the 1% of guessing.",
        percent(figures.candidates.figures->picked_out));
  }
  std::vector<std::string> steps;
  for (const auto& [who, rung] : rungs_in_words(figures)) {
    if (!rung.figures) continue;
    const std::string picked = percent(rung.figures->picked_out);
    steps.push_back(steps.empty() ? fmt::format("an attacker who {} picks out {} of the members", who, picked)
                                  : fmt::format("one who {}, {}", who, picked));
  }
  const char* doubt = !has_leak                 ? ", which among so many tests may be chance"
                      : beats_guessing(figures) ? ""
                                                : ", which is not clearly more than the 1% of guessing";
  return fmt::format("At 1% false alarms, {}{}.", fmt::join(steps, "; "), doubt);
}

std::string population_sentence(const AttackersFigures& figures, const PopulationFigures& population) {
  std::vector<std::string> clauses;
  if (const auto& strongest = figures.candidates.figures; strongest && strongest->precision) {
    clauses.push_back(fmt::format("{} of those whom that attacker names are members, against {} by guessing",
                                  percent(*strongest->precision), percent(population.member_share)));
  }
  if (const auto& disclosure = population.identity_disclosure.figures) {
    const Estimate& risk = disclosure->risk;
    clauses.push_back(fmt::format(
        "the identity disclosure risk is {:.3f}{}, {} the customary {}", risk.value,
        disclosure->control ? fmt::format(" ({:.3f} for non-members)", disclosure->control->value) : "",
        risk.high < disclosure->threshold  ? "below"
        : risk.low > disclosure->threshold ? "above"
                                           : "close to",
        disclosure->threshold));
  }
  return clauses.empty() ? "" : fmt::format(" In the whole population, {}.", fmt::join(clauses, "; "));
}

void add_ladder(const AttackersFigures& figures, Passage& passage) {
  Grid grid{{"An attacker who", "picks out, at 1% false alarms"}};
  if (figures.population.figures) grid.header.emplace_back("is right, in the population");
  for (const auto& [who, rung] : rungs_in_words(figures)) {
    if (!rung.figures) continue;
    grid.rows.push_back({who, percent(rung.figures->picked_out)});
    if (rung.figures->precision) grid.rows.back().push_back(percent(*rung.figures->precision));
  }
  passage.grids.push_back(std::move(grid));
  passage.paragraphs.emplace_back(
      "Each attacker holds the release and perhaps a sample of the population, and asks whether somebody was "
      "in "
      "the training table. The last also has the records of everybody else who might have been, and may know "
      "the answer for most of them. Each uses the attack that did best on other people, so the choice adds "
      "no "
      "luck. A few copied rows or real names are too few to show here: the direct checks count those.");
  if (!figures.known_columns.figures) {
    passage.paragraphs.push_back("An attacker who knows only part of a record was not assessed. " +
                                 figures.known_columns.not_assessed);
  }
}

void add_precision(const AttackersFigures& figures, const PopulationFigures& population, Passage& passage) {
  const std::optional<Rung>& strongest = figures.candidates.figures;
  if (!strongest || !strongest->precision) return;
  std::string text = fmt::format(
      "'Is right' is the share of the named who are members, if the attacker tries all {} people and those "
      "outside the table are like the holdout. An attacker who has a reason to suspect somebody is right "
      "more "
      "often.",
      whole(static_cast<double>(population.size)));
  if (beats_guessing(figures)) {
    const double surest = population.least_precision_of_surest.value_or(0);
    text += fmt::format(
        " So is one who names only the surest cases: {}perhaps always, since no holdout can measure very "
        "rare "
        "false alarms.",
        surest > strongest->precision->value ? fmt::format("at least {} of the time, and ", percent(surest))
                                             : "");
  }
  passage.paragraphs.push_back(text);
}

void add_disclosure(const Section<IdentityDisclosure>& section, Passage& passage) {
  if (!section.figures) {
    passage.paragraphs.push_back("The identity disclosure risk was not assessed. " + section.not_assessed);
    return;
  }
  const IdentityDisclosure& disclosure = *section.figures;
  const auto in_full = [](const Estimate& figure) {
    return fmt::format("{:.3f} ({:.3f} to {:.3f})", figure.value, figure.low, figure.high);
  };
  Grid grid{{"Identity disclosure risk", "from 0 to 1"}, {{"Members", in_full(disclosure.risk)}}};
  if (disclosure.control) grid.rows.push_back({"Non-members (control)", in_full(*disclosure.control)});
  grid.rows.push_back(
      {"Members, if nobody outside the table is like them", fmt::format("{:.3f}", disclosure.at_most)});
  passage.grids.push_back(std::move(grid));
  passage.paragraphs.push_back(fmt::format(
      "The identity disclosure risk (El Emam, Mosquera and Bass, 2020) is the chance that a release row "
      "matches a person's known columns, points to that person and not to somebody like them, and tells "
      "something new about them. How many are alike in the population is estimated from the real table. "
      "Matches by chance count too, so it neither clears nor accuses a release: compare it with the control. "
      "The customary {} is a limit for this risk alone. {} is another quantity: the share of the members "
      "that "
      "a finding may concern, beyond chance.",
      disclosure.threshold, "tolerate"_option));
}

}  // namespace

Passage describe(const AttackersFigures& figures, const AuditResult& result) {
  Passage passage{.title = "To whom", .summary = ladder_sentence(figures, result)};
  if (figures.candidates.figures) add_ladder(figures, passage);
  if (const auto& population = figures.population.figures) {
    passage.summary += population_sentence(figures, *population);
    add_precision(figures, *population, passage);
    add_disclosure(population->identity_disclosure, passage);
  }
  warn_if_unfit(passage, result);
  return passage;
}

}  // namespace synthwatch
