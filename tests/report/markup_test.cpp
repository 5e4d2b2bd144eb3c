#include "report/html/markup.hpp"

#include <gmock/gmock.h>

namespace synthwatch {
namespace {

using testing::HasSubstr;

TEST(Markup, TextIsEscapedAndMarkupIsNot) {
  EXPECT_EQ(html("<p title=\"{}\">{}{}</p>", "a\"b", std::string("<i>&"), Html{"<br>"}).markup,
            "<p title=\"a&quot;b\">&lt;i&gt;&amp;<br></p>");
}

TEST(Markup, WhatWouldDisturbTheTextAroundItIsReplaced) {
  // U+202E reverses the text after it, as far as U+202C.
  EXPECT_EQ(escaped("âge\x1b\n\xe9x\u202Ey\u202C").markup, "âge  \uFFFDx\uFFFDy\uFFFD");
}

TEST(Markup, BracesInTextAreNoPlaceholders) {
  EXPECT_THAT(whole_page("{{{style}}}", html("<p>{}</p>", "{0}") + paragraph("{{title}} {}")),
              testing::AllOf(HasSubstr("<title>{{{style}}}</title>"), HasSubstr("<p>{0}</p>"),
                             HasSubstr("<p>{{title}} {}</p>")));
}

TEST(Markup, ProseSetsNamesAndOptionsAsCode) {
  EXPECT_EQ(prose("`dcr` needs --holdout: a--b, -- `<b>` `open").markup,
            "<code>dcr</code> needs <code>--holdout</code>: a--b, -- `&lt;b&gt;` `open");
}

TEST(Markup, ALongTableIsFolded) {
  Passage passage{.grids = {Grid{{"secret"}, {{"age"}}}}};
  EXPECT_THAT(to_html(passage).markup, testing::Not(HasSubstr("<details")));
  passage.grids[0].rows.resize(200, {"age"});
  EXPECT_THAT(to_html(passage).markup, HasSubstr("<details><summary>All 200 rows by secret"));
}

TEST(Markup, TheLastCellOfAShortRowSpansTheRest) {
  EXPECT_THAT(to_html(Grid{{"a", "b", "c"}, {{"x", "not assessed"}}}).markup,
              HasSubstr("<td colspan=\"2\">not assessed</td>"));
}

}  // namespace
}  // namespace synthwatch
