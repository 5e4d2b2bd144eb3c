#include "sections/membership/exposure.hpp"

#include <fmt/format.h>

#include <cmath>
#include <map>

#include "stats/roc.hpp"
#include "stats/summaries.hpp"

namespace synthwatch {
namespace {

constexpr double naming_precision = 0.9;
/// A report may name a level only if this many share it.
constexpr std::size_t fewest_in_group = 20;
constexpr std::size_t most_groups = 200;

struct Group {
  std::string name;
  Indices targets;
  /// Finds the same group among other targets.
  std::function<Indices(const Case&)> find;
};

/// Each common level, or the lowest and highest tenth of a number, and the missing values. No name holds a
/// measurement.
void add_groups(const Case& audited, std::size_t column, std::vector<Group>& groups) {
  const Series& series = audited.targets.columns[column];
  const Field& field = *series.field;
  const auto finder = [column](const auto& holds) {
    return [=](const Case& any) {
      return indices_where(any.targets.rows, [&](std::size_t i) { return holds(any.targets(i, column)); });
    };
  };
  const auto add = [&](std::string name, const auto& holds) {
    groups.push_back({std::move(name), finder(holds)(audited), finder(holds)});
  };
  add(fmt::format("no {}", field.name), [](double value) { return is_missing(value); });
  if (field.is_discrete()) {
    std::map<double, Indices> levels;
    for (std::size_t i = 0; i < series.values.size(); ++i) {
      if (!is_missing(series.values[i])) levels[series.values[i]].push_back(i);
    }
    for (auto& [level, targets] : levels) {
      const std::string label = field.kind == FieldKind::code ? fmt::format("{}", level)
                                                              : field.levels[static_cast<std::size_t>(level)];
      groups.push_back({fmt::format("{} = {}", field.name, label), std::move(targets),
                        finder(std::bind_front(std::equal_to(), level))});
    }
    return;
  }
  const std::vector<double> present = without_missing(series);
  add(fmt::format("the lowest {}", field.name),
      [edge = quantile(present, 0.1)](double value) { return value <= edge; });
  add(fmt::format("the highest {}", field.name),
      [edge = quantile(present, 0.9)](double value) { return value >= edge; });
}

/// Whether the group is large enough to name and smaller than most of the table. It does not ask who is a
/// member.
bool is_worth_searching(const Group& group, const Labels& labels) {
  return group.targets.size() >= 2 * fewest_in_group && 4 * group.targets.size() <= 3 * labels.size() &&
         labels.take(group.targets).persons() >= 2 * fewest_in_group;
}

/// Of too many groups, those with the highest scores are kept.
std::vector<Group> subgroups(const Case& audited, const std::vector<double>& ranks) {
  std::vector<Group> groups;
  // Forty rows may then be one person, whom a level would name.
  if (audited.repeats) return groups;
  for (std::size_t column = 0; column < audited.targets.width(); ++column)
    add_groups(audited, column, groups);
  std::erase_if(groups, [&](const Group& group) { return !is_worth_searching(group, audited.labels); });
  Indices order = ascending_order(
      tabulate(groups.size(), [&](std::size_t i) { return -mean(gather(ranks, groups[i].targets)); }));
  order.resize(std::min(order.size(), most_groups));
  return gather(groups, order);
}

Indices outliers(const Case& audited) {
  const Matrix<float>& squares = audited.view->nearest_candidates().values;
  const auto isolation =
      tabulate(squares.rows(), [&](std::size_t i) { return double{squares.row(i).back()}; });
  const double edge = quantile(isolation, 0.9);
  return indices_where(isolation.size(), [&](std::size_t i) { return isolation[i] > edge; });
}

/// Without targets on both sides, the intervals span everything.
GroupRisk risk_within(const Group& group, const Case& audited, const ScoredAttack& attack, double z) {
  const Labels labels = audited.labels.take(group.targets);
  const std::size_t members = labels.side(true).size();
  GroupRisk risk{group.name,
                 members * audited.train.features.rows / audited.labels.side(true).size(),
                 {0.5, 0, 1},
                 {0.1, 0, 1}};
  if (members == 0 || members == labels.size()) return risk;
  const Roc roc(gather(attack.scores, group.targets), labels,
                attack.cross_fitted ? cross_fitting_variance : 1);
  risk.auc = roc.auc(z);
  risk.tpr = roc.tpr_at(0.1, z);
  return risk;
}

/// Centred ranks within the group and 0 outside, so that only who ranks high in it matters, not who is in it.
std::vector<double> ranks_within(const Indices& group, const Scores& scores) {
  std::vector<double> values(scores.size());
  const std::vector<double> ranks = mid_ranks(gather(scores, group));
  for (std::size_t i = 0; i < ranks.size(); ++i) values[group[i]] = ranks[i] - 0.5;
  return values;
}

Comparison compare_within(const Group& group, const ScoredAttack& attack) {
  return {{.values = ranks_within(group.targets, attack.scores), .cross_fitted = attack.cross_fitted},
          [name = attack.name, find = group.find](const Case& other) {
            return ranks_within(find(other), score_alone(other, name).scores);
          }};
}

}  // namespace

ExposureStudy study_exposure(const Case& audited, const ScoredAttack& attack) {
  std::vector<Group> groups = subgroups(audited, mid_ranks(attack.scores));
  const std::size_t searched = groups.size();
  const double searched_z =
      normal_quantile(1 - 0.025 / static_cast<double>(std::max<std::size_t>(searched, 1)));
  if (Group unusual{"the most unusual rows", outliers(audited), outliers};
      unusual.targets.size() >= fewest_in_group)
    groups.push_back(std::move(unusual));

  ExposureStudy study{.groups = std::vector<GroupRisk>(groups.size()), .comparisons = Family(groups.size())};
  parallel_for(groups.size(), [&](std::size_t i) {
    study.comparisons[i] = compare_within(groups[i], attack);
    study.groups[i] = risk_within(groups[i], audited, attack, i < searched ? searched_z : z_95);
  });

  const Estimate share = share_named(attack.scores, audited.labels, naming_precision);
  const auto people = [&](double part) {
    return std::round(part * static_cast<double>(audited.train.features.rows));
  };
  study.figures = {naming_precision, share, {people(share.value), people(share.low), people(share.high)}};
  study.figures.subgroups_searched = searched;
  if (groups.size() > searched) study.figures.outliers = study.groups.back();
  // The worst is the one most surely at risk: the highest AUC would nearly always be a small group's luck.
  const auto searched_groups = std::span(study.groups).first(searched);
  if (searched > 0)
    study.figures.worst_subgroup =
        std::ranges::max(searched_groups, {}, [](const GroupRisk& risk) { return risk.auc.low; });
  return study;
}

}  // namespace synthwatch
