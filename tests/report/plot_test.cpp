#include "report/html/plot.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "report/html/scale.hpp"

namespace synthwatch {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Key;
using testing::Not;

TEST(PlotScale, ALogAxisGivesEachDecadeTheSameRoom) {
  const PlotScale scale({"", 0.001, 1, true, true}, {}, 0, 300);
  EXPECT_NEAR(scale.place(0.01), 100, 1e-9);
  EXPECT_NEAR(scale.place(0.1), 200, 1e-9);
  EXPECT_EQ(scale.place(0), 0);
  EXPECT_THAT(scale.ticks(), ElementsAre(Key("0.1%"), Key("1%"), Key("10%"), Key("100%")));
}

TEST(PlotScale, OpenEndsAreRoundNumbersAroundTheIntervals) {
  const std::vector<Estimate> values{{0.5, 0.47, 0.53}, {0.7, 0.68, 0.81}};
  EXPECT_THAT(PlotScale({}, values, 0, 1).ticks(),
              ElementsAre(Key("0.4"), Key("0.5"), Key("0.6"), Key("0.7"), Key("0.8"), Key("0.9")));
}

TEST(PlotScale, ATinyRiskDoesNotFillTheAxis) {
  const std::vector<Estimate> values{exactly(0.002)};
  EXPECT_NEAR(PlotScale({.low = 0, .least_high = 0.2}, values, 0, 100).place(0.002), 1, 1e-9);
}

TEST(PlotScale, ValuesWithoutSpreadStillGiveAnAxis) {
  for (const double value : {0.0, 1.0, -3.0, 1e9, std::nan("")}) {
    for (const PlotAxis& axis :
         {PlotAxis(), PlotAxis{.low = 0}, PlotAxis{.high = 1}, PlotAxis{.is_log = true}}) {
      const PlotScale scale(axis, std::vector{exactly(value)}, 10, 20);
      EXPECT_THAT(scale.place(value), testing::AllOf(testing::Ge(10), testing::Le(20)));
      EXPECT_THAT(scale.ticks().size(), testing::AllOf(testing::Ge(2U), testing::Le(8U))) << value;
    }
  }
}

TEST(Plot, APointAndItsIntervalStandWhereTheAxesSay) {
  // The axes run from 58 to 382 across, and from 230 up to 10.
  const Plot plot{
      .x = {"", 0, 1}, .y = {"", 0, 1}, .traces = {{.points = {{{0.5, 0, 1}, exactly(0.25), "<k>"}}}}};
  const std::string svg = to_html(plot).markup;
  EXPECT_THAT(svg, HasSubstr("class=\"marker\" d=\"M220.0 175.0"));
  EXPECT_THAT(svg, HasSubstr("class=\"whisker\" d=\"M58.0 175.0L382.0 175.0\""));
  EXPECT_THAT(svg, HasSubstr(">&lt;k&gt;</text>"));
}

TEST(Plot, LongRowNamesKeepBothEndsAndWholeLetters) {
  std::string name = "first";
  for (int i = 0; i < 60; ++i) name += "é";
  const std::string svg =
      to_html(RowPlot{.rows = {{name + "last", {exactly(1)}}, {"left and right halves, 10 neighbours", {}}}})
          .markup;
  EXPECT_THAT(svg, testing::AllOf(HasSubstr(">firsté"), HasSubstr("élast<"), Not(HasSubstr("\uFFFD"))));
  EXPECT_THAT(svg, HasSubstr(">left and right halves,<"));
}

TEST(Plot, SharesWithoutIntervalsAreBars) {
  RowPlot plot{.x = {.low = 0}, .rows = {{"below 40", {exactly(0.2), exactly(0.3)}}}};
  EXPECT_THAT(to_html(plot).markup, HasSubstr("<rect"));
  plot.rows[0].second[1] = {0.3, 0.2, 0.4};
  EXPECT_THAT(to_html(plot).markup, Not(HasSubstr("<rect")));
}

}  // namespace
}  // namespace synthwatch
