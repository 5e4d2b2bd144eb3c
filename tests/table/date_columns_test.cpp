#include <fmt/chrono.h>

#include <iomanip>
#include <sstream>

#include "base/random.hpp"
#include "table/dates.hpp"
#include "table/tables.hpp"

namespace synthwatch::table_tests {
namespace {

using Spelling = std::function<std::string(double day)>;

Spelling in_format(const std::string& format) {
  return [format](double day) {
    const std::tm time = fmt::gmtime(static_cast<std::time_t>(day * seconds_a_day));
    return (std::ostringstream() << std::put_time(&time, format.c_str())).str();
  };
}

Spelling counted_from(double origin, double per_day = 1) {
  return [=](double day) { return fmt::format("{:.0f}", (day - origin) * per_day); };
}

/// Days of birth from 1930 to 2000.
std::vector<double> birthdays(std::uint64_t seed, std::size_t rows = 150) {
  Random random(seed, "born");
  return tabulate(rows, [&](std::size_t) { return static_cast<double>(random.below(25567)) - 14610; });
}

Table born(const std::vector<double>& days, const Spelling& spell) {
  return csv(lines("born", days.size(), [&](std::size_t row) { return spell(days[row]); }));
}

const std::vector<double>& cells_in(const Dataset& dataset, std::size_t table) {
  return dataset.tables[table].features.columns[0].values;
}

const Spelling iso_date = in_format("%F");

TEST(DateColumns, DatesAsNumbersReadAsTheSameDaysInEveryRole) {
  const std::vector days = {birthdays(1), birthdays(2), birthdays(3)};
  for (const Spelling& spell :
       {in_format("%Y%m%d"), in_format("%Y%m%d.0"), in_format("%d%m%Y"), in_format("%m%d%Y"),
        in_format("%y%m%d"), in_format("%Y%j"), in_format("%Y%m%d%H%M%S"), in_format("%Y%m%d%H%M%S000000"),
        counted_from(0), counted_from(days_to_1900), counted_from(days_to_1960), counted_from(0, 86400),
        counted_from(days_to_1960, 86400e3), counted_from(days_to_1582, 86400)}) {
    const Dataset real_counts =
        aligned({born(days[0], spell), born(days[1], spell), born(days[2], iso_date)});
    const Dataset release_counts =
        aligned({born(days[0], iso_date), born(days[1], iso_date), born(days[2], spell)});
    for (std::size_t table = 0; table < days.size(); ++table) {
      EXPECT_EQ(cells_in(real_counts, table), days[table]) << spell(0);
      EXPECT_EQ(cells_in(release_counts, table), days[table]) << spell(0);
    }
  }
}

TEST(DateColumns, EightDigitsAreDatesBesideAnotherCountAndNumbersBesideThemselves) {
  const Table digits = born(birthdays(1), in_format("%Y%m%d"));
  EXPECT_TRUE(is_copy(digits, born(birthdays(1), counted_from(days_to_1900))));
  EXPECT_TRUE(is_copy(born(birthdays(1), in_format("%d%m%Y")), digits));
  EXPECT_THAT(types_of(aligned({digits, digits})), ElementsAre("number"));
}

TEST(DateColumns, CountsFromTwoEpochsMatchWithoutAnyWrittenDate) {
  const Table real = born(birthdays(1), counted_from(days_to_1960));
  for (const Spelling& spell : {counted_from(0), counted_from(days_to_1900), counted_from(0, 86400)}) {
    EXPECT_TRUE(is_copy(real, born(birthdays(1), spell))) << spell(0);
  }
  for (std::uint64_t seed = 2; seed < 12; ++seed) {
    EXPECT_THAT(aligned({real, born(birthdays(seed), counted_from(days_to_1960))}).notes, IsEmpty());
  }
}

TEST(DateColumns, NumbersThatNoEpochOrTwoEpochsFitAreRefused) {
  const auto refused = [](const Spelling& spell) {
    return refusal([&] { aligned({born(birthdays(1), iso_date), born(birthdays(2), spell)}); });
  };
  EXPECT_THAT(refused(counted_from(-20'000, 1 / 365.25)), HasSubstr("no reading"));
  EXPECT_THAT(refused(counted_from(-1e6, 10)), HasSubstr("no reading"));
  EXPECT_THAT(refused(counted_from(days_to_1960 / 2)), HasSubstr("more than one reading"));
}

TEST(DateColumns, CopiesDecideTheEpochOfAReleaseThatIsOlderThanTheRealTable) {
  std::vector<double> release = birthdays(2);
  for (double& day : release) day += days_to_1960;
  std::ranges::copy(birthdays(1, 30), release.begin());
  EXPECT_EQ(cells_in(aligned({born(birthdays(1), iso_date), born(release, counted_from(days_to_1960))}), 1),
            release);
}

TEST(DateColumns, PartialDatesMatchHoweverTheyWereCompleted) {
  const auto by_precision = [](const std::string& month, const std::string& year) -> Spelling {
    return [=](double day) {
      return in_format(std::array{std::string("%F"), month, year}[static_cast<int>(day + 15000) % 3])(day);
    };
  };
  for (const Spelling& partial : {by_precision("%Y-%m", "%Y"), by_precision("%Y-%m-UN", "%Y-UN-UN"),
                                  by_precision("UN-%b-%Y", "%Y-00-00")}) {
    for (const Spelling& completed :
         {by_precision("%Y-%m-01", "%Y-01-01"), by_precision("%Y-%m-15", "%Y-07-01")}) {
      EXPECT_TRUE(is_copy(born(birthdays(1), partial), born(birthdays(1), completed)))
          << partial(1) << completed(1);
      EXPECT_TRUE(is_copy(born(birthdays(1), completed), born(birthdays(1), partial)))
          << partial(1) << completed(1);
    }
  }
  EXPECT_TRUE(is_copy(born(birthdays(1), in_format("%Y")), born(birthdays(1), in_format("%Y-07-01"))));
  EXPECT_TRUE(is_copy(born(birthdays(1), in_format("%Ym%m")), born(birthdays(1), in_format("%Y%m"))));
}

TEST(DateColumns, AnOrderThatTheCellsDoNotShowYieldsToTheOneThatMatches) {
  const Table real = born(birthdays(1), in_format("%Y-%m-01"));
  EXPECT_TRUE(is_copy(real, born(birthdays(1), in_format("%m.01.%Y"))));
  const Dataset dataset = aligned({real, born(birthdays(1), in_format("%m/01/%Y"))}, {.date_order = "dmy"});
  EXPECT_EQ(cells_in(dataset, 1), cells_in(dataset, 0));
  EXPECT_THAT(dataset.notes, ElementsAre(HasSubstr("could be swapped")));
  EXPECT_THAT(aligned({real, born(birthdays(2), in_format("01/%m/%Y"))}, {.date_order = "dmy"}).notes,
              IsEmpty());
}

TEST(DateColumns, TwoDigitYearsFallInTheCenturyOfAnotherTablesDates) {
  const Table real{.columns = {number_column("born", birthdays(1), Notation::date)}};
  EXPECT_TRUE(is_copy(real, born(birthdays(1), in_format("%d/%m/%y"))));
}

TEST(DateColumns, TimesAsNumbersMatchWrittenTimes) {
  for (const char* release : {"t\n600\n1200\n1800\n", "t\n0.25\n0.5\n0.75\n", "t\n21600\n43200\n64800\n"}) {
    EXPECT_TRUE(is_copy(csv("t\n06:00\n12:00\n18:00\n"), csv(release))) << release;
  }
}

class DeclaredDates : public InFolder {};

TEST_F(DeclaredDates, SdvsFormatIsReadWhereverATableUsesIt) {
  for (const std::string format : {"%Y%m%d%H%M%S%f", "%d%m%Y", "%Y-%d-%m", "day %j of %Y", "%m/%d/%Y"}) {
    const std::string json =
        R"({"columns": {"born": {"sdtype": "datetime", "datetime_format": ")" + format + "\"}}}";
    const Table real = born(birthdays(1), in_format(format.ends_with("%f") ? "%Y%m%d%H%M%S000000" : format));
    for (const Table& release : {real, born(birthdays(1), iso_date)}) {
      const Dataset dataset = aligned({real, release}, {.schema = save("sdv.json", json)});
      EXPECT_EQ(cells_in(dataset, 0), birthdays(1)) << format;
      EXPECT_EQ(cells_in(dataset, 1), birthdays(1)) << format;
    }
  }
}

}  // namespace
}  // namespace synthwatch::table_tests
