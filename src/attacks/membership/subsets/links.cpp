#include "attacks/membership/subsets/links.hpp"

#include <algorithm>
#include <boost/math/distributions/normal.hpp>
#include <cmath>

#include "base/parallel.hpp"
#include "base/sorted.hpp"
#include "stats/standouts.hpp"
#include "stats/summaries.hpp"

namespace synthwatch {
namespace {

/// No blur is below this share of the mean distance between candidates, or what the tile loop allows.
constexpr float least_blur_in_steps = 0.05F;
constexpr float least_blur = 1e-6F;
/// Enough rows to show a tenth of copies.
constexpr std::size_t fewest_link_probes = 600;
/// The candidates among whom a row's source is sought.
constexpr std::size_t link_rivals = 6;
/// Blurs are fitted to at least so many of the surest links.
constexpr std::size_t fewest_sure_links = 20;
/// The surest links are also the closest, so a blur is this quantile of their distances and not the median.
constexpr double blur_quantile = 0.7;
/// An axis with a wider blur is left out: unrelated rows are not much farther apart.
constexpr double widest_blur = 0.2;
/// Two cells this far apart count as half agreeing.
constexpr float agreement_scale = 0.02F;
/// An axis joins if its z is this far above the largest that chance gives among all axes...
constexpr double sure_margin = 1.5;
/// ...and failing that the best one is tried, from this z on.
constexpr double worth_a_try = 2.5;
/// Once every copy is linked, more axes cannot raise the merit. Sure ones stay unless it falls below this
/// share.
constexpr double tolerated_merit = 0.9;
/// Each round may double the axes.
constexpr std::size_t most_linking_rounds = 6;

/// The z score of the mean of the first `probes` values less that of the others.
double z_of_means(std::span<const double> values, std::size_t probes) {
  const auto variance = [](std::span<const double> side) {
    // As if one more value were off by 1, so that a side of equal values proves little.
    const auto size = static_cast<double>(side.size());
    return (std::pow(standard_deviation(side), 2) + 1 / size) / size;
  };
  return (mean(values.first(probes)) - mean(values.subspan(probes))) /
         std::sqrt(variance(values.first(probes)) + variance(values.subspan(probes)));
}

/// The z score that the first `probes` values outnumber the others among the largest. A few very sure links
/// show here, and hardly move a mean.
double z_of_head(std::vector<double> values, std::size_t probes) {
  const std::span<double> suspects = std::span(values).first(probes);
  const std::span<double> controls = std::span(values).subspan(probes);
  std::ranges::sort(suspects, std::greater());
  std::ranges::sort(controls, std::greater());
  const double odds = static_cast<double>(probes) / static_cast<double>(controls.size());
  const double p_value = outnumbering(suspects, controls, odds).p_value;
  return p_value < 0.5 ? -boost::math::quantile(boost::math::normal(), std::max(p_value, 1e-300)) : -HUGE_VAL;
}

/// Sampled release rows, then sampled candidates as controls, each with its likeliest sources in a subset.
class Links {
 public:
  Links(const PlacedRows& placed, Subset subset) : placed_(&placed), subset_(std::move(subset)) {
    const std::size_t most = placed.probes_needed(fewest_link_probes);
    rows_ = placed.probes(most);
    probes_ = rows_.size();
    std::ranges::copy(placed.controls(most), std::back_inserter(rows_));

    const CopyKernel kernel(placed, subset_);
    const Points queries = kernel.points(places_of(placed, subset_, rows_));
    const Neighbours near = nearest(queries, {places_of(placed, subset_, first_indices(placed.candidates))},
                                    link_rivals + 1, PairTerm::log_rank);
    sources_ = {rows_.size(), near.count() - 1};
    chances_ = {rows_.size(), near.count() - 1};
    for (std::size_t i = 0; i < rows_.size(); ++i) {
      double total = kernel.chance(queries.cells.row(i), i >= probes_);
      for (std::size_t from = 0, to = 0; to < sources_.columns(); ++from) {
        if (near.rows(i, from) == rows_[i]) continue;
        sources_(i, to) = near.rows(i, from);
        total += chances_(i, to++) = kernel(near.values(i, from));
      }
      for (double& chance : chances_.row(i)) chance /= total;
    }
    // The square favours the sure links that copies give over the middling ones of a release that hugs the
    // modes.
    sureness_ = tabulate(rows_.size(), [&](std::size_t i) { return chances_(i, 0) * chances_(i, 0); });
    subset_.merit = std::max(z_of_means(sureness_, probes_), z_of_head(sureness_, probes_));
  }

  [[nodiscard]] const Subset& subset() const { return subset_; }

  /// The z score that release rows agree on this axis with their likelier sources, more than real rows do.
  [[nodiscard]] double agreement(std::size_t axis) const {
    const auto terms = tabulate(rows_.size(), [&](std::size_t i) {
      const std::span<const double> chances = chances_.row(i);
      const double even = mean(chances);
      double term = 0;
      for (std::size_t j = 0; j < chances.size(); ++j)
        term += (chances[j] - even) * agreement_scale / (agreement_scale + distance(axis, i, j));
      return term;
    });
    return z_of_means(terms, probes_);
  }

  /// The subset with more axes, and every blur fitted to the surest links.
  [[nodiscard]] Subset refitted(std::span<const std::size_t> more) const {
    const Indices sure = sure_links();
    Indices axes = subset_.axes;
    axes.insert(axes.end(), more.begin(), more.end());
    Subset fitted;
    for (const std::size_t axis : axes) {
      const double blur =
          quantile(tabulate(sure.size(), [&](std::size_t i) { return double{distance(axis, sure[i], 0)}; }),
                   blur_quantile);
      if (blur > widest_blur && !fitted.axes.empty()) continue;
      fitted.axes.push_back(axis);
      fitted.blurs.push_back(static_cast<float>(blur));
    }
    return fitted;
  }

  /// The subset, beginning with the axis that narrows the sources of the sure links down most.
  [[nodiscard]] Subset most_telling_first() const {
    const CopyKernel kernel(*placed_, subset_);
    const Indices sure = sure_links();
    const Indices order = ascending_order(tabulate(subset_.axes.size(), [&](std::size_t i) {
      double sum = 0;
      for (const std::size_t link : sure)
        sum += std::log(kernel.share_near(i, placed_->axes[subset_.axes[i]].places[rows_[link]]));
      return sum;
    }));
    return {gather(subset_.axes, order), gather(subset_.blurs, order), subset_.merit};
  }

 private:
  [[nodiscard]] float distance(std::size_t axis, std::size_t i, std::size_t source) const {
    const std::vector<float>& places = placed_->axes[axis].places;
    return std::abs(places[rows_[i]] - places[sources_(i, source)]);
  }

  /// As many of the surest probes as there seem to be copies among them.
  [[nodiscard]] Indices sure_links() const {
    const std::span<const double> all(sureness_);
    const double excess =
        (mean(all.first(probes_)) - mean(all.subspan(probes_))) * static_cast<double>(probes_);
    const std::size_t count = std::max(static_cast<std::size_t>(std::max(excess, 0.0)), fewest_sure_links);
    Indices order = ascending_order(all.first(probes_));
    std::ranges::reverse(order);
    order.resize(std::min(count, probes_));
    return order;
  }

  const PlacedRows* placed_;
  Subset subset_;
  Indices rows_;
  std::size_t probes_;
  /// For each row its nearest other candidates, and the chance that it is a copy of each.
  Matrix<std::uint32_t> sources_;
  Matrix<double> chances_;
  std::vector<double> sureness_;
};

struct Additions {
  Indices axes;
  bool are_sure = false;
};

Additions propose_axes(const PlacedRows& placed, const Links& links) {
  const Indices& own = links.subset().axes;
  std::vector<double> merits(placed.axes.size());
  parallel_for(merits.size(),
               [&](std::size_t axis) { merits[axis] = contains(own, axis) ? 0 : links.agreement(axis); });
  Indices order = ascending_order(merits);
  std::ranges::reverse(order);
  const double sure = std::sqrt(2 * std::log(static_cast<double>(merits.size()))) + sure_margin;
  const std::size_t certain = std::ranges::count_if(merits, [&](double merit) { return merit > sure; });
  const std::size_t wanted = certain > 0 ? certain : merits[order[0]] > worth_a_try ? 1 : 0;
  order.resize(std::min({wanted, own.size() + 1, most_subset_axes - own.size()}));
  return {order, certain > 0};
}

}  // namespace

CopyKernel::CopyKernel(const PlacedRows& placed, const Subset& subset) {
  const float least = std::max(least_blur_in_steps / static_cast<float>(placed.candidates), least_blur);
  for (std::size_t i = 0; i < subset.axes.size(); ++i) {
    sorted_.emplace_back(placed.axes[subset.axes[i]].sorted);
    blurs_.push_back(std::max(subset.blurs[i], least));
    least_cost_ += std::log(blurs_.back());
  }
}

Points CopyKernel::points(Matrix<float> places) const {
  Matrix<float> weights(places.rows(), places.columns());
  for (std::size_t row = 0; row < weights.rows(); ++row) std::ranges::copy(blurs_, weights.row(row).begin());
  return {.cells = std::move(places), .weights = std::move(weights)};
}

double CopyKernel::operator()(float cost) const {
  return std::exp(2 * (least_cost_ - cost));
}

double CopyKernel::share_near(std::size_t i, float place, bool is_candidate) const {
  const std::size_t near =
      count_up_to(sorted_[i], place + blurs_[i]) - count_below(sorted_[i], place - blurs_[i]);
  // Neither the row itself nor its source is there by chance.
  const double others = static_cast<double>(near) - (is_candidate ? 2 : 1);
  return std::max(others / static_cast<double>(sorted_[i].size()), double{blurs_[i]});
}

double CopyKernel::chance(std::span<const float> places, bool is_candidate) const {
  auto expected = static_cast<double>(sorted_[0].size());
  for (std::size_t i = 0; i < places.size(); ++i) expected *= share_near(i, places[i], is_candidate);
  return expected;
}

Matrix<float> places_of(const PlacedRows& placed, const Subset& subset, const Indices& rows) {
  return from_columns<float>(tabulate(
      subset.axes.size(), [&](std::size_t i) { return gather(placed.axes[subset.axes[i]].places, rows); }));
}

Subset follow_links(const PlacedRows& placed, const Subset& lead) {
  Links links(placed, lead);
  for (std::size_t round = 0; round < most_linking_rounds; ++round) {
    const Additions more = propose_axes(placed, links);
    const double merit = links.subset().merit;
    Links next(placed, links.refitted(more.axes));
    const bool has_grown = next.subset().axes.size() > links.subset().axes.size();
    const bool is_better = next.subset().merit > merit * (has_grown && more.are_sure ? tolerated_merit : 1);
    if (is_better) links = std::move(next);
    if (!is_better || !has_grown) break;
  }
  Subset best = links.most_telling_first();
  // A lead may hold an axis that is nearly constant, or that came in by chance. It is the least telling.
  while (best.merit > convincing_merit && best.axes.size() > 1 && best.axes.size() < most_subset_axes) {
    Subset fewer = best;
    fewer.axes.pop_back();
    fewer.blurs.pop_back();
    fewer.merit = Links(placed, fewer).subset().merit;
    if (fewer.merit < best.merit) break;
    best = std::move(fewer);
  }
  return best;
}

}  // namespace synthwatch
