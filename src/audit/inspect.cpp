#include "synthwatch/inspect.hpp"

#include <fmt/format.h>

#include "base/parallel.hpp"
#include "base/wording.hpp"
#include "persons/cohort.hpp"
#include "table/text.hpp"

namespace synthwatch {

Inspection inspect(std::span<const Table> tables, const ColumnOptions& options, const Control& control) {
  const RunScope scope(control);
  const auto wholes = tabulate(tables.size(), [&](std::size_t i) { return &tables[i]; });
  check_alike(wholes);
  if (tables.empty() || tables.front().linked.empty()) {
    ColumnOptions own = options;
    if (own.by.empty() && !tables.empty()) {
      for (const TableLink& link : plan_links(tables.front(), options).tables) own.by = link.key;
    }
    return inspect_columns(wholes, own);
  }
  const LinkPlan plan = plan_links(tables.front(), options);
  check_linked_names(options, plan, wholes);
  Inspection all{.relationships = plan.relationships};
  for (const Table* whole : wholes) {
    const Owners owners = find_owners(*whole, plan);
    all.notes.push_back(fmt::format("{} holds {}.", whole->source, counted(owners.persons(), "person")));
    std::ranges::copy(owners.notes, std::back_inserter(all.notes));
  }
  for (std::size_t place = 0; place < plan.tables.size(); ++place) {
    const TableLink& link = plan.tables[place];
    if (link.is_lookup()) {
      all.notes.push_back(
          fmt::format("The table {} belongs to no person, and is not attacked.", quoted_name(link.name)));
      continue;
    }
    auto alike = tabulate(wholes.size(), [&](std::size_t i) { return find_table(*wholes[i], link.name); });
    std::erase(alike, nullptr);
    Inspection own = inspect_columns(alike, options_within(options, plan, place, alike));
    for (InspectedColumn& column : own.columns) all.columns.emplace_back(std::move(column)).table = link.name;
    std::ranges::move(own.notes, std::back_inserter(all.notes));
  }
  return all;
}

}  // namespace synthwatch
