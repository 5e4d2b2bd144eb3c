#include <bit>

#include "base/random.hpp"
#include "table/dates.hpp"
#include "table/numbers.hpp"
#include "table/tables.hpp"

namespace synthwatch::table_tests {
namespace {

TEST(Cells, PlainNumbersReadAsStrtodReadsThemAndPrintAsWritten) {
  Random random(1, "digits");
  for (int trial = 0; trial < 5000; ++trial) {
    std::string text =
        std::to_string(random() % static_cast<std::uint64_t>(powers_of_ten[1 + random.below(9)]));
    if (trial % 2 == 1) text += "." + std::to_string(random()).substr(1, 1 + random.below(17));
    double value = 0;
    std::uint8_t places = 0;
    ASSERT_TRUE(parse_plain(text, value, places)) << text;
    ASSERT_EQ(value, std::strtod(text.c_str(), nullptr)) << text;
    if (text.size() <= exact_digits) {
      ASSERT_EQ(format_number(value, places), text);
    }
  }
}

TEST(Cells, EveryFiniteDoubleReadsBackFromItsText) {
  Random random(1, "doubles");
  for (int trial = 0; trial < 5000; ++trial) {
    const double value =
        trial % 2 == 0 ? std::bit_cast<double>(random()) : std::ldexp(random.normal(), trial % 128 - 64);
    double read = 0;
    std::uint8_t places = 0;
    if (!std::isfinite(value)) continue;
    ASSERT_TRUE(parse_plain(format_number(value), read, places)) << format_number(value);
    ASSERT_EQ(read, value);
  }
}

TEST(Cells, NumbersAreReadAsPeopleWriteThem) {
  const Texts written = {"1,234.5", "(12)",      "12-",   "−5",         "１２",
                         " 7 ",     "12,34,567", "1'000", "1\u202f000", "1.5E+3"};
  EXPECT_THAT(cells_of(text_column("x", written)),
              ElementsAre("1234.5", "-12", "-12", "-5", "12", "7", "1234567", "1000", "1000", "1500"));
  EXPECT_EQ(parse_number("$12.50"), 12.5);
  EXPECT_EQ(parse_number("12 %"), 12);
  EXPECT_EQ(parse_number("-infinity"), -HUGE_VAL);
  for (const char* word : {"info", "1-2", "--1", "1e999", "0x10", "1.2.3", "nan(1)"}) {
    EXPECT_EQ(parse_number(word), std::nullopt) << word;
  }
}

TEST(Cells, DecimalsAreThoseThatTheValuesNeed) {
  EXPECT_EQ(decimals_needed(std::vector{1.0, missing, -3e18}), 0);
  EXPECT_EQ(decimals_needed(std::vector{1.5, 0.07, 89.8128}), 4);
  EXPECT_EQ(decimals_needed(std::vector{1.5, 1.0 / 3}), std::nullopt);
}

std::string iso(std::string_view text, DateOrder order = DateOrder::day_first) {
  const auto written = parse_date(fold(text));
  if (!written) return "";
  return format_date_time(date_seconds(*written, {order}),
                          written->has_date ? Notation::datetime : Notation::time);
}

TEST(Cells, DatesAreReadInEveryCommonSpelling) {
  for (const char* text :
       {"2024-01-31", "2024/1/31", "31.01.2024", "31/01/24", "31 Jan 2024", "31JAN2024", "31-Jan-24",
        "January 31st, 2024", "Wed, 31 Jan 2024", "31 janvier 2024", "31. Januar 2024", "20240131T000000",
        "2024-01-31T01:00:00+01:00", "2024-01-31 00:00:00 UTC", "31JAN2024:00:00:00", "31/1/2024 12:00 AM",
        "2024-01-30T19:00:00.000-0500"}) {
    EXPECT_EQ(iso(text), "2024-01-31 00:00:00") << text;
  }
  EXPECT_EQ(iso("1/31/2024 1:05:07 PM", DateOrder::month_first), "2024-01-31 13:05:07");
  EXPECT_EQ(iso("1583-01-01T10:10:10.25Z"), "1583-01-01 10:10:10.250000");
  EXPECT_EQ(iso("2024-03"), "2024-03-01 00:00:00");
  EXPECT_EQ(iso("2024-Q3"), "2024-07-01 00:00:00");
  EXPECT_EQ(iso("2024-03-05T10"), "2024-03-05 10:00:00");
  EXPECT_EQ(iso("9:05"), "09:05:00");
}

TEST(Cells, CodesAndRangesAreNotDates) {
  for (const char* text :
       {"may", "10-12", "2023-02-29", "13/13/2024", "12-34-56", "1.2.3", "7590-VHVEG", "1:2", "10.0.0.1",
        "2019-20", "13 15", "5 7 10", "12:75", "0000-00-00", "1.0.10", "2024q5", "2024-00-12"}) {
    EXPECT_EQ(iso(text), "") << text;
  }
}

TEST(Cells, PrintableTextCannotSteerATerminal) {
  EXPECT_EQ(printable("a\x1b[2J\u009b\u202eb\u202c\u2066c\u2069\r\n\u2028\xff\u00e9"), "a [2J bc    \u00e9");
}

TEST(Columns, ThoseBuiltFromBuffersMatchThoseReadFromText) {
  const Table built{
      .columns = {boolean_column("flag", std::vector<std::int8_t>{1, 0, -1}),
                  label_column("dose", std::vector<std::int32_t>{2, -1, 0}, Texts{"5", "unused", "10"}),
                  number_column("day", {0, 19753, missing}, Notation::date),
                  number_column("at", {1.5, 86400, missing}, Notation::datetime)}};
  const std::string text =
      "flag,dose,day,at\nTrue,10,1970-01-01,1970-01-01 00:00:01.500000\n"
      "False,,2024-01-31,1970-01-02 00:00:00\n,5,,\n";
  EXPECT_EQ(to_csv(built), text);
  EXPECT_TRUE(is_copy(built, csv(text), 4));
  EXPECT_THAT(refusal([] { label_column("x", std::vector<std::int32_t>{1}, Texts{"a"}); }),
              HasSubstr("no label"));
  EXPECT_THAT(refusal([] {
                aligned({{.columns = {number_column("a", {1}), number_column("b", {1, 2})}}});
              }),
              HasSubstr("same length"));
}

}  // namespace
}  // namespace synthwatch::table_tests
