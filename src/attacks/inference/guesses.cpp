#include "attacks/inference/guesses.hpp"

#include "base/parallel.hpp"
#include "space/standardiser.hpp"
#include "stats/summaries.hpp"

namespace synthwatch {
namespace {

constexpr double guess_tolerance = 0.05;

double vote(std::span<const double> cells, std::span<const std::uint32_t> rows) {
  const auto votes = [&](std::uint32_t row) {
    return std::ranges::count_if(rows,
                                 [&](std::uint32_t other) { return same_cell(cells[row], cells[other]); });
  };
  return cells[std::ranges::max(rows, {}, votes)];
}

double mean_or_missing(std::span<const double> cells, std::span<const std::uint32_t> rows) {
  const auto present = static_cast<std::size_t>(
      std::ranges::count_if(rows, [&](std::uint32_t row) { return !is_missing(cells[row]); }));
  if (2 * present < rows.size()) return missing;
  double mean = 0;
  for (const std::uint32_t row : rows)
    mean += is_missing(cells[row]) ? 0 : cells[row] / static_cast<double>(present);
  return mean;
}

}  // namespace

std::vector<std::vector<double>> guess_secrets(const Gower& gower, const Frame& targets, const Frame& base,
                                               const InferenceTask& task, std::size_t k) {
  const bool in_turn = contains(task.known, task.secrets.at(0));
  const std::vector<Neighbours> lists =
      in_turn ? gower.nearest_without(targets, base, task.known, task.secrets, k)
              : std::vector{gower.nearest_on(targets, base, task.known, k)};
  std::vector<std::vector<double>> guesses(task.secrets.size());
  parallel_for(guesses.size(), [&](std::size_t i) {
    const Series& secret = base.columns[task.secrets[i]];
    const auto combine = secret.field->is_discrete() ? vote : mean_or_missing;
    guesses[i] = tabulate(targets.rows, [&](std::size_t target) {
      return combine(secret.values, lists[in_turn ? i : 0].rows.row(target));
    });
  });
  return guesses;
}

std::vector<double> right_guesses(const Gower& gower, const Frame& targets, std::size_t secret,
                                  std::span<const double> guesses) {
  const double low = gower.low(secret);
  const double high = gower.high(secret);
  const bool is_far_from_zero =
      guess_tolerance * std::max(std::abs(low), std::abs(high)) > high / 4 - low / 4;
  const bool is_discrete = targets.field(secret).is_discrete();
  return tabulate(targets.rows, [&](std::size_t target) {
    const double truth = targets(target, secret);
    const double guess = guesses[target];
    const double slack =
        is_discrete ? 0 : guess_tolerance * (is_far_from_zero ? high - low : std::abs(guess));
    return same_cell(truth, guess) || std::abs(truth - guess) <= slack ? 1.0 : 0.0;
  });
}

std::vector<double> guess_errors(const Gower& gower, const Frame& targets, std::size_t secret,
                                 std::span<const double> guesses) {
  const bool is_discrete = targets.field(secret).is_discrete();
  return tabulate(targets.rows, [&](std::size_t target) {
    const double term = gower.term(secret, targets(target, secret), guesses[target]);
    return is_discrete ? std::ceil(term) : term;
  });
}

double commonest_value(const Series& series) {
  const std::vector<double> values = ascending(without_missing(series));
  double commonest = missing;
  auto most = static_cast<std::ptrdiff_t>(series.values.size() - values.size());
  for (auto run = values.begin(); run != values.end();) {
    const auto next = std::find_if(run, values.end(), [&](double value) { return value != *run; });
    if (next - run > most) {
      commonest = *run;
      most = next - run;
    }
    run = next;
  }
  return commonest;
}

}  // namespace synthwatch
