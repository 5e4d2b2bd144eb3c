#pragma once

#include <string>

#include "model/passage.hpp"

namespace synthwatch {

struct CriterionWording {
  FindingKind kind;
  /// What one of the attacks is called: "secret".
  std::string attack;
  /// What is done, in whole sentences.
  std::string method;
};

/// What is said of each of the three criteria. The first grid has a row for each attack.
Passage describe_criterion(const CriterionFigures& figures, const AuditResult& result,
                           const CriterionWording& wording);

}  // namespace synthwatch
