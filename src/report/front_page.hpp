#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/advice.hpp"
#include "model/passage.hpp"
#include "synthwatch/assess.hpp"
#include "verdict/summary.hpp"

// Page one of a report, as plain text. The page and the terminal both draw it.
namespace synthwatch {

/// What came of the search for one kind of leak, the worst first.
enum class TestResult {
  leak_found,
  tolerated,
  /// Nothing was found, by an audit that could not have cleared the release.
  undecided,
  no_finding,
  /// Of a claimed epsilon, which no audit confirms.
  not_refuted,
  /// Linkage was measured on a simulated release.
  method_only,
  /// An assessment has no finding, and does not keep whether the attack could run.
  not_recorded,
  not_tested,
};

struct FrontPage {
  /// The kind of report, and which tables it is about.
  std::string title;
  std::string subject;
  Verdict verdict = Verdict::inconclusive;
  /// A pass with a tolerated leak, which must not look like a clean one.
  bool is_qualified = false;
  VerdictWords words;
  /// The counted people, as a share.
  std::optional<double> exposed_share;
  /// What leaks, to whom and why, each under a short label. They count no people.
  Named<std::string> answers;
  std::vector<Step> steps;
  std::map<FindingKind, TestResult> tests;
  std::string not_searched;
  /// Its inputs are the files that the page vouches for.
  AuditRecord record;
  /// Whether there is a release to decide on.
  bool is_signed = true;
};

FrontPage front_page_of(const AuditResult& result);
FrontPage front_page_of(const AssessResult& result);

/// The readers add this note to the record of a result that the first release stored. Its lack of such
/// findings says nothing.
inline constexpr const char* first_release_note =
    "The release of synthwatch that made this result did not search for rare values, a few columns kept "
    "together or fine statistics. Audit again before you rely on a pass.";

/// What no audit covers, and what this record's did not.
std::string never_searched(const AuditRecord& record);
/// The causes of the largest leaks, of two mechanisms at most. None if no mechanism is known.
Named<std::string> causes_of(std::span<const Finding> findings);
/// For the annex: what page one's estimates of the remaining leak are measured against.
std::string what_if_basis(const WhatIfFigures& figures);

/// An answer may end in a list. This opens each of its items.
inline constexpr std::string_view item_mark = "\n- ";
/// The answer's text, and then its items.
std::vector<std::string_view> lines_of_answer(std::string_view answer);

/// "no finding"
std::string words_for(TestResult outcome);
/// "Training table"
std::string title_of(const InputRecord& input);
/// The table with this role, or an empty record.
InputRecord input_of(const AuditRecord& record, std::string_view role);
/// For our own English words.
std::string capitalised(std::string_view words);

}  // namespace synthwatch
