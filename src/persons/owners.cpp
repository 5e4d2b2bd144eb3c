#include "persons/owners.hpp"

#include "base/fail.hpp"
#include "base/random.hpp"
#include "base/wording.hpp"
#include "table/frame.hpp"
#include "table/numbers.hpp"

namespace synthwatch {
namespace {

/// The 53 bits that a double holds.
double as_key(std::uint64_t hash) {
  return static_cast<double>(hash >> 11);
}

double key_of_word(std::string_view word) {
  const std::string folded = fold(word);
  if (folded.empty() || missing_marker(folded) != Marker::none) return missing;
  if (is_all_digits(folded) && folded.size() <= exact_digits)
    return as_key(mix_hash(0, cell_key(std::stod(folded))));
  std::uint64_t hash = 1;
  for (const char letter : folded) hash = mix_hash(hash, static_cast<unsigned char>(letter));
  return as_key(hash);
}

/// Each row's person as a key.
std::vector<double> person_keys(const Table& whole, const LinkPlan& plan, std::size_t place,
                                std::vector<std::string>& notes) {
  const TableLink& link = plan.tables[place];
  const Table& table = *find_table(whole, link.name);
  const Column* column = find_raw_column(table, link.key);
  std::vector<double> keys = column != nullptr ? key_numbers(*column) : std::vector(table.rows(), missing);
  std::unordered_map<double, double> person_of_parent;
  const Table* parent = link.parent ? find_table(whole, plan.tables[*link.parent].name) : nullptr;
  if (const Column* parent_column = parent != nullptr ? find_raw_column(*parent, link.parent_key) : nullptr) {
    std::vector<std::string> noted_elsewhere;
    const std::vector<double> persons = person_keys(whole, plan, link.parent.value(), noted_elsewhere);
    const std::vector<double> own = key_numbers(*parent_column);
    for (std::size_t row = 0; row < own.size(); ++row) {
      if (!is_missing(own[row]) &&
          person_of_parent.try_emplace(own[row], persons[row]).first->second != persons[row]) {
        fail(
            "{}, row {}: two persons share a value of {}, so the rows of {} cannot be told apart; give each "
            "row a key of its own",
            parent->source, row + 1, quoted_name(link.parent_key), table.source);
      }
    }
  }
  std::size_t untraced = 0;
  for (std::size_t row = 0; row < keys.size(); ++row) {
    if (!is_missing(keys[row]) && !link.parent) continue;
    const auto found = person_of_parent.find(keys[row]);
    untraced += found == person_of_parent.end() ? 1 : 0;
    keys[row] = found != person_of_parent.end()
                    ? found->second
                    : as_key(mix_hash(mix_hash(2, place), is_missing(keys[row]) ? row : cell_key(keys[row])));
  }
  if (column == nullptr) {
    notes.push_back(fmt::format("{} has no column {}, so each of its rows stands alone.", table.source,
                                quoted_name(link.key)));
  } else if (untraced > 0) {
    notes.push_back(
        fmt::format("{} has {} whose {} leads to no person. Each such value, and each row without one, "
                    "counts as one more person.",
                    table.source, counted(untraced, "row"), quoted_name(link.key)));
  }
  return keys;
}

}  // namespace

std::vector<double> key_numbers(const Column& column) {
  const auto words =
      tabulate(column.words.size(), [&](std::size_t i) { return key_of_word(column.words[i]); });
  return tabulate(column.numbers.size(), [&](std::size_t row) {
    if (column.code(row) >= 0) return words[column.code(row)];
    return is_missing(column.numbers[row]) ? missing : as_key(mix_hash(0, cell_key(column.numbers[row])));
  });
}

Owners find_owners(const Table& whole, const LinkPlan& plan) {
  Owners owners;
  owners.of_rows.resize(plan.tables.size());
  for (std::size_t place = 0; place < plan.tables.size(); ++place) {
    if (plan.tables[place].is_lookup() || find_table(whole, plan.tables[place].name) == nullptr) continue;
    for (const double key : person_keys(whole, plan, place, owners.notes)) {
      const auto [entry, is_new] = owners.person_with.try_emplace(key, owners.keys.size());
      if (is_new) owners.keys.push_back(key);
      owners.of_rows[place].push_back(entry->second);
    }
  }
  return owners;
}

void check_keys_meet(const Table& whole, const LinkPlan& plan, const Owners& owners) {
  // Among fewer persons, or at a higher share, the tables may simply be about different ones.
  constexpr std::size_t fewest_persons = 20;
  constexpr double least_share = 0.05;
  std::vector<Indices> persons = owners.of_rows;
  Indices tables_of(owners.persons());
  for (Indices& own : persons) {
    std::ranges::sort(own);
    own.erase(std::unique(own.begin(), own.end()), own.end());
    for (const std::size_t person : own) ++tables_of[person];
  }
  for (std::size_t place = 0; place < persons.size(); ++place) {
    const Indices& own = persons[place];
    const auto met = static_cast<double>(
        std::ranges::count_if(own, [&](std::size_t person) { return tables_of[person] > 1; }));
    if (std::min(own.size(), owners.persons() - own.size()) < fewest_persons ||
        met >= least_share * static_cast<double>(own.size()))
      continue;
    fail("{}: its values of {} are in no other table; write each person's key alike in all of them",
         find_table(whole, plan.tables[place].name)->source, quoted_name(plan.tables[place].key));
  }
}

RowsByPerson::RowsByPerson(const Indices& owners, std::size_t persons)
    : starts_(persons + 1), rows_(owners.size()) {
  for (const std::size_t person : owners) ++starts_[person + 1];
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  Indices next = starts_;
  for (std::size_t row = 0; row < owners.size(); ++row) rows_[next[owners[row]]++] = row;
}

void RowsByPerson::sort_by(std::span<const double> values) {
  const auto place = [&](std::size_t row) {
    return std::pair(is_missing(values[row]) ? HUGE_VAL : values[row], row);
  };
  for (std::size_t person = 0; person < persons(); ++person)
    std::ranges::sort(std::span(rows_).subspan(starts_[person], of(person).size()), {}, place);
}

}  // namespace synthwatch
