#include "base/fail.hpp"
#include "base/sequences.hpp"
#include "io/output.hpp"
#include "report/front_page.hpp"
#include "study/forms.hpp"

namespace synthwatch {
namespace {

std::string study_json(const Json& json) {
  // A path need not be UTF-8.
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

/// Only this study's results have `own_key`.
template <class Result>
Result study_from_json(std::string_view text, const char* study, const char* own_key) {
  try {
    const Json json = Json::parse(text);
    if (json.at("format") > Result().format)
      fail("this result has a newer format; upgrade synthwatch to read it");
    if (!json.contains(own_key)) fail("this is not a result of `{}`: it has no {}", study, own_key);
    auto result = json.get<Result>();
    if constexpr (std::is_same_v<Result, AssessResult>) {
      if (!json.contains("release")) result.record.notes.emplace_back(first_release_note);
    }
    return result;
  } catch (const Json::exception& error) {
    fail("this is not a result of `{}`: {}", study, error.what());
  }
}

/// Short rows end in empty cells. Names stay as they are, even if they look like numbers.
std::string grid_csv(const Grid& grid) {
  Table table;
  for (std::size_t column = 0; column < grid.header.size(); ++column) {
    Column& cells = table.columns.emplace_back(
        number_column(grid.header[column], std::vector<double>(grid.rows.size(), NAN)));
    for (const std::vector<std::string>& row : grid.rows) {
      cells.codes.push_back(static_cast<std::int32_t>(cells.words.size()));
      cells.words.push_back(column < row.size() ? row[column] : "");
    }
  }
  return to_csv(table);
}

template <class Value>
std::string csv_text(const Value& value) {
  return fmt::format("{}", value);
}

template <class Value>
std::string csv_text(const std::optional<Value>& value) {
  return value ? csv_text(*value) : "";
}

void add_estimate(std::vector<std::string>& row, const std::optional<Estimate>& figure) {
  for (const auto part : {&Estimate::value, &Estimate::low, &Estimate::high})
    row.push_back(figure ? csv_text((*figure).*part) : "");
}

}  // namespace

std::string to_json(const AssessResult& result) {
  return study_json(result);
}

std::string to_json(const BenchmarkResult& result) {
  return study_json(result);
}

AssessResult assess_from_json(std::string_view text) {
  return study_from_json<AssessResult>(text, "assess", "settings");
}

BenchmarkResult benchmark_from_json(std::string_view text) {
  return study_from_json<BenchmarkResult>(text, "benchmark", "cases");
}

std::string to_csv(const AssessResult& result) {
  Grid grid{{"setting", "generator", "k", "verdict", "recommended", "utility", "epsilon_lower_bound",
             "reason", "risk", "risk_low", "risk_high", "auc", "auc_low", "auc_high"}};
  for (const AssessedSetting& setting : result.settings) {
    const std::optional<EpsilonGame>& game = setting.epsilon.figures;
    grid.rows.push_back({setting.name, setting.generator, csv_text(setting.k), name_of(setting.verdict),
                         csv_text(result.recommended == setting.name), csv_text(setting.utility),
                         game ? csv_text(game->lower_bound) : "", setting.reason});
    add_estimate(grid.rows.back(), setting.risk);
    add_estimate(grid.rows.back(), setting.auc);
  }
  return grid_csv(grid);
}

std::string to_csv(const BenchmarkResult& result) {
  Grid grid{{"case", "generator", "attack", "error", "membership_leak", "holdout_is_fit"}};
  if (!result.overall.attacks.empty()) {
    for (const auto& [metric, standing] : result.overall.attacks[0].second)
      grid.header.insert(grid.header.end(), {metric, metric + "_low", metric + "_high"});
  }
  for (const auto& [name, one] : result.cases) {
    if (!one.error.empty()) grid.rows.push_back({name, one.generator, "", one.error});
    for (const auto& [attack, metrics] : one.attacks) {
      grid.rows.push_back({name, one.generator, attack, metrics.not_assessed, csv_text(one.membership_leak),
                           csv_text(one.holdout_is_fit)});
      for (const auto& [metric, figure] : metrics.figures.value_or(ByMetric<Estimate>{}))
        add_estimate(grid.rows.back(), figure);
    }
  }
  return grid_csv(grid);
}

std::string rankings_csv(const BenchmarkResult& result) {
  Grid grid{{"group", "generator", "attack", "metric", "cases", "mean", "standard_deviation", "mean_rank",
             "first_share"}};
  const auto add = [&](const char* group, const std::string& generator, const Ranking& ranking) {
    for (const auto& [attack, metrics] : ranking.attacks) {
      for (const auto& [metric, standing] : metrics) {
        grid.rows.push_back({group, generator, attack, metric, csv_text(standing.cases),
                             csv_text(standing.mean), csv_text(standing.standard_deviation),
                             csv_text(standing.mean_rank), csv_text(standing.first_share)});
      }
    }
  };
  add("overall", "", result.overall);
  add("leaking", "", result.leaking);
  for (const auto& [generator, ranking] : result.by_generator) add("generator", generator, ranking);
  return grid_csv(grid);
}

std::vector<std::filesystem::path> assess_paths(const std::filesystem::path& folder) {
  if (folder.empty()) return {};
  return {folder / "assess.json", folder / "assess.csv", folder / "assess.html"};
}

std::vector<std::filesystem::path> benchmark_paths(const std::filesystem::path& folder) {
  if (folder.empty()) return {};
  return {folder / "benchmark.json", folder / "benchmark.csv", folder / "rankings.csv",
          folder / "benchmark.html"};
}

void save(const BenchmarkResult& result, const std::filesystem::path& folder) {
  const std::vector<std::filesystem::path> paths = benchmark_paths(folder);
  if (paths.empty()) return;
  write_files(std::array{OutputFile{paths[0], to_json(result)}, OutputFile{paths[1], to_csv(result)},
                         OutputFile{paths[2], rankings_csv(result)}, OutputFile{paths[3], to_html(result)}});
}

}  // namespace synthwatch
