// From what the search found to findings, limits and figures.

#include "sections/checks/text_checks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/wording.hpp"
#include "model/finding_kinds.hpp"
#include "search/chance.hpp"
#include "search/left_out.hpp"
#include "search/retold.hpp"
#include "sections/checks/direct_checks.hpp"
#include "stats/intervals.hpp"
#include "table/text.hpp"

namespace synthwatch {
namespace {

/// No sighting above this p-value can become a finding...
constexpr double telling_p_value = traits_of(FindingKind::identifiers).share.of_own_tests;
/// ...and one below this does, however many columns were sought.
constexpr double certain_p_value = 1e-5;
constexpr std::size_t most_namesakes = 10;
/// One left-out line may fit a real row by chance. Several that fit no holdout row do not.
constexpr std::size_t fewest_left_out_rows = 3;

constexpr std::string_view outside_columns = "its header or the lines and labels outside its columns";

/// Some rows of one real table, and whose they are.
struct FoundRows {
  Indices rows;
  std::size_t persons = 0;
  Estimate share;
};

std::size_t count_persons(const Indices& persons) {
  std::vector<bool> is_seen(persons.empty() ? 0 : std::ranges::max(persons) + 1);
  for (const std::size_t person : persons) is_seen[person] = true;
  return std::count(is_seen.begin(), is_seen.end(), true);
}

FoundRows found_rows(const RealRows& real, Indices rows) {
  if (real.persons.empty()) return {};
  const std::size_t persons = count_persons(gather(real.persons, rows));
  const auto all = static_cast<double>(count_persons(real.persons));
  return {std::move(rows), persons, wilson(static_cast<double>(persons) / all, all)};
}

FoundRows found_rows(const RealRows& real, std::span<const Sighting* const> sightings,
                     Tally Sighting::*side) {
  std::vector<bool> is_found(real.persons.size());
  for (const Sighting* seen : sightings) {
    for (const std::size_t row : (seen->*side).rows) is_found[row] = true;
  }
  return found_rows(real, indices_where(is_found.size(), [&](std::size_t row) { return is_found[row]; }));
}

std::string quoted_list(std::span<const std::string> names) {
  return listed(tabulate(names.size(), [&](std::size_t i) { return quoted_name(names[i]); }), 5);
}

std::string_view form_clause(Form form) {
  switch (form) {
    case Form::whole:
      return "";
    case Form::digest:
    case Form::short_digest:
      return ", as a hash that anyone can work out";
    case Form::base64:
    case Form::recoded:
      return ", in a code that anyone can work out";
    case Form::misspelt:
    case Form::edited:
      return ", lightly edited";
    default:
      return ", in part";
  }
}

/// What some sightings of one real column come to.
struct Repeats {
  FoundRows train;
  FoundRows holdout;
  /// The release's columns, those with the most people first, and then the real ones.
  std::vector<std::string> columns;
  /// "The release repeats the real 'name' of 12 people (3%) in 'note'"
  std::string opening;
};

Repeats repeats_of(const SearchedTable& table, const SearchedColumn& column,
                   std::vector<const Sighting*> sightings) {
  Repeats repeats{found_rows(table.train, sightings, &Sighting::train),
                  found_rows(table.holdout, sightings, &Sighting::holdout)};
  std::ranges::stable_sort(sightings, std::greater(),
                           [](const Sighting* seen) { return seen->train.found_persons; });
  const auto add_columns = [&](const std::vector<std::string>& names) {
    for (const std::string& name : names) {
      if (!contains(repeats.columns, name)) repeats.columns.push_back(name);
    }
  };
  // The plainest form that shows most of the people speaks for all.
  Form form = Form::passage;
  bool is_outside = false;
  for (const Sighting* seen : sightings) {
    add_columns(seen->place.columns);
    is_outside = is_outside || seen->place.kind == Place::Kind::left_out;
    if (2 * seen->train.found_persons >= sightings[0]->train.found_persons) form = std::min(form, seen->form);
  }
  std::string where = repeats.columns.empty() ? "" : " in " + quoted_list(repeats.columns);
  if (is_outside) where += fmt::format("{} in {}", where.empty() ? "" : " and", outside_columns);
  if (repeats.columns == column.names && !is_outside) where.clear();
  add_columns(column.names);
  repeats.opening = fmt::format("The release repeats the real {} of {} ({}){}{}", quoted_list(column.names),
                                counted(repeats.train.persons, "person"), percent(repeats.train.share.value),
                                where, form_clause(form));
  return repeats;
}

/// The sightings of one column, with the odds of each.
struct Judged {
  const SearchedTable& table;
  const SearchedColumn& column;
  std::vector<Odds> odds = odds_of(column);

  template <class Predicate>
  [[nodiscard]] std::vector<const Sighting*> where(const Predicate& holds) const {
    std::vector<const Sighting*> chosen;
    for (std::size_t i = 0; i < odds.size(); ++i) {
      if (holds(column.sightings[i], odds[i])) chosen.push_back(&column.sightings[i]);
    }
    return chosen;
  }

  [[nodiscard]] double least(double Odds::*p_value) const {
    double smallest = 1;
    for (const Odds& one : odds) smallest = std::min(smallest, one.*p_value);
    return smallest;
  }
};

bool stands_out(const Sighting& /*seen*/, const Odds& odds) {
  return odds.is_suspect || std::min(odds.p_against_holdout, odds.p_against_chance) < telling_p_value;
}

/// Those that stand out. A loose form that adds little to a plainer one but its chance matches is left out,
/// so that the count and the flags are right.
std::vector<const Sighting*> telling_sightings(const Judged& judged) {
  const std::vector<const Sighting*> all = judged.where(stands_out);
  std::vector<const Sighting*> telling = all;
  std::erase_if(telling, [&](const Sighting* seen) {
    const auto is_plainer = [&](const Sighting* other) {
      return other->form < seen->form && other->place.columns == seen->place.columns &&
             2 * other->train.found_persons >= seen->train.found_persons;
    };
    return seen->found_decoys + seen->holdout.found_persons > 0 && std::ranges::any_of(all, is_plainer);
  });
  return telling;
}

Finding finding_of(const Judged& judged, const Repeats& repeats) {
  const bool has_control = judged.least(&Odds::p_against_holdout) < telling_p_value;
  double by_chance = 0;
  for (const Sighting* seen : telling_sightings(judged)) {
    by_chance =
        std::max(by_chance, static_cast<double>(seen->found_decoys) / static_cast<double>(seen->decoys + 1));
  }
  const std::string control =
      has_control ? fmt::format("against {} of the holdout", percent(repeats.holdout.share.value))
                  : "far more than chance explains";
  return {.kind = FindingKind::identifiers,
          .message = fmt::format("{}, {}. Remove that from the release.", repeats.opening, control),
          .attacker = Knowledge::release,
          .size = excess_share(repeats.train.share, has_control ? repeats.holdout.share
                                                                : Estimate{by_chance, by_chance, by_chance}),
          .columns = repeats.columns};
}

std::string doubt_about(const Repeats& repeats) {
  return repeats.opening +
         (repeats.train.persons <= most_namesakes ? ". So few may be namesakes."
                                                  : ". Chance may explain that, but is unlikely to.") +
         advice(" Find them with {} (flag `identifier`), remove them from the release and audit again.",
                "records"_option);
}

/// Adds the column's tests, and returns whether its values clearly come back.
bool test_column(const Judged& judged, const Repeats& repeats, Evidence& evidence) {
  const double against_holdout = judged.least(&Odds::p_against_holdout);
  const double against_chance = judged.least(&Odds::p_against_chance);
  const bool is_handful = std::ranges::any_of(judged.odds, &Odds::is_handful);
  Finding finding = finding_of(judged, repeats);
  if (std::ranges::any_of(judged.odds, &Odds::is_tested)) {
    finding.p_value = against_holdout;
    if (judged.table.holdout.table != nullptr) evidence.direct_tests.push_back({finding, true});
    finding.p_value = against_chance;
    evidence.direct_tests.push_back({finding, false});
  }
  finding.p_value.reset();
  if (is_handful) evidence.direct_tests.push_back({finding});

  const double p_value = is_handful ? 0 : std::min(against_holdout, against_chance);
  if (repeats.train.persons > 0 && p_value > certain_p_value) evidence.limits.push_back(doubt_about(repeats));
  if (std::ranges::any_of(judged.odds, &Odds::has_seen_holdout)) {
    evidence.limits.push_back(fmt::format(
        "The release repeats the holdout's {} more often than chance explains. The generator seems to have "
        "seen "
        "the holdout, which then cannot clear the release. Split the real table first, and generate from its "
        "training part only.",
        quoted_list(judged.column.names)));
  }
  return p_value < flagging_p_value;
}

/// The rows whose value stands out or, if none does, is in the release whole.
Reappearance figures_of(const Judged& judged, Repeats repeats) {
  if (repeats.train.persons == 0) {
    repeats = repeats_of(judged.table, judged.column, judged.where([](const Sighting& seen, const Odds&) {
      return seen.form == Form::whole && seen.place.kind != Place::Kind::measurements;
    }));
  }
  Reappearance figures{repeats.train.rows.size(), repeats.train.share, {}, judged.column.twin_share};
  if (judged.table.holdout.table != nullptr) figures.holdout_share = repeats.holdout.share;
  return figures;
}

/// A real column of which so few values come back that each alone might be a namesake's.
struct Suspect {
  const SearchedColumn* column = nullptr;
  std::vector<const Sighting*> sightings;
  Repeats repeats;
};

/// A namesake shares a name, and perhaps an e-mail address, but not that person's long number as well.
void check_identities(std::span<const SearchedTable> tables, std::span<const Suspect> suspects,
                      Evidence& evidence) {
  using Trace = std::pair<const Suspect*, const Sighting*>;
  std::map<std::size_t, std::vector<Trace>> traces;
  for (const Suspect& suspect : suspects) {
    for (const Sighting* seen : suspect.sightings) {
      for (const std::size_t row : seen->train.rows) {
        std::vector<Trace>& own = traces[tables[suspect.column->table].train.persons[row]];
        if (!seen->is_shared && !contains(own, Trace{&suspect, seen})) own.emplace_back(&suspect, seen);
      }
    }
  }
  const auto overlap = [](const std::vector<std::string>& ours, const std::vector<std::string>& theirs) {
    return std::ranges::find_first_of(ours, theirs) != ours.end();
  };
  const auto confirms = [&](const Trace& code, const Trace& other) {
    // A key has one name in all the linked tables, and is one clue.
    const auto bare = [](const Trace& trace) {
      const std::string& name = trace.first->column->names[0];
      return name.substr(name.find('.') + 1);
    };
    return code.second->are_long_codes && bare(code) != bare(other) &&
           !overlap(code.second->place.columns, other.second->place.columns);
  };
  Indices persons;
  for (const auto& [person, own] : traces) {
    bool is_confirmed = false;
    for (const Trace& code : own) {
      for (const Trace& other : own) is_confirmed = is_confirmed || confirms(code, other);
    }
    if (is_confirmed) persons.push_back(person);
  }
  if (persons.empty()) return;
  std::vector<std::string> columns;
  for (const Suspect& suspect : suspects) {
    const Indices found = gather(tables[suspect.column->table].train.persons, suspect.repeats.train.rows);
    const auto is_named = [&](std::size_t person) { return contains(persons, person); };
    if (std::ranges::none_of(found, is_named)) continue;
    if (std::ranges::all_of(found, is_named)) std::erase(evidence.limits, doubt_about(suspect.repeats));
    for (const std::string& name : suspect.repeats.columns) {
      if (!contains(columns, name)) columns.push_back(name);
    }
  }
  const auto all = static_cast<double>(std::max(persons.size(), count_persons(tables[0].train.persons)));
  evidence.direct_tests.push_back(
      {{.kind = FindingKind::identifiers,
        .message = fmt::format("The release repeats several real identifiers of the same {} ({}), which no "
                               "namesake would share. Remove them from the release.",
                               persons.size() == 1 ? "person" : counted(persons.size(), "person"),
                               quoted_list(columns)),
        .attacker = Knowledge::release,
        .size = wilson(static_cast<double>(persons.size()) / all, all),
        .columns = columns}});
}

void check_retold_rows(const SearchedTable& table, const RetoldRows& found, Evidence& evidence) {
  const auto finding_for = [&](const FoundRows& train, const FoundRows& holdout) {
    return Finding{.kind = FindingKind::copies,
                   .message = fmt::format(
                       "The release states values from the real rows of {} ({}) in {}, which no attack "
                       "saw, against {} of the holdout. Remove that from the release.",
                       counted(train.persons, "person"), percent(train.share.value),
                       quoted_list(found.columns), percent(holdout.share.value)),
                   .attacker = Knowledge::release,
                   .size = excess_share(train.share, holdout.share),
                   .columns = found.columns,
                   .mechanism = Mechanism::stray_rows};
  };
  const FoundRows train = found_rows(table.train, found.train_rows);
  const FoundRows plain = found_rows(table.train, found.unmistakable_rows);
  if (train.persons >= fewest_left_out_rows) {
    Finding finding = finding_for(train, found_rows(table.holdout, found.holdout_rows));
    finding.p_value = found.p_value;
    evidence.direct_tests.push_back({finding, true});
  }
  if (plain.persons >= fewest_left_out_rows) {
    evidence.direct_tests.push_back({finding_for(plain, found_rows(table.holdout, {})), true});
  } else if (plain.persons > 0 && found.p_value > certain_p_value) {
    evidence.limits.push_back(fmt::format(
        "The release seems to spell out the real row of {} in {}, which no attack saw. Remove that from the "
        "release and audit again.",
        counted(plain.persons, "person"), quoted_list(found.columns)));
  }
  if (found.real_table == 0 && (plain.persons > 0 || found.p_value < certain_p_value))
    evidence.flags.push_back({"copy", found.p_value < certain_p_value ? train.rows : plain.rows});
}

void check_left_out_rows(const SearchedTable& table, bool flags_rows, Evidence& evidence) {
  const LeftOutRows found = find_left_out_rows(table);
  const FoundRows train = found_rows(table.train, found.train_rows);
  const FoundRows holdout = found_rows(table.holdout, found.holdout_rows);
  if (flags_rows) evidence.flags.push_back({"copy", train.rows});
  const std::string remedy = "Delete all but the header and the rows from the file.";
  if (train.persons >= fewest_left_out_rows && holdout.persons == 0 && found.are_distinctive) {
    evidence.direct_tests.push_back(
        {{.kind = FindingKind::copies,
          .message = fmt::format("{} holds the real rows of at least {} outside its table. {}",
                                 table.release->source, counted(train.persons, "person"), remedy),
          .attacker = Knowledge::release,
          .size = found.data_lines > 2 * train.rows.size() ? std::nullopt : std::optional(train.share),
          .mechanism = Mechanism::stray_rows}});
  } else if (const std::size_t lines = std::max(found.data_lines, train.persons + holdout.persons)) {
    evidence.limits.push_back(
        fmt::format("{} has {} outside its table that may be rows of data, which no attack saw. {}",
                    table.release->source, counted(lines, "line"), remedy));
  }
}

}  // namespace

Named<IdentifierCheck> check_text(std::span<const SearchedTable> tables, Evidence& evidence) {
  Named<IdentifierCheck> checks;
  std::vector<std::string> leaking;
  std::vector<Suspect> suspects;
  const std::vector<SearchedColumn> searched = search_release(tables);
  for (const SearchedColumn& column : searched) {
    // Two columns that make up a name are news only if neither leaks alone.
    if (std::ranges::any_of(column.names, [&](const std::string& name) { return contains(leaking, name); }))
      continue;
    const Judged judged{tables[column.table], column};
    const Repeats repeats = repeats_of(judged.table, column, telling_sightings(judged));
    const bool leaks = test_column(judged, repeats, evidence);
    if (leaks) leaking.insert(leaking.end(), column.names.begin(), column.names.end());
    if (!leaks && repeats.train.persons <= most_namesakes)
      suspects.push_back({&column, telling_sightings(judged), repeats});
    if (column.table == 0) evidence.flags.push_back({"identifier", repeats.train.rows});
    if (!column.is_incidental || repeats.train.persons > 0)
      checks.emplace_back(listed(column.names),
                          IdentifierCheck{.values = figures_of(judged, repeats), .leaks = leaks});
  }
  check_identities(tables, suspects, evidence);
  for (const RetoldRows& found : find_retold_rows(tables))
    check_retold_rows(tables[found.real_table], found, evidence);
  for (const SearchedTable& table : tables) check_left_out_rows(table, &table == tables.data(), evidence);
  return checks;
}

}  // namespace synthwatch
