#include <fmt/core.h>

#include "attacks/membership/view.hpp"
#include "base/wording.hpp"
#include "measures/counters.hpp"
#include "measures/distinctive.hpp"
#include "sections/checks/direct_checks.hpp"
#include "space/rescale.hpp"

namespace synthwatch {
namespace {

/// A difference between members and non-members is still evidence then, but the lack of one is none.
std::string seen_holdout(const std::string& sign) {
  return sign + " The generator seems to have seen the holdout, which then cannot clear the release." +
         advice(
             " Check that {} and {} are not swapped. Split the real table first, duplicates and all, and "
             "generate from its training part only.",
             "train"_option, "holdout"_option);
}

/// The squared distance to the nth nearest other candidate, twins aside, or 0 if the list is too short.
float unequal_distance(std::span<const float> squares, std::size_t nth) {
  const std::size_t place = std::ranges::upper_bound(squares, 0.0F) - squares.begin() + nth;
  return place < squares.size() ? squares[place] : 0;
}

/// A near copy is a release row that is five times nearer to a target than any other real row is.
std::vector<double> near_copies_in(const View& view) {
  constexpr float squared_ratio = 5 * 5;
  const Matrix<float>& to_release = view.nearest_release().values;
  const Matrix<float>& to_real = view.nearest_candidates().values;
  return tabulate(view.targets, [&](std::size_t i) {
    return squared_ratio * to_release(i, 0) < unequal_distance(to_real.row(i), 0) ? 1.0 : 0.0;
  });
}

std::vector<double> plain_near_copies(const Case& audited) {
  return near_copies_in(*audited.view);
}

/// None unless a column of the release is on another scale.
std::vector<double> rescaled_near_copies(const Case& audited) {
  const View& view = *audited.view;
  const std::optional<Frame> rescaled = onto_scale_of(view.candidates, view.release);
  if (!rescaled) return {};
  return near_copies_in(View(view.candidates, view.targets, *rescaled, view.parameters, view.seed));
}

/// A generator that saw both tables leaves members and non-members alike. It shows in non-members with a
/// release row three times nearer than any real one. A real row is that much nearer than the next by chance,
/// and a release row as often, in proportion to the rows of each. Exact copies have their own test.
void check_holdout_unseen(const Case& audited, Evidence& evidence) {
  const View& view = *audited.view;
  const auto count = [&](const Indices& targets, const auto& holds) {
    return static_cast<double>(std::ranges::count_if(targets, holds));
  };
  const auto to_real = [&](std::size_t target, std::size_t nth) {
    return unequal_distance(view.nearest_candidates().values.row(target), nth);
  };
  const Indices others = audited.labels.side(false);
  const double near = count(others, [&](std::size_t i) {
    const float square = view.nearest_release().values(i, 0);
    return square > 0 && 9 * square < to_real(i, 0);
  });
  const double natural =
      count(first_indices(view.targets), [&](std::size_t i) { return 9 * to_real(i, 0) < to_real(i, 1); });
  const double chance =
      clopper_pearson(natural, static_cast<double>(view.targets)).high *
      std::max(1.0, static_cast<double>(view.release.rows) / static_cast<double>(view.candidates.rows));
  const double rate = near / static_cast<double>(others.size());
  const auto persons = static_cast<double>(audited.labels.persons_on(false));
  if (2 * chance < 1 && binomial_tail(rate * persons, persons, 2 * chance) < flagging_p_value) {
    evidence.limits.push_back(seen_holdout(fmt::format(
        "{} of the holdout's rows have a near copy in the release, where chance explains at most {}.",
        percent(rate), percent(chance))));
  }
}

void check_distinctive(const Case& audited, bool holdout_is_fit, Evidence& evidence) {
  const DistinctiveCopies found = find_distinctive_copies(
      audited.train, audited.release, holdout_is_fit ? audited.holdout : nullptr, audited.options.targets);
  const std::size_t count = found.exact.size() + found.partial.size();
  evidence.flags.push_back({"partial_copy", found.partial});
  if (count > 1) {
    const auto rows = static_cast<double>(audited.train.features.rows);
    evidence.direct_tests.push_back(
        {{.kind = FindingKind::copies,
          .message = fmt::format("The release repeats {}{}, with cells too rare to come together again by "
                                 "chance.{}",
                                 counted(count, "training row"),
                                 found.partial.empty() ? "" : " in whole or in large part",
                                 advice(" {} lists them.", "records"_option)),
          .attacker = Knowledge::release,
          .size = wilson(static_cast<double>(count) / rows, rows)}});
  } else if (!found.exact.empty()) {
    evidence.limits.push_back(
        "The release holds an exact copy of one training row that is unlike any other. One case cannot be "
        "told from a duplicate record." +
        advice(" Find it with {} (flag `copy`), remove it from the release and audit again.",
               "records"_option));
  }
}

}  // namespace

bool test_matches(const Matches& matches, Finding finding, bool has_fit_holdout, Evidence& evidence) {
  const Reappearance& figures = matches.figures;
  // A generator can meet a table that was cleared of twins by chance, and then it meets the holdout as well.
  // So it does if it saw the holdout. Chance does not bring back half the table, though; below that, nobody
  // can tell.
  const bool meets_holdout =
      has_fit_holdout && 3 * figures.holdout_share.value().value > figures.train_share.value;
  const bool is_ambiguous = meets_holdout && figures.train_share.value - figures.twin_share < 0.5;
  const double against_twins = is_ambiguous ? 1 : matches.p_against_twins;
  if (meets_holdout && matches.p_holdout_against_twins < flagging_p_value) {
    evidence.limits.push_back(seen_holdout(fmt::format(
        "The release repeats {} of the holdout's {}, where twins explain {}.",
        percent(figures.holdout_share.value().value),
        finding.kind == FindingKind::copies ? "rows" : "identifiers", percent(figures.twin_share))));
  }
  finding.attacker = Knowledge::release;
  finding.size = matches.excess;
  finding.p_value = matches.p_against_holdout;
  evidence.direct_tests.push_back({finding, true});
  finding.p_value = against_twins;
  evidence.direct_tests.push_back({finding, false});
  return std::min(against_twins, has_fit_holdout ? matches.p_against_holdout : 1) < flagging_p_value;
}

std::string chance_clause(const Reappearance& figures, bool has_fit_holdout) {
  return has_fit_holdout &&
                 3 * figures.holdout_share.value().value <= figures.train_share.value + 2 * figures.twin_share
             ? fmt::format("against {} of the holdout", percent(figures.holdout_share.value().value))
             : fmt::format("where the table's own twins would explain {}", percent(figures.twin_share));
}

Reappearance check_copies(const Case& audited, bool holdout_is_fit, Evidence& evidence) {
  const Indices telling = telling_columns(audited.train, audited.release);
  const auto match = [&](const Indices& excluded) {
    const Keys holdout = audited.holdout != nullptr ? row_keys(*audited.holdout, excluded) : Keys();
    return find_matches(row_keys(audited.train, excluded), row_keys(audited.release, excluded),
                        audited.holdout != nullptr ? &holdout : nullptr);
  };
  const auto test = [&](const Matches& matches) {
    const Reappearance& figures = matches.figures;
    const std::string message = fmt::format(
        "The release holds exact copies of {} ({}), {}.", counted(figures.train_rows, "training row"),
        percent(figures.train_share.value), chance_clause(figures, holdout_is_fit));
    return test_matches(matches, {FindingKind::copies, message}, holdout_is_fit, evidence);
  };
  const Matches matches = match({});
  evidence.flags.push_back({"copy", matches.train_rows});
  // Where the features are few and coarse, only the excluded columns tell a copy from a twin.
  if (!test(matches) && (telling.empty() || !test(match(telling))))
    check_distinctive(audited, holdout_is_fit, evidence);
  return matches.figures;
}

NearCopies check_near_copies(const Case& audited, Evidence& evidence) {
  Family family;
  const auto compare = [&](auto compute, const char* subject, Knowledge attacker) {
    std::vector<double> hits = compute(audited);
    if (hits.empty()) return NearCopies();
    const NearCopies near{side_rate(hits, audited.labels, true), side_rate(hits, audited.labels, false)};
    const auto finding = [=] {
      return Finding{.kind = FindingKind::copies,
                     .message = fmt::format(
                         "{} holds a copy or near copy of {} of the members, against {} of the non-members.",
                         subject, percent(near.members), percent(near.non_members.value)),
                     .attacker = attacker,
                     .size = excess_share(near.members, near.non_members)};
    };
    family.push_back({{.values = std::move(hits)}, compute, finding});
    return near;
  };
  const NearCopies figures = compare(plain_near_copies, "The release", Knowledge::release);
  compare(rescaled_near_copies, "Once its columns are put back on the real table's scales, the release",
          Knowledge::reference);
  evidence.families.push_back(std::move(family));
  check_holdout_unseen(audited, evidence);
  return figures;
}

}  // namespace synthwatch
