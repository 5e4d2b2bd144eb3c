#include "model/advice.hpp"

#include "report/html/parts.hpp"

namespace synthwatch {

Html advice_part(const AuditResult& result) {
  Html steps;
  for (const Step& step : advice_for(result))
    steps += html("<li><b>{}.</b> {}</li>\n", step.lead, prose(step.text));
  return steps;
}

}  // namespace synthwatch
