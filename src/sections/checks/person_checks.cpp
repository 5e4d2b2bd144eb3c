// The direct checks of an audit of persons: on their profiles, on each table's rows, and across the tables'
// text.
#include "base/wording.hpp"
#include "measures/entropy.hpp"
#include "model/named.hpp"
#include "persons/histories.hpp"
#include "sections/checks/direct_checks.hpp"
#include "sections/checks/text_checks.hpp"
#include "sections/row_case.hpp"
#include "table/text.hpp"

namespace synthwatch {
namespace {

std::vector<SearchedTable> searched_tables(const Cohort& cohort, bool holdout_is_fit) {
  std::vector<SearchedTable> searched;
  for (const std::vector<PersonTable>* tables : {&cohort.tables, &cohort.withheld}) {
    for (const PersonTable& table : *tables) {
      searched.push_back({.prefix = table.link.prefix(),
                          .train = {&table.raw.train, cohort.owners[0].of_rows[table.place]},
                          .release = tables == &cohort.tables ? &table.raw.synthetic : nullptr,
                          .columns = table.data.columns});
      if (holdout_is_fit)
        searched.back().holdout = {&table.raw.holdout.value(), cohort.owners[1].of_rows[table.place]};
    }
  }
  for (const Table& table : cohort.unattacked)
    searched.push_back({.prefix = table.name + ".", .release = &table});
  return searched;
}

void open_messages(Evidence& evidence, const std::string& opening) {
  for (DirectTest& test : evidence.direct_tests) test.finding.message.insert(0, opening);
  for (std::string& limit : evidence.limits) limit.insert(0, opening);
}

/// Members of whose different rows far more come back than the holdout's rate explains. One person with very
/// many rows makes their own values common, so no single row of theirs stands out.
Evidence check_long_copies(const Case& rows) {
  // Some people's rows are more ordinary than most, so chance is taken at several times the holdout's rate.
  constexpr double leeway = 4;
  constexpr double beyond_doubt = 1e-12;
  const Keys release = row_keys(rows.release);
  const auto tally = [&](const TypedTable& real) {
    Keys keys = row_keys(real);
    const auto is_repeat = [](const Keys::Entry& a, const Keys::Entry& b) {
      return a.key == b.key && a.person == b.person;
    };
    keys.entries.erase(std::unique(keys.entries.begin(), keys.entries.end(), is_repeat), keys.entries.end());
    std::array counts{std::vector<double>(keys.persons), std::vector<double>(keys.persons)};
    for (const Keys::Entry& entry : keys.entries) ++counts[0][entry.person];
    for (const Keys::Entry& entry : keys.found_in(release)) ++counts[1][entry.person];
    return counts;
  };
  const auto [all, copied] = tally(rows.train);
  const auto unseen = tally(*rows.holdout);
  const double chance = leeway * clopper_pearson(std::reduce(unseen[1].begin(), unseen[1].end()),
                                                 std::reduce(unseen[0].begin(), unseen[0].end()))
                                     .high;
  double persons = 0;
  for (std::size_t person = 0; person < all.size() && chance < 1; ++person)
    persons += copied[person] > chance * all[person] &&
                       binomial_tail(copied[person], all[person], chance) < beyond_doubt
                   ? 1
                   : 0;
  if (persons == 0) return {};
  const auto members = static_cast<double>(all.size());
  return {.direct_tests = {
              {{.kind = FindingKind::copies,
                .message = fmt::format(
                    "The release holds exact copies of many rows of {}, far beyond what chance matches.",
                    counted(static_cast<std::size_t>(persons), "member")),
                .attacker = Knowledge::release,
                .size = wilson(persons / members, members),
                .columns = by_entropy(rows.train.features),
                .mechanism = Mechanism::copies},
               true}}};
}

/// Copies of a person's history in one table, which shifted dates hide from the checks on its rows.
Evidence check_sequences(const Case& audited, const PersonTable& table, bool holdout_is_fit) {
  const Cohort& cohort = *audited.persons.cohort;
  const auto histories_in = [&](std::span<const std::size_t> roles) {
    std::vector<PersonPlace> persons;
    for (const std::size_t role : roles) {
      for (std::size_t person = 0; person < cohort.owners[role].persons(); ++person)
        persons.push_back({role, person});
    }
    return histories_of(cohort, {&table, 1}, persons);
  };
  const Indices real_roles = first_indices(audited.holdout != nullptr ? 2 : 1);
  const Indices lengths = sequence_lengths(histories_in(real_roles));
  const auto sequences_in = [&](std::size_t role) {
    Frame sequences = as_sequences(histories_in({&role, 1}), lengths);
    return TypedTable{std::move(sequences), {cohort.owners[role].persons()}, cohort.owners[role].keys};
  };
  const TypedTable train = sequences_in(0);
  const TypedTable holdout = sequences_in(real_roles.back());
  const TypedTable release = sequences_in(cohort.release_role());
  const AuditOptions options{.seed = audited.options.seed, .targets = audited.options.targets};
  Evidence evidence;
  if (train.features.width() == 0) return evidence;
  check_copies(with_targets({options, train, release, audited.holdout != nullptr ? &holdout : nullptr}),
               holdout_is_fit, evidence);
  for (DirectTest& test : evidence.direct_tests) {
    if (test.finding.kind == FindingKind::copies) test.finding.mechanism = Mechanism::history;
  }
  open_messages(evidence,
                fmt::format("With each person's rows{} side by side, and dates counted from their first: ",
                            table.link.name.empty() ? "" : " of " + quoted_name(table.link.name)));
  return evidence;
}

template <class Figures, class Gravity>
void keep_graver(Section<Figures>& kept, const Section<Figures>& other, const Gravity& gravity) {
  if (other.figures && (!kept.figures || gravity(*other.figures) > gravity(*kept.figures))) kept = other;
}

/// Of each check, the report shows the table that fares worst.
void keep_graver(ChecksFigures& kept, const ChecksFigures& other) {
  const auto excess = [](const Reappearance& copies) {
    return copies.train_share.value -
           (copies.holdout_share ? copies.holdout_share->value : copies.twin_share);
  };
  if (excess(other.copies) > excess(kept.copies)) kept.copies = other.copies;
  keep_graver(kept.near_copies, other.near_copies,
              [](const NearCopies& near) { return near.members.value - near.non_members.value; });
  keep_graver(kept.row_order, other.row_order,
              [](const RowOrderCheck& order) { return order.follows_training_table; });
  for (const auto unseen : {&ChecksFigures::holdout, &ChecksFigures::reference})
    keep_graver(kept.*unseen, other.*unseen, [](const FitnessCheck& check) { return !check.is_fit; });
}

}  // namespace

Assessed<ChecksFigures> check_persons(const Case& audited) {
  const Cohort& cohort = *audited.persons.cohort;
  Evidence evidence{.limits = cohort.limits};
  // Where no table has histories, one table's rows are the profiles.
  const bool has_profiles = cohort.tables.size() > 1 || cohort.tables.front().has_histories;
  ChecksFigures figures;
  if (has_profiles) {
    Assessed<ChecksFigures> whole = check_table(audited);
    figures = whole.section.figures.value();
    open_messages(whole.evidence, "With each person summed up in one row: ");
    evidence.add(std::move(whole.evidence));
  }
  Named<IdentifierCheck> counters;
  for (const PersonTable& table : cohort.tables) {
    const RowCase rows(audited, table);
    Assessed<ChecksFigures> own = check_table(rows.rows());
    // The membership attacks compare the rows of histories, and size what they find in persons.
    if (table.has_histories) {
      own.evidence.families.clear();
      if (audited.holdout != nullptr) own.evidence.add(check_long_copies(rows.rows()));
      // Histories have a rhythm, by which any two tables line up. The profiles show the order of the persons.
      std::erase_if(own.evidence.direct_tests,
                    [](const DirectTest& test) { return test.finding.kind == FindingKind::row_order; });
      std::erase_if(own.evidence.flags,
                    [](const RowFlag& flag) { return flag.name == name_of(FindingKind::row_order); });
      own.section.figures.value().row_order = {};
    }
    evidence.add(rows.lifted(std::move(own.evidence)));
    if (!has_profiles) figures = own.section.figures.value();
    keep_graver(figures, own.section.figures.value());
    for (const auto& [name, check] : own.section.figures.value().identifiers)
      counters.emplace_back(table.link.prefix() + name, check);
  }

  const bool holdout_is_fit = audited.holdout != nullptr && evidence.holdout_faults.empty();
  for (const PersonTable& table : cohort.tables) {
    if (table.has_histories) evidence.add(check_sequences(audited, table, holdout_is_fit));
  }
  Evidence text;
  figures.identifiers = check_text(searched_tables(cohort, holdout_is_fit), text);
  for (RowFlag& flag : text.flags)
    flag.rows = gather(cohort.owners.front().of_rows[cohort.tables.front().place], flag.rows);
  evidence.add(std::move(text));
  for (const auto& counter : counters) {
    std::erase_if(figures.identifiers,
                  [&](const auto& known) { return known.first == counter.first && !known.second.leaks; });
    if (find_named(figures.identifiers, counter.first) == nullptr) figures.identifiers.push_back(counter);
  }

  // The tables together weigh as much in the permutation test as one would, and the widest leak of a kind
  // speaks.
  Family all;
  for (Family& family : std::exchange(evidence.families, {}))
    std::ranges::move(family, std::back_inserter(all));
  evidence.families.push_back(std::move(all));
  std::ranges::stable_sort(evidence.direct_tests, std::greater(),
                           [](const DirectTest& test) { return test.finding.size.value_or(Estimate()).low; });
  if (!evidence.holdout_faults.empty()) evidence.holdout_faults.resize(1);
  return {{figures}, std::move(evidence)};
}

}  // namespace synthwatch
