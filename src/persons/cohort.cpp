#include "persons/cohort.hpp"

#include <map>
#include <set>

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "base/wording.hpp"
#include "options/option.hpp"
#include "persons/profiles.hpp"
#include "table/text.hpp"

namespace synthwatch {
namespace {

/// The share of a person's successive rows that must agree in a fixed column, or not fall in a time column.
/// Real records have typing errors.
constexpr double nearly_always = 0.97;
/// A lookup table whose rows each concern fewer persons than this may describe them, as one of households
/// does.
constexpr double fewest_persons_a_lookup_row = 5;

/// The tables whose rows decide how columns are treated: the training table and the holdout alike.
std::size_t deciding_roles(const PersonTable& table) {
  return table.raw.holdout ? 2 : 1;
}

/// How a column's values go from each row of a person to the next, missing ones aside.
struct Steps {
  double all = 0;
  double level = 0;
  double rising = 0;
};

Steps steps_of(const PersonTable& table, std::size_t column) {
  Steps steps;
  for (std::size_t role = 0; role < deciding_roles(table); ++role) {
    const std::vector<double>& values = table.features(role).columns[column].values;
    for (std::size_t person = 0; person < table.rows[role].persons(); ++person) {
      const std::span<const std::size_t> rows = table.rows[role].of(person);
      double last = missing;
      for (const std::size_t row : rows.first(std::min(rows.size(), most_rows_a_person))) {
        if (is_missing(values[row])) continue;
        steps.all += is_missing(last) ? 0 : 1;
        steps.level += values[row] == last ? 1 : 0;
        steps.rising += values[row] > last ? 1 : 0;
        last = values[row];
      }
    }
  }
  return steps;
}

bool is_constant(const PersonTable& table, std::size_t column) {
  const double first = table.features(0)(0, column);
  for (std::size_t role = 0; role < deciding_roles(table); ++role) {
    if (!std::ranges::all_of(table.features(role).columns[column].values, std::bind_front(same_cell, first)))
      return false;
  }
  return true;
}

bool has_several_rows(const RowsByPerson& rows) {
  for (std::size_t person = 0; person < rows.persons(); ++person) {
    if (rows.of(person).size() > 1) return true;
  }
  return false;
}

/// Sorts the columns into fixed and changing ones, and each person's rows into their order.
void find_histories(PersonTable& table) {
  table.has_histories =
      has_several_rows(table.rows.back()) &&
      std::ranges::any_of(std::span(table.rows).first(deciding_roles(table)), has_several_rows);
  std::pair<bool, double> best_time{false, 0};
  for (std::size_t column = 0; column < table.features(0).width(); ++column) {
    if (is_constant(table, column)) continue;
    const Field& field = table.features(0).field(column);
    const Steps steps = steps_of(table, column);
    const bool is_fixed = steps.level >= nearly_always * steps.all;
    (is_fixed || !table.has_histories ? table.fixed : table.changing).push_back(column);
    const bool never_falls = steps.level + steps.rising >= nearly_always * steps.all;
    // Of several, a date comes first, and then the one that changes at the most steps.
    const std::pair merit(is_date(field), steps.all - steps.level);
    if (is_fixed || field.kind == FieldKind::category || !(is_date(field) || never_falls) ||
        merit <= best_time)
      continue;
    best_time = merit;
    table.time = column;
  }
  for (std::size_t role = 0; table.time && role < table.rows.size(); ++role)
    table.rows[role].sort_by(table.features(role).columns[*table.time].values);
}

void type_table(PersonTable& table, const ColumnOptions& options, const std::vector<Owners>& owners) {
  std::vector<const Table*> roles = tables_by_role(table.raw);
  const std::size_t real_roles = roles.size() - 1;
  if (roles.back()->rows() == 0) roles.pop_back();
  table.data = align(roles, real_roles, options);
  for (std::size_t role = 0; role < roles.size(); ++role) {
    const Indices& persons = owners[role].of_rows[table.place];
    table.data.tables[role].persons = gather(owners[role].keys, persons);
    table.rows.emplace_back(persons, owners[role].persons());
  }
  if (roles.size() > real_roles) find_histories(table);
}

/// Moves the table out, which leaves its name. It is empty if there is none.
Table take_table(Table& whole, const std::string& name) {
  const Table* found = find_table(whole, name);
  if (found == nullptr) return {};
  Table& table = found == &whole ? whole : whole.linked[found - whole.linked.data()];
  return std::exchange(table, Table{.source = table.source, .name = table.name});
}

void check_roles_match(const std::vector<const Table*>& wholes, const LinkPlan& plan) {
  for (const Table* whole : wholes) {
    for (const TableLink& link : plan.tables) {
      if (whole == wholes.back() || link.is_lookup()) continue;
      const Table* table = find_table(*whole, link.name);
      if (table == nullptr)
        fail("{} lacks the table {}; divide all tables with `synthwatch split`", whole->source,
             quoted_name(link.name));
      if (find_raw_column(*table, link.key) == nullptr)
        fail("{} lacks column {}, which says whose each row is; export it again", table->source,
             quoted_name(link.key));
    }
  }
}

/// A limit for each lookup table whose rows are about too few persons to be about nobody.
void check_lookups(const AuditInputs& inputs, const LinkPlan& plan, Cohort& cohort) {
  for (const Relationship& edge : plan.relationships) {
    const auto place = [&](const std::string& name) -> std::size_t {
      return std::ranges::find(plan.tables, name, &TableLink::name) - plan.tables.begin();
    };
    const Indices& persons = cohort.owners.front().of_rows[place(edge.child_table)];
    if (!plan.tables[place(edge.parent_table)].is_lookup() || persons.empty() ||
        find_table(inputs.synthetic, edge.parent_table) == nullptr)
      continue;
    const std::vector<double> keys =
        key_numbers(*find_raw_column(*find_table(inputs.train, edge.child_table), edge.child_key));
    std::map<double, std::set<std::size_t>> users;
    for (std::size_t row = 0; row < keys.size(); ++row) {
      if (!is_missing(keys[row])) users[keys[row]].insert(persons[row]);
    }
    double uses = 0;
    for (const auto& [key, own] : users) uses += static_cast<double>(own.size());
    if (uses >= fewest_persons_a_lookup_row * static_cast<double>(users.size())) continue;
    cohort.limits.push_back(fmt::format(
        "Each row of the table {} concerns only a few persons, so it may describe them, and it was not "
        "attacked. Make "
        "its rows the unit by naming {} in {}, or take responsibility for the table with {}.",
        quoted_name(edge.parent_table), quoted_name(edge.parent_key), "by"_option, "ignore"_option));
  }
}

/// What is left of the release once the persons' tables are taken out.
void take_other_tables(const Table& train, Table& release, const LinkPlan& plan, const ColumnOptions& options,
                       Cohort& cohort) {
  for (Table& table : release.linked) {
    if (table.columns.empty()) continue;
    const auto is_it = [&](const std::string& name) { return header_key(name) == header_key(table.name); };
    const bool is_ignored = std::ranges::any_of(options.ignore, is_it);
    if (is_ignored || std::ranges::any_of(plan.tables, is_it, &TableLink::name)) {
      cohort.columns.push_back({table.name, is_ignored ? "ignored" : "lookup", false,
                                "a table that belongs to no person; it is searched for real values"});
      cohort.notes.push_back(
          fmt::format("The table {} belongs to no person. It is searched for real values, and not attacked.",
                      quoted_name(table.name)));
      const Table* real = find_table(train, table.name);
      const auto is_new = [&](const Column& column) {
        return find_raw_column(*real, column.name) == nullptr;
      };
      if (real != nullptr && std::ranges::any_of(table.columns, is_new)) {
        cohort.limits.push_back(
            fmt::format("The release's lookup table {} has columns that the real one lacks, and they may be "
                        "about persons. Remove them.",
                        quoted_name(table.name)));
      }
    } else {
      cohort.limits.push_back(
          fmt::format("The release has a table, {}, that the real data lacks, so it was not attacked. Give "
                      "it the real table's name, or "
                      "take responsibility for it with {}.",
                      quoted_name(table.name), "ignore"_option));
    }
    cohort.unattacked.push_back(std::move(table));
  }
  std::ranges::move(release.left_out, std::back_inserter(cohort.tables.front().raw.synthetic.left_out));
}

}  // namespace

std::vector<const Table*> tables_by_role(const AuditInputs& inputs) {
  std::vector tables{&inputs.train};
  if (inputs.holdout) tables.push_back(&*inputs.holdout);
  if (inputs.reference) tables.push_back(&*inputs.reference);
  tables.push_back(&inputs.synthetic);
  return tables;
}

void check_alike(std::span<const Table* const> wholes) {
  for (const Table* whole : wholes) {
    if (whole->linked.empty() != wholes.front()->linked.empty())
      fail("one of {} and {} is a single table and the other holds linked tables; give them alike",
           wholes.front()->source, whole->source);
  }
}

InputRecord record_of(const std::string& role, const Table& table) {
  InputRecord record{role, table.source, table.sha256, table.rows()};
  for (const Table& part : table.linked) record.tables.emplace_back(part.name, part.sha256);
  std::ranges::sort(record.tables);
  return record;
}

void check_linked_names(const ColumnOptions& options, const LinkPlan& plan,
                        std::span<const Table* const> wholes) {
  if (plan.tables.front().name.empty()) return;
  for (const auto& [option, names] : {std::pair{"categorical"_option, &options.categorical},
                                      {"numeric"_option, &options.numeric},
                                      {"ignore"_option, &options.ignore}}) {
    for (const std::string& name : *names) {
      bool is_known = false;
      for (const Table* whole : wholes) {
        is_known = is_known || (option == "ignore"_option && find_table(*whole, name) != nullptr);
        for (const Table& table : whole->linked)
          is_known = is_known || !names_within({name}, {table.name}, table).empty();
      }
      if (!is_known)
        fail("{} names {}, which no table has; write COLUMN or TABLE.COLUMN", option, quoted_name(name));
    }
  }
}

Cohort make_cohort(AuditInputs inputs, const LinkPlan& plan, const ColumnOptions& options) {
  const std::vector<const Table*> wholes = tables_by_role(inputs);
  check_roles_match(wholes, plan);
  check_linked_names(options, plan, wholes);
  Cohort cohort{.key = plan.key};
  cohort.owners.resize(wholes.size());
  parallel_for(wholes.size(),
               [&](std::size_t role) { cohort.owners[role] = find_owners(*wholes[role], plan); });
  for (std::size_t role = 0; role < cohort.release_role(); ++role)
    check_keys_meet(*wholes[role], plan, cohort.owners[role]);
  for (const Owners& owners : cohort.owners)
    std::ranges::copy(owners.notes, std::back_inserter(cohort.notes));
  check_lookups(inputs, plan, cohort);
  for (std::size_t place = 0; place < plan.tables.size(); ++place) {
    const TableLink& link = plan.tables[place];
    if (link.is_lookup()) continue;
    PersonTable table{
        link, place, {take_table(inputs.train, link.name), take_table(inputs.synthetic, link.name)}};
    if (inputs.holdout) table.raw.holdout = take_table(*inputs.holdout, link.name);
    if (inputs.reference) table.raw.reference = take_table(*inputs.reference, link.name);
    type_table(table, options_within(options, plan, place, tables_by_role(table.raw)), cohort.owners);
    for (const ColumnRecord& column : table.data.columns)
      cohort.columns.emplace_back(column).name.insert(0, link.prefix());
    std::ranges::copy(table.data.notes, std::back_inserter(cohort.notes));
    const bool is_released = table.raw.synthetic.rows() > 0;
    if (!is_released) {
      for (ColumnRecord& column : std::span(cohort.columns).last(table.data.columns.size())) {
        column.used = false;
        column.reason = "the release lacks its table";
      }
      cohort.notes.push_back(fmt::format(
          "The release lacks the table {}. Its other tables are searched for that one's identifiers.",
          quoted_name(link.name)));
    }
    (is_released ? cohort.tables : cohort.withheld).push_back(std::move(table));
  }
  if (cohort.tables.empty())
    fail("{} has none of the persons' tables; give its files the names of those in {}",
         inputs.synthetic.source, inputs.train.source);
  take_other_tables(inputs.train, inputs.synthetic, plan, options, cohort);
  make_profiles(cohort);
  if (cohort.profiles.front().features.width() == 0)
    fail("{} has no column that can be used: none varies and is in the release too; see `synthwatch inspect`",
         inputs.train.source);
  return cohort;
}

}  // namespace synthwatch
