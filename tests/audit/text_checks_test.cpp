#include <gmock/gmock.h>

#include "support/people.hpp"
#include "support/trial.hpp"
#include "synthwatch/report.hpp"

namespace synthwatch {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

constexpr std::size_t named_rows = 200;

/// An independent release of a trial whose real tables have names.
AuditInputs named_trial() {
  const Trial trial(named_rows);
  AuditInputs inputs = trial.inputs(trial.fresh);
  inputs.train.columns.push_back(people::column("name", 0, named_rows, people::name));
  inputs.holdout->columns.push_back(people::column("name", named_rows, named_rows, people::name));
  return inputs;
}

AuditResult checked(const AuditInputs& inputs, const ColumnOptions& columns = {}) {
  AuditOptions options;
  options.only = {"checks"};
  options.columns = columns;
  return audit(inputs, options);
}

std::string row_as_line(const Table& table, std::size_t row) {
  std::string line;
  for (const Column& column : table.columns)
    line += column.name == "name" ? "" : cell_text(column, row) + ";";
  return line;
}

TEST(TextChecks, AFindingNamesTheColumnsCountsThePeopleAndQuotesNobody) {
  AuditInputs inputs = named_trial();
  inputs.synthetic.columns.push_back(people::column("remark", 0, named_rows, [](std::size_t row) {
    return "Ask for " + people::name(row < 30 ? row : 1000 + row);
  }));
  const AuditResult result = checked(inputs, {.ignore = {"remark"}});
  ASSERT_EQ(result.findings.size(), 1) << to_text(result);
  EXPECT_EQ(result.findings[0].kind, FindingKind::identifiers);
  EXPECT_THAT(result.findings[0].columns, ElementsAre("remark", "name"));
  EXPECT_THAT(result.findings[0].message, HasSubstr("'name' of 30 persons (15%) in 'remark'"));
  EXPECT_THAT(to_json(result), Not(HasSubstr(people::last_name(0))));
}

TEST(TextChecks, AHeaderThatHoldsARealValueStopsThePassAndIsNotShown) {
  AuditInputs inputs = named_trial();
  inputs.synthetic.columns.push_back(number_column(people::name(3), std::vector<double>(named_rows, 1)));
  const AuditResult result = checked(inputs);
  EXPECT_THAT(result.limits, testing::Contains(HasSubstr("'name' of 1 person")));
  EXPECT_THAT(to_json(result), Not(HasSubstr(people::last_name(3))));
}

TEST(TextChecks, AnIndexThatGivesEachRowsRealPlaceIsAFinding) {
  const Trial trial(named_rows);
  const Indices places = Random(1, "jitter").sample(named_rows);
  AuditInputs inputs = trial.inputs(trial.leaking(0.5));
  inputs.synthetic.columns.push_back(
      people::column("row_id", 0, named_rows, [&](auto row) { return std::to_string(places[row]); }));
  EXPECT_TRUE(has_finding(checked(inputs), FindingKind::identifiers));
}

TEST(TextChecks, RealRowsOutsideTheTableAreAFindingAndATitleIsNot) {
  AuditInputs inputs = named_trial();
  const std::vector<std::string> limits = checked(inputs).limits;
  inputs.synthetic.left_out = {"Synthetic trial of 200 patients, made on 2031-04-05"};
  EXPECT_EQ(checked(inputs).limits, limits);
  inputs.synthetic.left_out.push_back(row_as_line(inputs.train, 0));
  EXPECT_THAT(checked(inputs).limits, testing::Contains(HasSubstr("1 line outside its table")));
  for (std::size_t row = 1; row < 5; ++row)
    inputs.synthetic.left_out.push_back(row_as_line(inputs.train, row));
  EXPECT_TRUE(has_finding(checked(inputs), FindingKind::copies));
}

}  // namespace
}  // namespace synthwatch
