// Whether an identifier points from a release row to a person: by its value or, for a counter, by like rows.

#include <fmt/format.h>

#include "measures/counters.hpp"
#include "sections/checks/direct_checks.hpp"
#include "sections/checks/text_checks.hpp"
#include "table/text.hpp"

namespace synthwatch {
namespace {

/// Returns whether rows with equal numbers are clearly alike.
bool test_counter(const Case& audited, const Series& real, const Series& released, Evidence& evidence) {
  const auto order = compare_by_counter(audited.train.features, real, audited.release.features, released);
  const std::string& name = released.field->name;
  const std::string message = fmt::format(
      "Rows of the release resemble the training rows with the same number in {}, so that number points to "
      "the real person. Remove the column and shuffle the rows.",
      quoted_name(name));
  return order && test_alignment(*order, FindingKind::identifiers, message, {name}, evidence);
}

/// A counter that only the release has, such as a stored index, may be a real identifier or the real row's
/// place.
void test_new_counters(const Case& audited, Evidence& evidence) {
  for (const Series& released : audited.data->release_only) {
    if (released.field->kind != FieldKind::identifier || !is_counter(released)) continue;
    const auto first = static_cast<double>(first_number(released));
    const auto place = [&](std::size_t row) { return first + static_cast<double>(row); };
    test_counter(audited, {std::make_shared<const Field>(), tabulate(audited.train.features.rows, place)},
                 released, evidence);
    for (const Series& real : audited.train.excluded.columns) test_counter(audited, real, released, evidence);
  }
}

SearchedTable searched_table(const Case& audited, bool holdout_is_fit) {
  SearchedTable table{.train = {&audited.raw->train, persons_of(audited.train)},
                      .release = &audited.raw->synthetic,
                      .columns = audited.data->columns};
  if (holdout_is_fit && audited.raw->holdout)
    table.holdout = {&*audited.raw->holdout, persons_of(*audited.holdout)};
  return table;
}

}  // namespace

Named<IdentifierCheck> check_identifiers(const Case& audited, bool holdout_is_fit, Evidence& evidence) {
  Named<IdentifierCheck> checks;
  if (audited.raw != nullptr)
    checks = check_text(std::array{searched_table(audited, holdout_is_fit)}, evidence);
  for (std::size_t column = 0; column < audited.train.excluded.width(); ++column) {
    const Series& real = audited.train.excluded.columns[column];
    const Series& released = audited.release.excluded.columns[column];
    const bool is_released = !std::ranges::all_of(released.values, is_missing);
    if (!is_released || !(is_counter(real) || is_counter(released))) continue;
    auto known = std::ranges::find(checks, real.field->name, &Named<IdentifierCheck>::value_type::first);
    IdentifierCheck& check =
        (known != checks.end() ? *known : checks.emplace_back(real.field->name, IdentifierCheck())).second;
    if (check.leaks) continue;
    check.is_counter = true;
    check.leaks = test_counter(audited, real, released, evidence);
    check.values = find_matches(cell_keys(audited.train, real.values),
                                cell_keys(audited.release, released.values), nullptr)
                       .figures;
  }
  if (audited.data != nullptr) test_new_counters(audited, evidence);
  return checks;
}

}  // namespace synthwatch
