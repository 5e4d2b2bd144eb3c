#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "base/sequences.hpp"
#include "base/wording.hpp"
#include "model/sizes.hpp"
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

/// What a pass leaves open: the limit that was tolerated, or else the leak that could have been missed.
std::string caveat_of_pass(const AssessedSetting& setting, const FrontPage& page) {
  if (page.is_qualified) return tolerance_sentence(page.record);
  // The widest interval, since an attack that did badly by luck rules nothing out.
  double missed = 0;
  for (const AssessedCell& cell : setting.repeats) {
    if (cell.risk) missed = std::max(missed, beyond_chance(*cell.risk).high);
  }
  return missed == 0 ? "The audits set no bound on the leak that they could have missed."
                     : fmt::format("The audits could have missed a leak that exposes up to {} of the people.",
                                   percent(missed));
}

/// The two scores differ, since the audits' releases come from fewer rows.
std::string usefulness_of_file(const UtilityFigures& file, const AssessedSetting& setting) {
  return fmt::format(
      "The file scores {:.2f} against the rows it was made from, where 1 is as useful as the real table.{} "
      "That says nothing about privacy.",
      file.score,
      setting.utility
          ? fmt::format(" The audits' releases, each made from a part of the table, average {:.2f}.",
                        *setting.utility)
          : "");
}

void add_file_verdict(const AssessedRelease& release, const AssessedSetting& setting, FrontPage& page) {
  if (release.cleared) {
    page.verdict = Verdict::no_leak_found;
    page.is_qualified = page.is_qualified || !release.tolerated.empty();
    page.words = {
        page.is_qualified ? "Leak found, within the tolerated " + tolerated_share(page.record)
                          : "No leak found in the file or its setting",
        fmt::format("The file was made from all the real rows, with {}.", setting.name),
        fmt::format(
            "The setting was attacked on parts of the real table, with the rest as the control. {} The "
            "file itself went through the checks that need no control. Whether to share it is your "
            "decision.",
            caveat_of_pass(setting, page))};
    page.steps = {{"Weigh what was not searched for",
                   "Set it against how sensitive the data is and who will receive it."},
                  {"If you share it, send only the file with the hash below",
                   "Send only one file: each further one tells more."}};
    return;
  }
  page.is_qualified = false;
  page.verdict = release.findings.empty() ? Verdict::inconclusive : Verdict::leak_found;
  page.words = {release.findings.empty() ? "No file was cleared" : "The file leaks",
                "No release was written.",
                fmt::format("The setting {} passed its audits, but its run on all the rows did not pass.",
                            setting.name)};
  page.steps = {{"Release nothing yet", "Mend the cause: running again until a file passes clears nothing."}};
}

void add_setting_verdict(const AssessResult& result, const AssessedSetting* best, FrontPage& page) {
  if (best != nullptr) {
    page.verdict = Verdict::no_leak_found;
    page.words = {page.is_qualified ? fmt::format("Leak found, within the tolerated {}, with {}",
                                                  tolerated_share(page.record), best->name)
                                    : "No leak found with " + best->name,
                  "This clears a setting, and no file.", caveat_of_pass(*best, page)};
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

/// An assessment keeps its audits' findings, and not which attacks ran. That follows from the generator.
std::map<FindingKind, TestResult> assessed_tests(const AssessResult& result, const AssessedSetting* setting,
                                                 bool has_passed) {
  std::map<FindingKind, TestResult> tests;
  for (const FindingKind kind :
       {FindingKind::membership, FindingKind::singling_out, FindingKind::linkability, FindingKind::inference,
        FindingKind::copies, FindingKind::values, FindingKind::identifiers, FindingKind::row_order}) {
    tests[kind] = has_passed ? TestResult::no_finding : TestResult::undecided;
  }
  const auto any_setting = [&](const auto& holds) {
    return setting != nullptr ? holds(*setting) : std::ranges::any_of(result.settings, holds);
  };
  const bool is_seeded = any_setting([](const AssessedSetting& one) { return one.k.has_value(); });
  const bool has_claim = any_setting(
      [](const AssessedSetting& one) { return one.epsilon.figures || one.name.starts_with("aim, epsilon"); });
  tests[FindingKind::linkage] = is_seeded ? tests.at(FindingKind::membership) : TestResult::not_tested;
  tests[FindingKind::reconstruction] = is_seeded ? TestResult::not_recorded : TestResult::not_tested;
  tests[FindingKind::epsilon] = !has_claim   ? TestResult::not_tested
                                : has_passed ? TestResult::not_refuted
                                             : TestResult::undecided;
  if (contains(result.record.notes, first_release_note)) tests[FindingKind::values] = TestResult::not_tested;
  const auto mark = [&](const std::vector<Finding>& findings, TestResult outcome) {
    for (const Finding& finding : findings) tests[finding.kind] = outcome;
  };
  if (setting != nullptr) {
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
    add_file_verdict(release, *setting, page);
    page.answers.emplace_back("The file", release.summary);
    page.record.generator = setting->name;
    if (release.cleared) {
      page.record.inputs.insert(page.record.inputs.begin(), release.file.value());
      page.subject += ", to make " + std::filesystem::path(release.file.value().source).filename().string();
    }
  } else {
    add_setting_verdict(result, setting, page);
  }
  std::ranges::copy(causes_of(standing_leaks(result)), std::back_inserter(page.answers));
  page.answers.emplace_back("The settings", result.summary);
  if (setting != nullptr) page.answers.emplace_back("Its audits", setting->reason);
  if (is_about_a_file && result.release->cleared && result.release->utility.figures)
    page.answers.emplace_back("Usefulness", usefulness_of_file(*result.release->utility.figures, *setting));
  page.tests = assessed_tests(result, setting, page.verdict == Verdict::no_leak_found);
  return page;
}

}  // namespace synthwatch
