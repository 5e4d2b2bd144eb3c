#include "table/domain.hpp"

#include <array>
#include <climits>
#include <cmath>
#include <nlohmann/json.hpp>

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "base/sequences.hpp"
#include "base/wording.hpp"
#include "options/option.hpp"
#include "table/dataset.hpp"
#include "table/matching.hpp"
#include "table/numbers.hpp"

namespace synthwatch {
namespace {

using DomainJson = nlohmann::ordered_json;

/// The key that marks a draft. The user confirms an entry by removing it.
constexpr const char* draft_mark = "from_data";

std::string how_to_state_a_domain() {
  return fmt::format(
      R"(In the file that {} names, give each column what is publicly known of it: {{"type": "number", "min": 0, )"
      R"("max": 120}}, {{"type": "category", "levels": ["f", "m"]}}, {{"type": "date", "min": "2000-01-01", )"
      R"("max": "2024-12-31"}}, or the type identifier or ignored. `synthwatch inspect TABLE {} {} FILE` drafts one)",
      "schema"_option, flag_of("domain"_option), flag_of("out"_option));
}

bool states_domain(const DomainJson& entry, DeclaredType type) {
  if (type == DeclaredType::category || type == DeclaredType::code) return entry.contains("levels");
  return entry.contains("min") && entry.contains("max");
}

std::vector<std::string> stated_levels(const DomainJson& levels, const std::string& where) {
  if (!levels.is_array() || levels.empty()) fail("{}: \"levels\" must list at least one level", where);
  return tabulate(levels.size(), [&](std::size_t i) -> std::string {
    const DomainJson& level = levels[i];
    if (level.is_boolean()) return level.get<bool>() ? "True" : "False";
    if (level.is_number_integer()) return level.dump();
    if (level.is_number()) return format_number(level.get<double>());
    if (!level.is_string()) fail("{}: level {} is neither text nor a number", where, i + 1);
    return level.get<std::string>();
  });
}

double stated_bound(const DomainJson& bound, const ColumnDomain& domain, const std::string& where) {
  if (domain.type == DeclaredType::number) {
    if (!bound.is_number() || !(std::abs(bound.get<double>()) <= powers_of_ten.back()))
      fail(R"({}: "min" and "max" must be numbers of at most {} digits)", where, exact_digits);
    return bound.get<double>();
  }
  const auto written = bound.is_string() ? parse_date(fold(bound.get<std::string>())) : std::nullopt;
  const bool is_time = domain.notation == Notation::time;
  const double seconds =
      written && !written->is_order_open && written->has_date != is_time ? date_seconds(*written) : missing;
  if (is_missing(seconds))
    fail(R"({}: write "min" and "max" like "{}")", where, is_time ? "23:59:59" : "2024-12-31");
  return std::floor(domain.notation == Notation::date ? seconds / seconds_a_day : seconds);
}

ColumnDomain stated_domain(const DomainJson& entry, const Declaration& declared, const std::string& where) {
  if (declared.type == DeclaredType::category || declared.type == DeclaredType::code)
    return {DeclaredType::category, stated_levels(entry["levels"], where)};
  ColumnDomain domain{.type = declared.type, .date_order = declared.date_order};
  if (declared.type == DeclaredType::date) {
    const DomainJson type = entry.value("type", DomainJson());
    domain.notation = type == "time"       ? Notation::time
                      : type == "datetime" ? Notation::datetime
                                           : Notation::date;
    domain.decimals = 0;
  } else if (entry.contains("decimals")) {
    if (!entry["decimals"].is_number_unsigned() || entry["decimals"] > exact_digits)
      fail("{}: \"decimals\" must be a whole number from 0 to {}", where, exact_digits);
    domain.decimals = entry["decimals"].get<int>();
  }
  domain.low = stated_bound(entry["min"], domain, where);
  domain.high = stated_bound(entry["max"], domain, where);
  if (domain.low > domain.high) fail(R"({}: "min" is above "max")", where);
  if (domain.decimals &&
      decimals_needed(std::array{domain.low, domain.high}).value_or(INT_MAX) > domain.decimals)
    fail(R"({}: "min" or "max" has more decimals than "decimals" allows)", where);
  return domain;
}

/// The values' range, widened to round figures so that neither end is one person's value.
void draft_bounds(const Series& series, const std::vector<double>& values, DomainJson& entry) {
  const Field& field = *series.field;
  const auto [least, most] = std::ranges::minmax(values);
  if (field.notation == Notation::time) {
    entry.update({{"min", "00:00:00"}, {"max", "23:59:59"}});
  } else if (field.notation != Notation::plain) {
    const auto year = [&](double value) { return format_date_time(value, field.notation).substr(0, 4); };
    entry.update({{"min", year(least) + "-01-01"},
                  {"max", year(most) + (field.notation == Notation::date ? "-12-31" : "-12-31T23:59:59")}});
  } else {
    const int finest = field.decimals.value_or(exact_digits);
    const int exponent =
        std::max(most > least ? static_cast<int>(std::floor(std::log10((most - least) / 4))) : 0, -finest);
    const double unit = std::pow(10, std::abs(exponent));
    const auto outwards = [&](double value, double sign) -> DomainJson {
      if (exponent < 0) return sign * std::ceil(sign * value * unit) / unit + 0.0;
      const double bound = sign * std::ceil(sign * value / unit) * unit;
      return static_cast<std::int64_t>(std::clamp(bound, -powers_of_ten.back(), powers_of_ten.back()));
    };
    entry.update({{"min", outwards(least, -1)}, {"max", outwards(most, 1)}});
    if (field.decimals) entry["decimals"] = *field.decimals;
  }
}

void draft_entry(const Series& series, DomainJson& entry) {
  std::vector<double> values = series.values;
  std::erase_if(values, is_missing);
  std::ranges::sort(values);
  values.erase(std::unique(values.begin(), values.end()), values.end());
  if (values.empty()) {
    entry["type"] = "ignored";
  } else if (series.field->kind == FieldKind::number) {
    draft_bounds(series, values, entry);
  } else if (series.field->kind == FieldKind::category) {
    entry["levels"] = series.field->levels;
  } else {
    for (const double code : values) {
      const std::string text = format_number(code);
      entry["levels"].push_back(DomainJson::accept(text) ? DomainJson::parse(text) : DomainJson(text));
    }
  }
  entry[draft_mark] = true;
}

}  // namespace

std::vector<ColumnDomain> read_domains(std::span<const std::string> names, const ColumnOptions& options) {
  if (options.schema.empty())
    fail(
        "aim needs a public domain, since bounds and levels that are read from the data give people away. {}",
        how_to_state_a_domain());
  std::vector<std::string> notes;
  const std::vector<Declaration> declared = declare_columns(names, options, notes);
  const std::vector<std::string> entries = schema_entries(names, options);
  std::vector<ColumnDomain> domains(names.size());
  std::vector<std::string> lacking;
  std::vector<std::string> drafted;
  for (std::size_t i = 0; i < names.size(); ++i) {
    const DeclaredType type = declared[i].type;
    const DomainJson entry = DomainJson::parse(entries[i]);
    const std::string name = quoted_name(names[i]);
    if (type == DeclaredType::identifier) {
      domains[i].type = type;
    } else if (type == DeclaredType::ignored || type == DeclaredType::text) {
      continue;
    } else if (type == DeclaredType::none || !states_domain(entry, type)) {
      lacking.push_back(name);
    } else if (entry.value(draft_mark, DomainJson(false)) != false) {
      drafted.push_back(name);
    } else {
      domains[i] =
          stated_domain(entry, declared[i], fmt::format("{}: column {}", options.schema.string(), name));
    }
  }
  constexpr std::size_t most_named = 6;
  if (!lacking.empty())
    fail("{} has no public domain for {}. {}", options.schema.string(), listed(lacking, most_named),
         how_to_state_a_domain());
  if (!drafted.empty()) {
    fail(
        "{}: the domain of {} was taken from the data, which no guarantee covers. Replace its bounds and "
        "levels "
        "with what is known without the data, such as from the protocol or the codebook, then remove each "
        "\"{}\": true",
        options.schema.string(), listed(drafted, most_named), draft_mark);
  }
  return domains;
}

std::string draft_domain(const Table& table, const ColumnOptions& options, const Control& control) {
  const RunScope scope(control);
  if (!table.linked.empty())
    fail("{} holds linked tables, and a public domain is for one table", table.source);
  const std::array tables{&table};
  DomainJson document = DomainJson::parse(schema_json(inspect_columns(tables, options)));
  // The reasons count each column's values.
  for (DomainJson& entry : document["columns"]) entry.erase("reason");
  const Frame features = align(tables, 1, options).tables[0].features;
  const auto names = tabulate(features.width(), [&](std::size_t i) { return features.field(i).name; });
  const std::vector<std::string> entries = schema_entries(names, options);
  for (std::size_t i = 0; i < names.size(); ++i) {
    DomainJson& entry = document["columns"][names[i]];
    const DomainJson stated = DomainJson::parse(entries[i]);
    if (!states_domain(stated,
                       features.field(i).is_discrete() ? DeclaredType::category : DeclaredType::number)) {
      draft_entry(features.columns[i], entry);
      continue;
    }
    for (const char* key : {"levels", "min", "max", "decimals", draft_mark}) {
      if (stated.contains(key)) entry[key] = stated[key];
    }
  }
  // One line for each column, which is how the user will go through them.
  std::string text = fmt::format("{{\n  \"format\": {},\n  \"columns\": {{", document["format"].dump());
  const auto compact = [](const DomainJson& json) {
    return json.dump(-1, ' ', false, DomainJson::error_handler_t::replace);
  };
  for (const auto& item : document["columns"].items())
    text += fmt::format("\n    {}: {},", compact(item.key()), compact(item.value()));
  text.pop_back();
  return text + "\n  }\n}\n";
}

}  // namespace synthwatch
