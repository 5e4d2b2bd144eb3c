#include <fmt/format.h>

#include "base/wording.hpp"
#include "sections/linkage/section.hpp"

namespace synthwatch {

namespace {

RowPlot linkage_plot(const LinkageFigures& figures) {
  RowPlot plot{
      .title = figures.simulated ? "Rows traced, in a simulated release" : "Rows traced to their person",
      .caption = "Lines are 95% intervals. `random` guesses blindly.",
      .x = {.title = "Guesses that are right", .low = 0, .is_share = true, .least_high = 0.1},
      .legend = {"all guesses", "the most confident tenth"}};
  for (const auto& [name, attack] : figures.attacks)
    plot.rows.push_back({name, {attack.rate, attack.confident_rate}});
  return plot;
}

}  // namespace

Passage describe(const LinkageFigures& figures, const AuditResult& /*result*/) {
  Passage passage{.title = "Linkage"};
  Grid grid{.header = {"Attack", "Right", "Most confident tenth", "Links", "The attacker holds"}};
  bool is_sampled = false;
  bool knows_generator = false;
  for (const auto& [name, attack] : figures.attacks) {
    grid.rows.push_back({name, percent(attack.rate), percent(attack.confident_rate),
                         whole(static_cast<double>(attack.guesses)), describe(attack.attacker)});
    if (attack.attacker == Knowledge::real_table_and_generator) {
      knows_generator = true;
      is_sampled = attack.guesses < figures.release_rows;
    }
    if (name != figures.headline) continue;
    passage.summary = fmt::format(
        "The best attack, {}, is right in {} of its links between release rows and real rows. Chance is 1 in "
        "{}.",
        name, percent(attack.rate), whole(static_cast<double>(figures.real_rows)));
  }
  passage.paragraphs.emplace_back(
      "Each attack says which real row a release row was made from. This is not linkability, which joins two "
      "real "
      "records of one person. The release is shuffled first, so the order of the files cannot help.");
  if (figures.simulated) {
    passage.summary =
        "Measured on a release simulated with the declared method, not on yours. " + passage.summary;
    passage.paragraphs.push_back(
        fmt::format("The simulation used {}. These figures describe the method and do not count towards the "
                    "verdict. Give {} to measure the release itself.",
                    counted(figures.real_rows, "training row"), "links"_option));
  } else {
    passage.paragraphs.push_back(
        fmt::format("The control is the same guesses against permuted links (p = {:.2g}, allowing for all "
                    "the attacks). Linkage at chance does not clear a release.",
                    figures.p_value.value_or(1)));
  }
  if (is_sampled) {
    passage.paragraphs.push_back(
        fmt::format("Only some of the release's rows were linked. The assignment attack gains from linking "
                    "all of them: set {} to 'all'.",
                    "targets"_option));
  }
  if (!knows_generator)
    passage.summary +=
        advice(" Give {} to add the stronger attacks that know the generator.", "method"_option);
  passage.grids.push_back(std::move(grid));
  passage.plots = {linkage_plot(figures)};
  return passage;
}

}  // namespace synthwatch
