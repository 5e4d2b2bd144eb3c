#include <array>
#include <cmath>

#include "base/random.hpp"
#include "base/sequences.hpp"
#include "synthwatch/demo.hpp"
#include "table/frame.hpp"

namespace synthwatch {
namespace {

struct Patient {
  std::array<std::string, 3> labels;
  std::array<double, 10> numbers;
};

constexpr std::array trial_labels{"sex", "site", "arm"};
constexpr std::array trial_numbers{"age",         "height_cm",  "weight_kg", "smoker",   "systolic",
                                   "cholesterol", "creatinine", "followup",  "severity", "event"};

Patient simulate_patient(Random& random) {
  constexpr std::array sites{"north", "north", "north", "south", "south", "east", "west", "island"};
  const auto rounded = [](double value, double steps) { return std::round(value * steps) / steps; };
  const bool is_male = random.uniform() < 0.55;
  const bool is_treated = random.uniform() < 0.5;
  const bool smokes = random.uniform() < (is_male ? 0.3 : 0.2);
  const double age = std::clamp(61 + 11 * random.normal(), 25.0, 92.0);
  const double height = (is_male ? 177 : 164) + 7 * random.normal();
  const double body_mass = 27 * std::exp(0.15 * random.normal());
  const double systolic = 100 + 0.4 * age + 0.8 * body_mass + 13 * random.normal();
  const double cholesterol = 4.2 + 0.035 * body_mass + 0.9 * random.normal();
  const double creatinine = (is_male ? 60 : 48) * std::exp(0.006 * age + 0.2 * random.normal());
  const double followup = 40 + 0.7 * systolic - (is_treated ? 9 : 0) + 9 * random.normal();
  const double risk = (age - 61) / 20 + (followup - 138) / 15 + (smokes ? 0.7 : 0);
  const double severity = std::clamp(std::round(2.2 + 0.4 * risk + 0.7 * random.normal()), 1.0, 4.0);
  const bool has_event = risk + 1.2 * random.normal() > 1.3;
  const bool dropped_out = random.uniform() < 0.08;
  return {
      {is_male ? "male" : "female", sites[random.below(sites.size())], is_treated ? "treatment" : "placebo"},
      {rounded(age, 1), rounded(height, 1), rounded(body_mass * height * height / 1e4, 10),
       smokes ? 1.0 : 0.0, rounded(systolic, 1), rounded(cholesterol, 100), rounded(creatinine, 1),
       dropped_out ? missing : rounded(followup, 1), severity, has_event ? 1.0 : 0.0}};
}

}  // namespace

Table simulate_trial(std::size_t patients, std::uint64_t seed) {
  Random random(seed, "trial");
  const auto rows = tabulate(patients, [&](std::size_t) { return simulate_patient(random); });
  Table table{.source = "the simulated trial"};
  for (std::size_t i = 0; i < trial_labels.size(); ++i) {
    table.columns.push_back(text_column(
        trial_labels[i], tabulate(patients, [&](std::size_t row) { return rows[row].labels[i]; })));
  }
  for (std::size_t i = 0; i < trial_numbers.size(); ++i) {
    table.columns.push_back(number_column(
        trial_numbers[i], tabulate(patients, [&](std::size_t row) { return rows[row].numbers[i]; })));
  }
  return table;
}

}  // namespace synthwatch
