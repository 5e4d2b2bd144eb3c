#pragma once

#include <optional>
#include <string>

#include "synthwatch/result.hpp"

namespace synthwatch {

/// What the box at the head of a report says.
struct VerdictWords {
  /// Without a full stop.
  std::string headline;
  /// One sentence. After a leak it holds the report's one count of people.
  std::string lead;
  std::string remark;
};

/// The leak whose size a report counts: the largest of those that decide the verdict.
std::optional<Finding> counted_leak(const AuditResult& result);

/// "5%": the limit that `tolerate` set.
std::string tolerated_share(const AuditRecord& record);
/// Who set that limit, and what it limits.
std::string tolerance_sentence(const AuditRecord& record);

/// These two need the rest of the result to be complete.
VerdictWords verdict_words(const AuditResult& result);
/// The same words as one paragraph.
std::string summary_of(const AuditResult& result);

}  // namespace synthwatch
