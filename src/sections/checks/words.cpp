#include <fmt/format.h>

#include <algorithm>

#include "base/wording.hpp"
#include "sections/checks/section.hpp"

namespace synthwatch {
namespace {

std::vector<std::string> reappearance_row(const std::string& name, const Reappearance& figures, Unit unit) {
  const bool of_rows = unit == Unit::row;
  return {name,
          fmt::format("{} of {}", percent(figures.train_share.value), of_rows ? "training rows" : "members"),
          figures.holdout_share ? fmt::format("{} of {}", percent(figures.holdout_share->value),
                                              of_rows ? "holdout rows" : "non-members")
                                : fmt::format("{} have a twin", percent(figures.twin_share))};
}

template <class Figures, class Cells>
void add_check(Grid& grid, const std::string& name, const Section<Figures>& section, const Cells& cells) {
  if (!section.figures) {
    grid.rows.push_back({name, "not assessed: " + section.not_assessed});
    return;
  }
  const auto [found, chance] = cells(*section.figures);
  grid.rows.push_back({name, found, chance});
}

std::string copies_summary(const ChecksFigures& figures, const AuditResult& result) {
  // Coarse tables have many equal rows, which would alarm the reader of a pass for nothing.
  if (result.verdict == Verdict::no_leak_found && result.tolerated.empty())
    return "Nothing that was looked for comes back in the release more often than chance explains.";
  const Reappearance& copies = figures.copies;
  std::string text = "No training row is copied exactly.";
  if (copies.train_rows > 0) {
    text = fmt::format(
        "{} of the {} in the release exactly, where chance gives {}.", percent(copies.train_share.value),
        result.unit == Unit::person ? "members have a row, or their whole profile," : "training rows are",
        percent(copies.holdout_share ? copies.holdout_share->value : copies.twin_share));
  }
  if (const auto& near = figures.near_copies.figures; near && near->members.value > 0) {
    text += fmt::format(" {} of the members have a copy or near copy, against {} of the non-members.",
                        percent(near->members.value), percent(near->non_members.value));
  }
  std::vector<std::string> excluded;
  for (const auto& [name, check] : figures.identifiers) excluded.push_back(name);
  return excluded.empty() ? text
                          : fmt::format("{} That leaves aside {}, checked apart.", text, listed(excluded, 8));
}

}  // namespace

Passage describe(const ChecksFigures& figures, const AuditResult& result) {
  Grid grid{.header = {"Check", "Found", "By chance"},
            .rows = {reappearance_row("Exact copies", figures.copies, result.unit)},
            .on_terminal = true};
  add_check(grid, "Near copies", figures.near_copies, [](const NearCopies& near) {
    return std::pair(percent(near.members.value) + " of members",
                     percent(near.non_members.value) + " of non-members");
  });
  add_check(grid, "Row order", figures.row_order, [](const RowOrderCheck& order) {
    return std::pair(percent(order.aligned.value) + " of rows line up", percent(order.chance));
  });

  for (const auto& [name, check] : figures.identifiers) {
    const std::string title = fmt::format("Values of '{}'", name);
    if (check.is_counter) {
      grid.rows.push_back({title, check.leaks ? "a counter: rows with equal numbers are alike"
                                              : "a counter: rows with equal numbers are not alike"});
    } else {
      grid.rows.push_back(reappearance_row(title, check.values, result.unit));
    }
  }
  const auto fitness_cells = [](const FitnessCheck& check) {
    return std::pair(fmt::format("{}: AUC {:.2f}, {} shared", check.is_fit ? "fit" : "unfit", check.auc.value,
                                 counted(check.shared_rows, "row")),
                     fmt::format("AUC 0.50, {} shared", whole(check.expected_shared_rows)));
  };
  add_check(grid, "Holdout", figures.holdout, fitness_cells);
  if (figures.reference.figures) add_check(grid, "Reference", figures.reference, fitness_cells);

  return {.title = "Direct checks",
          .summary = copies_summary(figures, result),
          .paragraphs =
              {"Copies, rare values, identifiers and row order are checked on every row. A near copy is a "
               "release row five times nearer to a person than any other real row. The holdout is "
               "fit if it cannot be told from the training table without the release, and shares "
               "no more rows with it than a random split would."},
          .grids = {grid}};
}

}  // namespace synthwatch
