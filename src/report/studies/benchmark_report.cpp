#include <algorithm>

#include "base/wording.hpp"
#include "model/named.hpp"
#include "report/html/plot.hpp"
#include "report/terminal.hpp"
#include "synthwatch/benchmark.hpp"

namespace synthwatch {
namespace {

constexpr std::string_view auc_metric = "auc";
constexpr std::string_view one_percent_metric = "tpr_at_fpr_0.01";
constexpr std::array metric_titles{"AUC", "TPR at FPR 0", "at 0.1%", "at 1%", "at 10%"};

std::vector<std::string> metric_header(const std::string& first) {
  std::vector<std::string> header{first};
  header.insert(header.end(), metric_titles.begin(), metric_titles.end());
  return header;
}

std::string metric_text(std::string_view metric, double value) {
  return metric == auc_metric ? fmt::format("{:.3f}", value) : percent(value);
}

/// Each cell is the mean, then the mean rank and the share of first places.
Grid ranking_grid(const Ranking& ranking) {
  Grid grid{metric_header("Attack")};
  for (const auto& [attack, metrics] : ranking.attacks) {
    const std::size_t cases = value_named(metrics, auc_metric).cases;
    grid.rows.push_back(
        {cases == ranking.cases ? attack : fmt::format("{} ({})", attack, counted(cases, "case"))});
    for (const auto& [metric, standing] : metrics) {
      grid.rows.back().push_back(fmt::format("{} ({:.1f}, {:.0f}%)", metric_text(metric, standing.mean),
                                             standing.mean_rank, 100 * standing.first_share));
    }
  }
  return grid;
}

std::string ranking_summary(const Ranking& ranking) {
  if (ranking.attacks.empty()) return "There is no such case.";
  const auto& [attack, metrics] = ranking.attacks[0];
  const Standing& auc = value_named(metrics, auc_metric);
  return fmt::format("Over {}, `{}` has the best mean rank by AUC, {:.1f}, and {} of the first places.",
                     counted(ranking.cases, "case"), attack, auc.mean_rank, percent(auc.first_share));
}

constexpr const char* ranking_key =
    "Each cell gives the mean over the cases and then, in brackets, the mean rank and the share of first "
    "places.";

std::string case_outcome(const BenchmarkCase& one) {
  return !one.holdout_is_fit ? "unfit holdout" : one.membership_leak ? "found" : "not found";
}

Grid cases_grid(const BenchmarkResult& result) {
  Grid grid{{"Case", "Membership leak", "Best by AUC", "Its AUC", "Its TPR at 1%"}};
  for (const auto& [name, one] : result.cases) {
    grid.rows.push_back({name, "failed: " + one.error});
    double best = -1;
    for (const auto& [attack, metrics] : one.attacks) {
      if (!metrics.figures || value_named(*metrics.figures, auc_metric).value <= best) continue;
      const Estimate& auc = value_named(*metrics.figures, auc_metric);
      best = auc.value;
      grid.rows.back() = {name, case_outcome(one), attack, decimal(auc),
                          percent(value_named(*metrics.figures, one_percent_metric).value)};
    }
  }
  return grid;
}

Grid case_grid(const BenchmarkCase& one) {
  Grid grid{metric_header("Attack")};
  for (const auto& [attack, metrics] : one.attacks) {
    grid.rows.push_back({attack});
    if (!metrics.figures) grid.rows.back().push_back("not assessed: " + metrics.not_assessed);
    for (const auto& [metric, figure] : metrics.figures.value_or(ByMetric<Estimate>{}))
      grid.rows.back().push_back(metric == auc_metric ? decimal(figure) : percent(figure));
  }
  return grid;
}

Html ranking_plots(const Ranking& ranking) {
  RowPlot means{.title = "Mean AUC",
                .caption = "Whiskers reach one standard deviation between the cases.",
                .x = {.title = "AUC"},
                .chance = 0.5};
  RowPlot firsts{.title = "First places by AUC",
                 .caption = "Tied attacks share a place.",
                 .x = {.title = "Share of the cases", .low = 0, .high = 1, .is_share = true}};
  for (const auto& [attack, metrics] : ranking.attacks) {
    const Standing& auc = value_named(metrics, auc_metric);
    means.rows.push_back(
        {attack,
         {{auc.mean, auc.mean - auc.standard_deviation, std::min(1.0, auc.mean + auc.standard_deviation)}}});
    firsts.rows.push_back({attack, {exactly(auc.first_share)}});
  }
  return ranking.attacks.empty() ? Html() : to_html(means) + to_html(firsts);
}

}  // namespace

std::string to_text(const BenchmarkResult& result) {
  std::string cases = to_text(cases_grid(result));
  if (result.overall.attacks.empty()) return cases;
  return cases + "\n" + wrapped(ranking_summary(result.overall) + " " + ranking_key) + "\n" +
         to_text(ranking_grid(result.overall));
}

std::string to_html(const BenchmarkResult& result) {
  Html body = to_html(
      Passage{"All cases", ranking_summary(result.overall), {ranking_key}, {ranking_grid(result.overall)}},
      ranking_plots(result.overall));
  if (!result.failures.empty())
    body += html("<section><h2>Cases that failed, and are in no ranking</h2>\n{}</section>\n",
                 bullets(result.failures));
  body += to_html(Passage{"Cases with a membership leak",
                          ranking_summary(result.leaking),
                          {"Where no attack finds anything, ranks are luck. These are the cases in which the "
                           "attacks find a leak, allowing for their number."},
                          {ranking_grid(result.leaking)}});
  Html generators;
  for (const auto& [generator, ranking] : result.by_generator)
    generators += folded(fmt::format("{} ({})", generator, counted(ranking.cases, "case")),
                         to_html(ranking_grid(ranking)));
  body += html("<section><h2>By generator</h2>\n{}</section>\n", generators);
  Html cases = paragraph("A benchmark runs only part of an audit, so it clears no release.") +
               to_html(cases_grid(result));
  for (const auto& [name, one] : result.cases) {
    if (!one.error.empty()) continue;
    cases += folded(fmt::format("{} ({}, {})", name, counted(one.members, "member"),
                                counted(one.non_members, "non-member")),
                    to_html(case_grid(one)));
  }
  body += html("<section><h2>Each case</h2>\n{}</section>\n", cases);
  body += html("<section><h2>The record</h2>\n<p>synthwatch {}, seed {}. <samp>{}</samp></p></section>\n",
               result.version, result.seed, result.command);
  const char* title = "Benchmark of membership attacks";
  return whole_page(title, html("<header><h1>{}</h1><p>{}</p></header>\n{}", title,
                                counted(result.cases.size(), "case"), body));
}

}  // namespace synthwatch
