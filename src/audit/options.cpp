#include "audit/options.hpp"

#include "base/fail.hpp"
#include "generators/aim/inputs.hpp"
#include "options/values.hpp"
#include "table/dataset.hpp"

namespace synthwatch {

void check_options(const AuditOptions& options) {
  check_settings(settings_of(options), Command::audit);
  check_names("only"_option, options.only, section_names());
  std::vector<std::string> attacks = attack_names();
  for (const auto& [name, attack] : options.custom_attacks) {
    if (contains(attacks, name)) fail("the attack name '{}' is taken; give the custom attack another", name);
    if (attack.attacker == Knowledge::none || attack.attacker == Knowledge::labels)
      fail("the attack '{}' gets no labels; say what else its attacker knows", name);
    attacks.push_back(name);
  }
  attacks.emplace_back("all");
  check_names("attacks"_option, options.attacks, attacks);
}

AuditOptions attack_options(AuditOptions options) {
  if (!options.generator || options.generator->method != Method::aim) return options;
  check_aim_options(*options.generator);
  if (!options.claimed_epsilon) {
    options.claimed_epsilon = options.generator->epsilon;
    options.claimed_delta = options.generator->delta.value_or(default_delta);
  }
  options.generator.reset();
  return options;
}

void check_columns(const Frame& features, const AuditOptions& options) {
  for (const std::string& name : options.known) find_column(features, name, spelled("known"_option));
  for (const std::string& name : options.secret) find_column(features, name, spelled("secret"_option));
  if (!options.target.empty()) find_column(features, options.target, spelled("target"_option));
}

}  // namespace synthwatch
