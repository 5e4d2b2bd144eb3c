#include "options/settings.hpp"

#include "base/fail.hpp"
#include "options/values.hpp"

namespace synthwatch {

AuditOptions audit_options(const Settings& settings) {
  AuditOptions options = settings.audit;
  if (settings.has("method"_option)) options.generator = settings.generator;
  return options;
}

GenerateOptions generate_options(const Settings& settings) {
  GenerateOptions options = settings.generate;
  options.generator = settings.generator;
  options.columns = settings.audit.columns;
  return options;
}

SplitOptions split_options(const Settings& settings) {
  return {settings.assess.holdout_share, settings.audit.columns.by, settings.audit.seed,
          settings.audit.columns.schema, settings.audit.columns.ignore};
}

AssessOptions assess_options(const Settings& settings, bool has_outside) {
  AssessOptions options = settings.assess;
  options.audit = settings.audit;
  const auto& [methods, ks, components, epsilons, delta] = settings.grid;
  if (!has_outside || !methods.empty() || !ks.empty())
    options.generators = generator_grid(methods, ks, components, epsilons, delta);
  return options;
}

Settings settings_of(const AuditOptions& options) {
  Settings settings{.audit = options, .generator = options.generator.value_or(GeneratorOptions())};
  if (options.generator) settings.given.push_back("method"_option);
  return settings;
}

std::vector<std::string> method_names() {
  return choices_of(row_of("method"_option));
}

std::string name_of(Method method) {
  return method_names().at(static_cast<std::size_t>(method));
}

Method method_named(std::string_view name) {
  return static_cast<Method>(choice_named(row_of("method"_option), name));
}

std::vector<GeneratorOptions> generator_grid(std::vector<Method> methods, std::vector<std::size_t> ks,
                                             std::optional<std::size_t> components,
                                             std::vector<double> epsilons, std::optional<double> delta) {
  if (methods.empty()) methods = {Method::smote, Method::simulant, Method::avatar};
  if (contains(methods, Method::aim) && epsilons.empty())
    fail("aim needs {}: the privacy budgets to try, such as 1, 3 and 10", "epsilon"_option);
  if (!contains(methods, Method::aim) && !epsilons.empty()) fail("{} is for aim only", "epsilon"_option);
  if (std::ranges::count(methods, Method::aim) == std::ssize(methods) && (!ks.empty() || components))
    fail("{} and {} are not for aim", "k"_option, "components"_option);
  if (ks.empty()) ks = {5, 20, 50};
  std::ranges::sort(ks);
  std::ranges::sort(epsilons);
  std::vector<GeneratorOptions> grid;
  const auto add = [&](const GeneratorOptions& setting) {
    const auto is_same = [&](const GeneratorOptions& other) {
      return other.method == setting.method && other.k == setting.k && other.epsilon == setting.epsilon;
    };
    if (std::ranges::none_of(grid, is_same)) grid.push_back(setting);
  };
  for (const Method method : methods) {
    if (method == Method::aim) {
      for (const double epsilon : epsilons) add({.method = method, .epsilon = epsilon, .delta = delta});
    } else {
      for (const std::size_t k : ks) add({method, k, method == Method::smote ? std::nullopt : components});
    }
  }
  return grid;
}

}  // namespace synthwatch
