#include <fmt/format.h>

#include <set>

#include "attacks/membership/view.hpp"
#include "base/wording.hpp"
#include "measures/counters.hpp"
#include "measures/entropy.hpp"
#include "sections/checks/direct_checks.hpp"
#include "sections/checks/handful_checks.hpp"
#include "space/rescale.hpp"

namespace synthwatch {
namespace {

/// The squared distance to the nearest other candidate, twins aside, or 0 if the list is too short.
float unequal_distance(std::span<const float> squares) {
  const std::size_t place = std::ranges::upper_bound(squares, 0.0F) - squares.begin();
  return place < squares.size() ? squares[place] : 0;
}

/// A near copy is a release row that is five times nearer to a target than any other real row is.
std::vector<double> near_copies_in(const View& view) {
  constexpr float squared_ratio = 5 * 5;
  const Matrix<float>& to_release = view.nearest_release().values;
  const Matrix<float>& to_real = view.nearest_candidates().values;
  return tabulate(view.targets, [&](std::size_t i) {
    return squared_ratio * to_release(i, 0) < unequal_distance(to_real.row(i)) ? 1.0 : 0.0;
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
  const std::vector<std::string> columns = by_entropy(audited.train.features);
  const auto test = [&](const Matches& matches) {
    const Reappearance& figures = matches.figures;
    const Indices owners = gather(persons_of(audited.train), matches.train_rows);
    const std::string copied =
        audited.train.persons.empty()
            ? counted(figures.train_rows, "training row")
            : "rows of " + counted(std::set(owners.begin(), owners.end()).size(), "member");
    const std::string message =
        fmt::format("The release holds exact copies of {} ({}), {}.", copied,
                    percent(figures.train_share.value), chance_clause(figures, holdout_is_fit));
    return test_matches(
        matches,
        {.kind = FindingKind::copies, .message = message, .columns = columns, .mechanism = Mechanism::copies},
        holdout_is_fit, evidence);
  };
  const Matches matches = match({});
  evidence.flags.push_back({"copy", matches.train_rows});
  // Where the features are few and coarse, only the excluded columns tell a copy from a twin.
  const bool has_copies = test(matches) || (!telling.empty() && test(match(telling)));
  check_beyond_rates(audited, holdout_is_fit, has_copies, evidence);
  return matches.figures;
}

NearCopies check_near_copies(const Case& audited, Evidence& evidence) {
  Family family;
  const auto compare = [&](auto compute, const char* subject, Knowledge attacker) {
    std::vector<double> hits = compute(audited);
    if (hits.empty()) return NearCopies();
    const NearCopies near{side_rate(hits, audited.labels, true), side_rate(hits, audited.labels, false)};
    const auto finding = [=, columns = by_entropy(audited.targets)] {
      return Finding{.kind = FindingKind::copies,
                     .message = fmt::format(
                         "{} holds a copy or near copy of {} of the members, against {} of the non-members.",
                         subject, percent(near.members), percent(near.non_members.value)),
                     .attacker = attacker,
                     .size = excess_share(near.members, near.non_members),
                     .columns = columns};
    };
    family.push_back({{.values = std::move(hits)}, compute, finding});
    return near;
  };
  const NearCopies figures = compare(plain_near_copies, "The release", Knowledge::release);
  compare(rescaled_near_copies, "Once its columns are put back on the real table's scales, the release",
          Knowledge::reference);
  evidence.families.push_back(std::move(family));

  return figures;
}

}  // namespace synthwatch
