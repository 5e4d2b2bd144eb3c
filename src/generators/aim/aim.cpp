#include "generators/aim/aim.hpp"

#include <array>
#include <cmath>

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "generators/aim/column_bins.hpp"
#include "generators/aim/inputs.hpp"
#include "generators/aim/rounds.hpp"
#include "options/option.hpp"
#include "table/matching.hpp"
#include "table/numbers.hpp"

namespace synthwatch {
namespace {

/// The shares of the budget for counting the rows and, at most, for binning. The rounds get all that is left.
constexpr double counting_share = 0.01;
constexpr double binning_share = 0.5;
/// Numbers get so many bins that the noise on a table of two such columns is about this share of the rows.
constexpr double noise_in_a_pair = 0.3;
constexpr double fewest_bins = 3;
/// With more, the model has room for little but a tree of pairs.
constexpr double most_bins = 16;
/// Numbers that need more decimals count as needing these.
constexpr int most_counted_decimals = 6;

/// The numbers from a lower bound up in steps of one last decimal.
struct NumberGrid {
  int decimals = 0;
  /// The bounds, in steps from 0.
  std::int64_t low = 0;
  std::int64_t high = 0;
};

/// A column as the model sees it.
struct ModelledColumn {
  std::size_t index = 0;
  NumberGrid grid;
  ColumnBins bins;
};

/// The most decimals that clearly many of the numbers need.
int measure_decimals(std::span<const double> numbers, double rho, Accountant& accountant) {
  std::array<std::uint32_t, most_counted_decimals + 1> counts{};
  for (const double number : numbers) {
    if (is_missing(number)) continue;
    int decimals = 0;
    while (decimals < most_counted_decimals &&
           std::rint(number * powers_of_ten[decimals]) / powers_of_ten[decimals] != number)
      ++decimals;
    ++counts[decimals];
  }
  const std::vector<double> noisy = accountant.measure(counts, rho);
  constexpr double clear = 4;  // Noise is so many standard deviations up once in 30,000.
  for (int decimals = most_counted_decimals; decimals >= 0; --decimals) {
    if (noisy[decimals] > clear * noise_for(rho)) return decimals;
  }
  return static_cast<int>(std::ranges::max_element(noisy) - noisy.begin());
}

NumberGrid number_grid(const ColumnDomain& domain, std::span<const double> numbers, double rho,
                       Accountant& accountant) {
  int decimals = domain.decimals ? *domain.decimals : measure_decimals(numbers, rho, accountant);
  const double reach = std::max(std::abs(domain.low), std::abs(domain.high));
  if (!domain.decimals) {
    // Unrounded numbers below 1 keep their significant digits.
    if (decimals == most_counted_decimals && reach > 0 && reach < 1)
      decimals -= static_cast<int>(std::log10(reach));
    decimals =
        std::max(decimals, decimals_needed(std::array{domain.low, domain.high}).value_or(exact_digits));
  }
  decimals = std::min<int>(decimals, exact_digits);
  while (reach * powers_of_ten[decimals] > powers_of_ten.back()) --decimals;
  return {decimals, std::llround(domain.low * powers_of_ten[decimals]),
          std::llround(domain.high * powers_of_ten[decimals])};
}

/// Sets the column's grid and bins, and returns each real row's bin.
std::vector<std::uint8_t> bin_column(const Column& cells, const ColumnDomain& domain, const BinningPlan& plan,
                                     Accountant& accountant, ModelledColumn& column) {
  std::vector<std::int64_t> places;
  if (domain.type == DeclaredType::category) {
    places = read_as_levels(cells, domain);
    column.bins = bin_levels(places, domain.levels.size(), plan, accountant);
  } else {
    const std::vector<double> numbers = read_as_numbers(cells, domain);
    const NumberGrid& grid = column.grid = number_grid(domain, numbers, plan.rho, accountant);
    places = tabulate(numbers.size(), [&](std::size_t row) -> std::int64_t {
      return is_missing(numbers[row]) ? no_place
                                      : std::llround(numbers[row] * powers_of_ten[grid.decimals]) - grid.low;
    });
    column.bins = bin_numbers(places, grid.high - grid.low, plan, accountant);
  }
  return bins_of_places(column.bins, places);
}

BinningPlan plan_binning(std::span<const ColumnDomain> domains, double rows, double budget) {
  std::size_t histograms = 0;
  for (const ColumnDomain& domain : domains)
    histograms += domain.type == DeclaredType::category ? 1 : most_histograms + (domain.decimals ? 0 : 1);
  // The rounds end with about two precise measurements for each column.
  const double noise = noise_for(budget / static_cast<double>(2 * domains.size()));
  return {rows, binning_share * budget / static_cast<double>(histograms),
          static_cast<std::size_t>(
              std::clamp(std::round(std::sqrt(noise_in_a_pair * rows / noise)), fewest_bins, most_bins))};
}

Column column_of_places(std::string name, const ColumnDomain& domain, const NumberGrid& grid,
                        std::span<const std::int64_t> places) {
  if (domain.type == DeclaredType::category)
    return label_column(std::move(name), std::vector<std::int32_t>(places.begin(), places.end()),
                        domain.levels);
  const auto value = [&](std::size_t row) {
    return places[row] == no_place
               ? missing
               : static_cast<double>(grid.low + places[row]) / powers_of_ten[grid.decimals];
  };
  return number_column(std::move(name), tabulate(places.size(), value), domain.notation);
}

Generated write_release(const PublicHeader& header, std::span<const ModelledColumn> modelled,
                        const BinnedTable& sample, Random& random) {
  Generated generated;
  for (std::size_t i = 0, next = 0; i < header.names.size(); ++i) {
    const std::string name = header.names[i] == row_names ? "" : header.names[i];
    const std::string quoted = quoted_name(header.names[i]);
    if (next < modelled.size() && modelled[next].index == i) {
      const std::vector<std::int64_t> places = draw_places(modelled[next].bins, sample.columns[next], random);
      generated.table.columns.push_back(
          column_of_places(name, header.domains[i], modelled[next++].grid, places));
      if (2 * std::ranges::count(places, no_place) > std::ssize(places)) {
        generated.notes.push_back(
            fmt::format("Column {} comes out mostly empty. If the real one is not, its cells do not match "
                        "its type or levels in the schema.",
                        quoted));
      }
      continue;
    }
    const bool is_key = header.domains[i].type == DeclaredType::identifier;
    generated.table.columns.push_back(number_column(name, tabulate(sample.rows(), [&](std::size_t row) {
                                                      return is_key ? static_cast<double>(row + 1) : missing;
                                                    })));
    generated.notes.push_back(fmt::format(
        "Column {} is {}.", quoted,
        is_key ? "an identifier: it is numbered afresh" : "left empty: it is ignored or free text"));
  }
  return generated;
}

}  // namespace

Generated generate_with_aim(const Table& real, const GenerateOptions& options, std::size_t most_rows) {
  check_aim_options(options.generator);
  if (options.balance) fail("{} is not for aim", "balance"_option);
  const PublicHeader header = check_aim_inputs(real, options.columns);
  const Indices used =
      indices_where(header.names.size(), [&](std::size_t i) { return header.domains[i].has_values(); });
  const double epsilon = options.generator.epsilon.value();
  const double delta = options.generator.delta.value_or(default_delta);
  Accountant accountant(rho_for(epsilon, delta), options.seed);

  RowEstimate size;
  const double counting_rho = counting_share * accountant.budget();
  size.add(accountant.measure(std::array{static_cast<std::uint32_t>(real.rows())}, counting_rho),
           noise_for(counting_rho));
  const BinningPlan plan = plan_binning(gather(header.domains, used), size.rows(), accountant.budget());
  std::vector<ModelledColumn> modelled;
  BinnedTable binned;
  std::vector<Measurement> measurements;
  for (const std::size_t index : used) {
    check_cancelled();
    ModelledColumn& column = modelled.emplace_back(ModelledColumn{index});
    binned.columns.push_back(
        bin_column(real.columns[index], header.domains[index], plan, accountant, column));
    binned.sizes.push_back(column.bins.rows.size());
    measurements.push_back({{measurements.size()}, column.bins.rows, column.bins.noise});
  }
  const GraphicalModel model = learn_model(binned, std::move(measurements), size, accountant);

  Random random(accountant.public_seed(), "aim release");
  const std::size_t rows = options.rows.value_or(std::min<std::size_t>(std::llround(size.rows()), most_rows));
  Generated generated = write_release(header, modelled, model.sample(rows, random), random);
  if (options.seed) {
    generated.notes.push_back(
        fmt::format("{} voids the guarantee: whoever knows or guesses the seed can take the noise off. Use "
                    "it for tests only.",
                    "seed"_option));
  } else {
    generated.guarantee = fmt::format(
        "The release is differentially private with epsilon = {} and delta = {}, for adding or removing one "
        "person, "
        "provided that each person has one row and that the schema{} public. Every further release from "
        "these people adds its own epsilon and delta.",
        epsilon, delta, options.rows ? " and the number of rows asked for are" : " is");
  }
  return generated;
}

}  // namespace synthwatch
