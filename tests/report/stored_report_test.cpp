#include <gmock/gmock.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "report/html/parts.hpp"
#include "synthwatch/report.hpp"

// format_1.json is the report of an audit of the demo's simulated trial. It stands for the reports that users
// have kept, so it is never written again: if these tests fail, mend the reader.
namespace synthwatch {
namespace {

nlohmann::json stored_report() {
  return nlohmann::json::parse(std::ifstream(SYNTHWATCH_STORED_REPORT));
}

TEST(StoredReport, EveryValueOfFormatOneIsRead) {
  const nlohmann::json stored = stored_report();
  const nlohmann::json written = nlohmann::json::parse(to_json(audit_from_json(stored.dump())));
  for (const nlohmann::json& change : nlohmann::json::diff(stored, written))
    EXPECT_EQ(change.at("op"), "add") << change;
}

TEST(StoredReport, FormatOneGivesAWholePage) {
  const nlohmann::json stored = stored_report();
  const std::string page = to_html(audit_from_json(stored.dump()));
  ASSERT_FALSE(stored.at("findings").empty());
  for (const nlohmann::json& finding : stored.at("findings"))
    EXPECT_THAT(page, testing::HasSubstr(prose(finding.at("message").get<std::string>()).markup));
  for (const auto& item : stored.items()) {
    if (!item.value().is_object() || item.value().contains("not_assessed")) continue;
    EXPECT_THAT(page, testing::HasSubstr("<section id=\"" + item.key() + "\">"));
  }
}

TEST(StoredReport, ATestThatTheFirstReleaseLackedDoesNotReadAsPassed) {
  const AuditResult stored = audit_from_json(stored_report().dump());
  for (const AuditResult& result : {stored, audit_from_json(to_json(stored))}) {
    const FrontPage page = front_page_of(result);
    EXPECT_EQ(page.tests.at(FindingKind::values), TestResult::not_tested);
    EXPECT_THAT(page.not_searched, testing::HasSubstr("Audit again"));
    EXPECT_EQ(result.record.notes, stored.record.notes);
  }
}

}  // namespace
}  // namespace synthwatch
