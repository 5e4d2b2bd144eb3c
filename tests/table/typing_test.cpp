#include <fmt/format.h>

#include "base/random.hpp"
#include "table/limits.hpp"
#include "table/tables.hpp"

namespace synthwatch::table_tests {
namespace {

using std::to_string;

Table single(const Texts& cells, const std::string& name = "x") {
  return {.source = "t", .columns = {text_column(name, cells)}};
}

Texts repeated(const Texts& cells, std::size_t rows = 60) {
  return tabulate(rows, [&](std::size_t i) { return cells[i % cells.size()]; });
}

/// The type of a column of 200 rows, beside one that is surely a feature.
template <class Cell>
std::string type_of(const std::string& name, const Cell& cell) {
  Table table = single(tabulate(200, cell), name);
  table.columns.push_back(text_column("other", repeated({"a", "b"}, 200)));
  return aligned({table}).columns[0].type;
}

std::size_t missing_in(const Dataset& dataset) {
  return std::ranges::count_if(dataset.tables[0].features.columns[0].values, is_missing);
}

TEST(Typing, OtherSpellingsOfACellAreTheSameCell) {
  const std::vector<std::pair<Texts, Texts>> spellings = {
      {{"12", "7"}, {"12.0", "007"}},
      {{"12", "b", "c"}, {"12.0", "B", "c"}},
      {{"TRUE", "FALSE"}, {"True", "false"}},
      {{"True", "False"}, {"1", "0"}},
      {{"male", "female"}, {"Male.", "female"}},
      {{"1", "0"}, {"yes", "no"}},
      {{"Café", "New York", "STRASSE"}, {"cafe\u0301", " new\u00a0 york", "straße"}},
      {{"a", "", "b"}, {"a", "NA", "b"}},
      {{"a", "None", "b"}, {"a", "", "b"}},
      {{"a", "?", "b"}, {"a", "NA", "b"}},
      {{"EU", "NA", "", "ZA"}, {"EU", "", "", "ZA"}},
      {{"1.5", ".", "-"}, {"1.50", "NaN", "#N/A"}},
      {{"1.5", "Inf", "-Inf"}, {"1.5", "inf", "-Infinity"}},
      {{"2024-01-31", "1950-02-03"}, {"1/31/24", "2/3/50"}},
      {{"2024-01-31", "2024-02-03"}, {"45322", "45325"}},
      {{"2024-01-31", "2024-02-03"}, {"20240131", "20240203"}},
      {{"19753", "19756"}, {"31.01.2024", "03.02.2024"}},
      {{"13:05", "00:30"}, {"1:05:00 PM", "12:30 am"}},
      {{"6.984126984126984", "2"}, {"6.98412698412698", "2"}},
      {{"89.8128", "35182595", "0.123456789"}, {"89.81279754638672", "35182596", "0.12345679"}},
  };
  for (const auto& [real, release] : spellings) {
    EXPECT_TRUE(is_copy(single(repeated(real)), single(repeated(release)))) << real[0] << " " << release[0];
  }
}

TEST(Typing, DifferentCellsStayDifferent) {
  EXPECT_FALSE(is_copy(single({"1700000001", "1700000500"}), single({"1700000002", "1700000501"})));
  EXPECT_FALSE(is_copy(single({"0.123456789"}), single({"0.123456788"})));
  EXPECT_FALSE(is_copy(single({"1 2", "a"}), single({"12", "a"})));
  EXPECT_FALSE(is_copy(single({"F", "N"}), single({"N", "F"})));
}

TEST(Typing, OnlyTheRealTablesTogetherDecideWhatIsACode) {
  const auto numbers = [](std::size_t from, std::size_t count) {
    return single(tabulate(60, [&](std::size_t i) { return to_string(from + i % count); }));
  };
  const Dataset dataset = aligned({numbers(0, 6), numbers(4, 6), single({"0.5", "3"})});
  EXPECT_THAT(types_of(dataset), ElementsAre("code"));
  EXPECT_THAT(dataset.tables[2].features.columns[0].values, ElementsAre(0.5, 3));
  EXPECT_THAT(types_of(aligned({numbers(0, 6), numbers(5, 6), numbers(0, 2)})), ElementsAre("number"));
}

TEST(Typing, LevelsAreThoseOfAllTablesInTheOrderOfTheirNormalForm) {
  const Dataset dataset = aligned({single({"b", "C", "C", "c"}), single({"A"}), single({"B", "d"})});
  EXPECT_THAT(dataset.tables[0].features.field(0).levels, ElementsAre("A", "b", "C", "d"));
  EXPECT_THAT(dataset.tables[2].features.columns[0].values, ElementsAre(1, 3));
}

TEST(Typing, ALevelNamedNaIsKept) {
  EXPECT_EQ(missing_in(aligned({single({"EU", "NA", "APAC"})})), 0);
  EXPECT_EQ(missing_in(aligned({single({"high", "NA", ""})})), 1);
  EXPECT_EQ(missing_in(aligned({csv("x\n\"NA\"\nNA\n\"high\"\n")})), 1);
  EXPECT_EQ(missing_in(aligned({single({"high", "None", "low"})})), 0);
  EXPECT_EQ(missing_in(aligned({single({"high", "NA", "low"})})), 1);
}

TEST(Typing, AStrayWordIsAMissingValueWithANoteThatHoldsNoValue) {
  Texts cells = tabulate(100, [](std::size_t i) { return to_string(i % 30); });
  cells[41] = "secret";
  const Dataset dataset = aligned({single(cells)});
  EXPECT_THAT(types_of(dataset), ElementsAre("number"));
  EXPECT_EQ(missing_in(dataset), 1);
  EXPECT_THAT(dataset.notes,
              ElementsAre(testing::AllOf(HasSubstr("row 42"), testing::Not(HasSubstr("secret")))));
}

TEST(Typing, ACommonWordAmongCodesIsALevelWithANote) {
  const Dataset dataset = aligned({single(repeated({"0", "1", "2", "3+"}))});
  EXPECT_THAT(dataset.tables[0].features.field(0).levels, ElementsAre("0", "1", "2", "3+"));
  EXPECT_THAT(dataset.notes, ElementsAre(HasSubstr("--numeric")));
}

TEST(Typing, ADecimalAfterManyIntegersIsKept) {
  const Dataset dataset =
      aligned({csv(lines("x", 40'000, [](std::size_t i) { return to_string(i % 50); }) + "2.5\n")});
  EXPECT_EQ(dataset.tables[0].features(40'000, 0), 2.5);
  EXPECT_EQ(dataset.tables[0].features.field(0).decimals, 1);
}

TEST(Typing, InfinitiesLieBeyondTheOtherValues) {
  EXPECT_THAT(aligned({single({"1", "3", "inf", "-inf"})}).tables[0].features.columns[0].values,
              ElementsAre(1, 3, 5, -1));
}

TEST(Typing, AnOpenOrderOfDayAndMonthIsRefusedUntilItIsGiven) {
  const Table open = single({"01/02/2024", "03/04/2024"});
  EXPECT_THAT(refusal([&] { aligned({open}); }), HasSubstr("--date-order"));
  EXPECT_EQ(aligned({open}, {.date_order = "dmy"}).tables[0].features(0, 0), 19754);
  EXPECT_EQ(aligned({open}, {.date_order = "mdy"}).tables[0].features(0, 0), 19724);
  EXPECT_EQ(aligned({csv("a,b\n01/02/2024,12/31/2024\n")}).tables[0].features(0, 0), 19724);
}

TEST(Typing, AColumnThatTablesWriteInDifferentWaysIsRefused) {
  const auto refused = [](const Texts& real, const Texts& release) {
    return refusal([&] { aligned({single(repeated(real)), single(repeated(release))}); });
  };
  EXPECT_THAT(refused({"male", "female"}, {"0", "1"}), HasSubstr("shares no label"));
  EXPECT_THAT(refused({"31", "47"}, {"30-39", "40-49"}), HasSubstr("should hold numbers"));
  EXPECT_THAT(refused({"2024-01-31", "2024-02-03"}, {"0.25", "0.5"}), HasSubstr("plain numbers"));
  EXPECT_THAT(refused({"marié", "veuf"}, {"mariÃ©", "veuf"}), HasSubstr("different encodings"));
  EXPECT_THAT(refusal([] {
                aligned({csv("âge,x\n1,2\n"), csv("Ã¢ge,x\n1,2\n")});
              }),
              HasSubstr("different encodings"));
  EXPECT_THAT(refused(tabulate(60, [](std::size_t i) { return to_string(20 + i) + ".500"; }), {"45500"}),
              HasSubstr("thousand"));
}

TEST(Typing, PartlyNewLabelsGetANote) {
  EXPECT_THAT(aligned({single(repeated({"male", "female"})), single(repeated({"male", "fem."}))}).notes,
              ElementsAre(HasSubstr("30 cells with labels that no real table has")));
}

TEST(Identifiers, CountersCodesAndNamesAreNotFeatures) {
  const auto scattered = [](std::size_t i) { return to_string(mix_hash(0, i) % 100'000'000); };
  for (const char* name : {"", "Unnamed: 0", "customerID", "USUBJID", "record number", "patient_id"}) {
    EXPECT_EQ(type_of(name, scattered), "identifier") << name;
  }
  EXPECT_EQ(type_of("n", [](std::size_t i) { return to_string(i * 77 % 200); }), "identifier");
  EXPECT_EQ(type_of("patient_id", [&](std::size_t i) { return scattered(i / 4); }), "identifier");
  EXPECT_EQ(type_of("x", [&](std::size_t i) { return "K-" + scattered(i); }), "identifier");
  EXPECT_EQ(type_of("x", [](std::size_t i) { return "12345678901234567" + to_string(i); }), "identifier");
  EXPECT_EQ(type_of("x", [&](std::size_t i) { return "seen on ward " + scattered(i); }), "text");
}

TEST(Identifiers, AMeasurementIsNotOneForBeingUnique) {
  for (const char* name : {"income", "account", "amount_paid", "uric_acid", "number_of_cells"}) {
    EXPECT_EQ(type_of(name, [](std::size_t i) { return to_string(mix_hash(0, i) % 100'000'000); }), "number")
        << name;
  }
  EXPECT_EQ(type_of("year", [](std::size_t i) { return to_string(1800 + i); }), "number");
  EXPECT_EQ(type_of("x", [](std::size_t i) { return to_string(mix_hash(0, i) % 400); }), "number");
  EXPECT_EQ(type_of("x", [](std::size_t i) { return (i % 5 == 0 ? "<" : "") + to_string(i) + ".5"; }),
            "number");
  EXPECT_EQ(type_of("site_id", [](std::size_t i) { return to_string(i % 5); }), "code");
}

TEST(Identifiers, RenumberingAndRepeatedRowsHideNoCopy) {
  const auto rows = [](std::size_t count, std::size_t first_id) {
    return csv(lines("id,x", count,
                     [&](std::size_t i) { return fmt::format("{},{}", first_id + i % 50, i % 50 * 1.5); }));
  };
  EXPECT_TRUE(is_copy(rows(50, 1), rows(50, 9000)));
  const Dataset dataset = aligned({rows(50, 1), rows(100, 1)});
  EXPECT_THAT(types_of(dataset), ElementsAre("identifier", "number"));
  EXPECT_EQ(dataset.tables[1].excluded(50, 0), dataset.tables[0].excluded(0, 0));
}

TEST(Identifiers, PersonsAreEqualAcrossTables) {
  const Dataset dataset =
      aligned({csv("who,x\nann,1\nbo,2\nann,3\n"), csv("x,Who\n4,BO\n"), csv("x\n5\n")}, {.by = "who"});
  EXPECT_THAT(dataset.tables[0].persons, ElementsAre(0, 1, 0));
  EXPECT_THAT(dataset.tables[1].persons, ElementsAre(1));
  EXPECT_THAT(dataset.tables[2].persons, IsEmpty());
  EXPECT_TRUE(is_missing(dataset.tables[2].excluded(0, 0)));
  EXPECT_EQ(dataset.tables[0].features.width(), 1);
}

TEST(Matching, HeadersMatchWhateverTheirOrderCaseAndPunctuation) {
  EXPECT_TRUE(
      is_copy(csv("education-num,Net Pay,1st\n1,2,3\n"), csv("X1st,NET_PAY ,education.num\n3,2,1\n"), 3));
  EXPECT_TRUE(is_copy(csv("a+,a-,X,x\n1,2,3,4\n"), csv("x,X,A-,A+\n4,3,2,1\n"), 4));
  EXPECT_THAT(refusal([] { aligned({csv("a,a\n1,2\n")}); }), HasSubstr("columns 1 and 2 have one name"));
  const Frame frame = aligned({csv("a,Net Pay\n1,2\n")}).tables[0].features;
  EXPECT_EQ(find_column(frame, "net_pay", "--target"), 1);
  EXPECT_THAT(refusal([&] { find_column(frame, "b", "--target"); }), HasSubstr("--target names 'b'"));
}

TEST(Matching, AReleaseMayLackColumnsButAHoldoutMayNot) {
  const Table whole = csv("a,b\n1,2\n");
  const Dataset dataset = aligned({whole, whole, csv("b,c\n2,3\n")});
  EXPECT_EQ(dataset.tables[0].features.width(), 1);
  EXPECT_THAT(dataset.notes, ElementsAre(HasSubstr("'a'"), HasSubstr("'c'")));
  EXPECT_THAT(refusal([&] { aligned({whole, csv("b\n2\n"), whole}); }), HasSubstr("lacks column 'a'"));
  EXPECT_EQ(refusal([&] { aligned({whole, csv("b\n2\n"), whole}, {.ignore = {"a"}}); }), "");
  EXPECT_THAT(refusal([&] { aligned({whole, csv("c\n2\n")}); }), HasSubstr("no column name in common"));
  EXPECT_THAT(refusal([&] {
                aligned({whole}, {.ignore = {"a", "b"}});
              }),
              HasSubstr("no column that can be used"));
}

TEST(Matching, FirstRowsThatPassForHeadersReachNoMessage) {
  const Table train = csv("canary,cook\nann,vet\n");
  EXPECT_THAT(refusal([&] {
                aligned({train, csv("bo,nurse\ncy,vet\n"), train});
              }),
              testing::AllOf(HasSubstr("starts with a header"), testing::Not(HasSubstr("canary"))));
}

TEST(Matching, AColumnThatTheReleaseBlanksHidesNoCopy) {
  const auto rows = [](const char* b) {
    return csv(lines("a,b", 30, [&](std::size_t i) { return to_string(i % 3) + "," + b; }));
  };
  EXPECT_TRUE(is_copy(rows("5"), rows("")));
}

TEST(Matching, TooManyLevelsAreRefused) {
  const Table table = single(tabulate(limits::levels + 1, [](std::size_t i) { return "k" + to_string(i); }));
  EXPECT_THAT(refusal([&] { aligned({table}, {.categorical = {"x"}}); }), HasSubstr("which is the limit"));
}

TEST(ToTable, LabelsThatAreNumbersStillMatchTheirSource) {
  const Table real = single({"-1.50", "a", "b"});
  EXPECT_TRUE(is_copy(real, to_table(aligned({real}).tables[0].features)));
}

TEST(ToTable, GivesBackWhatWasRead) {
  const std::string text =
      "zip,sex,day,at,clock,dose,empty\n"
      "08123,Male,2024-01-31,2024-01-31 10:00:00,09:30:00,1.5,\n"
      "98123,NA,,2024-02-01 00:00:00,23:00:01,inf,\n"
      "00007,Female,1950-02-03,,,NA,\n";
  EXPECT_EQ(to_csv(to_table(aligned({csv(text)}).tables[0].features)), text);
}

}  // namespace
}  // namespace synthwatch::table_tests
