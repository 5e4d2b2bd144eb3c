#include "base/fail.hpp"
#include "base/wording.hpp"
#include "generators/aim/inputs.hpp"
#include "generators/seeded.hpp"
#include "generators/synthesise.hpp"
#include "options/values.hpp"
#include "table/dataset.hpp"

namespace synthwatch {
namespace {

bool has_simulant_settings(const GeneratorOptions& options) {
  const GeneratorOptions defaults;
  return options.noise != defaults.noise || options.correlation != defaults.correlation ||
         !options.groups.empty() || options.drop_outliers;
}

}  // namespace

Option classes_option() {
  return current_caller.command == Command::generate ? "target"_option : "within"_option;
}

std::size_t neighbour_count(const GeneratorOptions& options) {
  return options.k.value_or(options.method == Method::avatar ? 20 : 5);
}

void check_generator(const Frame& real, const GeneratorOptions& options) {
  check_settings({.generator = options}, Command::generate);
  if (options.method == Method::aim) fail("aim is not a seeded generator");
  if (options.epsilon || options.delta) fail("{} and {} are for aim only", "epsilon"_option, "delta"_option);
  if (options.unscaled && options.method != Method::smote) fail("{} is for smote only", "unscaled"_option);
  if (options.round_integers && options.method != Method::avatar)
    fail("{} is for avatar only; the others always round", "round_integers"_option);
  if (has_simulant_settings(options) && options.method != Method::simulant)
    fail("{}, {}, {} and {} are for simulant only", "noise"_option, "correlation"_option, "group"_option,
         "drop_outliers"_option);
  for (const std::vector<std::string>& group : options.groups) {
    for (const std::string& name : group) find_column(real, name, spelled("group"_option));
  }
  if (!options.within.empty() &&
      !real.field(find_column(real, options.within, spelled(classes_option()))).is_discrete()) {
    fail(
        "column '{}' is a measurement, so it has no classes to generate within; name another, or give it to "
        "{}",
        options.within, "categorical"_option);
  }
}

std::string describe(const GeneratorOptions& options) {
  if (options.method == Method::aim)
    return fmt::format("AIM, epsilon = {}, delta = {}", options.epsilon.value(),
                       options.delta.value_or(default_delta));
  constexpr std::array titles{"SMOTE", "Simulant", "Avatar"};
  const GeneratorOptions defaults;
  std::string text = fmt::format("{}, k = {}", titles.at(static_cast<std::size_t>(options.method)),
                                 neighbour_count(options));
  if (options.components && options.method != Method::smote)
    text += ", " + counted(*options.components, "component");
  if (!options.within.empty()) text += ", within the classes of " + options.within;
  if (options.with_replacement) text += ", seeds drawn with replacement";
  if (options.unscaled) text += ", unscaled";
  if (options.round_integers) text += ", whole numbers rounded";
  if (options.noise != defaults.noise) text += fmt::format(", noise {}", options.noise);
  if (options.correlation != defaults.correlation)
    text += fmt::format(", columns grouped above a correlation of {}", options.correlation);
  if (!options.groups.empty()) text += ", " + counted(options.groups.size(), "named group");
  if (options.drop_outliers) text += ", outliers dropped";
  return text;
}

}  // namespace synthwatch
