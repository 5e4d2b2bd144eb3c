#pragma once

#include <string>
#include <vector>

#include "model/plots.hpp"
#include "model/sizes.hpp"
#include "synthwatch/result.hpp"

namespace synthwatch {

/// A table of plain text. The first column names the row.
struct Grid {
  std::vector<std::string> header;
  std::vector<std::vector<std::string>> rows;
  /// The page shows every grid. The terminal shows these after a narrowed audit.
  bool on_terminal = false;
};

/// What the terminal and the page say about one section, as plain text.
struct Passage {
  std::string title;
  /// The result in a sentence or two, with no count of people. It is all that is printed of a test without a
  /// finding.
  std::string summary;
  /// What was done, the control, and what the attacker knows.
  std::vector<std::string> paragraphs;
  std::vector<Grid> grids;
  /// For the page only.
  std::vector<AnyPlot> plots;
};

/// Whether a leak of this kind was found, tolerated or not.
inline bool leaks_by(FindingKind kind, const AuditResult& result) {
  return has_kind(result.findings, kind) || has_kind(result.tolerated, kind);
}

/// Opens the summary of a comparison with a warning if the holdout is unfit.
inline void warn_if_unfit(Passage& passage, const AuditResult& result) {
  if (has_kind(result.findings, FindingKind::holdout))
    passage.summary.insert(0,
                           "The rows compared with are unfit, so these figures are no evidence either way. ");
}

}  // namespace synthwatch
