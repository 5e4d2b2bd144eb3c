#include <algorithm>
#include <array>

#include "base/sequences.hpp"
#include "report/html/parts.hpp"

namespace synthwatch {
namespace {

/// Where attacks come from, in the order of the page.
enum class Origin { synth_mia, lautraite, ganev, anonymeter, after_levatt, after_mama_mia, ours, user };

constexpr std::array origin_words{
    "As in Synth-MIA (github.com/joshward96/Synth-MIA)",
    "After Lautraite et al., Neighborhood Watch (arXiv:2608.27037)",
    "After Ganev et al., SMOTE and Mirrors (ICLR 2026)",
    "After Anonymeter: Giomi et al., A Unified Framework for Quantifying Privacy Risk in Synthetic Data "
    "(arXiv:2211.10459)",
    "Our own, after When Tables Leak (github.com/BillGuBochao/LLM_LEVATTACK)",
    "Our own, after MAMA-MIA (github.com/steveng9/SyntheticData_MIA)",
    "Our own, described in synthwatch's manual",
    "Supplied by whoever ran the audit"};

struct AttackLine {
  std::string_view name;
  Origin origin;
  /// Of a membership attack, what makes it suspect a person.
  std::string_view line;
};

constexpr auto attack_lines = std::to_array<AttackLine>({
    {"gen_lra", Origin::synth_mia, "adding the person to a real sample explains nearby rows better"},
    {"gen_lra_refit", Origin::synth_mia, "as gen_lra, with the density fitted anew for each person"},
    {"domias", Origin::synth_mia, "the release is denser at the person than a real sample is"},
    {"density", Origin::synth_mia, "the release is dense at the person"},
    {"dcr", Origin::synth_mia, "a release row is close to the person"},
    {"dcr_diff", Origin::synth_mia, "a release row is closer than any of a real sample"},
    {"dpi", Origin::synth_mia, "most of the nearest rows are synthetic, not real"},
    {"monte_carlo", Origin::synth_mia, "many release rows lie within the typical nearest distance"},
    {"local_neighborhood", Origin::synth_mia, "many release rows lie within a fixed distance"},
    {"classifier", Origin::synth_mia, "a random forest takes the person for synthetic"},
    {"logan", Origin::synth_mia, "a neural network takes the person for synthetic"},
    {"shadow_ensemble", Origin::lautraite, "learns what members look like by running the generator"},
    {"random", Origin::lautraite, "links rows blindly, as a baseline"},
    {"nearest", Origin::lautraite, "links a release row to the nearest real row"},
    {"nearest_latent", Origin::lautraite, "links it to the nearest in a projection"},
    {"likelihood", Origin::lautraite, "links it to the real row likeliest to have made it"},
    {"restricted_nearest", Origin::lautraite, "links one known real row to the nearest release row"},
    {"restricted_nearest_latent", Origin::lautraite, "links it to the nearest in a projection"},
    {"recon_segments", Origin::lautraite, "rebuilds real rows as the ends of segments between rows"},
    {"recon_smote", Origin::ganev, "rebuilds real rows where lines of release rows meet"},
    {"singling_out", Origin::anonymeter, "tries descriptions that fit one release row on real people"},
    {"linkability", Origin::anonymeter, "joins two halves of a record through nearby release rows"},
    {"inference", Origin::anonymeter, "copies a secret from the nearest release row"},
    {"shared_digits", Origin::after_levatt, "a release row shares rare runs of digits with the person"},
    {"marginal_tree", Origin::after_mama_mia, "a tree of the release's counts favours the person"},
    {"marginal_network", Origin::after_mama_mia, "a network of its counts favours the person"},
    {"marginal_pairs", Origin::after_mama_mia, "its counts of all pairs of columns favour the person"},
    {"combined", Origin::ours, "weighs all the other attacks, taught by known members"},
    {"gap", Origin::ours, "one release row is much nearer than the next ones"},
    {"gap_whitened", Origin::ours, "as gap, allowing for correlated columns"},
    {"gap_quantiles", Origin::ours, "as gap, on quantiles"},
    {"numbers_only", Origin::ours, "as gap, on the measurements alone"},
    {"rank_closeness", Origin::ours, "a release row has nearly the person's ranks"},
    {"shared_values", Origin::ours, "a release row shares rare values with the person"},
    {"donors", Origin::ours, "the person's exact values recur in the release"},
    {"rivals", Origin::ours, "the person is nearer to a release row than anyone else"},
    {"segments", Origin::ours, "a release row lies between the person and another"},
    {"blends", Origin::ours, "as segments, with the categories of either end"},
    {"column_subsets", Origin::ours, "a release row copies the person in a few columns"},
    {"copula", Origin::ours, "the release's correlations suit the person unusually well"},
    {"matching", Origin::ours, "a synthetic person's rows match the person's as a set"},
    {"profile_…", Origin::ours, "the attack so named, on a summary of each person's rows"},
    {"sequence_…", Origin::ours, "the attack so named, on each person's rows in order"},
    {"known_…", Origin::ours, "the attack so named, or a lookup of values, on the known columns"},
    {"assignment", Origin::ours, "links all rows at once, so that no real row has too many"},
    {"restricted", Origin::ours, "links one known real row to its likeliest output"},
    {"checks", Origin::ours, "looks for copies, rare values, identifiers and row order"},
});

/// The names of the attacks that ran, as `attack_lines` has them.
std::vector<std::string> attacks_run(const AuditResult& result) {
  std::vector<std::string> names;
  if (const auto& membership = result.membership.figures) {
    for (const auto& [name, attack] : membership->attacks) {
      const std::string family = name.substr(0, name.find('_')) + "_…";
      const bool is_variant =
          result.unit == Unit::person && std::ranges::count(attack_lines, family, &AttackLine::name) > 0;
      if (attack.figures) names.push_back(is_variant ? family : name);
    }
  }
  if (result.attackers.figures && result.attackers.figures->known_columns.figures)
    names.emplace_back("known_…");
  const auto add_each = [&](const auto& section) {
    if (!section.figures) return;
    for (const auto& named : section.figures->attacks) names.push_back(named.first);
  };
  add_each(result.linkage);
  add_each(result.reconstruction);
  // The other sections are one attack each.
  for_each_section(result, [&](std::string_view name, const auto& section) {
    if (section.figures && std::ranges::count(attack_lines, name, &AttackLine::name) > 0)
      names.emplace_back(name);
  });
  return names;
}

}  // namespace

Html attacks_part(const AuditResult& result) {
  const std::vector<std::string> names = attacks_run(result);
  std::array<Html, origin_words.size()> lists;
  const auto add = [&](const AttackLine& attack) {
    lists.at(static_cast<std::size_t>(attack.origin)) +=
        html("<li><code>{}</code> {}</li>\n", attack.name, attack.line);
  };
  for (const AttackLine& attack : attack_lines) {
    if (contains(names, attack.name)) add(attack);
  }
  for (const std::string& name : names) {
    if (std::ranges::count(attack_lines, name, &AttackLine::name) == 0)
      add({name, Origin::user, "a custom attack"});
  }
  Html groups;
  for (std::size_t i = 0; i < lists.size(); ++i) {
    if (!lists.at(i).markup.empty())
      groups += html("<h4>{}</h4>\n<ul>\n{}</ul>\n", origin_words.at(i), lists.at(i));
  }
  return groups;
}

}  // namespace synthwatch
