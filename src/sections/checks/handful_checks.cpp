#include "sections/checks/handful_checks.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "attacks/membership/subsets/subsets.hpp"
#include "base/wording.hpp"
#include "measures/distinctive.hpp"
#include "measures/holdout_exposure.hpp"
#include "measures/matches.hpp"
#include "measures/moved_values.hpp"
#include "measures/reused_values.hpp"
#include "options/option.hpp"
#include "sections/criteria/criterion.hpp"

namespace synthwatch {
namespace {

constexpr std::size_t most_named_columns = 5;

std::string people_counted(std::size_t count) {
  return count == 1 ? "1 person" : whole(static_cast<double>(count)) + " people";
}

/// Adds a finding or a limit, as the proof allows. `finding.message` says what the release holds, and
/// `people` is how many of the handful chance does not explain.
void add_handful(const Case& audited, const Handful& handful, std::size_t people, Finding finding,
                 Evidence& evidence) {
  if (handful.proof == Proof::none) return;

  if (handful.proof == Proof::doubtful) {
    evidence.limits.push_back(fmt::format(
        "{} That is too few to tell a leak from chance or a duplicate record.{}", finding.message,
        advice(" {} flags them. Unless they are duplicates, treat this as a leak.", "records"_option)));
    return;
  }
  const auto members = static_cast<double>(std::ranges::max(persons_of(audited.train)) + 1);
  const char* caveat = finding.kind == FindingKind::values
                           ? " The count is a lower bound."
                           : " The count leaves out copies that do not stand out.";
  Estimate size = wilson(static_cast<double>(people) / members, members);
  size.high =
      handful.is_cut_short ? 1 : wilson(static_cast<double>(handful.rows.size()) / members, members).high;
  finding.message += std::string(" Real people do not match each other so.") + caveat +
                     advice(" {} flags them.", "records"_option);
  finding.size = size;
  finding.columns = handful.columns;
  evidence.direct_tests.push_back({finding});
}

/// Those of these training rows that are not in the release exactly, which has a flag of its own.
Indices rows_without_copy(const Case& audited, Indices rows) {
  if (rows.empty()) return rows;
  const std::vector<std::uint64_t> own = row_hashes(take_rows(audited.train.features, rows));
  std::vector<std::uint64_t> released = row_hashes(audited.release.features);
  std::ranges::sort(released);
  return gather(rows, indices_where(rows.size(), [&](std::size_t i) {
                  return !std::ranges::binary_search(released, own[i]);
                }));
}

/// A release row often is a copy in several senses, so only the strongest is reported.
void add_copies(const Case& audited, const DistinctiveCopies& copies, bool has_exact_copies,
                Evidence& evidence) {
  const Handful none;
  const Handful& equal = has_exact_copies ? none : copies.equal;
  const Handful& plain = copies.near.is_stronger_than(equal) ? copies.near : equal;
  // Putting a column or two on a scale that they nearly had also finds the plain copies.
  const bool is_rescaled =
      copies.rescaled.proof > plain.proof ||
      (copies.rescaled.proof == plain.proof && copies.rescaled.rows.size() > 2 * plain.rows.size());
  const Handful& strongest = is_rescaled ? copies.rescaled : plain;
  if (has_exact_copies && (is_rescaled || strongest.proof != Proof::clear)) return;

  const std::string people = people_counted(strongest.rows.size());
  Finding finding{.kind = FindingKind::copies,
                  .attacker = is_rescaled ? Knowledge::reference : Knowledge::release};
  if (&strongest == &equal) {
    finding.message =
        fmt::format("The release repeats the rare cells of {}, as a whole row or most of one.", people);
  } else {
    finding.message = fmt::format(
        "{} holds a near copy of {}: a row far nearer to them than anyone else's.",
        is_rescaled ? "Once its columns are put back on the real table's scales, the release" : "The release",
        people);
  }
  Indices inexact = rows_without_copy(audited, strongest.rows);
  if (2 * inexact.size() < strongest.rows.size()) finding.mechanism = Mechanism::copies;
  evidence.flags.push_back({&strongest == &equal ? "partial_copy" : "near_copy", std::move(inexact)});
  add_handful(audited, strongest, strongest.rows.size(), finding, evidence);
}

void add_values(const Case& audited, const ReusedValues& reused, const MovedValues& moved,
                Evidence& evidence) {
  const std::string disguise = moved.sources == moved.values.columns
                                   ? "in other units"
                                   : "from " + listed(moved.sources, most_named_columns);
  add_handful(audited, moved.values, moved.people,
              {.kind = FindingKind::values,
               .message = fmt::format(
                   "In {}, the release reuses values {} that only one real person has. They belong to {}.",
                   listed(moved.values.columns, most_named_columns), disguise, people_counted(moved.people)),
               .attacker = Knowledge::release},
              evidence);
  add_handful(audited, reused.values, reused.people,
              {.kind = FindingKind::values,
               .message = fmt::format(
                   "The release reuses values that only one real person has, in {}. They belong to {}.",
                   listed(reused.values.columns, most_named_columns), people_counted(reused.people)),
               .attacker = Knowledge::release},
              evidence);
  const Handful& known = reused.combinations;
  add_handful(audited, known, reused.combination_people,
              {.kind = FindingKind::values,
               .message = fmt::format(
                   "The release holds combinations of {} that only one real person has. They belong to {}.",
                   listed(known.columns, most_named_columns), people_counted(reused.combination_people)),
               .attacker = Knowledge::known_columns,
               .mechanism = Mechanism::few_columns},
              evidence);
  evidence.flags.push_back(
      {"rare_value", (moved.values.is_stronger_than(reused.values) ? moved.values : reused.values).rows});
  evidence.flags.push_back({"known_combination", known.rows});
}

TypedTable without_rows_of(const TypedTable& release, const TypedTable& train) {
  std::vector<bool> is_copy(release.features.rows);
  for (const Keys::Entry& entry : row_keys(release).found_in(row_keys(train))) is_copy[entry.row] = true;
  return take_rows(release, indices_where(is_copy.size(), [&](std::size_t row) { return !is_copy[row]; }));
}

void check_holdout_exposure(const Case& audited, Evidence& evidence) {
  std::vector<Indices> subsets;
  if (audited.view != nullptr) {
    for (const ColumnSubset& subset : audited.view->subsets().convincing) subsets.push_back(subset.columns);
  }
  const std::optional<HoldoutExposure> exposure =
      find_holdout_exposure(audited.train, audited.release, *audited.holdout, audited.options.seed, subsets);
  if (!exposure) return;
  const std::vector<std::string> columns = names_of_columns(audited.train.features, exposure->columns);
  evidence.limits.push_back(seen_holdout(fmt::format(
      "An attack{} recognises {} of the holdout's people in the release, and {} in as many training rows.",
      columns.empty() ? "" : " on " + listed(columns, most_named_columns), percent(exposure->in_release),
      percent(exposure->by_chance))));
}

}  // namespace

std::string seen_holdout(const std::string& sign) {
  return sign + " The generator seems to have seen the holdout, which then cannot clear the release." +
         advice(
             " Check that {} and {} are not swapped. Split the real table first, duplicates and all, and "
             "generate from its training part only; `assess` does both.",
             "train"_option, "holdout"_option);
}

void check_beyond_rates(const Case& audited, bool holdout_is_fit, bool has_exact_copies, Evidence& evidence) {
  const TypedTable* holdout = holdout_is_fit ? audited.holdout : nullptr;
  const std::uint64_t seed = audited.options.seed;
  const DistinctiveCopies copies = find_distinctive_copies(audited.train, audited.release, holdout, seed);
  add_copies(audited, copies, has_exact_copies, evidence);

  const Indices known = audited.options.known.empty() ? Indices() : column_roles(audited).known;
  const TypedTable uncopied =
      has_exact_copies ? without_rows_of(audited.release, audited.train) : TypedTable();
  // Copied rows bring their values along, so a search of combinations would only repeat the finding.
  const bool has_copies = has_exact_copies || std::max({copies.equal.proof, copies.near.proof,
                                                        copies.rescaled.proof}) == Proof::clear;
  const ReusedValues reused = find_reused_values(audited.train, has_exact_copies ? uncopied : audited.release,
                                                 holdout, known, !has_copies);
  const MovedValues moved = holdout == nullptr || has_exact_copies || reused.values.proof == Proof::clear
                                ? MovedValues()
                                : find_moved_values(audited.train, audited.release, *holdout);
  add_values(audited, reused, moved, evidence);

  if (holdout == nullptr) return;
  if (reused.has_holdout_values) {
    evidence.limits.push_back(seen_holdout(
        fmt::format("The release reuses values that only the holdout has, in {}.",
                    reused.holdout_columns.empty() ? "several columns"
                                                   : listed(reused.holdout_columns, most_named_columns))));
  } else if (copies.copies_holdout) {
    evidence.limits.push_back(
        seen_holdout("The release holds copies or near copies of people in the holdout."));
  } else {
    check_holdout_exposure(audited, evidence);
  }
}

}  // namespace synthwatch
