#include "search/left_out.hpp"

#include <gmock/gmock.h>

#include "support/people.hpp"
#include "synthwatch/demo.hpp"

namespace synthwatch {
namespace {

std::string line_of(const Table& table, std::size_t row, const std::string& separator) {
  std::string line;
  for (const Column& column : table.columns) line += cell_text(column, row) + separator;
  return line;
}

LeftOutRows rows_in(const Table& train, std::vector<std::string> left_out) {
  Table release = simulate_trial(10, 2);
  release.left_out = std::move(left_out);
  return find_left_out_rows({.train = {&train, first_indices(train.rows())}, .release = &release});
}

TEST(LeftOutRows, RealRowsAreFoundWithAnySeparator) {
  Table train = simulate_trial(300, 1);
  train.columns.erase(train.columns.begin(), train.columns.begin() + 3);  // Only numbers are left.
  const auto found =
      rows_in(train, {line_of(train, 4, ";") + "\n" + line_of(train, 7, " "), "# " + line_of(train, 9, ",")});
  EXPECT_THAT(found.train_rows, testing::ElementsAre(4, 7, 9));
}

TEST(LeftOutRows, ATitleAndTotalsAreNothing) {
  const auto found =
      rows_in(simulate_trial(300, 1), {"Synthetic trial, version 2.1, made 2031-04-05 12:30",
                                       "Total,,,18300,51000.5,23411.2,75,43800,1540.11,24012,40100,700,91",
                                       "1 = male, 2 = female", "(300 rows affected)"});
  EXPECT_THAT(found.train_rows, testing::IsEmpty());
  EXPECT_EQ(found.data_lines, 0);
}

TEST(LeftOutRows, OtherRowsOfDataAreCountedSinceNoAttackSawThem) {
  const Table strangers = simulate_trial(8, 3);
  const auto found = rows_in(simulate_trial(300, 1),
                             tabulate(8, [&](std::size_t row) { return line_of(strangers, row, "|"); }));
  EXPECT_THAT(found.train_rows, testing::IsEmpty());
  EXPECT_EQ(found.data_lines, 8);
}

TEST(LeftOutRows, AFewColumnsOfBareNumbersAreData) {
  EXPECT_EQ(rows_in(simulate_trial(300, 1), {"# 61 172.5 80.1", "# 47 158.0 66.3"}).data_lines, 2);
}

TEST(Headers, ThatHoldARareWordOfANameAreHidden) {
  const Table train{.columns = {people::column("name", 0, 300, [](std::size_t person) {
                      return person == 0 ? "Ann Lee" : "Doctor " + people::name(person);
                    })}};
  const std::array<std::string, 4> headers{"is_" + people::last_name(5), "name_Lee", "lee_side", "doctor"};
  Table release{.columns = tabulate(4, [&](std::size_t i) { return number_column(headers[i], {1}); })};
  hide_real_values_in_header(release, std::array<const Table*, 1>{&train}, {});
  EXPECT_THAT(release.left_out, testing::ElementsAre(headers[0], headers[1]));
}

TEST(Headers, ThatHoldARareRealValueAreHidden) {
  Table train = simulate_trial(300, 1);
  train.columns.push_back(people::column("name", 0, 300, people::name));
  const std::array<std::string, 3> headers{"name_" + people::name(5), "site_north", "age"};
  Table release{.columns = tabulate(3, [&](std::size_t i) { return number_column(headers[i], {1}); })};
  hide_real_values_in_header(release, std::array<const Table*, 1>{&train}, {});
  EXPECT_THAT(tabulate(3, [&](std::size_t i) { return release.columns[i].name; }),
              testing::ElementsAre("(column 1)", "site_north", "age"));
  EXPECT_THAT(release.left_out, testing::ElementsAre(headers[0]));
}

}  // namespace
}  // namespace synthwatch
