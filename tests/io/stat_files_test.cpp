#include <fmt/format.h>
#include <readstat.h>

#include "table/tables.hpp"

namespace synthwatch::table_tests {
namespace {

using BeginWriting = readstat_error_t (*)(readstat_writer_t*, void*, long);

/// A file with a number, a labelled word and notes, as ReadStat writes it.
struct StatFile {
  BeginWriting begin;
  std::string format;
  std::vector<double> numbers = {1, 2};
  int version = 0;
  std::string word = "m";

  [[nodiscard]] std::string bytes() const {
    std::string written;
    readstat_writer_t* writer = readstat_writer_init();
    readstat_set_data_writer(writer, [](const void* data, std::size_t size, void* text) {
      static_cast<std::string*>(text)->append(static_cast<const char*>(data), size);
      return static_cast<ssize_t>(size);
    });
    if (version != 0) readstat_writer_set_file_format_version(writer, version);
    readstat_writer_set_file_label(writer, "Made from Ann Lee");
    readstat_variable_t* number = readstat_add_variable(writer, "x", READSTAT_TYPE_DOUBLE, 8);
    readstat_variable_t* sex = readstat_add_variable(writer, "sex", READSTAT_TYPE_STRING, 4);
    if (!format.empty()) readstat_variable_set_format(number, format.c_str());
    readstat_variable_set_label(number, "As for Bo Chan");
    if (begin == &readstat_begin_writing_sav || begin == &readstat_begin_writing_dta) {
      readstat_add_note(writer, "Call Cy Diaz");
    }
    if (begin == &readstat_begin_writing_sav) {
      readstat_label_set_t* labels = readstat_add_label_set(writer, READSTAT_TYPE_STRING, "sexes");
      readstat_label_string_value(labels, "m", "Male");
      readstat_label_string_value(labels, "f", "Female");
      readstat_variable_set_label_set(sex, labels);
      readstat_variable_add_missing_string_value(sex, "none");
    }
    EXPECT_EQ(begin(writer, &written, std::ssize(numbers)), READSTAT_OK);
    for (std::size_t row = 0; row < numbers.size(); ++row) {
      EXPECT_EQ(readstat_begin_row(writer), READSTAT_OK) << format;
      readstat_insert_double_value(writer, number, numbers[row]);
      readstat_insert_string_value(writer, sex, row % 2 == 0 ? word.c_str() : "f");
      readstat_end_row(writer);
    }
    EXPECT_EQ(readstat_end_writing(writer), READSTAT_OK);
    readstat_writer_free(writer);
    return written;
  }
};

constexpr BeginWriting stata = &readstat_begin_writing_dta;
constexpr BeginWriting spss = &readstat_begin_writing_sav;
constexpr BeginWriting sas = &readstat_begin_writing_sas7bdat;
constexpr BeginWriting transport = &readstat_begin_writing_xport;

class StatFiles : public InFolder {
 protected:
  Table read(std::string_view bytes, const ReadOptions& options = {}) {
    return read_table(save("table", bytes), options);
  }
  std::string refused(std::string_view bytes) {
    return refusal([&] { read(bytes); });
  }
};

TEST_F(StatFiles, EachPackagesDatesAndTimesAreRead) {
  const std::vector<std::pair<StatFile, std::string>> cases = {
      {{stata, "%td", {-1}}, "1959-12-31"},
      {{stata, "%tw", {53}}, "1961-01-08"},
      {{stata, "%tm", {-1}}, "1959-12-01"},
      {{stata, "%-tmCCYY", {299}}, "1984-12-01"},
      {{stata, "%tq", {6}}, "1961-07-01"},
      {{stata, "%th", {3}}, "1961-07-01"},
      {{stata, "%ty", {1984}}, "1984-01-01"},
      {{stata, "%tc", {1500}}, "1960-01-01 00:00:01.500000"},
      {{stata, "%tcHH:MM", {60'000}}, "00:01:00"},
      {{stata, "%9.0gc", {12}}, "12"},
      {{sas, "YYQ6", {366}}, "1961-01-01"},
      {{sas, "MMYYS7", {366}}, "1961-01-01"},
      {{sas, "YEAR4", {366}}, "1961-01-01"},
      {{sas, "NLDATEMN", {366}}, "1961-01-01"},
      {{sas, "E8601DA10", {366}}, "1961-01-01"},
      {{sas, "E8601DN10", {60}}, "1960-01-01 00:01:00"},
      {{sas, "DTMONYY7", {60}}, "1960-01-01 00:01:00"},
      {{sas, "E8601TZ", {60}}, "00:01:00"},
      {{sas, "MMSS5", {60}}, "00:01:00"},
      {{sas, "DOLLAR8", {60}}, "60"},
      {{spss, "WKYR10", {86400}}, "1582-10-15"},
      {{spss, "MONTH3", {4}}, "4"}};
  for (const auto& [file, expected] : cases) {
    EXPECT_EQ(cell_text(read(file.bytes()).columns[0], 0), expected) << file.format;
  }
}

TEST_F(StatFiles, AReleaseMayHoldTheLabelsOfWords) {
  EXPECT_TRUE(is_copy(read(StatFile{spss}.bytes()), csv("x,sex\n1,Male\n2,female\n"), 2));
}

TEST_F(StatFiles, LabelsNotesAndTrailingTextAreKeptForTheSearch) {
  for (const BeginWriting package : {stata, spss, sas, transport}) {
    EXPECT_THAT(read(StatFile{package}.bytes()).left_out, Contains("As for Bo Chan"));
    EXPECT_THAT(read(StatFile{package}.bytes()).left_out, Contains(HasSubstr("Made from Ann Lee")));
  }
  for (const BeginWriting package : {stata, spss}) {
    const Table table = read(StatFile{package}.bytes() + "Di Eng");
    EXPECT_THAT(table.left_out, Contains(HasSubstr("Call Cy Diaz")));
    EXPECT_THAT(table.left_out, Contains(HasSubstr("Di Eng")));
  }
  EXPECT_THAT(read(StatFile{.begin = spss, .word = "none"}.bytes()).left_out,
              testing::IsSupersetOf({"Female", "none"}));
}

TEST_F(StatFiles, AFilesOwnEncodingBeatsTheOption) {
  for (const BeginWriting package : {stata, spss, sas}) {
    EXPECT_THAT(read(StatFile{.begin = package, .word = "é"}.bytes(), {"windows-1252"}).columns[1].words,
                Contains("é"));
  }
  for (const StatFile& silent : {StatFile{.begin = stata, .version = 114, .word = "\xe6"},
                                 StatFile{.begin = transport, .word = "\xe6"}}) {
    EXPECT_THAT(read(silent.bytes(), {"windows-1251"}).columns[1].words, Contains("ж"));
  }
}

TEST_F(StatFiles, AFileThatIsCutOffIsRefused) {
  for (const BeginWriting package : {stata, spss, sas, transport}) {
    const std::string bytes = StatFile{package, "", std::vector<double>(2000, 0.5)}.bytes();
    EXPECT_EQ(read(bytes).rows(), 2000);
    for (const std::size_t lost : {403, 400, 4096}) {
      EXPECT_THAT(refused(bytes.substr(0, bytes.size() - lost)), HasSubstr("again")) << lost;
    }
  }
}

TEST_F(StatFiles, ASecondDatasetAndDeletedRowsAreRefused) {
  const std::string one = StatFile{transport}.bytes();
  EXPECT_THAT(refused(one + one.substr(240)), HasSubstr("several datasets"));
  std::string bytes = StatFile{sas}.bytes();
  bytes[bytes.find("\xf7\xf7\xf7\xf7") + 56] = 1;
  EXPECT_THAT(refused(bytes), HasSubstr("deleted rows"));
}

}  // namespace
}  // namespace synthwatch::table_tests
