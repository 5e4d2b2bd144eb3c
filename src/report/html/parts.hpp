#pragma once

#include "report/front_page.hpp"
#include "report/html/markup.hpp"

// The parts of a report. templates/front.html orders page one, and templates/audit.html an audit's annex.
namespace synthwatch {

/// A whole file: page one, which fits one sheet of A4 or Letter whatever its texts, and then the annex.
std::string page_with_annex(const FrontPage& page, const Html& annex);
Html to_html(TestResult outcome);

/// Each section with its findings. Those without one are folded.
Html sections_part(const AuditResult& result);
/// The results beside what the law and its guidance ask, and what is left to the signer.
Html guidance_part(const FrontPage& page);
/// What was skipped, and the largest leak that could have been missed.
Html reach_part(const AuditResult& result);
/// A line and a source for each attack that ran.
Html attacks_part(const AuditResult& result);
/// The files, the run, the thresholds and the columns.
Html record_part(const AuditRecord& record);

}  // namespace synthwatch
