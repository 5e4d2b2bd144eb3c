#include "search/chance.hpp"

#include <algorithm>
#include <cmath>

#include "stats/intervals.hpp"

namespace synthwatch {
namespace {

/// Real values are met by chance more often than decoys are, since first and last names go together.
constexpr double decoy_margin = 3;

/// Twins are equal values, but a short word is also met inside other words and in columns of another kind.
constexpr double short_word_margin = 5;
/// Values that come back from the holdout too may be from a list that anyone can draw on, or have check
/// digits. It takes this much more to blame the release for them.
constexpr double seen_holdout_margin = 10;
/// Below this many persons, a sighting is too small to test, and costs the others nothing (Tarone's rule).
constexpr std::size_t fewest_tested = 3;
/// An e-mail address or a sentence, which needs no decoys to be remarkable.
constexpr std::size_t long_text_bytes = 20;
/// Shorter texts, such as job titles, have half of their wording in common by chance.
constexpr std::size_t note_bytes = 60;
constexpr double suspect_p_value = 0.005;
constexpr double rare_p_value = 0.001;

/// The chance of `hits` or more, given `control_hits` in a control that is `exposure` times as large.
double p_against_control(std::size_t hits, std::size_t control_hits, double exposure) {
  return binomial_tail(static_cast<double>(hits), static_cast<double>(hits + control_hits),
                       1 / (1 + exposure));
}

double ratio(std::size_t count, std::size_t other) {
  return other == 0 ? 0 : static_cast<double>(count) / static_cast<double>(other);
}

/// 0 if there are no decoys.
double p_against_decoys(const Sighting& seen, const Tally& side, double margin) {
  if (seen.decoys == 0) return 0;
  return p_against_control(side.found_persons, seen.found_decoys, ratio(seen.decoys, side.clues) / margin);
}

/// A holdout whose values do not come back adds to the twins as a control.
double p_against_chance(const Sighting& seen, const Tally& side, const Tally& control, double margin) {
  // Any text has ordinary words and runs of digits, and only the holdout shows how many.
  if (seen.form == Form::word || seen.form == Form::number_end || seen.form == Form::recoded) return 1;
  const double against_decoys = p_against_decoys(seen, side, decoy_margin * margin);
  const std::size_t meetings = seen.twins + control.found_persons;
  if (seen.are_long_codes && seen.decoys > 0 && meetings == 0 && !seen.is_shared) return against_decoys;
  margin *= seen.has_single_words ? short_word_margin : 1;
  const double twins_exposure = ratio(seen.train.clues, side.clues) / (seen.hits_for_a_twin * margin);
  return std::max(against_decoys, p_against_control(side.found_persons, meetings,
                                                    twins_exposure + ratio(control.persons, side.persons)));
}

/// Whether one match alone would be remarkable. A single word or a scrap of a note is not.
bool is_telling(const Sighting& seen) {
  if (seen.is_shared || seen.holdout.found_persons > 0) return false;
  if (seen.found_decoys > 0 && p_against_decoys(seen, seen.train, 1) > rare_p_value) return false;
  if (seen.form == Form::edited) return seen.twins == 0 && seen.mean_bytes >= note_bytes;
  // Decoys that were too few to be found prove nothing.
  const bool has_decoys =
      ratio(seen.decoys, seen.train.clues) * static_cast<double>(seen.train.found_persons) >= 16;
  const bool is_exact = seen.form == Form::whole || seen.form == Form::digest || seen.form == Form::base64 ||
                        seen.form == Form::long_number || seen.form == Form::code;
  // Relatives share a phone, so twins are no sign that chance supplies long numbers.
  const bool is_long_text = seen.decoys == 0 && seen.mean_bytes >= long_text_bytes;
  return is_exact && (has_decoys || is_long_text) &&
         (seen.are_long_codes || (seen.twins == 0 && !seen.has_single_words));
}

/// Serial numbers begin as their neighbours do, so such digits point to a time and not to a person.
bool is_crowded(const Sighting& seen) {
  constexpr std::size_t clues_for_a_twin = 4;
  return seen.form == Form::number_end && clues_for_a_twin * seen.twins > seen.train.clues;
}

bool is_tested(const Sighting& seen) {
  return !is_crowded(seen) && seen.train.found_persons + seen.holdout.found_persons >= fewest_tested;
}

Odds odds_among(const Sighting& seen, double rivals, bool is_incidental) {
  if (is_crowded(seen)) return {};
  const Tally& train = seen.train;
  const Tally& holdout = seen.holdout;
  Odds odds{.is_tested = is_tested(seen)};
  const bool meets_holdout = holdout.found_persons > 0 && 3 * ratio(holdout.found_persons, holdout.persons) >
                                                              ratio(train.found_persons, train.persons);
  const Tally both{train.clues + holdout.clues, train.persons + holdout.persons,
                   train.found_persons + holdout.found_persons};
  odds.has_seen_holdout = meets_holdout && holdout.found_persons >= fewest_tested &&
                          rivals * p_against_chance(seen, both, {}, 1) < rare_p_value;
  if (train.found_persons >= fewest_tested) {
    // A holdout that was numbered after the training table misses any range of low numbers. Decoys do not.
    if (holdout.persons > 0 && (seen.is_holdout_interleaved || p_against_decoys(seen, train, 1) < 0.05)) {
      odds.p_against_holdout = std::min(1.0, rivals * fisher_greater(train.found_persons, train.persons,
                                                                     holdout.found_persons, holdout.persons));
    }
    odds.p_against_chance =
        std::min(1.0, rivals * (meets_holdout ? p_against_chance(seen, train, {}, seen_holdout_margin)
                                              : p_against_chance(seen, train, holdout, 1)));
  }
  // Measurements and pairs of columns are many, and a single match in any of them must not stop a pass.
  const std::size_t fewest = seen.place.kind == Place::Kind::measurements ? fewest_tested
                             : is_incidental                              ? 2
                                                                          : 1;
  const bool stands_out = train.found_persons >= fewest && is_telling(seen);
  odds.is_suspect = stands_out || odds.p_against_chance < suspect_p_value;
  odds.is_handful = stands_out && train.found_persons >= fewest_tested && seen.are_long_codes &&
                    seen.twins + seen.found_decoys == 0;
  return odds;
}

}  // namespace

bool needs_decoys(const Sighting& seen) {
  Sighting at_best = seen;
  at_best.decoys = 100 * seen.train.clues;
  const Odds odds = odds_among(at_best, 1, false);
  return odds.is_suspect || odds.has_seen_holdout || odds.p_against_holdout < suspect_p_value;
}

std::vector<Odds> odds_of(const SearchedColumn& column) {
  const auto rivals = std::ranges::count_if(column.sightings, is_tested);
  return tabulate(column.sightings.size(), [&](std::size_t i) {
    return odds_among(column.sightings[i], std::max(1.0, static_cast<double>(rivals)), column.is_incidental);
  });
}

}  // namespace synthwatch
