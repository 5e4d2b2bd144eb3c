#include "measures/matches.hpp"

#include <boost/sort/pdqsort/pdqsort.hpp>
#include <cmath>

#include "base/random.hpp"
#include "stats/labels.hpp"

namespace synthwatch {
namespace {

template <class KeyOf>
Keys sorted_keys(const TypedTable& table, const KeyOf& key_of) {
  const Indices person = persons_of(table);
  Keys keys{.rows = person.size(), .persons = person.empty() ? 0 : std::ranges::max(person) + 1};
  for (std::size_t row = 0; row < keys.rows; ++row) {
    if (const std::optional<std::uint64_t> key = key_of(row))
      keys.entries.push_back({*key, person[row], row});
  }
  boost::sort::pdqsort(keys.entries.begin(), keys.entries.end());
  return keys;
}

std::size_t distinct_persons(const std::vector<Keys::Entry>& entries, std::size_t persons) {
  std::vector<bool> seen(persons);
  for (const Keys::Entry& entry : entries) seen[entry.person] = true;
  return std::count(seen.begin(), seen.end(), true);
}

std::size_t distinct_keys(const Keys& keys) {
  std::size_t count = 0;
  keys.for_each_key([&](auto) { ++count; });
  return count;
}

/// The share of the persons who have one of these rows.
Estimate share_of_persons(const std::vector<Keys::Entry>& entries, const Keys& keys) {
  const auto persons = static_cast<double>(keys.persons);
  return wilson(static_cast<double>(distinct_persons(entries, keys.persons)) / persons, persons);
}

/// Rows whose key another person has too.
std::vector<Keys::Entry> twins_in(const Keys& keys) {
  std::vector<Keys::Entry> twins;
  keys.for_each_key([&](auto same) {
    if (same.front().person != same.back().person) twins.insert(twins.end(), same.begin(), same.end());
  });
  return twins;
}

std::size_t independent_hits(const std::vector<Keys::Entry>& hits, const Keys& real) {
  return std::min(distinct_keys({hits}), distinct_persons(hits, real.persons));
}

/// Twins come in pairs, so they are half as many trials as they are rows.
double p_against_twins(const std::vector<Keys::Entry>& hits, const Keys& real, const Keys& release) {
  return fisher_greater(independent_hits(hits, real), distinct_keys(release), (twins_in(real).size() + 1) / 2,
                        (real.entries.size() + 1) / 2);
}

}  // namespace

std::vector<Keys::Entry> Keys::found_in(const Keys& other) const {
  std::vector<Entry> found;
  auto next = other.entries.begin();
  for (const Entry& entry : entries) {
    while (next != other.entries.end() && next->key < entry.key) ++next;
    if (next != other.entries.end() && next->key == entry.key) found.push_back(entry);
  }
  return found;
}

Indices persons_of(const TypedTable& table) {
  if (table.persons.empty()) return first_indices(table.features.rows);
  return number_groups(tabulate(table.persons.size(), [&](std::size_t row) {
    return is_missing(table.persons[row]) ? mix_hash(0, row) : cell_key(table.persons[row]);
  }));
}

Frame with_excluded(const TypedTable& table, const Indices& excluded) {
  Frame frame = table.features;
  for (const std::size_t column : excluded) frame.columns.push_back(table.excluded.columns[column]);
  return frame;
}

Keys row_keys(const TypedTable& table, const Indices& excluded) {
  std::vector<std::uint64_t> hashes = row_hashes(table.features);
  if (!excluded.empty())
    std::ranges::transform(hashes, row_hashes(take_columns(table.excluded, excluded)), hashes.begin(),
                           mix_hash);
  return sorted_keys(table, [&](std::size_t row) { return hashes[row]; });
}

Keys cell_keys(const TypedTable& table, std::span<const double> cells) {
  return sorted_keys(table, [&](std::size_t row) {
    return is_missing(cells[row]) ? std::nullopt : std::optional(cell_key(cells[row]));
  });
}

Matches find_matches(const Keys& train, const Keys& release, const Keys* holdout) {
  const std::vector<Keys::Entry> hits = train.found_in(release);
  const Estimate twin_share = share_of_persons(twins_in(train), train);
  Matches matches{.figures = {hits.size(), share_of_persons(hits, train), {}, twin_share.value},
                  .train_rows = tabulate(hits.size(), [&](std::size_t i) { return hits[i].row; }),
                  .train_persons = independent_hits(hits, train),
                  .p_against_twins = p_against_twins(hits, train, release)};
  matches.excess = excess_share(matches.figures.train_share, twin_share);
  if (holdout != nullptr) {
    const std::vector<Keys::Entry> chance_hits = holdout->found_in(release);
    matches.figures.holdout_share = share_of_persons(chance_hits, *holdout);
    matches.p_against_holdout =
        fisher_greater(distinct_persons(hits, train.persons), train.persons,
                       distinct_persons(chance_hits, holdout->persons), holdout->persons);
    matches.p_holdout_against_twins = p_against_twins(chance_hits, *holdout, release);
    // A holdout that repeats the training table would hide the size, so it sets it only where it shows the
    // leak.
    if (matches.p_against_holdout < 0.01)
      matches.excess = excess_share(matches.figures.train_share, *matches.figures.holdout_share);
  }
  return matches;
}

Overlap find_overlap(const Keys& first, const Keys& second) {
  Keys both;
  std::ranges::merge(first.entries, second.entries, std::back_inserter(both.entries));
  const double share = static_cast<double>(second.entries.size()) / static_cast<double>(both.entries.size());
  const Keys shared{second.found_in(first)};
  Overlap overlap{.shared = shared.entries.size()};
  double repeated = 0;
  double spanning = 0;
  both.for_each_key([&](auto same) {
    const auto size = static_cast<double>(same.size());
    if (same.size() == 1) return;
    ++repeated;
    spanning += 1 - std::pow(share, size) - std::pow(1 - share, size);
    overlap.expected += size * (share - std::pow(share, size));
  });
  // Two persons who share one row often share many, which are then one trial.
  const auto keys = static_cast<double>(distinct_keys(shared));
  const double together = std::max(
      1.0, keys / std::max(1.0, static_cast<double>(distinct_persons(shared.entries, second.persons))));
  // A binomial with the mean chance has the heavier tail (Hoeffding), so this p-value errs on the high side.
  if (spanning > 0)
    overlap.p_value = binomial_tail(keys / together, repeated / together, std::min(1.0, spanning / repeated));
  return overlap;
}

}  // namespace synthwatch
