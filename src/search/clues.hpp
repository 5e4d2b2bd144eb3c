#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "search/columns.hpp"
#include "search/forms.hpp"

// From a real column to the clues that are sought. Nothing here favours the training table or the holdout.
namespace synthwatch {

/// The distinct values of a source, over both real tables.
struct Values {
  struct Holders {
    /// The one of them who is credited with the value. Holdout persons come after the training persons.
    std::size_t person = SIZE_MAX;
    /// Counted up to 3.
    std::uint8_t count = 0;
    bool in_train = false;
    bool in_holdout = false;
  };

  std::vector<std::string> texts;
  std::vector<Holders> holders;
  /// Each row's value, or -1.
  std::vector<std::int32_t> train_rows;
  std::vector<std::int32_t> holdout_rows;
  std::size_t train_persons = 0;
  std::size_t persons = 0;
  std::size_t words = 0;
  double twin_share = 0;

  [[nodiscard]] bool is_member(std::size_t value) const { return holders[value].person < train_persons; }
};

/// Counted roughly, by the spaces.
std::size_t words_in(std::string_view text);

Values values_of(const Source& source, const SearchedTable& table);

struct Clue {
  std::uint32_t value = 0;
  /// How many of its keys one text must have. 0 if it has none that sets it apart, and is not sought.
  std::uint32_t needed = 0;
  bool is_shared = false;
};

/// The clues of one form from one source.
struct Clues {
  Form form = Form::whole;
  const Values* values = nullptr;
  std::vector<Clue> clues;
  /// Each clue's text, for a form that `is_part`.
  std::vector<std::string> parts;
  /// The keys that belong to one person, or to one shared value.
  std::vector<SearchKey> keys;
  /// The hashes of all the training table's keys, in order.
  std::vector<std::uint64_t> train_hashes;
  /// For personal clues, the pairs that meet each other. For shared ones, those that both tables hold.
  std::array<std::size_t, 2> twins{};
  bool are_long_codes = false;
  bool has_single_words = false;
  std::size_t mean_bytes = 0;

  [[nodiscard]] const std::string& text(std::size_t clue) const {
    return is_part(form) ? parts[clue] : values->texts[clues[clue].value];
  }
};

/// There are none if the training table's merely count its rows.
Clues clues_of(const Values& values, Form form);

/// Made-up clues. One that was drawn several times is listed once, with that weight.
struct Decoys {
  std::vector<SearchKey> keys;
  std::vector<std::uint32_t> weights;
  /// If so, the holdout's clues are better controls than any decoy.
  bool is_holdout_interleaved = false;
};

/// Draws `count` from the training table's clues, and keeps those that are not among them.
Decoys decoys_of(const Clues& real, std::size_t count);

}  // namespace synthwatch
