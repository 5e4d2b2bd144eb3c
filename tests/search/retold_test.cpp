#include <gmock/gmock.h>

#include "search/facts.hpp"
#include "sections/checks/text_checks.hpp"
#include "support/people.hpp"

namespace synthwatch {
namespace {

/// Members are numbered from 0, the holdout's persons from here, and strangers from twice this.
constexpr std::size_t patients = 200;

std::string birth_date(std::size_t person) {
  return fmt::format("{}-{:02}-{:02}", 1930 + mix_hash(5, person) % 70, 1 + mix_hash(6, person) % 12,
                     1 + mix_hash(7, person) % 28);
}

std::string bill(std::size_t person) {
  return fmt::format("{}.{:02}", 100 + mix_hash(8, person) % 5000, mix_hash(9, person) % 100);
}

std::string zip(std::size_t person) {
  return std::to_string(10'000 + mix_hash(10, person) % 90'000);
}

std::string story(std::size_t person) {
  return fmt::format("Born {}, lives in {}, billed {}.", birth_date(person), zip(person), bill(person));
}

using Cells = std::vector<std::pair<std::string, people::Cell>>;

/// The release is a table that is only searched. Its first `leaked` rows are members'.
Evidence evidence_of(const Cells& real, const std::string& type, const Cells& released, std::size_t leaked) {
  Table train;
  Table holdout;
  Table release;
  std::vector<ColumnRecord> records;
  for (const auto& [header, cell] : real) {
    train.columns.push_back(people::column(header, 0, patients, cell));
    holdout.columns.push_back(people::column(header, patients, patients, cell));
    records.push_back({header, type});
  }
  for (const auto& column : released) {
    release.columns.push_back(people::column(column.first, 0, patients, [&](std::size_t row) {
      return column.second(row < leaked ? row : 2 * patients + row);
    }));
  }
  const Indices persons = first_indices(patients);
  Evidence evidence;
  check_text(std::array{SearchedTable{"", {&train, persons}, {&holdout, persons}, nullptr, records},
                        SearchedTable{.release = &release}},
             evidence);
  return evidence;
}

Evidence retelling(const Cells& released, std::size_t leaked) {
  return evidence_of({{"born", birth_date}, {"bill", bill}, {"zip", zip}}, "number", released, leaked);
}

bool accuses(const Evidence& evidence) {
  return std::ranges::any_of(evidence.direct_tests,
                             [](const DirectTest& test) { return test.finding.p_value.value_or(0) < 0.001; });
}

TEST(Facts, AreTheSameInAnyNotation) {
  const auto cells = facts_of(text_column("", std::vector<std::string>{"1980-02-01", "3251.4", "Stage II"}));
  for (const std::string text : {"born 1st February 1980, stage ii, $3,251.40", "02/01/80|3251,4|STAGE_II",
                                 "19800201 stage-II 3.251,40", "Feb 1, 1980: 03251.4 (stage II)"}) {
    std::vector<Fact> facts;
    add_facts(Spelling(text), facts);
    EXPECT_THAT(facts, testing::IsSupersetOf(cells)) << text;
  }
}

TEST(RetoldRows, AreFoundInNotesAndInRenamedColumns) {
  for (const Cells& released :
       {Cells{{"note", story}}, Cells{{"a", birth_date}, {"b", bill}}, Cells{{"a", bill}}}) {
    EXPECT_TRUE(accuses(retelling(released, patients / 8)));
    const Evidence fresh = retelling(released, 0);
    EXPECT_FALSE(accuses(fresh));
    EXPECT_THAT(fresh.limits, testing::IsEmpty());
  }
}

TEST(RetoldRows, OneThatIsUnmistakableStopsAPassAndThreeAreAFinding) {
  const Cells real{
      {"born", birth_date}, {"bill", bill}, {"zip", zip}, {"paid", [](std::size_t i) { return bill(~i); }}};
  const Cells released{{"note", story}, {"sum", real.back().second}};
  EXPECT_THAT(evidence_of(real, "number", released, 1).limits, testing::SizeIs(1));
  EXPECT_TRUE(accuses(evidence_of(real, "number", released, 3)));
}

TEST(Identities, SeveralCluesOfOnePersonAreNoNamesake) {
  const Cells real{{"id", people::id}, {"phone", people::phone}};
  const Evidence both = evidence_of(real, "identifier", real, 1);
  EXPECT_TRUE(accuses(both));
  EXPECT_THAT(both.limits, testing::IsEmpty());
  EXPECT_FALSE(accuses(evidence_of(real, "identifier", {real[0]}, 1)));
  EXPECT_FALSE(accuses(evidence_of(real, "identifier", real, 0)));
}

}  // namespace
}  // namespace synthwatch
