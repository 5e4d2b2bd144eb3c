#pragma once

#include <string>

#include "synthwatch/result.hpp"

// Page one's answers on who is exposed, and to whom. Each is empty if there is nothing to say.
namespace synthwatch {

/// The group that is clearly worse off than the table as a whole.
std::string worst_hit(const AuditResult& result);
/// The attacker behind the count of people and, if the count is above the ladder's top, why.
std::string to_whom(const Finding& counted_one, const AuditResult& result);
/// The ladder of attackers as a list. If none of them beats guessing, one lesser attacker.
std::string other_attackers(const AuditResult& result);

}  // namespace synthwatch
