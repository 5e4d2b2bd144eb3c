#include <fmt/format.h>

#include "base/random.hpp"
#include "support/public_data.hpp"
#include "table/dates.hpp"
#include "table/tables.hpp"
#include "table/text.hpp"

namespace synthwatch::table_tests {
namespace {

template <class Value>
Value any_of(Random& random, std::initializer_list<Value> choices) {
  return choices.begin()[random.below(choices.size())];
}

/// One of the ways in which people and programs save a table.
class Style {
 public:
  explicit Style(Random& random)
      : random_(random),
        delimiter_(any_of(random, {',', ';', '\t', '|'})),
        line_end_(any_of(random, {"\n", "\r\n", "\r"})),
        missing_(any_of(random, {"", "", "NA", "NULL", "#N/A", "nan"})),
        date_(any_of(
            random, {"{0}-{1}-{2}", "{2}/{1}/{0}", "{1}/{2}/{0}", "{2}.{1}.{0}", "{0}-{1}-{2}T00:00:00Z"})) {}

  std::string save(const Table& table) {
    Indices order = first_indices(table.columns.size());
    if (sometimes()) random_.shuffle(order);
    std::string text = sometimes() ? "\xef\xbb\xbf" : "";
    if (sometimes()) text += "Export of the registry" + line_end_ + line_end_;
    text += line("", order, [&](std::size_t i) { return cased(table.columns[i].name); });
    for (std::size_t row = 0; row < table.rows(); ++row) {
      text += line(std::to_string(row), order, [&](std::size_t i) { return cell(table.columns[i], row); });
      if (random_.below(50) == 0) text += line_end_;
    }
    return sometimes() ? text + line_end_ + "Source: the registry" : text;
  }

 private:
  bool sometimes() { return random_.below(3) == 0; }

  [[nodiscard]] std::string cased(std::string text) const {
    for (char& c : text) c = shouts_ && is_lower(c) ? static_cast<char>(c - 'a' + 'A') : c;
    return text;
  }

  [[nodiscard]] std::string cell(const Column& column, std::size_t row) const {
    std::string text = cell_text(column, row);
    if (text.empty()) return missing_;
    if (column.name == "date")
      return fmt::format(fmt::runtime(date_), text.substr(0, 4), text.substr(5, 2), text.substr(8));
    if (column.code(row) >= 0) return cased(text);
    const bool is_measured = column.words.empty();
    if (pads_ && !contains(text, '.')) text += ".0";
    const std::size_t whole = std::min(text.find('.'), text.size());
    if (has_decimal_comma_ && is_measured) std::ranges::replace(text, '.', ',');
    if (groups_ && is_measured && std::abs(column.numbers[row]) >= 1000 &&
        std::abs(column.numbers[row]) < 1e6) {
      text.insert(whole - 3, has_decimal_comma_ ? "." : ",");
    }
    return text;
  }

  template <class Cell>
  std::string line(const std::string& index, const Indices& order, const Cell& cell_at) const {
    std::string text = has_index_ ? index + delimiter_ : "";
    for (const std::size_t column : order) {
      const std::string value = cell_at(column);
      const bool is_quoted = quotes_all_ || contains(value, delimiter_) || contains(value, '"');
      text += spaces_ ? " " : "";
      if (is_quoted) text += '"';
      for (const char c : value) text.append(c == '"' ? 2 : 1, c);
      if (is_quoted) text += '"';
      if (column != order.back() || has_trailing_delimiter_) text += delimiter_;
    }
    return text + line_end_;
  }

  Random& random_;
  char delimiter_;
  std::string line_end_;
  std::string missing_;
  std::string date_;
  bool shouts_ = sometimes();
  bool pads_ = sometimes();
  bool groups_ = sometimes();
  bool has_decimal_comma_ = sometimes();
  bool quotes_all_ = sometimes();
  bool spaces_ = sometimes();
  bool has_index_ = sometimes();
  bool has_trailing_delimiter_ = sometimes();
};

/// Saves each of the three roles in its own random style, and expects the cells of the clean tables.
void expect_styles_change_nothing(const std::vector<Table>& clean, std::size_t trials) {
  const Dataset expected = aligned(clean);
  for (std::size_t trial = 0; trial < trials; ++trial) {
    Random random(1, "styles", trial);
    const Texts saved = tabulate(clean.size(), [&](std::size_t i) { return Style(random).save(clean[i]); });
    SCOPED_TRACE(
        fmt::format("{}\n{}\n{}", saved[0].substr(0, 400), saved[1].substr(0, 400), saved[2].substr(0, 400)));
    const Dataset dataset = aligned(tabulate(saved.size(), [&](std::size_t i) { return csv(saved[i]); }));
    for (std::size_t role = 0; role < clean.size(); ++role) {
      const Frame& want = expected.tables[role].features;
      const Frame& read = dataset.tables[role].features;
      ASSERT_EQ(read.width(), want.width());
      for (std::size_t column = 0; column < want.width(); ++column) {
        const std::size_t match = find_column(read, want.field(column).name, "");
        ASSERT_EQ(read.field(match).kind, want.field(column).kind) << want.field(column).name;
        ASSERT_EQ(read.field(match).decimals, want.field(column).decimals) << want.field(column).name;
        ASSERT_TRUE(same_cells(take_columns(read, {&match, 1}), take_columns(want, {&column, 1})))
            << want.field(column).name << " in table " << role;
      }
    }
  }
}

Table simulated_visits(std::uint64_t seed) {
  Random random(seed, "visits");
  return csv(lines("date,age,arm,cost,change,site,smoker", 40, [&](std::size_t) {
    const std::string day = format_date_time(static_cast<double>(19000 + random.below(900)), Notation::date);
    const std::size_t age = 18 + random.below(70);
    const std::size_t arm = random.below(3);
    const double cost = 5000 * random.uniform();
    const std::string change = random.below(5) == 0 ? "" : fmt::format("{:.3f}", random.normal());
    const char* site = any_of(random, {"north", "\"Saint-Ouen, east\"", "Orléans", ""});
    return fmt::format("{},{},{},{:.2f},{},{},{}", day, age, arm, cost, change, site,
                       any_of(random, {"True", "False"}));
  }));
}

TEST(Styles, SavingATableInAnotherStyleChangesNoCell) {
  expect_styles_change_nothing(tabulate(3, simulated_visits), 60);
}

TEST_F(PublicData, SamplesOfRealTablesReadAlikeInEveryStyleAndRole) {
  for (const char* name :
       {"tables/titanic.csv", "tables/king_county.csv", "releases/aids_avatar_0/synthetic.csv"}) {
    const Table table = read_table(folder() / name);
    const auto sample = [&](std::size_t role) {
      return take_rows(table, Random(1, name, role).sample(table.rows(), 50));
    };
    expect_styles_change_nothing(tabulate(3, sample), 12);
  }
}

}  // namespace
}  // namespace synthwatch::table_tests
