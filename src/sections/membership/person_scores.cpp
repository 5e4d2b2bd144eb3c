#include "attacks/persons/matching.hpp"
#include "model/named.hpp"
#include "persons/profiles.hpp"
#include "sections/membership/label_free.hpp"
#include "sections/row_case.hpp"
#include "stats/summaries.hpp"

namespace synthwatch {
namespace {

/// Of the list, those that run on a row for each person. The others add little there to what they find in
/// rows.
constexpr std::array profile_attacks{"gap",    "gap_quantiles",  "rank_closeness", "shared_values",
                                     "rivals", "column_subsets", "marginal_pairs"};
constexpr std::array sequence_attacks{"rank_closeness", "shared_values", "column_subsets"};

/// These weigh every pair of rows, where the others skip most. They add little to them, so a long table among
/// several does without.
constexpr std::array all_pairs_attacks{"gen_lra", "domias",      "density",
                                       "dpi",     "monte_carlo", "local_neighborhood"};
constexpr std::size_t rows_of_a_long_table = 100'000;

bool is_custom(const AuditOptions& options, const MembershipAttack& attack) {
  return find_named(options.custom_attacks, attack.name) != nullptr;
}

/// Adds a table's scores to those of the same attack on other tables. A person is as suspect as their most
/// suspect table makes them, and a little more for each other one.
void add_table_scores(ScoredAttack part, std::vector<ScoredAttack>& attacks) {
  const auto same = std::ranges::find(attacks, part.name, &ScoredAttack::name);
  if (same == attacks.end()) {
    attacks.push_back(std::move(part));
  } else if (same->scores.empty()) {
    *same = std::move(part);
  } else {
    for (std::size_t i = 0; i < part.scores.size(); ++i)
      same->scores[i] = std::max(same->scores[i], part.scores[i]) +
                        std::log1p(std::exp(-std::abs(same->scores[i] - part.scores[i])));
    std::ranges::move(part.columns, std::back_inserter(same->columns));
  }
}

void attack_rows(const Case& audited, const PersonTable& table, const AttackFilter& is_wanted,
                 bool with_clues, PersonScores& found) {
  const RowCase rows(audited, table);
  if (!rows.can_be_attacked()) return;
  const bool is_alone = audited.persons.cohort->tables.size() == 1;
  const bool is_long =
      !is_alone && table.has_histories && rows.rows().release.features.rows > rows_of_a_long_table;
  std::vector<MembershipAttack> attacks = attacks_under(rows.rows().options);
  std::erase_if(attacks, [&](const MembershipAttack& attack) {
    return is_custom(audited.options, attack) || (is_long && contains(all_pairs_attacks, attack.name)) ||
           !is_wanted(attack, attack.name);
  });
  if (attacks.empty()) return;

  for (ScoredAttack& attack : run_label_free(rows.rows(), std::move(attacks))) {
    if (!attack.scores.empty()) {
      const Scores normal = normal_scores(attack.scores);
      attack.scores = rows.pooled(normal);
      if (with_clues && !is_alone) found.clues.push_back(attack.scores);
      if (with_clues && table.has_histories && attack.attacker == Knowledge::candidates)
        found.clues.push_back(rows.highest(normal));
    }
    for (std::string& column : attack.columns) column.insert(0, table.link.prefix());
    add_table_scores(std::move(attack), found.attacks);
  }
  if (!with_clues || table.has_histories) return;
  for (const Space space : all_spaces) {
    for (const Scores& clue : neighbour_clues(*rows.rows().view, space))
      found.clues.push_back(rows.pooled(normal_scores(clue)));
  }
}

/// Runs the named attacks of the list on a view with a row for each person.
void attack_view(const Case& audited, std::shared_ptr<const View> view, std::span<const char* const> names,
                 const std::string& prefix, const AttackFilter& is_wanted, PersonScores& found) {
  std::vector<MembershipAttack> attacks;
  for (const MembershipAttack& attack : membership_attacks()) {
    if (contains(names, attack.name) && is_wanted(attack, prefix + attack.name)) attacks.push_back(attack);
  }
  Case seen = audited;
  seen.view = std::move(view);
  for (ScoredAttack& attack : run_label_free(seen, std::move(attacks))) {
    attack.name.insert(0, prefix);
    const bool matches_persons =
        attack.mechanism == Mechanism::near_copies || attack.mechanism == Mechanism::few_columns;
    if (matches_persons && std::ranges::any_of(audited.persons.cohort->tables, &PersonTable::has_histories))
      attack.mechanism = Mechanism::history;
    found.attacks.push_back(std::move(attack));
  }
}

std::vector<PersonPlace> places_of(const Case& audited, const TypedTable& profiles, std::size_t role,
                                   const Indices& rows) {
  const Owners& owners = audited.persons.cohort->owners[role];
  return tabulate(rows.size(), [&](std::size_t i) {
    return PersonPlace{role, owners.person_with.at(profiles.persons[rows[i]])};
  });
}

std::vector<PersonPlace> target_places(const Case& audited, const Indices& targets) {
  return tabulate(targets.size(), [&](std::size_t i) { return place_of_target(audited, targets[i]); });
}

std::vector<PersonPlace> release_places(const Case& audited) {
  return places_of(audited, audited.release, audited.persons.release_role,
                   first_indices(audited.release.features.rows));
}

/// Some persons' rows as a user's attack gets them, with each person's place in the list as their key.
Table as_given(const Cohort& cohort, const std::vector<PersonPlace>& persons, const std::string& key) {
  Table whole;
  for (const PersonTable& table : cohort.tables) {
    Frame frame = take_rows(table.features(0), {});
    std::vector<double> owners;
    for (std::size_t i = 0; i < persons.size(); ++i) {
      for (const std::size_t row : table.rows[persons[i].role].of(persons[i].person)) {
        for (std::size_t column = 0; column < frame.width(); ++column)
          frame.columns[column].values.push_back(table.features(persons[i].role)(row, column));
        owners.push_back(static_cast<double>(i));
      }
    }
    frame.rows = owners.size();
    Table& given = whole.linked.emplace_back(to_table(frame));
    given.name = table.link.name;
    given.columns.push_back(number_column(key, std::move(owners)));
  }
  return cohort.is_flat() ? whole.linked.front() : whole;
}

/// The attack gives a score for each person or, on a flat table, for each row.
Scores run_on_persons(const std::string& name, const CustomAttack& attack, const Case& audited, Folds folds) {
  const Cohort& cohort = *audited.persons.cohort;
  const Table release = as_given(cohort, release_places(audited), cohort.key);
  const auto parts = tabulate(folds.size(), [&](std::size_t fold) {
    const Indices& own = folds[fold]->rows;
    const auto unseen =
        audited.reference != nullptr
            ? places_of(audited, *audited.reference, cohort.release_role() - 1, reference_sample(audited))
            : target_places(audited, indices_where(audited.labels.size(), [&](std::size_t i) {
                              return !audited.labels.is_member[i] && !std::ranges::binary_search(own, i);
                            }));
    const Table targets = as_given(cohort, target_places(audited, own), cohort.key);
    Scores scores = attack.score(targets, release, as_given(cohort, unseen, cohort.key));
    const bool is_by_row = cohort.is_flat() && scores.size() == targets.rows();
    check_custom_scores(name, scores, is_by_row ? targets.rows() : own.size());
    if (!is_by_row) return scores;
    Scores means(own.size());
    std::vector<double> counts(own.size());
    for (std::size_t row = 0; row < scores.size(); ++row) {
      const auto person = static_cast<std::size_t>(targets.columns.back().numbers[row]);
      means[person] += (scores[row] - means[person]) / ++counts[person];
    }
    return means;
  });
  return score_folds(*audited.view, folds, [&](std::size_t i) { return parts[i]; });
}

}  // namespace

SequenceView::SequenceView(const Case& audited, std::span<const PersonTable> tables) {
  const Cohort& cohort = *audited.persons.cohort;
  candidates = histories_of(cohort, tables, target_places(audited, first_indices(audited.labels.size())));
  release = histories_of(cohort, tables, release_places(audited));
  const Indices lengths = sequence_lengths(candidates);
  released_sequences = as_sequences(release, lengths);
  view = std::make_shared<const View>(as_sequences(candidates, lengths), audited.labels.size(),
                                      released_sequences, audited.options.parameters, audited.options.seed);
}

PersonScores attack_persons(const Case& audited, const AttackFilter& is_wanted, bool with_clues) {
  const Cohort& cohort = *audited.persons.cohort;
  PersonScores found;
  for (const PersonTable& table : cohort.tables) attack_rows(audited, table, is_wanted, with_clues, found);
  const bool has_histories = std::ranges::any_of(cohort.tables, &PersonTable::has_histories);
  if (has_histories || cohort.tables.size() > 1)
    attack_view(audited, audited.view, profile_attacks, "profile_", is_wanted, found);
  if (has_histories) {
    const SequenceView sequences(audited, cohort.tables);
    const bool has_sequences = sequences.released_sequences.width() > 0;
    if (has_sequences) attack_view(audited, sequences.view, sequence_attacks, "sequence_", is_wanted, found);
    if (const MembershipAttack matching{"matching", Knowledge::candidates};
        has_sequences && is_wanted(matching, matching.name)) {
      MatchingScores matched = match_persons(sequences.candidates, sequences.release,
                                             std::array{audited.view.get(), sequences.view.get()});
      found.attacks.push_back({.name = matching.name,
                               .attacker = matching.attacker,
                               .scores = std::move(matched.scores),
                               .is_search = true,
                               .mechanism = Mechanism::history});
      std::ranges::move(matched.clues, std::back_inserter(found.clues));
    }
  }
  for (const auto& custom : audited.options.custom_attacks) {
    const MembershipAttack attack{custom.first, custom.second.attacker,
                                  [&](const View& /*view*/, Folds folds) {
                                    return run_on_persons(custom.first, custom.second, audited, folds);
                                  }};
    if (is_wanted(attack, attack.name)) found.attacks.push_back(run_label_free(audited, {attack}).front());
  }
  return found;
}

}  // namespace synthwatch
