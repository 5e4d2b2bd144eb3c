// Whether a row's place points to a person.

#include <fmt/format.h>

#include "base/wording.hpp"
#include "sections/checks/direct_checks.hpp"

namespace synthwatch {
namespace {

constexpr double aligned_by_chance = 1.0 / OrderEvidence::compared;

}  // namespace

bool test_alignment(const OrderEvidence& order, FindingKind kind, const std::string& message,
                    const std::vector<std::string>& columns, Evidence& evidence) {
  evidence.direct_tests.push_back({{.kind = kind,
                                    .message = message,
                                    .attacker = Knowledge::release,
                                    .size = order.excess,
                                    .p_value = order.p_value,
                                    .columns = columns}});
  const bool is_clear = order.p_value < flagging_p_value;
  if (is_clear)
    evidence.flags.push_back({kind == FindingKind::row_order ? "row_order" : "identifier", order.train_rows});
  return is_clear;
}

Section<RowOrderCheck> check_row_order(const Case& audited, Evidence& evidence) {
  const std::optional<OrderEvidence> order =
      compare_order_by_column(audited.train.features, audited.release.features);
  if (!order)
    return {.not_assessed = "It needs 18 rows in each table, and a column by which they are not sorted."};
  const std::vector<std::string> columns = names_of_columns(audited.train.features, order->columns);
  const std::string message = fmt::format(
      "The release keeps the training table's row order{}, so a row's place points to the real person: {} of "
      "its rows are nearer to the training row in their place than to the 8 around it, against {} by chance. "
      "Shuffle the rows.",
      columns.empty() ? "" : " in " + listed(columns), percent(order->aligned.value),
      percent(aligned_by_chance));
  return {RowOrderCheck{test_alignment(*order, FindingKind::row_order, message, columns, evidence),
                        order->aligned, aligned_by_chance}};
}

}  // namespace synthwatch
