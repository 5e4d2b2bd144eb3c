#include <fmt/format.h>

#include <regex>
#include <set>

#include "base/parallel.hpp"
#include "base/random.hpp"
#include "study/game.hpp"
#include "synthwatch/demo.hpp"
#include "table/domain.hpp"
#include "table/tables.hpp"

namespace synthwatch::table_tests {
namespace {

using testing::Not;

std::string confirmed(const std::string& draft) {
  return std::regex_replace(draft, std::regex(R"(,"from_data":true)"), "");
}

class Aim : public InFolder {
 protected:
  /// `columns` is the inside of the schema's object of columns.
  GenerateOptions options_for(const std::string& columns, double epsilon = 10) {
    return {.generator = {.method = Method::aim, .epsilon = epsilon},
            .columns = {.schema = save("schema.json", "{\"columns\": {" + columns + "}}")},
            .seed = 1};
  }

  GenerateOptions drafted_for(const Table& real, double epsilon) {
    GenerateOptions options = options_for("", epsilon);
    save("schema.json", confirmed(draft_domain(real)));
    return options;
  }

  static std::string refusal_of(const Table& real, const GenerateOptions& options) {
    return refusal([&] { generate(real, options); });
  }

  static EpsilonGame play(const Table& real, const OutsideGenerator& generator, double claim,
                          std::size_t runs) {
    std::vector<GameSigns> blocks(runs / game_block_runs);
    parallel_for(blocks.size(), [&](std::size_t block) {
      blocks[block] = run_game({"aim", block}, real, {}, {.generators = {{"aim", generator}}});
    });
    return judge_game(blocks, claim, 1e-9, true);
  }

  static OutsideGenerator aim_with(const GenerateOptions& options) {
    return [options](const Table& train, std::size_t rows, std::uint64_t seed) {
      return generate(train, {options.generator, options.columns, rows, false, seed}).table;
    };
  }
};

const std::string age_and_sex =
    R"("age": {"type": "number", "min": 0, "max": 120}, "sex": {"type": "category", "levels": ["f", "m"]})";

std::string age_and_sex_of(std::size_t row) {
  return fmt::format("{},{}", 20 + row * 7 % 61, row * row % 7 < 2 ? "f" : "m");
}

TEST_F(Aim, LearnsARuleAmongThreeColumnsThatNoPairShows) {
  Random random(1, "parity");
  const Table real = csv(lines("a,b,c,d", 2000, [&](std::size_t) {
    const std::size_t a = random.below(2);
    const std::size_t b = random.below(2);
    return fmt::format("{},{},{},{}", a, b, a ^ b, random.below(5));
  }));
  const Table release = generate(real, drafted_for(real, 3)).table;
  const auto keeps_rule = [&](std::size_t row) {
    return (release.columns[0].numbers[row] != release.columns[1].numbers[row]) ==
           (release.columns[2].numbers[row] == 1);
  };
  EXPECT_GT(indices_where(release.rows(), keeps_rule).size(), 0.97 * release.rows());
}

TEST_F(Aim, FindsTheNumbersWithinLooseBoundsWithTheirDecimalsHeapAndGaps) {
  Random random(2, "doses");
  const Table real = csv(lines("dose,whole", 4000, [&](std::size_t row) {
    return (row % 4 == 0   ? "0"
            : row % 4 == 1 ? "NA"
                           : fmt::format("{:.2f}", 40 + 20 * random.uniform())) +
           fmt::format(",{}", row % 50);
  }));
  const Table release =
      generate(
          real,
          options_for(
              R"("dose": {"type": "number", "min": 0, "max": 10000}, "whole": {"type": "number", "min": 0, "max": 99})"))
          .table;
  const std::vector<double>& doses = release.columns[0].numbers;
  EXPECT_NEAR(std::ranges::count(doses, 0), 1000, 50);
  EXPECT_NEAR(std::ranges::count_if(doses, is_missing), 1000, 50);
  EXPECT_NEAR(std::ranges::count_if(doses, [](double dose) { return dose > 38 && dose < 62; }), 2000, 100);
  const Frame frame = aligned({release}).tables[0].features;
  EXPECT_EQ(frame.field(0).decimals, 2);
  EXPECT_EQ(frame.field(1).decimals, 0);
  EXPECT_EQ(std::ranges::count_if(release.columns[1].numbers, is_missing), 0);
}

TEST_F(Aim, GivesTheSameBytesForTablesThatDifferOnlyOutsideTheDomain) {
  const auto release_with = [&](const std::string& last_rows) {
    const Generated made =
        generate(csv(lines("age,sex", 300, age_and_sex_of) + last_rows), options_for(age_and_sex));
    return std::pair(to_csv(made.table), made.notes);
  };
  EXPECT_EQ(release_with("120,\n0,\n,f\n,m\n"), release_with("987.125,secret\n-inf,NA\nunknown,F\n?, M \n"));
}

TEST_F(Aim, HidesTheNumberOfRowsAndSaysWhenItGivesNoGuarantee) {
  const Table real = csv(lines("age,sex", 1000, age_and_sex_of));
  GenerateOptions options = options_for(age_and_sex, 1);
  const Generated seeded = generate(real, options, {.threads = 1});
  EXPECT_EQ(to_csv(seeded.table), to_csv(generate(real, options, {.threads = 3}).table));
  EXPECT_THAT(seeded.notes, ElementsAre(HasSubstr("--seed voids the guarantee")));
  EXPECT_EQ(seeded.guarantee, "");
  options.seed.reset();
  std::set<std::size_t> sizes;
  for (int run = 0; run < 12; ++run) sizes.insert(generate(real, options).table.rows());
  EXPECT_GT(sizes.size(), 2U);
  EXPECT_NEAR(*sizes.begin(), 1000, 400);  // Seven standard deviations of the first count alone.
  EXPECT_THAT(generate(real, options).guarantee, HasSubstr("epsilon = 1 and delta = 1e-09"));
}

TEST_F(Aim, WorksFromOneRowUpAtEveryBudget) {
  for (const std::size_t rows : {1, 30}) {
    for (const double epsilon : {0.001, 1.0, 1000.0}) {
      GenerateOptions options =
          options_for(age_and_sex + R"(, "one": {"type": "number", "min": 5, "max": 5})", epsilon);
      options.rows = 20;
      const Table release =
          generate(
              csv(lines("age,sex,one", rows, [](std::size_t row) { return age_and_sex_of(row) + ",5"; })),
              options)
              .table;
      for (const double age : release.columns[0].numbers) EXPECT_TRUE(age >= 0 && age <= 120) << epsilon;
      EXPECT_EQ(release.columns[2].numbers, std::vector(20, 5.0));
    }
  }
}

TEST_F(Aim, ReadsEachDateByItselfAndClampsIt) {
  const std::array<std::string, 1> names{"seen"};
  GenerateOptions options =
      options_for(R"("seen": {"type": "date", "min": "1970-01-02", "max": "1970-12-31"})");
  const Column cells = csv("seen\n1970-01-11T23:00\n01/02/70\n1850-01-01\n2020-05-05\n12\nsoon\n").columns[0];
  EXPECT_THAT(refusal([&] { read_as_numbers(cells, read_domains(names, options.columns)[0]); }),
              HasSubstr("--date-order"));
  options.columns.date_order = "dmy";
  EXPECT_THAT(read_as_numbers(cells, read_domains(names, options.columns)[0]),
              ElementsAre(10, 31, 1, 364, testing::IsNan(), testing::IsNan()));
}

TEST_F(Aim, RefusesADomainThatIsLackingDraftedOrWrong) {
  const Table real = csv(lines("age,sex", 100, age_and_sex_of));
  GenerateOptions options = options_for(age_and_sex);
  save("schema.json", draft_domain(real));
  EXPECT_THAT(refusal_of(real, options), HasSubstr("'age' and 'sex' was taken from the data"));
  options.columns.schema.clear();
  EXPECT_THAT(refusal_of(real, options), HasSubstr(R"({"type": "number", "min": 0, "max": 120})"));
  for (const auto& [age, message] :
       Named<std::string>{{R"("type": "number", "min": 0)", "no public domain for 'age'"},
                          {R"("type": "code", "min": 0, "max": 9)", "no public domain for 'age'"},
                          {R"("type": "code", "levels": [])", "at least one level"},
                          {R"("type": "code", "levels": [null])", "neither text nor a number"},
                          {R"("type": "number", "min": 9, "max": 0)", "is above"},
                          {R"("type": "number", "min": "0", "max": 9)", "must be numbers"},
                          {R"("type": "number", "min": 0, "max": 1e300)", "must be numbers"},
                          {R"("type": "number", "min": 0, "max": 9, "decimals": -1)", "whole number"},
                          {R"("type": "number", "min": 0.25, "max": 9, "decimals": 1)", "more decimals"},
                          {R"("type": "date", "min": 0, "max": 9)", "2024-12-31"}}) {
    EXPECT_THAT(refusal_of(real, options_for(R"("sex": {"type": "ignored"}, "age": {)" + age + "}")),
                HasSubstr(message))
        << age;
  }
}

TEST_F(Aim, KeepsWhatIsConfirmedWhenItDraftsAgain) {
  const Table real = csv(lines("age,sex", 100, age_and_sex_of));
  const std::string draft =
      draft_domain(real, options_for(R"("age": {"type": "number", "min": 0, "max": 120})").columns);
  EXPECT_THAT(draft, HasSubstr(R"("age": {"type":"number","min":0,"max":120})"));
  EXPECT_THAT(draft, HasSubstr(R"("sex": {"type":"category","levels":["f","m"],"from_data":true})"));
}

TEST_F(Aim, RefusesRepeatedPersonsHoweverTheyAreMarkedAndCountsNobody) {
  const auto expect_refused = [&](const Table& real, const GenerateOptions& options) {
    const std::string message = refusal_of(real, options);
    EXPECT_THAT(message, HasSubstr("one row for each person"));
    EXPECT_THAT(message, Not(testing::ContainsRegex("[0-9][0-9]")));
  };
  const auto with_key = [](const std::string& key, std::size_t persons) {
    return csv(lines(key + ",age,sex", 400, [&](std::size_t row) {
      return fmt::format("{},{}", 1000 + row % persons, age_and_sex_of(row));
    }));
  };
  for (const std::string type : {"identifier", "ignored"})
    expect_refused(with_key("patient_id", 399),
                   options_for(fmt::format(R"({}, "patient_id": {{"type": "{}"}})", age_and_sex, type)));
  GenerateOptions named = options_for(age_and_sex);
  named.columns.by = "who";
  expect_refused(with_key("who", 399), named);
  EXPECT_EQ(generate(with_key("who", 400), named).table.columns[0].numbers[0], 1);

  Table visits = take_rows(simulate_trial(150, 3), tabulate(600, [](std::size_t row) { return row / 4; }));
  visits.columns.push_back(
      number_column("visit", tabulate(600, [](std::size_t row) { return static_cast<double>(row % 4); })));
  expect_refused(visits, drafted_for(visits, 1));
  expect_refused(simulate_clinic(50, 1), named);
}

TEST_F(Aim, FailsTheDirectGameWithBoundsOrLevelsFromTheData) {
  for (const std::size_t column : {1, 3}) {  // Sites and ages.
    const Table real{.columns = {simulate_trial(300, 1).columns[column]}};
    const auto reads_the_domain = [&](const Table& train, std::size_t rows, std::uint64_t seed) {
      const ColumnOptions columns{.schema = save(std::to_string(seed), confirmed(draft_domain(train)))};
      return aim_with({{.method = Method::aim, .epsilon = 1}, columns})(train, rows, seed);
    };
    EXPECT_TRUE(play(real, reads_the_domain, 1, 200).refuted) << column;
  }
}

}  // namespace
}  // namespace synthwatch::table_tests
