// Checks on what points from a release row straight to a person: an identifier, or the row's place.

#include <fmt/core.h>

#include "base/wording.hpp"
#include "measures/counters.hpp"
#include "sections/checks/direct_checks.hpp"
#include "stats/intervals.hpp"

namespace synthwatch {
namespace {

constexpr double aligned_by_chance = 1.0 / OrderEvidence::compared;

constexpr std::size_t namesakes_by_chance = 2;

/// Adds the test of an alignment, and returns whether it is clear.
bool test_alignment(const OrderEvidence& order, FindingKind kind, const std::string& message,
                    const std::vector<std::string>& columns, Evidence& evidence) {
  const Estimate chance{aligned_by_chance, aligned_by_chance, aligned_by_chance};
  evidence.direct_tests.push_back({{.kind = kind,
                                    .message = message,
                                    .attacker = Knowledge::release,
                                    .size = excess_share(order.aligned, chance),
                                    .p_value = order.p_value,
                                    .columns = columns}});
  const bool is_clear = order.p_value < flagging_p_value;
  if (is_clear)
    evidence.flags.push_back({kind == FindingKind::row_order ? "row_order" : "identifier", order.train_rows});
  return is_clear;
}

/// A rate cannot show a handful of real values. But where no two real people share one, and the release has
/// none of the holdout's, chance has no way to supply them. Returns whether that makes a finding.
bool test_handful(const Matches& matches, const std::string& column, const std::string& message,
                  Evidence& evidence) {
  const Reappearance& figures = matches.figures;
  if (matches.train_persons == 0 || figures.twin_share > 0 ||
      (figures.holdout_share && figures.holdout_share->value > 0))
    return false;
  if (matches.train_persons <= namesakes_by_chance) {
    evidence.limits.push_back(
        fmt::format("The release repeats the real '{}' of {}. So few may be namesakes.", column,
                    counted(matches.train_persons, "person")) +
        advice(" Find them with {} (flag `identifier`), remove them from the release and audit again.",
               "records"_option));
    return false;
  }
  evidence.direct_tests.push_back({{.kind = FindingKind::identifiers,
                                    .message = message,
                                    .attacker = Knowledge::release,
                                    .size = figures.train_share,
                                    .columns = {column}}});
  return true;
}

}  // namespace

IdentifierCheck check_identifier(const Case& audited, std::size_t column, bool holdout_is_fit,
                                 Evidence& evidence) {
  const Series& real = audited.train.excluded.columns[column];
  const Series& released = audited.release.excluded.columns[column];
  const std::string& name = real.field->name;
  const Keys holdout = audited.holdout != nullptr
                           ? cell_keys(*audited.holdout, audited.holdout->excluded.columns[column].values)
                           : Keys();
  const bool has_control = !holdout.entries.empty();
  Matches matches =
      find_matches(cell_keys(audited.train, real.values), cell_keys(audited.release, released.values),
                   has_control ? &holdout : nullptr);
  IdentifierCheck check{.is_counter = is_counter(real) || is_counter(released), .values = matches.figures};
  if (check.is_counter) {
    const auto order = compare_by_counter(audited.train.features, real, audited.release.features, released);
    const std::string message = fmt::format(
        "Rows of the release resemble the training rows with the same number in '{}', so that number points "
        "to the real person. Remove the column and shuffle the rows.",
        name);
    check.leaks = order && test_alignment(*order, FindingKind::identifiers, message, {name}, evidence);
    return check;
  }
  // Numbers that fill much of their range never repeat by design, yet made-up ones would meet them.
  const double met_by_chance = fill_of_range(released);
  if (3 * met_by_chance >= check.values.train_share.value)
    matches.p_against_twins = matches.p_holdout_against_twins = 1;
  const bool has_fit_holdout = holdout_is_fit && has_control;
  const std::string message =
      fmt::format("The release repeats the real '{}' of {} ({}), {}. Remove the column.", name,
                  counted(check.values.train_rows, "training row"), percent(check.values.train_share.value),
                  chance_clause(check.values, has_fit_holdout));
  check.leaks =
      test_matches(matches, {.kind = FindingKind::identifiers, .message = message, .columns = {name}},
                   has_fit_holdout, evidence);
  const bool is_sparse = met_by_chance * static_cast<double>(real.values.size()) < 0.02;
  if (is_sparse && test_handful(matches, name, message, evidence)) check.leaks = true;
  if (check.leaks || (is_sparse && matches.train_persons <= namesakes_by_chance))
    evidence.flags.push_back({"identifier", matches.train_rows});
  return check;
}

Section<RowOrderCheck> check_row_order(const Case& audited, Evidence& evidence) {
  const std::optional<OrderEvidence> order = compare_order(audited.train.features, audited.release.features);
  if (!order)
    return {.not_assessed = "It needs 18 rows in each table, and a column by which they are not sorted."};
  const std::string message = fmt::format(
      "The release keeps the training table's row order, so a row's place points to the real person: {} of "
      "its rows are nearer to the training row in their place than to the 8 around it, against {} by chance. "
      "Shuffle the rows.",
      percent(order->aligned.value), percent(aligned_by_chance));
  return {RowOrderCheck{test_alignment(*order, FindingKind::row_order, message, {}, evidence), order->aligned,
                        aligned_by_chance}};
}

}  // namespace synthwatch
