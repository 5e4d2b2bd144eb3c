#pragma once

#include "report/html/markup.hpp"
#include "synthwatch/result.hpp"

// The parts of an audit's page, which templates/audit.html puts in order.
namespace synthwatch {

/// The verdict, how many people are exposed, and to whom.
Html verdict_part(const AuditResult& result);
/// What to do next, by finding.
Html advice_part(const AuditResult& result);
Html findings_part(const AuditResult& result);
/// Each question that the audit asks, with its answer and a link to its section.
Html questions_part(const AuditResult& result);

/// What was skipped, and the largest leak that could have been missed.
Html reach_part(const AuditResult& result);
/// The files, the run, the thresholds and the columns.
Html record_part(const AuditRecord& record);

/// The table with this role, or an empty record.
InputRecord input_of(const AuditRecord& record, std::string_view role);

}  // namespace synthwatch
