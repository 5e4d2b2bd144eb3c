#include "generators/aim/inputs.hpp"

#include "base/fail.hpp"
#include "base/wording.hpp"
#include "options/values.hpp"
#include "persons/links.hpp"
#include "persons/repeats.hpp"
#include "table/typing.hpp"

namespace synthwatch {
namespace {

/// The graph of the columns is held as a square table, and the budget is thinly spread long before this.
constexpr std::size_t most_aim_columns = 1000;

constexpr std::string_view why_one_row =
    "AIM hides any one row, so it would protect a person with several rows less than it says. Make one row "
    "for each person";

/// The column as labels, whatever it holds.
Series labels_of(MatchedColumn& column) {
  read_words(column);
  read_levels(column);
  column.field.kind = FieldKind::identifier;
  return {std::make_shared<const Field>(column.field), std::move(column.parts.front().values)};
}

bool repeats_a_label(const Series& series) {
  const auto filled = std::ranges::count_if(series.values, [](double value) { return !is_missing(value); });
  return filled > std::ssize(series.field->levels);
}

/// Record numbers, unlike names, have digits, and unlike the codes of wards, are many.
bool holds_record_numbers(const Series& series) {
  const auto& labels = series.field->levels;
  return 10 * labels.size() > series.values.size() &&
         std::ranges::all_of(labels, [](const std::string& label) {
           return label.find_first_of("0123456789") != std::string::npos;
         });
}

void refuse_repeated_persons(const Table& real, std::span<MatchedColumn> columns, const PublicHeader& header,
                             const ColumnOptions& options) {
  // Whoever names the person's column has said who the persons are.
  if (const std::string key = plan_links(real, options).key; !key.empty()) {
    if (repeats_a_label(labels_of(columns[require_name(header.names, key, spelled("by"_option))])))
      fail("{}: some persons in column {} have several rows. {}", real.source, quoted_name(key), why_one_row);
    return;
  }
  const auto refuse = [&](const std::string& marks) {
    fail(
        "{}: people seem to have several rows, going by {}. {}. If every row is another person, name a "
        "column "
        "that numbers them in {}",
        real.source, marks, why_one_row, "by"_option);
  };
  TypedTable typed = std::move(align(std::array{&real}, 1, options).tables[0]);
  // Leaving a person's key out of the release does not make their rows other people's.
  typed.excluded.columns.clear();
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (header.domains[i].has_values()) continue;
    const Series& labels = typed.excluded.columns.emplace_back(labels_of(columns[i]));
    const bool may_name_persons =
        key_hint(header.names[i]) == KeyHint::person ||
        (header.domains[i].type == DeclaredType::identifier && holds_record_numbers(labels));
    if (may_name_persons && repeats_a_label(labels)) refuse(quoted_name(header.names[i]));
  }
  constexpr std::size_t most_named = 6;
  if (const auto repeats = find_repeated_persons({&typed, 1})) refuse(listed(repeats->columns, most_named));
}

}  // namespace

void check_aim_options(const GeneratorOptions& options) {
  check_settings({.generator = options}, Command::generate);
  if (!options.epsilon)
    fail("aim needs {}, its privacy budget: 1 is strict, and 10 is loose", "epsilon"_option);
  const GeneratorOptions defaults;
  if (options.k || options.components || !options.within.empty() || options.with_replacement ||
      options.unscaled || options.round_integers || options.noise != defaults.noise ||
      options.correlation != defaults.correlation || !options.groups.empty() || options.drop_outliers)
    fail("aim has no seeds or neighbours; its only settings are {} and {}", "epsilon"_option, "delta"_option);
}

PublicHeader check_aim_inputs(const Table& real, const ColumnOptions& options) {
  if (!real.linked.empty()) fail("{} holds linked tables. {}, in one table", real.source, why_one_row);
  if (real.rows() == 0) fail("{}: the real table has no rows; check that it is the right one", real.source);
  std::vector<MatchedColumn> columns = match_columns(std::array{&real}, 1);
  PublicHeader header{tabulate(columns.size(), [&](std::size_t i) { return columns[i].field.name; })};
  header.domains = read_domains(header.names, options);
  const std::size_t used = std::ranges::count_if(header.domains, &ColumnDomain::has_values);
  if (used == 0) fail("{}: there is no column to generate; see `synthwatch inspect`", real.source);
  if (used > most_aim_columns)
    fail("aim takes at most {} columns; name some in {}", most_aim_columns, "ignore"_option);
  refuse_repeated_persons(real, columns, header, options);
  return header;
}

}  // namespace synthwatch
