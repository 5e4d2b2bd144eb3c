#include <algorithm>

#include "base/wording.hpp"
#include "options/option.hpp"
#include "report/html/parts.hpp"
#include "report/html/plot.hpp"
#include "report/terminal.hpp"
#include "synthwatch/assess.hpp"

namespace synthwatch {
namespace {

std::string outcome_words(Verdict verdict) {
  return verdict == Verdict::leak_found      ? "leak found"
         : verdict == Verdict::no_leak_found ? "no leak found"
                                             : "inconclusive";
}

/// Of a setting or of one of its audits.
template <class Figures>
std::vector<std::string> figure_row(const std::string& name, const std::string& outcome,
                                    const Figures& figures) {
  return {name, outcome, figures.utility ? fmt::format("{:.2f}", *figures.utility) : "-",
          figures.risk ? percent(*figures.risk) : "-", figures.auc ? decimal(*figures.auc) : "-"};
}

Grid settings_grid(const AssessResult& result) {
  Grid grid{{"Setting", "Result", "Utility", "Found at 1% false alarms", "AUC"}};
  for (const AssessedSetting& setting : result.settings) {
    grid.rows.push_back(figure_row(
        setting.name, result.recommended == setting.name ? "recommended" : outcome_words(setting.verdict),
        setting));
  }
  return grid;
}

Grid audits_grid(const AssessResult& result) {
  Grid grid{{"Audit", "Result", "Utility", "Found at 1% false alarms", "AUC"}};
  const auto add = [&](const std::string& name, const AssessedCell& cell) {
    grid.rows.push_back(cell.error.empty() ? figure_row(name, outcome_words(cell.verdict), cell)
                                           : std::vector{name, "failed: " + cell.error});
  };
  for (const AssessedSetting& setting : result.settings) {
    for (std::size_t i = 0; i < setting.repeats.size(); ++i)
      add(fmt::format("{}, split {}", setting.name, i + 1), setting.repeats[i]);
    if (setting.confirmation) add(setting.name + ", fresh split", *setting.confirmation);
  }
  return grid;
}

Plot risk_against_utility(const AssessResult& result) {
  Plot plot{.title = "Risk against utility",
            .caption =
                "Lower and further right is better. Risk is the share of the members that the main "
                "membership attack picks out at 1% false alarms, with its 95% interval. A setting can leak "
                "in other ways: see the table.",
            .x = {.title = "Utility (1 is as good as the real table)"},
            .y = {.title = "Members picked out", .low = 0, .is_share = true},
            .is_wide = true};
  PlotTrace chance{"chance", PlotMark::guide};
  for (const AssessedSetting& setting : result.settings) {
    if (!setting.risk || !setting.utility) continue;
    auto trace = std::ranges::find(plot.traces, setting.generator, &PlotTrace::name);
    if (trace == plot.traces.end())
      trace = plot.traces.insert(trace, {setting.generator, PlotMark::joined_points});
    const std::string label = setting.k ? fmt::format("k = {}", *setting.k) : setting.name;
    trace->points.push_back({exactly(*setting.utility), *setting.risk,
                             result.recommended == setting.name ? label + ", recommended" : label});
    for (const double side : {-0.01, 0.01})
      chance.points.push_back(
          {exactly(std::clamp(*setting.utility + side, 0.0, 1.0)), exactly(headline_fpr)});
  }
  std::ranges::sort(chance.points, {}, [](const PlotPoint& point) { return point.x.value; });
  if (!plot.traces.empty()) plot.traces.push_back(chance);
  return plot;
}

/// It has no summary unless a game was played.
Passage game_passage(const AssessResult& result) {
  Passage passage{
      .title = "Differential privacy",
      .paragraphs =
          {"The generator ran many times on a small table with and without one planted outlier, with the "
           "same domain and output size. The attacker knows both tables and must say which a run had. Other "
           "runs than those counted here chose what it looks for, and its threshold."},
      .grids = {{{"Setting", "Claim", "Epsilon ≥", "Said present: with", "without", "Looks for"}}}};
  for (const AssessedSetting& setting : result.settings) {
    const std::optional<EpsilonGame>& game = setting.epsilon.figures;
    if (!game) continue;
    passage.summary = fmt::format(
        "The claim is epsilon = {} and delta = {}. The bounds hold at {:g}% confidence. A claim that is not "
        "refuted is not confirmed, and this many runs could prove no more than {:.2f}.",
        game->claimed_epsilon, game->claimed_delta, 100 * game->confidence, game->ceiling);
    const auto of_runs = [&](std::size_t alarms) {
      return fmt::format("{} of {}", alarms, game->measuring_runs);
    };
    passage.grids[0].rows.push_back({setting.name, game->refuted ? "refuted" : "not refuted",
                                     fmt::format("{:.2f}", game->lower_bound), of_runs(game->alarms_with),
                                     of_runs(game->alarms_without), game->attack});
  }
  return passage;
}

std::vector<std::string> setting_reasons(const AssessResult& result) {
  std::vector<std::string> reasons;
  reasons.reserve(result.settings.size());
  for (const AssessedSetting& setting : result.settings)
    reasons.push_back(setting.name + ": " + setting.reason);
  return reasons;
}

Html assessment_banner(const AssessResult& result) {
  if (result.recommended && tolerated_leak(result) != nullptr) {
    return banner(Verdict::no_leak_found, "No leak beyond the tolerated size with " + *result.recommended,
                  result.summary, true);
  }
  if (result.recommended)
    return banner(Verdict::no_leak_found, "No leak found with " + *result.recommended, result.summary);
  const bool all_leak = std::ranges::all_of(
      result.settings, [](const AssessedSetting& setting) { return setting.verdict == Verdict::leak_found; });
  return all_leak ? banner(Verdict::leak_found, "Every setting leaks", result.summary)
                  : banner(Verdict::inconclusive, "No setting can be recommended", result.summary);
}

std::string next_step(const AssessResult& result) {
  if (result.recommended) {
    return "Divide the table with `synthwatch split`, generate from the training part with a seed that "
           "nobody else knows, and run `synthwatch audit` on that release.";
  }
  if (std::ranges::count(result.settings, Verdict::inconclusive, &AssessedSetting::verdict) > 0)
    return "Release nothing from these settings yet. Mend what left some undecided, and run the same command "
           "again.";
  return fmt::format(
      "Release nothing from these settings. The known remedy is a generator with differential privacy "
      "over every step, which {} and {} can assess.",
      "command"_option, "claimed_epsilon"_option);
}

}  // namespace

std::string to_text(const AssessResult& result) {
  std::string text = wrapped(result.summary) + "\n" + to_text(settings_grid(result)) + "\n";
  for (const std::string& reason : setting_reasons(result)) text += wrapped(reason, 4).replace(2, 1, "-");
  const Passage game = game_passage(result);
  if (!game.summary.empty())
    text += "\n" + game.title + "\n" + wrapped(game.summary, 2) + "\n" + to_text(game.grids[0]);
  if (!result.record.notes.empty()) text += "\nHow the table was read\n";
  for (const std::string& note : result.record.notes) text += wrapped(note, 4).replace(2, 1, "-");
  return text + "\n" + wrapped(next_step(result));
}

std::string to_html(const AssessResult& result) {
  const Plot plot = risk_against_utility(result);
  Html body = assessment_banner(result);
  body += to_html(
      Passage{.title = "The settings", .summary = next_step(result), .grids = {settings_grid(result)}},
      plot.traces.empty() ? Html() : to_html(plot));
  body += html("<section><h2>Why</h2>\n{}</section>\n", bullets(setting_reasons(result)));
  if (const Passage game = game_passage(result); !game.summary.empty()) body += to_html(game);
  if (!result.failures.empty())
    body += html("<section><h2>Runs that failed</h2>\n{}</section>\n", bullets(result.failures));
  body += to_html(Passage{
      .title = "Each audit",
      .paragraphs = {"For each audit the real table was divided at random, a release was made from one part, "
                     "and the other part was the control. One audit wrongly accuses up to 5% of the time, so "
                     "a lone weak accusation doubles the audits of its setting. A setting leaks if too many "
                     "accuse it, if one has strong evidence, or if their mean AUC is above chance."},
      .grids = {audits_grid(result)}});
  AuditRecord record = result.record;
  for (InputRecord& input : record.inputs) input.role = "Real table";
  for (Threshold& threshold : record.thresholds) {
    if (threshold.name == "repeats") threshold.name = "Splits for each setting";
    if (threshold.name == "holdout_share") threshold.name = "Share of the persons held out";
  }
  record.generator = counted(result.settings.size(), "setting") + ", as above";
  body += html("<section><h2>The record</h2>\n{}</section>\n", record_part(record));
  return whole_page("Assessment of generators",
                    "Privacy risk against utility, for each setting that was tried", body);
}

}  // namespace synthwatch
