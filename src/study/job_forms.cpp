#include "study/job_forms.hpp"

#include "options/settings.hpp"

namespace synthwatch {

Json job_form(const AuditOptions& options) {
  const Settings settings = settings_of(options);
  Json form;
  for_each_option(settings, Command::audit, [&](const OptionRow& row, const auto& value) {
    if (row.effect == Effect::result) form[std::string(row.name)] = value;
  });
  if (!options.generator) form.erase(std::string(("method"_option).name));
  return form;
}

AuditOptions from_job_form(const Json& form) {
  Settings settings;
  for_each_option(settings, Command::audit, [&](const OptionRow& row, auto& value) {
    const auto held = form.find(std::string(row.name));
    if (held == form.end()) return;
    held->get_to(value);
    settings.given.push_back({row.name});
  });
  return audit_options(settings);
}

}  // namespace synthwatch
