#include "persons/links.hpp"

#include "base/fail.hpp"
#include "base/wording.hpp"
#include "options/option.hpp"
#include "table/matching.hpp"
#include "table/schema.hpp"
#include "table/typing.hpp"

namespace synthwatch {
namespace {

bool same_name(std::string_view a, std::string_view b) {
  return a == b || header_key(a) == header_key(b);
}

class Planner {
 public:
  Planner(const Table& real, const ColumnOptions& options, const SchemaLinks& schema)
      : real_(real), options_(options) {
    for (const Table& table : real.linked) plan_.tables.push_back({table.name});
    std::ranges::sort(plan_.tables, {}, [](const TableLink& link) { return header_key(link.name); });
    for (TableLink& link : plan_.tables)
      link.is_ignored = std::ranges::any_of(options.ignore, std::bind_front(same_name, link.name));
    for (const Relationship& given : schema.relationships) {
      parents_.push_back(given.parent_table);
      const auto parent = place_of(given.parent_table);
      const auto child = place_of(given.child_table);
      if (!parent || !child || parent == child) continue;
      plan_.relationships.push_back({plan_.tables[*parent].name, column_in(*parent, given.parent_key),
                                     plan_.tables[*child].name, column_in(*child, given.child_key)});
    }
  }

  LinkPlan plan(const std::string& by) && {
    plan_.key = by;
    by.empty() ? key_the_root() : key_by(by);
    // A table under a keyed one belongs to its persons, even if a column of its own shares the key's name.
    for (std::size_t round = 0; round < plan_.tables.size(); ++round) {
      for (const Relationship& edge : plan_.relationships) adopt(edge, by);
    }
    for (const TableLink& link : plan_.tables) check_lookup(link);
    return std::move(plan_);
  }

 private:
  [[nodiscard]] std::optional<std::size_t> place_of(std::string_view name) const {
    for (std::size_t i = 0; i < plan_.tables.size(); ++i) {
      if (same_name(plan_.tables[i].name, name) && !plan_.tables[i].is_ignored) return i;
    }
    return {};
  }

  [[nodiscard]] const Table& table(std::size_t place) const {
    return *find_table(real_, plan_.tables[place].name);
  }

  [[nodiscard]] std::string column_in(std::size_t place, const std::string& name) const {
    const Column* column = find_raw_column(table(place), name);
    if (column == nullptr)
      fail("{} lacks column {}, by which the schema links it; correct the schema", table(place).source,
           quoted_name(name));
    return column->name;
  }

  /// The tables below one, with itself.
  [[nodiscard]] std::vector<std::string> family_of(const std::string& name) const {
    std::vector family{name};
    for (std::size_t i = 0; i < family.size(); ++i) {
      for (const Relationship& edge : plan_.relationships) {
        if (edge.parent_table == family[i] && !contains(family, edge.child_table))
          family.push_back(edge.child_table);
      }
    }
    return family;
  }

  /// The persons are the rows of the table with the most tables below it. Of two, a key named like a
  /// person's decides.
  void key_the_root() {
    const auto size = [&](const Relationship& edge) {
      return std::pair(family_of(edge.parent_table).size(), key_hint(edge.child_key) == KeyHint::person);
    };
    const auto root = std::ranges::max_element(plan_.relationships, {}, size);
    const auto is_rival = [&](const Relationship& edge) {
      return edge.parent_table != root->parent_table && size(edge) == size(*root);
    };
    if (plan_.relationships.empty() || std::ranges::any_of(plan_.relationships, is_rival))
      fail("{} holds linked tables; name the column that identifies a person in {}", real_.source,
           "by"_option);
    plan_.tables[place_of(root->parent_table).value()].key = plan_.key = root->parent_key;
  }

  void key_by(const std::string& by) {
    for (std::size_t i = 0; i < plan_.tables.size(); ++i) {
      const Column* column = plan_.tables[i].is_ignored ? nullptr : find_raw_column(table(i), by);
      if (column != nullptr) plan_.tables[i].key = column->name;
    }
    if (std::ranges::all_of(plan_.tables, &TableLink::is_lookup))
      fail("{} names {}, which no table of {} has", "by"_option, quoted_name(by), real_.source);
    // Every table may call its own rows' key "id": only the topmost is then the person's.
    for (const Relationship& edge : plan_.relationships) {
      TableLink& parent = plan_.tables[place_of(edge.parent_table).value()];
      if (same_name(edge.child_key, by) && parent.is_lookup()) parent.key = edge.parent_key;
    }
  }

  void adopt(const Relationship& edge, const std::string& by) {
    const std::size_t place = place_of(edge.parent_table).value();
    const TableLink& parent = plan_.tables[place];
    TableLink& child = plan_.tables[place_of(edge.child_table).value()];
    if (parent.is_lookup() || child.parent || contains(family_of(child.name), parent.name)) return;
    const bool refers_to_person = !parent.parent && parent.key == edge.parent_key;
    if (refers_to_person && (child.is_lookup() || same_name(parent.key, by))) {
      if (!same_name(edge.child_key, by) && names_persons(child)) return;
      child.key = edge.child_key;
    } else if (child.is_lookup() || (same_name(child.key, edge.parent_key) && !refers_to_person)) {
      child.key = edge.child_key;
      child.parent = place;
      child.parent_key = edge.parent_key;
    }
  }

  /// Whether a relationship says that the table's key refers to another table.
  [[nodiscard]] bool names_persons(const TableLink& link) const {
    return std::ranges::any_of(plan_.relationships, [&](const Relationship& edge) {
      return edge.child_table == link.name && edge.child_key == link.key;
    });
  }

  void check_lookup(const TableLink& link) const {
    if (!link.is_lookup() || link.is_ignored ||
        std::ranges::any_of(parents_, std::bind_front(same_name, link.name)))
      return;
    fail(
        "{} has no {}, so its rows cannot be traced to a person; link it by a relationship in {}, or name "
        "'{}' in {} "
        "if it is a lookup table that is about nobody",
        find_table(real_, link.name)->source,
        options_.by.empty() ? "link to the other tables" : "column " + quoted_name(options_.by),
        "schema"_option, printable_name(link.name), "ignore"_option);
  }

  const Table& real_;
  const ColumnOptions& options_;
  LinkPlan plan_;
  /// The tables that the schema calls parents, of whichever others.
  std::vector<std::string> parents_;
};

}  // namespace

LinkPlan plan_links(const Table& real, const ColumnOptions& options) {
  const SchemaLinks schema = options.schema.empty() ? SchemaLinks() : read_schema_links(options.schema);
  const std::string& by = options.by.empty() ? schema.sequence_key : options.by;
  if (!real.linked.empty()) return Planner(real, options, schema).plan(by);
  if (by.empty()) return {};
  const auto names = tabulate(real.columns.size(), [&](std::size_t i) { return real.columns[i].name; });
  return {{{.key = names[require_name(
                names, by, options.by.empty() ? "the schema's sequence_key" : spelled("by"_option))]}},
          {},
          by};
}

const Table* find_table(const Table& whole, const std::string& name) {
  if (whole.linked.empty()) return name.empty() ? &whole : nullptr;
  const Table* found = nullptr;
  for (const Table& table : whole.linked) {
    if (!same_name(table.name, name)) continue;
    if (found != nullptr) fail("{} and {} stand for the same table; keep one", found->source, table.source);
    found = &table;
  }
  return found;
}

const Column* find_raw_column(const Table& table, std::string_view name) {
  const auto place =
      find_name(tabulate(table.columns.size(), [&](std::size_t i) { return table.columns[i].name; }), name);
  return place ? &table.columns[*place] : nullptr;
}

std::vector<std::string> names_within(const std::vector<std::string>& names, const TableLink& link,
                                      const Table& table) {
  std::vector<std::string> within;
  const std::size_t start = link.prefix().size();
  for (const std::string& name : names) {
    const bool has_prefix = start > 0 && fold(name.substr(0, start)) == fold(link.prefix());
    const Column* column = has_prefix ? find_raw_column(table, name.substr(start)) : nullptr;
    if (column == nullptr) column = find_raw_column(table, name);
    if (column != nullptr) within.push_back(column->name);
  }
  return within;
}

ColumnOptions options_within(const ColumnOptions& options, const LinkPlan& plan, std::size_t table,
                             std::span<const Table* const> in_roles) {
  const TableLink& link = plan.tables[table];
  ColumnOptions own = options;
  own.by = link.key;
  if (link.name.empty()) return own;
  own.table = link.name;
  for (const auto list : {&ColumnOptions::categorical, &ColumnOptions::numeric, &ColumnOptions::ignore}) {
    (own.*list).clear();
    for (const Table* any : in_roles)
      std::ranges::move(names_within(options.*list, link, *any), std::back_inserter(own.*list));
  }
  // A key into a lookup table says something of the person, such as which drug they took.
  for (const Relationship& edge : plan.relationships) {
    const bool is_declared = contains(own.numeric, edge.child_key) || contains(own.ignore, edge.child_key);
    if (edge.child_table == link.name && edge.child_key != link.key && !is_declared &&
        std::ranges::find(plan.tables, edge.parent_table, &TableLink::name)->is_lookup())
      own.categorical.push_back(edge.child_key);
  }
  return own;
}

}  // namespace synthwatch
