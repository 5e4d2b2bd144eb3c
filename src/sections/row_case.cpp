#include "sections/row_case.hpp"

#include <map>

#include "base/fail.hpp"
#include "options/option.hpp"
#include "persons/profiles.hpp"
#include "stats/summaries.hpp"
#include "table/text.hpp"

namespace synthwatch {
namespace {

/// However many rows they have, so many persons are attacked: fewer could not show a leak of a few percent.
constexpr std::size_t fewest_target_persons = 2000;

std::size_t attacked_rows(const PersonTable& table, const PersonPlace& place) {
  return std::min(table.rows[place.role].of(place.person).size(), most_rows_a_person);
}

/// Those of the names that stand for features of the table.
std::vector<std::string> features_named(const std::vector<std::string>& names, const PersonTable& table) {
  std::vector<std::string> within = names_within(names, table.link, table.raw.train);
  std::erase_if(within, [&](const std::string& name) {
    return std::ranges::none_of(table.features(0).columns,
                                [&](const Series& series) { return series.field->name == name; });
  });
  return within;
}

/// The columns of the profiles that are made from the named ones.
std::vector<std::string> profile_columns(const std::vector<std::string>& names, const Cohort& cohort,
                                         Option option) {
  std::vector<std::string> derived;
  for (const std::string& name : names) {
    std::vector<std::string> sources;
    for (const PersonTable& table : cohort.tables) {
      for (const std::string& own : features_named({name}, table))
        sources.push_back(table.link.prefix() + own);
    }
    const std::size_t before = derived.size();
    for (const Series& series : cohort.profiles.front().features.columns) {
      const std::vector<std::string> source = source_columns(cohort, {series.field->name});
      if (!source.empty() && contains(sources, source.front())) derived.push_back(series.field->name);
    }
    if (derived.size() == before)
      fail(
          "{} names {}, which is no column here, or is constant, an identifier, free text or ignored; "
          "`synthwatch inspect` lists the columns",
          option, quoted_name(name));
  }
  return derived;
}

}  // namespace

PersonPlace place_of_target(const Case& persons, std::size_t target) {
  const bool is_member = persons.labels.is_member[target] != 0;
  const std::size_t role = is_member ? 0 : 1;
  const double key = (is_member ? persons.train : *persons.holdout).persons[persons.source_rows[target]];
  return {role, persons.persons.cohort->owners[role].person_with.at(key)};
}

RowCase::RowCase(const Case& persons, const PersonTable& table)
    : persons_(persons),
      table_(table),
      options_(row_options()),
      rows_(with_targets({.options = options_,
                          .train = rows_of(persons.train, 0, train_part_),
                          .release = rows_of(persons.release, persons.persons.release_role, release_part_),
                          .holdout = persons.holdout != nullptr ? &table.data.tables[1] : nullptr,
                          .reference = persons.reference != nullptr
                                           ? &table.data.tables[table.data.tables.size() - 2]
                                           : nullptr,
                          .links = persons.links,
                          .data = &table.data})) {
  const auto key_of = [](const Case& any, std::size_t target) {
    const bool is_member = any.labels.is_member[target] != 0;
    return std::pair(is_member, (is_member ? any.train : *any.holdout).persons[any.source_rows[target]]);
  };
  std::map<std::pair<bool, double>, std::size_t> targets;
  for (std::size_t target = 0; target < persons.labels.size(); ++target)
    targets.emplace(key_of(persons, target), target);
  owners_ = tabulate(rows_.labels.size(), [&](std::size_t target) {
    const auto found = targets.find(key_of(rows_, target));
    return found == targets.end() ? SIZE_MAX : found->second;
  });
}

AuditOptions RowCase::row_options() const {
  AuditOptions options = *persons_.persons.asked;
  options.seed = persons_.options.seed;
  options.known = features_named(options.known, table_);
  options.secret = features_named(options.secret, table_);
  // Persons are sampled in one order, by their keys, so this many rows reach the last of the audit's targets.
  std::array<std::size_t, 2> rows{1, 1};
  for (std::size_t target = 0; target < persons_.labels.size(); ++target) {
    const PersonPlace place = place_of_target(persons_, target);
    rows.at(place.role) += attacked_rows(table_, place);
  }
  if (options.targets != all_targets) options.targets = std::ranges::max(rows);
  return options;
}

const TypedTable& RowCase::rows_of(const TypedTable& profiles, std::size_t role, TypedTable& part) const {
  const Owners& owners = persons_.persons.cohort->owners[role];
  if (profiles.features.rows == owners.persons()) return table_.data.tables[role];
  Indices rows;
  for (const double key : profiles.persons)
    std::ranges::copy(table_.rows[role].of(owners.person_with.at(key)), std::back_inserter(rows));
  return part = take_rows(table_.data.tables[role], rows);
}

bool RowCase::can_be_attacked() const {
  return !(table_.fixed.empty() && table_.changing.empty()) && rows_.targets.rows >= 2 &&
         rows_.release.features.rows > 0;
}

Indices RowCase::owned_by(Indices persons) const {
  std::ranges::sort(persons);
  return indices_where(owners_.size(),
                       [&](std::size_t row) { return std::ranges::binary_search(persons, owners_[row]); });
}

std::vector<double> RowCase::pooled(std::span<const double> values) const {
  std::vector<double> sums(persons_.labels.size());
  std::vector<double> counts(sums.size());
  const double centre = mean(values);
  for (std::size_t row = 0; row < values.size(); ++row) {
    if (owners_[row] == SIZE_MAX) continue;
    sums[owners_[row]] += values[row] - centre;
    ++counts[owners_[row]];
  }
  for (std::size_t person = 0; person < sums.size(); ++person)
    sums[person] /= std::sqrt(std::max(1.0, counts[person]));
  return sums;
}

std::vector<double> RowCase::highest(std::span<const double> values) const {
  std::vector most(persons_.labels.size(), std::ranges::min(values));
  for (std::size_t row = 0; row < values.size(); ++row) {
    if (owners_[row] != SIZE_MAX) most[owners_[row]] = std::max(most[owners_[row]], values[row]);
  }
  return most;
}

Evidence RowCase::lifted(Evidence evidence) const {
  const std::string opening =
      table_.link.name.empty() ? "" : fmt::format("In the table {}: ", quoted_name(table_.link.name));
  const auto rename = [opening, prefix = table_.link.prefix()](Finding finding) {
    finding.message.insert(0, opening);
    for (std::string& column : finding.columns) column.insert(0, prefix);
    return finding;
  };
  for (Family& family : evidence.families) {
    for (Comparison& comparison : family) {
      comparison.outcome.values = pooled(comparison.outcome.values);
      comparison.compute = [&table = table_, of_rows = comparison.compute](const Case& other) {
        const RowCase again(other, table);
        const std::vector<double> values =
            again.rows().release.features.rows == 0 ? std::vector<double>() : of_rows(again.rows());
        return values.empty() ? values : again.pooled(values);
      };
      comparison.finding = [finding = rename(comparison.finding())] { return Finding(finding); };
    }
  }
  // The table's shares are of those who have a row in it.
  const RowsByPerson& members = table_.rows.front();
  const double present = mean(tabulate(
      members.persons(), [&](std::size_t person) { return members.of(person).empty() ? 0.0 : 1.0; }));
  for (DirectTest& test : evidence.direct_tests) {
    test.finding = rename(test.finding);
    if (auto& size = test.finding.size)
      *size = {size->value * present, size->low * present, size->high * present};
  }
  for (Finding& fault : evidence.holdout_faults) fault = rename(fault);
  for (std::string& limit : evidence.limits) limit.insert(0, opening);
  for (RowFlag& flag : evidence.flags)
    flag.rows = gather(persons_.persons.cohort->owners.front().of_rows[table_.place], flag.rows);
  return evidence;
}

AuditOptions options_for_profiles(const AuditOptions& asked, const Cohort& cohort) {
  AuditOptions options = asked;
  options.known = profile_columns(asked.known, cohort, "known"_option);
  options.secret = profile_columns(asked.secret, cohort, "secret"_option);
  if (!asked.target.empty())
    options.target = profile_columns({asked.target}, cohort, "target"_option).front();
  double rows_a_person = 1;
  for (const PersonTable& table : cohort.tables) {
    double rows = 0;
    double persons = 0;
    for (std::size_t role = 0; role < cohort.release_role(); ++role) {
      persons += static_cast<double>(table.rows[role].persons());
      for (std::size_t person = 0; person < table.rows[role].persons(); ++person)
        rows += static_cast<double>(attacked_rows(table, {role, person}));
    }
    rows_a_person = std::max(rows_a_person, rows / persons);
  }
  if (asked.targets != all_targets)
    options.targets = std::max(std::min(asked.targets, fewest_target_persons),
                               static_cast<std::size_t>(static_cast<double>(asked.targets) / rows_a_person));
  return options;
}

}  // namespace synthwatch
