#include "sections/case.hpp"

#include <boost/sort/pdqsort/pdqsort.hpp>

#include "attacks/membership/attacks.hpp"
#include "base/parallel.hpp"
#include "base/random.hpp"
#include "persons/cohort.hpp"
#include "space/sampling.hpp"

namespace synthwatch {
namespace {

const char* side_stage(bool members) {
  return members ? "members" : "non-members";
}

struct KeyedRow {
  std::uint64_t person;
  std::uint64_t content;
  std::size_t row;
  bool is_member = true;

  auto operator<=>(const KeyedRow&) const = default;
};

/// Each row with a pseudo-random key for its person, sorted. A row with no person is its own.
std::vector<KeyedRow> keyed_sample(const TypedTable& table, std::size_t most, std::uint64_t salt) {
  const std::vector<std::uint64_t> hashes = row_hashes(table.features);
  const std::vector<std::uint64_t> own_keys = shuffle_keys(hashes, salt);
  auto keyed = tabulate(hashes.size(), [&](std::size_t row) {
    const bool has_person = !table.persons.empty() && !is_missing(table.persons[row]);
    return KeyedRow{has_person ? mix_hash(salt, cell_key(table.persons[row])) : own_keys[row], hashes[row],
                    row};
  });
  boost::sort::pdqsort_branchless(keyed.begin(), keyed.end());
  std::size_t run = 0;
  std::uint64_t last = 0;
  std::erase_if(keyed, [&](const KeyedRow& row) {
    run = row.person == std::exchange(last, row.person) ? run + 1 : 1;
    return run > most_rows_a_person;
  });
  std::size_t size = std::min(most, keyed.size());
  while (size > 0 && size < keyed.size() && keyed[size].person == keyed[size - 1].person) ++size;
  keyed.resize(size);
  return keyed;
}

/// The targets, then up to half as many again of each table's other rows. A release row whose source is among
/// the candidates is less likely to be credited to a non-member near it.
Frame with_other_candidates(const Case& tables) {
  Frame candidates = tables.targets;
  for (const bool members : {true, false}) {
    const TypedTable* table = members ? &tables.train : tables.holdout;
    const std::size_t taken = tables.labels.side(members).size();
    if (table == nullptr || taken == table->features.rows) continue;
    const Indices rows = sample_rows(*table, taken + taken / 2, tables.options.seed, side_stage(members));
    candidates = stack_rows(candidates, take_rows(table->features, std::span(rows).subspan(taken)));
  }
  return candidates;
}

}  // namespace

Indices sample_rows(const TypedTable& table, std::size_t most, std::uint64_t seed, std::string_view stage) {
  const std::vector<KeyedRow> keyed = keyed_sample(table, most, Random(seed, stage)());
  return tabulate(keyed.size(), [&](std::size_t i) { return keyed[i].row; });
}

Pooled pool_tables(const TypedTable& first, const TypedTable* second, std::size_t most, std::uint64_t seed) {
  std::vector<KeyedRow> keyed = keyed_sample(first, most, Random(seed, side_stage(true))());
  if (second != nullptr) {
    for (KeyedRow row : keyed_sample(*second, most, Random(seed, side_stage(false))())) {
      row.is_member = false;
      keyed.push_back(row);
    }
  }
  // A sample has the smallest keys, so without new ones the larger table's rows would come first.
  for (KeyedRow& row : keyed) row.person = mix_hash(row.person, 0);
  boost::sort::pdqsort(keyed.begin(), keyed.end());

  Pooled pooled{.rows = {.rows = keyed.size()}};
  for (std::size_t i = 0; i < keyed.size(); ++i) {
    pooled.labels.is_member.push_back(keyed[i].is_member ? 1 : 0);
    pooled.labels.person.push_back(
        i == 0 ? 0 : pooled.labels.person.back() + (keyed[i].person != keyed[i - 1].person ? 1 : 0));
    pooled.source_rows.push_back(keyed[i].row);
  }
  pooled.rows.columns.resize(first.features.width());
  parallel_for(pooled.rows.width(), [&](std::size_t column) {
    const std::array sides{(second != nullptr ? *second : first).features.columns[column].values.data(),
                           first.features.columns[column].values.data()};
    const auto cell = [&](std::size_t i) { return sides[pooled.labels.is_member[i]][pooled.source_rows[i]]; };
    pooled.rows.columns[column] = {first.features.columns[column].field, tabulate(keyed.size(), cell)};
  });
  return pooled;
}

Case with_targets(Case tables) {
  Pooled pooled = pool_tables(tables.train, tables.holdout, tables.options.targets, tables.options.seed);
  tables.targets = std::move(pooled.rows);
  tables.labels = std::move(pooled.labels);
  tables.source_rows = std::move(pooled.source_rows);
  tables.view =
      std::make_shared<View>(with_other_candidates(tables), tables.targets.rows, tables.release.features,
                             tables.options.parameters, tables.options.seed);
  tables.scores = std::make_shared<Lazy<std::vector<ScoredAttack>>>();
  return tables;
}

std::vector<std::string> names_of_columns(const Frame& frame, std::span<const std::size_t> columns) {
  return tabulate(columns.size(), [&](std::size_t i) { return frame.field(columns[i]).name; });
}

TypedTable take_rows(const TypedTable& table, std::span<const std::size_t> rows) {
  return {take_rows(table.features, rows), take_rows(table.excluded, rows),
          table.persons.empty() ? table.persons : gather(table.persons, rows), table.person_column};
}

}  // namespace synthwatch
