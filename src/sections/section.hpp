#pragma once

#include <string_view>

#include "model/passage.hpp"
#include "options/option.hpp"
#include "sections/case.hpp"
#include "sections/evidence.hpp"

namespace synthwatch {

/// What the audit and the reports need of a section. The `section.hpp` of its folder gives it, as
/// `definition_of(section)`, and declares `describe(figures, result)`: its words, tables and plots.
template <class Figures>
struct SectionDefinition {
  std::string_view title;
  /// A pure function of the case. Several sections run at once.
  Assessed<Figures> (*assess)(const Case&);
  /// The page shows it ahead of those that do not lead.
  bool leads = false;
  /// It runs whichever sections were chosen, since an option of its own asks for it.
  bool always_runs = false;
  /// In an audit of persons it takes the rows of a flat table, where other sections take the profiles.
  bool takes_rows = false;
};

/// Whether the user's choice of sections includes this one.
inline bool is_chosen(const AuditOptions& options, const std::string& section) {
  return options.only.empty() || contains(options.only, section);
}

}  // namespace synthwatch
