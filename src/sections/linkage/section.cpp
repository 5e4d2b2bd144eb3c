#include "sections/linkage/section.hpp"

#include <fmt/format.h>

#include "base/random.hpp"
#include "base/wording.hpp"
#include "generators/synthesise.hpp"
#include "model/named.hpp"
#include "sections/true_links.hpp"
#include "stats/intervals.hpp"

namespace synthwatch {
namespace {

constexpr std::size_t most_restricted_targets = 2000;

/// An order that says nothing of the file's, even among twins. Rows with a link come first.
LinkedRelease shuffled_release(const Frame& release, const Links& links, std::uint64_t seed) {
  Random random(seed, "linkage order");
  const std::vector<std::uint64_t> hashes = row_hashes(release);
  const std::uint64_t salt = random();
  Indices order = random.sample(release.rows);
  std::ranges::stable_sort(order, {}, [&](std::size_t row) {
    return std::pair(links[row] == no_link, mix_hash(salt, hashes[row]));
  });
  return {take_rows(release, order), gather(links, order)};
}

std::vector<LinkAttempt> guess_links(const Case& audited, const Frame& real, const LinkedRelease& release) {
  const AuditOptions& options = audited.options;
  const std::size_t linked = release.rows.rows - std::ranges::count(release.seeds, no_link);
  const std::size_t most =
      options.generator ? affordable_outputs(real.rows, options.targets) : options.targets;
  const Frame outputs = take_rows(release.rows, first_indices(std::min(linked, most)));
  std::vector<LinkAttempt> attacks =
      link_by_distance(real, outputs, latent_components(audited), options.seed);
  if (!options.generator) return attacks;

  std::ranges::move(link_by_likelihood(real, outputs, release.rows.rows, *options.generator, options.seed),
                    std::back_inserter(attacks));
  const Indices seeds = linked_seeds(release.seeds);
  const Indices picks = Random(options.seed, "restricted targets")
                            .sample(seeds.size(), std::min(options.targets, most_restricted_targets));
  std::ranges::move(
      link_restricted(real, gather(seeds, picks), release.rows, *options.generator, options.seed),
      std::back_inserter(attacks));
  return attacks;
}

Finding linkage_finding(const LinkageFigures& figures, const Links& links) {
  const LinkageAttack& best = value_named(figures.attacks, figures.headline);
  const double chance = 1 / static_cast<double>(figures.real_rows);
  const double linked_share = static_cast<double>(linked_seeds(links).size()) * chance;
  const Estimate excess = excess_share(best.rate, {chance, chance, chance});
  // Rows whose links were left out of the file may have been as easy to link.
  const double reach = contains(links, no_link) ? 1 : linked_share;
  return {.kind = FindingKind::linkage,
          .message = fmt::format(
              "Release rows can be traced to the people they were made from. The {} attack is right in {} of "
              "its links, and in {} of its most confident tenth; chance is 1 in {}.",
              figures.headline, percent(best.rate), percent(best.confident_rate.value),
              whole(static_cast<double>(figures.real_rows))),
          .attacker = best.attacker,
          .size = Estimate{excess.value * reach, excess.low * reach, excess.high * reach},
          .p_value = figures.p_value};
}

Assessed<LinkageFigures> measure_linkage(const Case& audited, const Frame& real, const LinkedRelease& given,
                                         bool simulated) {
  if (real.rows < 2 || given.rows.rows < 2)
    return not_assessed<LinkageFigures>("Linkage needs at least 2 real rows and 2 release rows.");
  const LinkedRelease release = shuffled_release(given.rows, given.seeds, audited.options.seed);
  LinkageFigures figures{.simulated = simulated, .real_rows = real.rows, .release_rows = release.rows.rows};
  std::vector<LinkGuesses> tested;
  double highest = -1;
  for (auto& [name, attacker, guesses, is_blind] : guess_links(audited, real, release)) {
    LinkageAttack& attack =
        figures.attacks.emplace_back(name, measure_guesses(guesses, release.seeds)).second;
    attack.attacker = attacker;
    if (is_blind) continue;
    tested.push_back(std::move(guesses));
    if (attack.rate.value > highest) figures.headline = name;
    highest = std::max(highest, attack.rate.value);
  }
  if (simulated) return {{figures}};
  figures.p_value = permuted_links_p_value(tested, release.seeds, audited.options.seed);
  return {{figures}, {.direct_tests = {{linkage_finding(figures, release.seeds)}}}};
}

}  // namespace

Assessed<LinkageFigures> assess_linkage(const Case& audited) {
  const AuditOptions& options = audited.options;
  if (const std::optional<Links> links = true_links(audited))
    return measure_linkage(audited, audited.train.features, {audited.release.features, *links}, false);
  if (!options.generator) {
    return not_assessed<LinkageFigures>(
        "The seed of each release row is not known." +
        advice(" Give {}, or {} to measure on a simulated release.", "links"_option, "method"_option));
  }
  // Tables somewhat larger than the targets are simulated whole: a sample is easier to link.
  const std::size_t most = std::min(options.targets, audited.train.features.rows) * 2;
  const Frame real =
      take_rows(audited.train.features, sample_rows(audited.train, most, options.seed, "linkage"));
  const LinkedRelease release =
      real.rows < 2 ? LinkedRelease()
                    : synthesise_linked(real, *options.generator, Random(options.seed, "linkage")());
  return measure_linkage(audited, real, release, true);
}

}  // namespace synthwatch
