#include "attacks/membership/view.hpp"

#include "stats/summaries.hpp"

namespace synthwatch {

View::View(Frame candidate_rows, std::size_t target_count, const Frame& release_rows,
           const AttackParameters& attack_parameters, std::uint64_t random_seed)
    : candidates(std::move(candidate_rows)),
      targets(target_count),
      release(release_rows),
      parameters(attack_parameters),
      seed(random_seed) {}

const Neighbours& View::nearest_release() const {
  return nearest_release_.get([&] {
    return nearest(standard_targets(), standard().release, std::max(usual_neighbours, parameters.gen_lra_k));
  });
}

const Neighbours& View::nearest_release_ordinal() const {
  if (standard_targets().codes == 0) return nearest_release();
  return nearest_release_ordinal_.get([&] {
    return nearest({standard_targets().cells}, {standard().release.cells},
                   std::max(usual_neighbours, parameters.gen_lra_k));
  });
}

const Neighbours& View::nearest_candidates() const {
  return nearest_candidates_.get([&] {
    const Indices own_rows = first_indices(targets);
    return scan(standard_targets(), standard().candidates,
                {.neighbours = usual_neighbours, .own_rows = own_rows})
        .neighbours;
  });
}

const ScanResult& View::surroundings() const {
  return surroundings_.get([&] {
    const Neighbours& near = nearest_release();
    const auto smallest =
        tabulate(targets, [&](std::size_t target) { return double{near.values(target, 0)}; });
    // Where most targets are copied the quantile is 0, and a copy must still count as inside.
    const double typical = std::max(quantile(smallest, parameters.monte_carlo_quantile), 1e-30);
    return scan(
        standard_targets(), standard().release,
        {.neighbours = parameters.dpi_k,
         .radii = {static_cast<float>(typical), static_cast<float>(parameters.radius * parameters.radius)}});
  });
}

const Scores& View::release_density() const {
  return release_density_.get([&] {
    return KernelDensity(standard().release.cells, parameters.bandwidth)
        .log_density(standard_targets().cells);
  });
}

const Neighbours& View::release_costs(Space space) const {
  return release_costs_[static_cast<std::size_t>(space)].get([&] {
    if (space == Space::standard) return as_costs(nearest_release());
    return nearest_costs(first_targets(encoded_candidates(space)),
                         encode_rows(space, of_release, first_indices(release.rows), false), term_of(space),
                         usual_neighbours);
  });
}

const Neighbours& View::candidate_costs(Space space) const {
  return candidate_costs_[static_cast<std::size_t>(space)].get([&] {
    if (space == Space::standard) return as_costs(nearest_candidates());
    // Searching so many of them lengthens the distances by about 1%.
    constexpr std::size_t most_searched = 16'384;
    const Points& all = encoded_candidates(space);
    const Indices own_rows = first_indices(targets);
    return scan_costs(first_targets(all), all,
                      {.term = term_of(space),
                       .neighbours = usual_neighbours,
                       .own_rows = own_rows,
                       .most_rows = most_searched});
  });
}

const Rivalry& View::rivalry(Space space) const {
  return rivalry_[static_cast<std::size_t>(space)].get([&] {
    return Rivalry(release_costs(space), encoded_candidates(space), term_of(space),
                   [&](const Indices& rows) { return encode_rows(space, of_release, rows); });
  });
}

Fold::Fold(const View& whole, Indices target_rows, Frame reference_rows)
    : view(whole), rows(std::move(target_rows)), reference(std::move(reference_rows)) {}

const Points& Fold::standard_reference() const {
  return standard_reference_.get([&] { return view.standardiser().one_hot(reference); });
}

const KernelDensity& Fold::reference_density() const {
  return reference_density_.get(
      [&] { return KernelDensity(standard_reference().cells, view.parameters.bandwidth); });
}

const Neighbours& Fold::nearest_reference() const {
  return nearest_reference_.get(
      [&] { return nearest(standard_targets(), standard_reference(), view.parameters.dpi_k); });
}

}  // namespace synthwatch
