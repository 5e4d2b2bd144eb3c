#include <nlohmann/json.hpp>
#include <set>

#include "support/public_data.hpp"
#include "table/tables.hpp"

namespace synthwatch::table_tests {
namespace {

TEST_F(PublicData, EveryReleaseAlignsWithAllItsColumnsAndNoNote) {
  for (const auto& entry : std::filesystem::directory_iterator(folder() / "releases")) {
    const Table train = read_table(entry.path() / "train.csv");
    const Table holdout = read_table(entry.path() / "holdout.csv");
    const Table release = read_table(entry.path() / "synthetic.csv");
    const Dataset dataset = align(std::vector{&train, &holdout, &release}, 2, {});
    EXPECT_EQ(dataset.tables[2].features.width(), train.columns.size()) << entry.path();
    EXPECT_EQ(dataset.notes, std::vector<std::string>()) << entry.path();
  }
}

TEST_F(PublicData, OnlyTheIdentifiersAndNamesOfTheRealTablesAreLeftOut) {
  std::set<std::string> left_out;
  for (const char* name : {"tables", "avatar_vendor", "imbalanced"}) {
    for (const auto& entry : std::filesystem::directory_iterator(folder() / name)) {
      const Table table = read_table(entry.path());
      for (const ColumnRecord& column : align(std::vector{&table}, 1, {}).columns) {
        if (!column.used) left_out.insert(column.name + " " + column.type);
      }
    }
  }
  EXPECT_EQ(left_out, (std::set<std::string>{"Sample_code_number identifier", "body identifier",
                                             "customerID identifier", "name text", "pidnum identifier"}));
}

TEST_F(PublicData, AwkwardCsvFilesGiveTheirExpectedCells) {
  for (const auto& entry : std::filesystem::directory_iterator(folder() / "formats/csv")) {
    if (entry.path().extension() != ".json") continue;
    const auto expected = nlohmann::json::parse(contents_of(entry.path()));
    const Table table = read_table(std::filesystem::path(entry.path()).replace_extension(".csv"));
    ASSERT_EQ(table.rows(), expected.size()) << entry.path();
    ASSERT_EQ(table.columns.size(), expected[0].size()) << entry.path();
    for (const Column& column : table.columns) {
      const Texts cells = tabulate(
          table.rows(), [&](std::size_t row) -> std::string { return expected[row].at(column.name); });
      EXPECT_EQ(cells_of(column), cells) << entry.path();
    }
  }
}

TEST_F(PublicData, SasSpssAndStataFilesEqualTheirCsvTwins) {
  const std::vector<std::pair<const char*, const char*>> twins = {
      {"sample.sas7bdat", "sample.csv"},
      {"sample_bincompressed.sas7bdat", "sample.csv"},
      {"sample.xpt", "sample.csv"},
      {"sample.sav", "sample.csv"},
      {"sample.zsav", "sample.csv"},
      {"sample.dta", "sample.csv"},
      {"dates.sas7bdat", "dates.csv"},
      {"sample_missing.sav", "sample_missing.csv"},
      {"missing_test.sav", "missing_sav_unformatted.csv"},
      {"missing_test.dta", "missing_unformatted.csv"},
      {"missing_test.sas7bdat", "missing_unformatted.csv"},
      {"sas.xpt5", "sas.xpt8"}};
  for (const auto& [name, twin] : twins) {
    const Table table = read_table(folder() / "formats/stat" / name);
    const Table expected = read_table(folder() / "formats/stat" / twin);
    EXPECT_TRUE(is_copy(table, expected, expected.columns.size())) << name << "\n" << to_csv(table);
    EXPECT_TRUE(is_copy(table, csv(to_csv(table)), expected.columns.size())) << name;
  }
}

TEST_F(PublicData, SasFilesWithDeletedRowsTwoDatasetsOrAMissingEndAreRefused) {
  for (const auto& entry : std::filesystem::directory_iterator(folder() / "wrong_verdicts/sas_files")) {
    EXPECT_THAT(refusal([&] { read_table(entry.path()); }),
                testing::ContainsRegex("deleted rows;|several datasets|is cut off"));
  }
}

TEST_F(PublicData, AReleaseMayHoldValueLabelsInPlaceOfCodes) {
  for (const char* name : {"sample.sav", "sample.dta"}) {
    EXPECT_TRUE(is_copy(read_table(folder() / "formats/stat" / name),
                        csv("mylabl\nMale\nFemale\nMale\nFemale\nMale\n")));
  }
}

}  // namespace
}  // namespace synthwatch::table_tests
