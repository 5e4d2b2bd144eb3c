#include "synthwatch/split.hpp"

#include <cmath>

#include "base/fail.hpp"
#include "base/random.hpp"
#include "base/wording.hpp"
#include "options/values.hpp"
#include "persons/cohort.hpp"
#include "persons/repeats.hpp"
#include "verdict/verdict.hpp"

namespace synthwatch {
namespace {

/// Nothing if the table cannot be typed as it is: dividing it does not need that, and the audit will say why.
std::optional<RepeatedPersons> repeats_in(const Table& real, const ColumnOptions& columns) {
  try {
    return find_repeated_persons(align(std::array{&real}, 1, columns).tables);
  } catch (const Error&) {
    return {};
  }
}

}  // namespace

Split split(const Table& real, const SplitOptions& options) {
  const CallerScope caller(Command::split);
  check_settings({.assess = {.holdout_share = options.holdout_share}}, Command::split);
  const ColumnOptions columns{.ignore = options.ignore, .by = options.by, .schema = options.schema};
  const LinkPlan plan = plan_links(real, columns);
  const bool is_by_row = plan.tables.empty();
  if (!is_by_row) check_linked_names(columns, plan, std::array{&real});
  const Owners owners = is_by_row ? Owners{.of_rows = {first_indices(real.rows())}} : find_owners(real, plan);
  if (!is_by_row) check_keys_meet(real, plan, owners);
  const std::size_t persons = is_by_row ? real.rows() : owners.persons();
  const char* unit = is_by_row ? "row" : "person";
  if (persons < 2) fail("{}: a split needs at least two {}s", real.source, unit);
  const auto held = std::clamp<std::size_t>(
      std::llround(options.holdout_share * static_cast<double>(persons)), 1, persons - 1);
  const Indices place = Random(options.seed, "split").sample(persons);

  const auto part_of = [&](const Table& table, const Indices& person, bool holdout) {
    return take_rows(table, indices_where(person.size(), [&](std::size_t row) {
                       return (place[person[row]] < held) == holdout;
                     }));
  };
  const auto side = [&](bool holdout) {
    if (real.linked.empty()) return part_of(real, owners.of_rows.front(), holdout);
    Table whole{.source = real.source};
    for (std::size_t i = 0; i < plan.tables.size(); ++i) {
      const Table& table = *find_table(real, plan.tables[i].name);
      whole.linked.push_back(plan.tables[i].is_lookup() ? table : part_of(table, owners.of_rows[i], holdout));
      if (whole.linked.back().rows() == 0)
        fail("all rows of {} fall on one side; try another {}, or leave the table out", table.source,
             "seed"_option);
    }
    return whole;
  };
  Split parts{side(false), side(true), persons - held, held, owners.notes};
  if (const std::size_t smaller = std::min(held, persons - held); smaller < fewest_to_clear) {
    parts.warnings.push_back(fmt::format(
        "The {} has only {}, and clearing a release takes {} on each side. {}",
        smaller == held ? "holdout" : "training part", counted(smaller, unit), fewest_to_clear,
        persons < 2 * fewest_to_clear
            ? "No split of this table can do that: an audit can show a leak, but not clear the release."
            : fmt::format("Set {} nearer to 0.5.", "holdout_share"_option)));
  }
  if (const auto repeats = is_by_row && options.looks_for_persons ? repeats_in(real, columns) : std::nullopt)
    parts.warnings.push_back(describe(*repeats) +
                             " Otherwise they fall on both sides, and such a holdout clears nothing.");
  return parts;
}

}  // namespace synthwatch
