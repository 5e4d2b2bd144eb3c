#include "base/fail.hpp"
#include "model/advice.hpp"
#include "model/result_json.hpp"
#include "report/front_page.hpp"
#include "sections/all_json.hpp"
#include "synthwatch/report.hpp"

namespace synthwatch {

namespace {

/// Calls `visit(key, field)` in the order of report.json.
template <class Result, class Visitor>
void for_each_key(Result& result, const Visitor& visit) {
  visit("format", result.format);
  visit("verdict", result.verdict);
  visit("summary", result.summary);
  visit("unit", result.unit);
  visit("findings", result.findings);
  visit("tolerated", result.tolerated);
  visit("limits", result.limits);
  visit("largest_missed_leak", result.largest_missed_leak);
  visit("what_if", result.what_if);
  for_each_section(result, visit);
  visit("record", result.record);
}

}  // namespace

std::string to_json(const AuditResult& result) {
  Json json;
  for_each_key(result, [&](const char* key, const auto& field) { json[key] = field; });
  // It follows from the rest, so it is never read back.
  Json& steps = json["advice"] = Json::array();
  for (const Step& step : advice_for(result)) steps.push_back({{"step", step.lead}, {"how", step.text}});
  // A path need not be UTF-8.
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

AuditResult audit_from_json(std::string_view text) {
  try {
    const Json json = Json::parse(text);
    if (json.at("format") > AuditResult().format)
      fail("this report has a newer format; upgrade synthwatch to read it");
    if (!json.contains("verdict")) fail("this is not the report of an audit: it has no verdict");
    AuditResult result;
    for_each_key(result, [&](const char* key, auto& field) { read_key(json, key, field); });
    if (!json.contains("unit")) result.record.notes.emplace_back(first_release_note);
    return result;
  } catch (const Json::exception& error) {
    fail("this is not the report of an audit: {}", error.what());
  }
}

}  // namespace synthwatch
