#pragma once

#include "model/json_forms.hpp"
#include "synthwatch/audit.hpp"

// An audit's options as a job holds them: every row of the options table that can change a result. A job's
// text is all that a worker is told, and all that decides whether a kept outcome is reused.
namespace synthwatch {

Json job_form(const AuditOptions& options);
AuditOptions from_job_form(const Json& form);

}  // namespace synthwatch
