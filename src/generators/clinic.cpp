#include <cmath>

#include "base/random.hpp"
#include "base/sequences.hpp"
#include "synthwatch/demo.hpp"

namespace synthwatch {

Table simulate_clinic(std::size_t patients, std::uint64_t seed) {
  constexpr std::array reasons{"check-up",  "check-up", "check-up",   "infection",
                               "infection", "injury",   "chest pain", "vaccination"};
  constexpr double first_day = 18'262;  // 2020-01-01.
  Random random(seed, "clinic");
  std::vector<double> keys, ages, owners, days, pressures;
  std::vector<std::string> sexes, causes;
  for (std::size_t patient = 0; patient < patients; ++patient) {
    keys.push_back(static_cast<double>(1'000'000'000 + random.below(9'000'000'000)));
    ages.push_back(std::round(std::clamp(58 + 14 * random.normal(), 18.0, 95.0)));
    sexes.emplace_back(random.uniform() < 0.5 ? "female" : "male");
    const double usual_pressure = 105 + 0.4 * ages.back() + 10 * random.normal();
    double day = first_day + static_cast<double>(random.below(700));
    for (std::size_t visits = 2 + random.below(6); visits > 0; --visits) {
      owners.push_back(keys.back());
      days.push_back(day += std::ceil(5 + 70 * random.exponential()));
      causes.emplace_back(reasons.at(random.below(reasons.size())));
      pressures.push_back(std::round(usual_pressure + 9 * random.normal()));
    }
  }
  return {.source = "the simulated clinic",
          .linked = {
              {.source = "the simulated patients",
               .columns = {number_column("patient_id", keys), number_column("age", ages),
                           text_column("sex", sexes)},
               .name = "patients"},
              {.source = "the simulated visits",
               .columns = {number_column("patient_id", owners), number_column("date", days, Notation::date),
                           text_column("reason", causes), number_column("systolic", pressures)},
               .name = "visits"}}};
}

Table disguise_clinic(Table clinic, std::uint64_t seed) {
  const auto keyed = [&](double key) { return Random(seed, "disguise", static_cast<std::uint64_t>(key)); };
  Random random(seed, "disguise order");
  for (Table& table : clinic.linked) {
    const std::vector<double> keys = table.columns.front().numbers;
    for (Column& column : table.columns) {
      for (std::size_t row = 0; row < keys.size(); ++row) {
        Random own = keyed(keys[row]);
        const auto key = static_cast<double>(1'000'000'000 + own.below(9'000'000'000));
        if (column.name == "patient_id") column.numbers[row] = key;
        if (column.name == "date") column.numbers[row] += static_cast<double>(own.below(730)) - 365;
        if (column.name == "age") column.numbers[row] += std::round(4 * random.normal());
        if (column.name == "systolic") column.numbers[row] += std::round(12 * random.normal());
      }
    }
    Indices order = first_indices(keys.size());
    std::ranges::stable_sort(order, {}, [&](std::size_t row) { return table.columns.front().numbers[row]; });
    table = take_rows(table, order);
  }
  return clinic;
}

}  // namespace synthwatch
