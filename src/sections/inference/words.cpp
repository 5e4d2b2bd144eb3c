#include <fmt/format.h>

#include "base/wording.hpp"
#include "sections/criteria/words.hpp"
#include "sections/inference/section.hpp"

namespace synthwatch {
namespace {

void add_five_neighbours(Passage& passage, const FiveNeighbourTest& test) {
  passage.paragraphs.push_back(
      fmt::format("In the published five-neighbour test, the release predicts {} of the columns better for "
                  "members than {} do. Its authors call more than half a leak, but a harmless release can "
                  "reach that by chance or by being larger, so no finding rests on it. An error is the share "
                  "of wrong levels, or the mean error as a share of the range.",
                  percent(test.share_release_better), counted(test.real_rows, "unseen real row")));
  Grid grid{{"five-neighbour error", "members", "others (control)", "members, from real rows"}};
  for (const auto& [name, errors] : test.columns) {
    grid.rows.push_back({name, percent(errors.members.value), percent(errors.non_members.value),
                         percent(errors.members_from_real_rows.value)});
  }
  passage.grids.push_back(std::move(grid));
}

}  // namespace

Passage describe(const InferenceFigures& figures, const AuditResult& result) {
  Passage passage = describe_criterion(
      figures, result,
      {FindingKind::inference, "secret",
       fmt::format("Can a person's secret be read from the release? The attacker finds the release row that "
                   "is nearest on {} and copies its secret. A category must match, and a measurement within "
                   "5%. Being right is no disclosure if the attack is as often right for other people.",
                   figures.known.empty() ? "all the other columns" : listed(figures.known, 12))});
  Grid& grid = passage.grids[0];
  grid.header.emplace_back("commonest value");
  for (std::size_t i = 0; i < grid.rows.size(); ++i)
    grid.rows[i].push_back(percent(figures.commonest_value.at(i).second));
  if (!figures.constant.empty())
    passage.paragraphs.push_back(
        fmt::format("Not tried, for having one value: {}.", listed(figures.constant, 12)));
  if (figures.five_neighbours) add_five_neighbours(passage, *figures.five_neighbours);
  return passage;
}

}  // namespace synthwatch
