#include <fmt/format.h>

#include "table/limits.hpp"
#include "table/tables.hpp"

namespace synthwatch::table_tests {
namespace {

std::string cleaned(std::string_view text) {
  return to_csv(csv(text));
}

std::string csv_refusal(std::string_view text) {
  return refusal([&] { csv(text); });
}

TEST(Delimited, WhatSurroundsTheTableIsLeftOutWithANote) {
  const std::string header = "age,sex,dose\n";
  const std::string rows = "31,f,1.5\n47,m,2\n52,f,3\n18,m,4\n";
  const Texts texts = {"Trial 7\n\n" + header + rows,
                       "Trial 7,,\n,,\n" + header + rows,
                       "Exported:,2024-01-31\nBy:,me\n\n" + header + rows,
                       "# a; b\n# c\n" + header + rows,
                       "Person,,Drug\n" + header + rows,
                       header + "years,,mg\n" + rows,
                       header + rows + "Total,,10.5\n",
                       header + rows + "\nSource: the registry, 2024\n",
                       header + rows + "Not for circulation,,\n",
                       header + rows + "(4 rows)\n",
                       "```csv\n" + header + rows + "```\n",
                       header + rows.substr(0, 9) + header + rows.substr(9)};
  for (const std::string& text : texts) {
    EXPECT_EQ(cleaned(text), header + rows) << text;
    EXPECT_THAT(csv(text).notes, testing::Not(IsEmpty())) << text;
  }
}

TEST(Delimited, EveryLineThatIsLeftOutIsKeptForTheSearch) {
  const Table table =
      csv("Trial 7\n\n# By Ann\nage,sex,dose\nyears,,mg\n31,f,1.5\n47,m,2\n52,f,3\n18,m,4\nTotal,,10.5\n\n# "
          "52,f\n");
  EXPECT_THAT(table.left_out,
              testing::UnorderedElementsAre("Trial 7", "# By Ann", "years,,mg", "Total,,10.5", "# 52,f"));
  EXPECT_THAT(csv("a,b\n1,2\n").left_out, IsEmpty());
}

TEST(Delimited, AFirstRowOfDataIsRefusedWithoutItsValues) {
  for (const char* text :
       {"Ann Lee,Cook\nBo Chan,Vet\nCy Diaz,Nurse\n", "ann@x.org,cook\nbo.c@y.com,vet\n",
        "ann,f\nbo,m\ncy,f\n", "P-1041,cook\nP-2210,vet\n", "2024-01-31,ann\n2023-05-02,bo\n",
        "ann,1950\nbo,1961\n", "ann,1\nbo,0\n", "NA,31,1.5\n7,47,2\n", "<5,61,70\n7,47,80\n"}) {
    EXPECT_EQ(csv_refusal(text), "t.csv seems to have no header; add a first row that names the columns")
        << text;
  }
}

TEST(Delimited, NamesThatResembleTheirCellsAreAHeader) {
  for (const char* text :
       {"Full Name,Job\nBo Chan,Vet\nCy Diaz,Nurse\n", "Country,Capital\nPeru,Lima\nMali,Bamako\n",
        "smoker,sex\nsmoker,f\nnever,f\nnever,m\nsmoker,m\n", "A10,A11\nA31,A52\nA32,A52\n",
        "land,2020-01-22,2020-01-23\nx,1,2\n", "id,400.5,401\n7,0.2,0.3\n", "who,0,1,2\nx,1,2,0\n"}) {
    EXPECT_EQ(cleaned(text), text);
  }
}

TEST(Delimited, RowsThatOnlyResembleNotesAreKept) {
  for (const char* text :
       {"kind,n\npartial,1\ntotal,2\ntotal,3\n", "name,a,b\nx,1,2\ny,,\n", "a,b,c\n1,2,3\n4,,\n",
        "a,,c\nx,y,z\nu,v,w\n", "a,b,c\nx,y,\n1,2,3\n", "0,1,2\n5,6,7\n", "land,2019,2020\nx,1,2\n",
        ",x\n0,5\n1,6\n", "x\na\n\"\"\nb\n", "a,b\n\"\",\n1,2\n"}) {
    EXPECT_EQ(cleaned(text), text);
  }
}

TEST(Delimited, TheDelimiterIsNotConfusedByTheCells) {
  EXPECT_EQ(cleaned("a,b;c,d\n1,5;2,5\n"), "\"a,b\",\"c,d\"\n1.5,2.5\n");
  EXPECT_EQ(cleaned("a,b\nx;y;z,1\nu;v;w,2\n"), "a,b\n\"x;y;z\",1\n\"u;v;w\",2\n");
  EXPECT_EQ(cleaned("x\n1,5\n2\n3,25\n"), "x\n1.5\n2\n3.25\n");
  EXPECT_EQ(cleaned("sep=|\na|b\n1|2\n"), "a,b\n1,2\n");
  EXPECT_EQ(cleaned("a\tb\tc\n\t1\t\n"), "a,b,c\n,1,\n");
  EXPECT_EQ(cleaned("note\nplain\nx;y\nmore\n"), "note\nplain\n\"x;y\"\nmore\n");
}

TEST(Delimited, ASeparatorInsideQuotesIsNotTheDelimiter) {
  const std::string text = "n,\"dose;unit\"\n1,\"2;mg\"\n";
  EXPECT_EQ(cleaned(text), text);
}

TEST(Delimited, RepeatedHeadersDoNotTurnNumbersIntoText) {
  EXPECT_EQ(cleaned("a;b\n1,5;x\na;b\n(2);y\na;b\n"), "a,b\n1.5,x\n-2,y\n");
}

TEST(Delimited, AFirstRowOfGroupedNumbersIsNotOneOfUnits) {
  EXPECT_EQ(csv("a;b\n1 200;3 400\n1;2\n3;4\n5;6\n").rows(), 4);
}

TEST(Delimited, RowNamesWithoutAHeaderCellGetAColumn) {
  EXPECT_EQ(cleaned("\"a\"\t\"b\"\n\"1\"\t5\t6\n\"2\"\t7\t8\n"), ",a,b\n1,5,6\n2,7,8\n");
}

TEST(Delimited, ThousandsAreToldFromDecimalsByTheRestOfTheFile) {
  EXPECT_EQ(cleaned("a;b\n1.234;2,5\n"), "a,b\n1234,2.5\n");
  EXPECT_EQ(cleaned("a;b\n1.234;2.5\n"), "a,b\n1.234,2.5\n");
  EXPECT_EQ(cleaned("a;b\n1,234;2\n"), "a,b\n1.234,2\n");
  EXPECT_EQ(cleaned("a;b\n1.180;2\n770;3\n"), "a,b\n1180,2\n770,3\n");
  EXPECT_EQ(cleaned("a,b\n\"1,234\",2\n"), "a,b\n1234,2\n");
  EXPECT_EQ(cleaned("a;b\n1.234,5 €;2\n"), "a,b\n1234.5€,2\n");
  EXPECT_EQ(cleaned("a;b\n1,2;2\nx;3\ny;4\n"), "a,b\n\"1,2\",2\nx,3\ny,4\n");
  EXPECT_THAT(csv_refusal("a\tb\n1,234\t2\n"), HasSubstr("decimals or thousands"));
}

TEST(Delimited, ABrokenFileIsRefusedWithItsRowAndCause) {
  EXPECT_THAT(csv_refusal("a,b,c\n1,2,3\n4,5\n6,7,8\n"),
              HasSubstr("row 2 has 2 cells where the header has 3"));
  EXPECT_THAT(csv_refusal("a,b,c\n1,2,3\n4,5,6,7\n6,7,8\n"), HasSubstr("row 2 has 4 cells"));
  EXPECT_THAT(csv_refusal("a,b,c\n1,2,3\n4,5"), HasSubstr("row 2 has 2 cells"));
  EXPECT_THAT(csv_refusal("a,b\n1,2\n3,\"x\n5,6\n"), HasSubstr("row 2 opens a quote"));
  EXPECT_THAT(csv_refusal("a,b\n1,\"x\n2,y\n3,\"z\"\n"), HasSubstr("row 1 opens a quote"));
  EXPECT_THAT(csv_refusal("a,b\n1,caf\xe9\n"), HasSubstr("row 1 of column 'b' is not UTF-8"));
  EXPECT_THAT(csv_refusal("31,f,1.5\n47,m,2\n"), HasSubstr("no header"));
  EXPECT_THAT(csv_refusal(" \n\n"), HasSubstr("is empty"));
}

TEST(Delimited, InputPastALimitIsRefused) {
  EXPECT_THAT(csv_refusal("a" + std::string(limits::columns, ',') + "b\n"),
              HasSubstr("more than 10000 columns"));
  EXPECT_THAT(csv_refusal("a,b\n1,2\n3," + std::string(2 * limits::cell_bytes, 'x') + "\n"),
              HasSubstr("row 2 has a cell longer"));
}

TEST(Delimited, RowsAreCountedPastQuotedLineEndsAndEmptyRows) {
  const std::string filler(300, 'x');
  for (const std::string first : {"5", "5'11\""}) {
    const std::string text = lines("n,text", 400, [&](std::size_t i) {
      return i == 0 ? "0," + first
                    : fmt::format("{},\"{}\n{}\"{}", i, filler, i % 7, i % 100 == 0 ? "\n," : "");
    });
    const Table table = csv(text);
    ASSERT_EQ(table.rows(), 400);
    for (std::size_t row = 1; row < table.rows(); ++row) {
      ASSERT_EQ(table.columns[0].numbers[row], row);
      ASSERT_EQ(cell_text(table.columns[1], row), fmt::format("{}\n{}", filler, row % 7));
    }
    EXPECT_THAT(csv_refusal(text + "1,2,3\n"), HasSubstr("row 401 has 3 cells"));
  }
}

TEST(Delimited, AQuoteOutOfPlaceIsTextUnlessItRunsRowsTogether) {
  const Table table = csv("a,b\n\"two\nlines, \"\"quoted\"\"\",5'11\"\n\"say \"hi\" now\",x\n");
  EXPECT_THAT(cells_of(table.columns[0]), ElementsAre("two\nlines, \"quoted\"", "say \"hi\" now"));
  EXPECT_THAT(cells_of(table.columns[1]), ElementsAre("5'11\"", "x"));
  EXPECT_THAT(csv_refusal("a,b\n1,\"x\n2,5'11\" tall\n3,\"z\"\n"), HasSubstr("row 1 opens a quote"));
}

TEST(Delimited, ALongFileIsReadInPiecesAsItWouldBeWhole) {
  const std::string note = "\"" + std::string(500, 'x') + "\nand more\"";
  for (const std::string first_cell : {"NA", "5'11\""}) {  // A stray quote misleads the choice of pieces.
    std::string text = "label,row,note\n" + first_cell + ",0,\n";
    for (int row = 1; row < 3000; ++row) text += fmt::format("l{},{},{}\n", row / 1000, row, note);
    const Table table = csv(text + "\"NA\",late,\n");
    ASSERT_EQ(table.rows(), 3001U);
    EXPECT_EQ(cell_text(table.columns[0], 0), first_cell == "NA" ? "" : first_cell);
    for (std::size_t row = 1; row < 3000; ++row) {
      EXPECT_EQ(cell_text(table.columns[0], row), fmt::format("l{}", row / 1000));
      EXPECT_EQ(cell_text(table.columns[1], row), std::to_string(row));
    }
    EXPECT_EQ(cell_text(table.columns[0], 3000), "NA");
    EXPECT_EQ(cell_text(table.columns[1], 3000), "late");
    EXPECT_EQ(table.columns[2].words.size(), 1U);
    EXPECT_THAT(csv_refusal(text + "a,1,b,c\nl0,1,\n"), HasSubstr("row 3001 has 4 cells"));
  }
}

TEST(ToCsv, TakenRowsLoseNothing) {
  const std::string header = "code,id,price,phone,day,text\n";
  const std::string row = "007,12345678901234567890,1.50,+33612345678,31/01/2024,\" a \"\"b\"\"\n\"\n";
  EXPECT_EQ(to_csv(take_rows(csv(header + "12e3,1,2,3,,\n" + row), Indices{1, 0})),
            header + row + "12e3,1,2,3,,\n");
}

TEST(ToCsv, TextCannotBecomeAFormulaAndStillMatchesItsSource) {
  const Table table{
      .columns = {text_column("=name", Texts{"=1+2", "@SUM(A1)", "-2+3", "+a", "\t=1", "''=x", "-5", "-"})}};
  EXPECT_EQ(to_csv(table), "'=name\n'=1+2\n'@SUM(A1)\n'-2+3\n'+a\n\"'\t=1\"\n''=x\n-5\n-\n");
  EXPECT_TRUE(is_copy(table, csv(to_csv(table))));
}

}  // namespace
}  // namespace synthwatch::table_tests
