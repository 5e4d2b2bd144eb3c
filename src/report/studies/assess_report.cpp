#include <algorithm>

#include "base/wording.hpp"
#include "report/html/parts.hpp"
#include "report/html/plot.hpp"
#include "report/terminal.hpp"
#include "sections/checks/section.hpp"
#include "sections/utility/section.hpp"
#include "synthwatch/assess.hpp"
#include "table/text.hpp"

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
    const char* redrawn = cell.unfit_splits > 0 ? " (drawn again)" : "";
    grid.rows.push_back(cell.error.empty() ? figure_row(name + redrawn, outcome_words(cell.verdict), cell)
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
    // The legend names the generator, and the label what sets this setting apart.
    const std::string prefix = setting.generator + ", ";
    const std::string label = setting.name.substr(setting.name.starts_with(prefix) ? prefix.size() : 0);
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

/// Each of the release's files, with its hash.
std::vector<std::string> release_hashes(const InputRecord& file) {
  std::vector<std::string> hashes;
  for (const auto& [name, sha256] : file.tables)
    hashes.push_back(fmt::format("{}.csv: SHA-256 {}", name, sha256));
  if (hashes.empty()) hashes.push_back("SHA-256 " + file.sha256);
  return hashes;
}

/// All that stands against the release, or was let pass.
std::vector<std::string> release_objections(const AssessedRelease& release) {
  std::vector<std::string> objections;
  for (const Finding& finding : release.findings) objections.push_back(finding.message);
  for (const Finding& finding : release.tolerated) objections.push_back("Tolerated: " + finding.message);
  objections.insert(objections.end(), release.limits.begin(), release.limits.end());
  return objections;
}

Html release_sections(const AssessedRelease& release) {
  if (!release.file) return {};
  Html hashes;
  for (const std::string& hash : release_hashes(*release.file))
    hashes += html("<p><samp>{}</samp></p>\n", hash);
  Html sections = html(
      "<section id=\"release\"><h2>The file</h2>\n{}{}{}",
      paragraph(
          "No real person is left outside a file made from all of them, so no attack on it has a control. "
          "The setting's audits answer for membership, singling out, linkability and inference. The file "
          "itself went through every check that needs no holdout. This report is about these bytes only:"),
      hashes, bullets(release_objections(release)));
  const auto add = [&](const auto& section) {
    if (!section.figures) return;
    Passage passage = describe(*section.figures,
                               {.verdict = release.cleared ? Verdict::no_leak_found : Verdict::inconclusive,
                                .tolerated = release.tolerated});
    passage.title += " of the file";
    sections +=
        html("<h3>{}</h3>\n{}{}", passage.title, paragraph(passage.summary),
             folded("Method and figures", details_of(passage, to_html(passage.plots)), !release.cleared));
  };
  add(release.checks);
  add(release.utility);
  return sections + html("</section>\n");
}

}  // namespace

std::string to_text(const AssessResult& result) {
  std::string text = to_text(front_page_of(result)) + "\n" + to_text(settings_grid(result)) +
                     bulleted("Each setting", setting_reasons(result));
  const Passage game = game_passage(result);
  if (!game.summary.empty())
    text += "\n" + game.title + "\n" + wrapped(game.summary, 2) + "\n" + to_text(game.grids[0]);
  text += bulleted("How the table was read", result.record.notes);
  if (result.release && result.release->cleared) {
    text += "\nThe file\n";
    for (const std::string& hash : release_hashes(result.release->file.value()))
      text += "  " + printable(hash) + "\n";
  }
  return text;
}

std::string to_html(const AssessResult& result) {
  const Plot plot = risk_against_utility(result);
  const FrontPage page = front_page_of(result);
  Html body = to_html(Passage{.title = "The settings", .grids = {settings_grid(result)}},
                      plot.traces.empty() ? Html() : to_html(plot));
  body += bullets(setting_reasons(result));
  if (result.release) body += release_sections(*result.release);
  if (const Passage game = game_passage(result); !game.summary.empty()) body += to_html(game);
  if (!result.failures.empty())
    body += html("<section><h2>Runs that failed</h2>\n{}</section>\n", bullets(result.failures));
  body += to_html(Passage{
      .title = "Each audit",
      .paragraphs = {"For each audit the real table was divided at random, a release was made from one part, "
                     "and the other part was the control. One audit wrongly accuses up to 5% of the time, so "
                     "a lone weak accusation doubles the audits of its setting. A setting leaks if too many "
                     "accuse it, if one has strong evidence, or if their mean AUC is above chance. A split "
                     "whose halves differed by chance was drawn again."},
      .grids = {audits_grid(result)}});
  AuditRecord record = result.record;
  record.generator = counted(result.settings.size(), "setting") + ", as above";
  if (result.release && result.release->cleared) body += guidance_part(page);
  body += html("<section id=\"record\"><h2>The record</h2>\n{}</section>\n", record_part(record));
  return page_with_annex(page, body);
}

}  // namespace synthwatch
