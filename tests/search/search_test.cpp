#include "search/search.hpp"

#include <gmock/gmock.h>
#include <openssl/evp.h>

#include "search/chance.hpp"
#include "search/finder.hpp"
#include "support/people.hpp"
#include "table/text.hpp"

namespace synthwatch {
namespace {

using people::Cell;
using testing::ElementsAre;

/// The training persons are numbered from 0, the holdout's from `searched_rows`, and strangers from twice
/// that.
constexpr std::size_t searched_rows = 200;

enum class Seen { nothing, suspect, leak };

struct Search {
  Table train;
  Table holdout;
  Table release;

  void add_real(const std::string& header, const Cell& cell) {
    train.columns.push_back(people::column(header, 0, searched_rows, cell));
    holdout.columns.push_back(people::column(header, searched_rows, searched_rows, cell));
  }

  /// The first `leaked` rows are made from training persons, and the others from strangers.
  void add_released(const std::string& header, std::size_t leaked, const Cell& cell) {
    release.columns.push_back(people::column(header, 0, searched_rows, [&](std::size_t row) {
      return cell(row < leaked ? row : 2 * searched_rows + row);
    }));
  }

  [[nodiscard]] std::vector<SearchedColumn> run(bool has_holdout = true) const {
    std::vector<ColumnRecord> records;
    for (const Table* table : {&train, &release}) {
      for (const Column& column : table->columns) {
        if (std::ranges::count(records, column.name, &ColumnRecord::name) == 0)
          records.push_back({column.name, "text"});
      }
    }
    const RealRows unseen = has_holdout ? RealRows{&holdout, first_indices(searched_rows)} : RealRows();
    return search_release(
        std::array{SearchedTable{"", {&train, first_indices(searched_rows)}, unseen, &release, records}});
  }

  [[nodiscard]] Seen seen(bool has_holdout = true) const {
    Seen most = Seen::nothing;
    for (const SearchedColumn& column : run(has_holdout)) {
      for (const Odds& odds : odds_of(column)) {
        if (odds.is_handful || std::min(odds.p_against_holdout, odds.p_against_chance) < 0.001)
          return Seen::leak;
        if (odds.is_suspect || odds.has_seen_holdout) most = Seen::suspect;
      }
    }
    return most;
  }
};

Search search_of(const Cell& real, const Cell& released, std::size_t leaked) {
  Search search;
  search.add_real("real", real);
  search.add_released("released", leaked, released);
  return search;
}

/// A tenth of the people are found in this disguise, or half with no holdout, and strangers are not.
void expect_seen_through(const Cell& real, const Cell& disguised) {
  for (const bool has_holdout : {true, false}) {
    EXPECT_EQ(search_of(real, disguised, searched_rows / (has_holdout ? 10 : 2)).seen(has_holdout),
              Seen::leak)
        << disguised(0);
    EXPECT_EQ(search_of(real, disguised, 0).seen(has_holdout), Seen::nothing) << disguised(0);
  }
}

std::string hash_of(const std::string& text, const EVP_MD* algorithm) {
  std::array<unsigned char, EVP_MAX_MD_SIZE> digest{};
  unsigned size = 0;
  EVP_Digest(text.data(), text.size(), digest.data(), &size, algorithm, nullptr);
  std::string digits;
  for (unsigned i = 0; i < size; ++i) digits += fmt::format("{:02X}", digest[i]);
  return digits;
}

std::string without(std::string text, char unwanted) {
  std::erase(text, unwanted);
  return text;
}

TEST(Spelling, DropsCaseAccentsAndPunctuation) {
  const Spelling spelling("Émile  O’Strauß–07b");
  EXPECT_EQ(spelling.letters(), "emileostrauss07b");
  EXPECT_THAT(tabulate(spelling.tokens().size(),
                       [&](std::size_t i) { return spelling.text_of(spelling.tokens()[i]); }),
              ElementsAre("emile", "o", "strauss", "07", "b"));
  EXPECT_EQ(spelling.hash_without(2), Spelling("emleostrauss07b").hash(0, 15));
  EXPECT_EQ(Spelling("王小明 \xff").tokens().size(), 3);
}

TEST(Search, FindsShortenedAndRecodedNumbers) {
  const std::vector<std::pair<Cell, Cell>> disguises{
      {people::phone, [](std::size_t i) { return people::phone(i).substr(4); }},
      {people::phone, [](std::size_t i) { return people::phone(i).substr(0, 9) + "XXX"; }},
      {people::id, [](std::size_t i) { return "**" + people::id(i).substr(2); }},
      {people::id, [](std::size_t i) { return fmt::format("{:X}", std::stoull(people::id(i))); }},
      {people::id, [](std::size_t i) {
         const std::string id = people::id(i);
         return std::string(id.rbegin(), id.rend());
       }}};
  for (const auto& [real, disguised] : disguises) {
    EXPECT_EQ(search_of(real, disguised, searched_rows / 10).seen(), Seen::leak) << disguised(0);
    EXPECT_EQ(search_of(real, disguised, 0).seen(), Seen::nothing) << disguised(0);
  }
}

TEST(Finder, FindsTheLongRunsThatAPlainSearchFinds) {
  Random random(1, "runs");
  const auto letters = [&](std::size_t size) {
    std::string text;
    while (text.size() < size) text += "ab1 "[random.below(4)];
    return text;
  };
  const auto texts = tabulate(60, [&](std::size_t) { return letters(200); });
  std::vector<SearchKey> keys;
  std::vector<std::uint32_t> expected;
  for (std::uint32_t clue = 0; clue < 300; ++clue) {
    const Spelling run(Spelling(letters(40)).letters().substr(0, 9 + clue % 3));
    keys.push_back(run_key(run, 0, run.letters().size()));
    keys.back().clue = clue;
    const auto holds = [&](const std::string& text) {
      return without(text, ' ').find(run.letters()) != std::string::npos;
    };
    if (std::ranges::any_of(texts, holds)) expected.push_back(clue);
  }
  const Finder finder(keys, std::vector<std::uint32_t>(keys.size(), 1));
  EXPECT_GT(expected.size(), 20);
  EXPECT_EQ(
      finder.find({texts.size(), [&](std::size_t i, std::string&) -> std::string_view { return texts[i]; }}),
      expected);
}

TEST(Search, FindsAnIdentifierWithAnythingAroundIt) {
  expect_seen_through(people::id, [](auto person) { return "SYN-000" + people::id(person); });
  expect_seen_through(people::id, [](auto person) { return people::id(person) + "01"; });
  expect_seen_through([](auto person) { return "MRN" + people::id(person); }, people::id);
}

TEST(Search, FindsAPhoneNumberInAnyPunctuation) {
  expect_seen_through(people::phone, [](auto person) { return without(people::phone(person), '-'); });
  expect_seen_through(
      [](auto person) { return "call +44 " + people::phone(person) + " after six, or write"; },
      [](auto person) { return "0" + people::phone(person); });
}

TEST(Search, FindsANameInAnyOrderOrMisspelt) {
  using people::first_name, people::last_name;
  expect_seen_through(
      people::name, [](auto person) { return fold("Dr " + last_name(person) + ", " + first_name(person)); });
  expect_seen_through(people::name,
                      [](auto person) { return first_name(person) + " J. " + last_name(person); });
  expect_seen_through(people::name, [](auto person) { return people::name(person).replace(2, 1, "x"); });
  expect_seen_through(
      [](auto person) { return "we saw " + people::name(person) + " at home, and all is well"; },
      people::name);
}

TEST(Search, FindsRealSurnamesBehindOtherFirstNames) {
  const auto renamed = [](auto person) {
    return people::first_name(person + 1000) + " " + people::last_name(person);
  };
  EXPECT_EQ(search_of(people::name, renamed, searched_rows / 2).seen(), Seen::leak);
  EXPECT_EQ(search_of(people::name, renamed, 0).seen(), Seen::nothing);
}

TEST(Search, FindsAnAddressInAnotherWrapping) {
  const auto address = [](auto person) {
    return people::last_name(person) + people::first_name(person) + "@example.org";
  };
  expect_seen_through(
      [&](auto person) { return R"({"mail": ")" + address(person) + R"(", "wants": "post"})"; },
      [&](auto person) { return "mailto:" + address(person); });
  expect_seen_through(address, [&](auto person) { return address(person).substr(0, 15) + "fake.net"; });
}

TEST(Search, FindsANoteThatWasEditedOrQuoted) {
  expect_seen_through(people::note,
                      [](auto person) { return people::note(person).replace(62, 3, " then "); });
  expect_seen_through(people::note, [](auto person) { return "... " + people::note(person).substr(36, 42); });
}

TEST(Search, FindsAnUnsaltedHash) {
  expect_seen_through(people::id, [](auto person) { return hash_of(people::id(person), EVP_sha256()); });
  expect_seen_through(people::name,
                      [](auto person) { return "id" + hash_of(fold(people::name(person)), EVP_sha1()); });
  expect_seen_through(people::phone, [](auto person) {
    return hash_of(without(people::phone(person), '-'), EVP_md5()).substr(0, 8);
  });
}

TEST(Search, FindsAValueInBase64) {
  expect_seen_through(people::name, [](auto person) {
    const std::string name = people::name(person);
    std::array<unsigned char, 64> text{};
    EVP_EncodeBlock(text.data(), reinterpret_cast<const unsigned char*>(name.data()),
                    static_cast<int>(name.size()));
    return std::string(reinterpret_cast<const char*>(text.data()));
  });
}

TEST(Search, FindsALongNumberThatWasRoundedToADouble) {
  const auto number = [](std::size_t person) { return mix_hash(5, person) / 4 + 1'000'000'000'000'000'000; };
  const auto real = [&](std::size_t person) { return std::to_string(number(person)); };
  expect_seen_through(real,
                      [&](auto person) { return fmt::format("{}", static_cast<double>(number(person))); });
  expect_seen_through(
      real, [&](auto person) { return fmt::format("{:.14E}", static_cast<double>(number(person))); });
  expect_seen_through(real, [&](auto person) { return real(person).replace(15, 4, "0000"); });
}

TEST(Search, FindsANameThatIsSplitOverColumnsOnEitherSide) {
  Search split;
  split.add_real("name", people::name);
  split.add_released("last", 20, people::last_name);
  split.add_released("first", 20, people::first_name);
  EXPECT_EQ(split.seen(), Seen::leak);
  EXPECT_THAT(split.run()[0].sightings.at(0).place.columns, ElementsAre("last", "first"));

  Search joined;
  joined.add_real("first", people::first_name);
  joined.add_real("last", people::last_name);
  joined.add_released("who", 20, people::name);
  EXPECT_EQ(joined.seen(), Seen::leak);
}

TEST(Search, ReadsTheHeaderAndWhatWasLeftOut) {
  Search search = search_of(people::phone, people::phone, 0);
  search.release.left_out = {"Synthetic patients, 2031\nQuestions: " + people::phone(900)};
  EXPECT_EQ(search.seen(), Seen::nothing);
  search.release.columns[0].name = people::phone(1);
  EXPECT_EQ(search.seen(), Seen::suspect);
  search.release.left_out.push_back(people::phone(2) + "; " + people::phone(3));
  EXPECT_EQ(search.seen(), Seen::leak);
}

TEST(Search, ACounterInTheReleaseMeetsNobodyButRealValuesAmongItsNumbersAreFound) {
  const auto with_gaps = [](std::size_t person) {
    return std::to_string(1000 + 2 * person + mix_hash(1, person) % 2);
  };
  EXPECT_THAT(search_of(
                  with_gaps, [](auto row) { return std::to_string(1000 + row); }, searched_rows)
                  .run()[0]
                  .sightings,
              testing::IsEmpty());
  const auto counter = [](std::size_t person) {
    return person < searched_rows ? people::id(person) : std::to_string(person);
  };
  EXPECT_EQ(search_of(people::id, counter, 5).seen(), Seen::leak);
}

TEST(Search, AYearInATitleIsNobodysNumber) {
  const auto number = [](std::size_t person) {
    return std::to_string(2000 + 2 * person + mix_hash(1, person) % 2);
  };
  Search search = search_of(number, people::name, 0);
  search.release.left_out = {"Made in " + number(15)};
  EXPECT_EQ(search.seen(), Seen::nothing);
}

TEST(Search, SeeksEveryRealTablesValuesInEveryTableOfTheRelease) {
  const Table calls{
      .columns = {people::column("phone", 0, 90, [](auto row) { return people::phone(row / 3); })}};
  const Table notes{
      .columns = {people::column("note", 0, 10, [](auto row) { return "ring " + people::phone(row); })}};
  const std::array<ColumnRecord, 2> records{{{"phone", "identifier"}, {"note", "text"}}};
  const auto found = search_release(std::array{
      SearchedTable{
          "calls.", {&calls, tabulate(90, [](std::size_t row) { return row / 3; })}, {}, nullptr, records},
      SearchedTable{"notes.", {}, {}, &notes, records}});
  ASSERT_EQ(found.size(), 1);
  EXPECT_THAT(found[0].names, ElementsAre("calls.phone"));
  const Sighting& seen = found[0].sightings.at(0);
  EXPECT_THAT(seen.place.columns, ElementsAre("notes.note"));
  EXPECT_EQ(seen.train.found_persons, 10);
  EXPECT_EQ(seen.train.rows.size(), 30);
}

TEST(Search, BlamesAReleaseThatRepeatsTheHoldoutsValuesToo) {
  for (const Cell& cell : {Cell(people::id), Cell(people::name), Cell(people::note)})
    EXPECT_EQ(search_of(
                  cell, [&](auto row) { return cell(2 * row); }, searched_rows)
                  .seen(),
              Seen::leak)
        << cell(0);
}

TEST(Search, NamesFromSmallPoolsAccuseNobody) {
  int leaks = 0;
  for (std::size_t pool = 10; pool < 400; pool += 20) {
    const auto name = [pool](std::size_t person) {
      Random random(pool, "name", person);
      return people::word(random.below(1 + random.below(pool)), 3) + " " +
             people::word(999 + random.below(pool), 3);
    };
    for (const bool has_holdout : {true, false})
      leaks += search_of(name, name, 0).seen(has_holdout) == Seen::leak ? 1 : 0;
  }
  EXPECT_EQ(leaks, 0);
}

TEST(Search, NumbersThatFillTheirRangeAccuseNobody) {
  // The holdout was numbered after the training table, and the release counts from the start again.
  const auto with_gaps = [](std::size_t person) {
    return std::to_string(100'000 + 2 * person + mix_hash(1, person) % 2);
  };
  const auto counter = [](std::size_t row) { return std::to_string(100'000 + row); };
  EXPECT_EQ(search_of(with_gaps, counter, searched_rows).seen(), Seen::nothing);
  const auto by_site = [](std::size_t person) {
    return fmt::format("T{:02}-{:03}", person / 50, 10 * (person % 50));
  };
  EXPECT_EQ(search_of(by_site, by_site, searched_rows).seen(), Seen::nothing);
  // A holdout that was split off at random is the better control, even among strangers' numbers.
  const Indices order = Random(1, "numbers").sample(3 * searched_rows);
  const auto shuffled = [&](std::size_t person) { return std::to_string(1000 + order[person]); };
  EXPECT_EQ(search_of(shuffled, shuffled, 20).seen(), Seen::leak);
  // The gaps themselves say who was there.
  EXPECT_EQ(search_of(with_gaps, with_gaps, searched_rows).seen(false), Seen::leak);
}

}  // namespace
}  // namespace synthwatch
