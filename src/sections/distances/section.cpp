#include "sections/distances/section.hpp"

#include "measures/distances.hpp"

#include "base/random.hpp"
#include "sections/true_links.hpp"

namespace synthwatch {
namespace {

/// The metrics are medians and a share, which this many rows settle.
constexpr std::size_t most_distance_rows = 5000;

}  // namespace

Assessed<DistancesFigures> assess_distances(const Case& audited) {
  const AuditOptions& options = audited.options;
  const std::optional<Links> links = true_links(audited);
  const Famd projection(audited.train.features, latent_components(audited));
  if (projection.components() == 0)
    return not_assessed<DistancesFigures>(
        "No column of the training table varies, so there are no distances.");
  const Points real = projection(audited.train.features);
  const std::size_t most = std::min(options.targets, most_distance_rows);
  const auto closeness = [&](const TypedTable& table) {
    const Indices rows = sample_rows(table, most, options.seed, "distances");
    return closeness_to(projection(take_rows(table.features, rows)), real);
  };

  DistancesFigures figures{.attacker = Knowledge::real_table, .components = projection.components()};
  const auto add = [&](const char* name, double value, double pass_mark, std::optional<double> holdout = {}) {
    figures.metrics.emplace_back(name, DistanceMetric{value, holdout, pass_mark, value > pass_mark});
  };
  const Closeness released = closeness(audited.release);
  const std::optional<Closeness> unseen =
      audited.holdout != nullptr ? std::optional(closeness(*audited.holdout)) : std::nullopt;
  // The pass marks are the vendor's.
  add("dcr", released.dcr, 0.2, unseen ? std::optional(unseen->dcr) : std::nullopt);
  add("nndr", released.nndr, 0.3, unseen ? std::optional(unseen->nndr) : std::nullopt);
  if (links) {
    const Indices seeds = linked_seeds(*links);
    const Cloaking cloaking =
        cloaking_of(gather(seeds, Random(options.seed, "cloaking").sample(seeds.size(), most)), real,
                    projection(audited.release.features), *links);
    add("local_cloaking", cloaking.local_cloaking, 5);
    add("hidden_rate", cloaking.hidden_rate, 0.9);
  }
  return {{figures}};
}

}  // namespace synthwatch
