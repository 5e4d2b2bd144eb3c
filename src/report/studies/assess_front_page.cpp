#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "base/sequences.hpp"
#include "base/wording.hpp"
#include "options/option.hpp"
#include "report/front_page.hpp"

namespace synthwatch {
namespace {

const AssessedSetting* recommended_setting(const AssessResult& result) {
  const auto found = std::ranges::find_if(
      result.settings, [&](const AssessedSetting& setting) { return result.recommended == setting.name; });
  return found == result.settings.end() ? nullptr : &*found;
}

/// The leaks of the file or, if no setting passed, of the settings that leak.
std::vector<Finding> standing_leaks(const AssessResult& result) {
  std::vector<Finding> leaks = result.release ? result.release->findings : std::vector<Finding>();
  for (const AssessedSetting& setting : result.settings) {
    if (result.recommended || setting.verdict != Verdict::leak_found) continue;
    for (const AssessedCell& cell : setting.repeats)
      std::ranges::copy(cell.findings, std::back_inserter(leaks));
  }
  std::erase_if(leaks, [](const Finding& finding) { return finding.kind == FindingKind::holdout; });
  sort_by_size(leaks);
  return leaks;
}

void add_file_verdict(const AssessedRelease& release, const std::string& setting, FrontPage& page) {
  if (release.cleared) {
    page.verdict = Verdict::no_leak_found;
    page.is_qualified = page.is_qualified || !release.tolerated.empty();
    page.words = {
        page.is_qualified ? "No leak beyond the tolerated size in the file or its setting"
                          : "No leak found in the file or its setting",
        fmt::format("The file was made from all the real rows, with {}.", setting),
        "The setting was attacked on parts of the real table, with the rest as the control. The file "
        "itself went through the checks that need no control. Whether to share it is your decision."};
    page.steps = {{"Weigh what was not searched for",
                   "Set it against how sensitive the data is and who will receive it."},
                  {"If you share it, send only the file with the hash below",
                   "Send only one file: each further one tells more."}};
    return;
  }
  page.is_qualified = false;
  page.verdict = release.findings.empty() ? Verdict::inconclusive : Verdict::leak_found;
  page.words = {
      release.findings.empty() ? "No file was cleared" : "The file leaks", "No release was written.",
      fmt::format("The setting {} passed its audits, but its run on all the rows did not pass.", setting)};
  page.steps = {{"Release nothing yet", "Mend the cause: running again until a file passes clears nothing."}};
}

void add_setting_verdict(const AssessResult& result, FrontPage& page) {
  if (result.recommended) {
    page.verdict = Verdict::no_leak_found;
    page.words = {(page.is_qualified ? "No leak beyond the tolerated size with " : "No leak found with ") +
                      *result.recommended,
                  "This clears a setting, and no file.", ""};
    page.steps = {{"Make the release",
                   fmt::format("Run again with {} to make a file from all the rows and have it checked.",
                               "release"_option)}};
    return;
  }
  const bool all_leak = std::ranges::all_of(
      result.settings, [](const AssessedSetting& setting) { return setting.verdict == Verdict::leak_found; });
  page.verdict = all_leak ? Verdict::leak_found : Verdict::inconclusive;
  page.words = {
      all_leak ? "Every setting leaks" : "No setting can be recommended",
      all_leak ? "Release nothing from these settings." : "Release nothing from these settings yet.",
      result.release ? "No file was made." : ""};
  page.steps = {all_leak
                    ? Step{"Change the generator",
                           fmt::format("The known remedy is a generator with differential privacy over every "
                                       "step and a small epsilon: see aim, under {} and {}.",
                                       "method"_option, "epsilon"_option)}
                    : Step{"Mend what left some settings undecided", "Then run the same command again."}};
}

/// An assessment keeps its audits' findings, and not which of the optional attacks ran. So those appear only
/// with a finding.
std::map<FindingKind, TestResult> assessed_tests(const AssessResult& result, const AssessedSetting* setting,
                                                 bool has_passed) {
  std::map<FindingKind, TestResult> tests;
  for (const FindingKind kind :
       {FindingKind::membership, FindingKind::singling_out, FindingKind::linkability, FindingKind::inference,
        FindingKind::copies, FindingKind::values, FindingKind::identifiers, FindingKind::row_order}) {
    tests[kind] = has_passed ? TestResult::no_finding : TestResult::undecided;
  }
  if (contains(result.record.notes, first_release_note)) tests[FindingKind::values] = TestResult::not_tested;
  const auto mark = [&](const std::vector<Finding>& findings, TestResult outcome) {
    for (const Finding& finding : findings) tests[finding.kind] = outcome;
  };
  if (setting != nullptr) {
    if (setting->epsilon.figures) tests[FindingKind::epsilon] = TestResult::not_refuted;
    for (const AssessedCell& cell : setting->repeats) mark(cell.tolerated, TestResult::tolerated);
  }
  if (result.release) mark(result.release->tolerated, TestResult::tolerated);
  mark(standing_leaks(result), TestResult::leak_found);
  return tests;
}

}  // namespace

FrontPage front_page_of(const AssessResult& result) {
  const AssessedSetting* setting = recommended_setting(result);
  const bool is_about_a_file = result.release && setting != nullptr;
  FrontPage page{
      .title = is_about_a_file ? "Privacy assessment of a synthetic release" : "Assessment of generators",
      .subject =
          fmt::format("{} tried on the real table {}", counted(result.settings.size(), "setting"),
                      std::filesystem::path(input_of(result.record, "real").source).filename().string()),
      .is_qualified = tolerated_leak(result) != nullptr,
      .not_searched = never_searched(result.record),
      .record = result.record,
      .is_signed = result.release.has_value()};
  if (is_about_a_file) {
    const AssessedRelease& release = *result.release;
    add_file_verdict(release, setting->name, page);
    page.answers.emplace_back("The file", release.summary);
    page.record.generator = setting->name;
    if (release.cleared) page.record.inputs.insert(page.record.inputs.begin(), release.file.value());
  } else {
    add_setting_verdict(result, page);
  }
  std::ranges::copy(causes_of(standing_leaks(result)), std::back_inserter(page.answers));
  page.answers.emplace_back("The settings", result.summary);
  if (setting != nullptr) page.answers.emplace_back("Its audits", setting->reason);
  if (is_about_a_file && result.release->cleared && result.release->utility.figures)
    page.answers.emplace_back("Usefulness", usefulness_of(*result.release->utility.figures));
  page.tests = assessed_tests(result, setting, page.verdict == Verdict::no_leak_found);
  return page;
}

}  // namespace synthwatch
