#include <gmock/gmock.h>

#include "generators/outside_command.hpp"
#include "io/private_files.hpp"
#include "study/job_forms.hpp"
#include "study/tasks.hpp"
#include "synthwatch/demo.hpp"

namespace synthwatch {
namespace {

struct AnyField {
  template <class Type>
  operator Type&() const {
    throw std::logic_error("only its type is used");
  }
};

template <class Aggregate, class... Fields>
constexpr std::size_t field_count() {
  if constexpr (requires { Aggregate{Fields{}..., AnyField{}}; }) {
    return field_count<Aggregate, Fields..., AnyField>();
  } else {
    return sizeof...(Fields);
  }
}

TEST(Jobs, HoldEveryOption) {
  const AuditOptions options{
      .columns = {.ignore = {"a"}}, .tolerate = 0.1, .generator = {{Method::avatar, 7}}};
  const Json form = job_form(options);
  EXPECT_EQ(job_form(from_job_form(form)), form);
  EXPECT_FALSE(from_job_form(job_form({})).generator);
  // No row of the table stands for the three structs within, the two kinds of function, the command line,
  // the order of the links, a schema's table and the texts for the page to sign.
  constexpr std::size_t without_a_row = 9;
  EXPECT_EQ(form.size() + without_a_row, field_count<AuditOptions>() + field_count<ColumnOptions>() +
                                             field_count<AttackParameters>() +
                                             field_count<GeneratorOptions>())
      << "a new field needs a row in options/table.hpp";
}

TEST(Jobs, CarryATableWithoutLoss) {
  const Table table = simulate_trial(50, 1);
  EXPECT_EQ(to_csv(unpack_table(pack_table(table))), to_csv(table));
}

/// Quick audits of a generator that ignores its training table, counting its runs.
class SmallStudy : public testing::Test {
 protected:
  Table real = simulate_trial(240, 1);
  std::atomic<int> runs = 0;
  AssessOptions options{.outside = {{"fresh",
                                     [this](const Table&, std::size_t rows, std::uint64_t seed) {
                                       ++runs;
                                       return simulate_trial(rows, seed);
                                     }}},
                        .repeats = 2,
                        .audit = {.only = {"membership"}, .attacks = {"dcr"}}};
};

TEST_F(SmallStudy, ARunnerInAnyOrderGivesTheLocalResult) {
  const std::string local = to_json(assess(real, options));
  options.jobs.runner = [&](const JobBatch& batch, const JobDone& done) {
    for (std::size_t job = batch.jobs.size(); job-- > 0;)
      done(job, run_job(batch.jobs[job], batch.data, {options.outside}));
  };
  EXPECT_EQ(to_json(assess(real, options, {.threads = 1})), local);
  EXPECT_EQ(to_json(assess_from_json(local)), local);
}

TEST_F(SmallStudy, ALostOrMisplacedOutcomeIsAFailure) {
  options.jobs.runner = [&](const JobBatch& batch, const JobDone& done) {
    done(0, run_job(batch.jobs[1], batch.data, {options.outside}));
  };
  const AssessResult result = assess(real, options);
  EXPECT_EQ(result.failures.size(), 2);
  EXPECT_EQ(result.settings[0].verdict, Verdict::inconclusive);
}

TEST_F(SmallStudy, ResumesOnlyWithTheSameDataOptionsAndFunctions) {
  const PrivateFolder folder;
  options.jobs = {folder.path(), "first"};
  const auto runs_made = [&] {
    runs = 0;
    assess(real, options);
    return runs.load();
  };
  EXPECT_GE(runs_made(), 2);
  EXPECT_EQ(runs_made(), 0);
  real.columns[3].numbers[0] += 1;
  EXPECT_GE(runs_made(), 2);
  options.audit.parameters.dpi_k = 7;
  EXPECT_GE(runs_made(), 2);
  for (const char* key : {"second", "", ""}) {
    options.jobs.functions_key = key;
    EXPECT_GE(runs_made(), 2);
  }
}

TEST_F(SmallStudy, AGeneratorsExceptionStaysOutOfTheResult) {
  const PrivateFolder folder;
  options.jobs.folder = folder.path();
  options.outside[0].second = [](const Table&, std::size_t, std::uint64_t) -> Table {
    throw std::runtime_error("a real value");
  };
  const std::string json = to_json(assess(real, options));
  EXPECT_THAT(json, testing::Not(testing::HasSubstr("a real value")));
  EXPECT_THAT(json, testing::HasSubstr(folder.path() / "logs"));
}

TEST(OutsideCommand, IsSplitLikeAShellsAndNothingIsExpanded) {
  EXPECT_THAT(split_command(R"( make  'a b' "c\"d" e\ f '' $HOME --x={out} ">")"),
              testing::ElementsAre("make", "a b", "c\"d", "e f", "", "$HOME", "--x={out}", ">"));
  EXPECT_THROW(split_command("make 'a"), Error);
  EXPECT_THROW(split_command("make {train} > {out}"), Error);
}

}  // namespace
}  // namespace synthwatch
