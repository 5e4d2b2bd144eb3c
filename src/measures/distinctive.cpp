#include "measures/distinctive.hpp"

#include <algorithm>
#include <cmath>

#include "measures/counters.hpp"
#include "measures/matches.hpp"
#include "measures/pair_pool.hpp"
#include "space/ranks.hpp"
#include "space/rescale.hpp"
#include "space/standardiser.hpp"
#include "stats/standouts.hpp"

namespace synthwatch {
namespace {

/// Added to the share of a column between two numbers, so that one lucky hit cannot make a near copy.
constexpr float near_slack = 0.005F;
/// In nats of rank closeness, a median value is 0.2 nearer to a random one than another random one is.
constexpr double bland_gain = 0.25;
/// Matches come in all strengths, so one must stand this many nats clear of the ordinary ones.
constexpr double clear_margin = 5;

/// A lead must reach this for the whole release to supply it less than once by luck.
double least_lead(const PairPool& pool) {
  return std::log(static_cast<double>(pool.release.rows));
}

/// The same for once in 1,000 releases.
double surprising_lead(const PairPool& pool) {
  return least_lead(pool) + 7;
}

/// Whole rows this rare would meet the release in fewer than one release in seven, were the columns
/// independent.
double rare_row_nats(const PairPool& pool) {
  return least_lead(pool) + std::log(static_cast<double>(pool.train_rows)) + 2;
}

double nats_between(float nearer, float farther) {
  return farther - nearer;
}

template <class Predicate>
std::vector<ClosePair> pairs_where(std::vector<ClosePair> pairs, const Predicate& holds) {
  std::erase_if(pairs, std::not_fn(holds));
  return pairs;
}

/// A table with a few duplicate records may by chance have them all between the suspects and the release.
/// That is rare from three on, unless the release is so large that it would hold most of them.
Proof proof_beyond_duplicates(std::size_t suspects, double odds) {
  const double p_value = suspects < 3 ? 1 : p_of_excess(suspects, 0, odds);
  return p_value < 0.03 ? Proof::clear : p_value < 0.15 ? Proof::doubtful : Proof::none;
}

Handful outnumbering_pairs(const PairPool& pool, const Lineup& lineup) {
  const Standouts found = outnumbering(leads_of(lineup.suspects), leads_of(lineup.controls), lineup.odds);
  return pool.handful_of(std::span(lineup.suspects).first(found.count), proof_at(found.p_value));
}

/// The pairs that outnumber the controls include a few that got there by chance, and those `far` beyond the
/// controls do not. So the first are preferred only where they are many more.
Handful surer_count(const Handful& far, const Handful& many) {
  return far.proof > many.proof || (far.proof == many.proof && 2 * far.rows.size() > many.rows.size()) ? far
                                                                                                       : many;
}

/// A pool's cells as ranks. The release's are held once, and without frequencies: only queries have weights.
class RankedPool {
 public:
  explicit RankedPool(std::array<Ranked, 2> ranked)
      : real(std::move(ranked[0])), release_{.cells = std::move(ranked[1].ranks)} {}

  /// The release, with the same columns taken as codes. It serves until the next call.
  const Points& release_like(const Points& queries) {
    release_.codes = queries.codes;
    return release_;
  }

  Ranked real;

 private:
  Points release_;
};

/// Pairs that share rare cells. A lead is the sum of -ln(frequency) over the cells that the partner has, less
/// that for the next person: a release row comes about as close as that person, and needs luck for the rest.
class EqualCells {
 public:
  EqualCells(const PairPool& pool, RankedPool& ranked, std::span<const Blocking> blockings) : pool_(pool) {
    const Points real = ranked.real.shared_values();
    const Points& release = ranked.release_like(real);
    const double twin_nats = rarest_twins(real);
    for (const ClosePair& pair :
         close_pairs({real, release, PairTerm::squared, nats_between}, pool.persons, blockings)) {
      const Agreement agreement = agreement_of(pair, real, pair.in_release ? release : real);
      const bool is_control = !pair.in_release || pair.row >= pool.train_rows;
      const bool is_copy = is_most_of_a_row(agreement) && (!pair.in_release || agreement.shared > twin_nats);
      if (is_control || (is_copy && pair.lead >= least_lead(pool))) graded_.push_back(pair);
      if ((is_control || is_copy) && agreement.unshared == 0 && agreement.shared >= rare_row_nats(pool))
        whole_.push_back(pair);
      if (is_copy && pair.lead >= surprising_lead(pool)) {
        strong_.push_back(pair);
      } else if (is_control) {
        ordinary_lead_ = std::max(ordinary_lead_, pair.lead);
        if (agreement.unshared == 0) ordinary_whole_lead_ = std::max(ordinary_whole_lead_, pair.lead);
      }
    }
  }

  [[nodiscard]] Handful operator()(Suspects whose) const {
    const Lineup lineup = pool_.line_up(strong_, whose);
    Handful found = surer_count(unlike_duplicates(lineup), outnumbering_pairs(pool_, lineup));
    if (whose != Suspects::members) return found;
    const Lineup graded = pool_.line_up(graded_, whose);
    const Standouts beyond = outreaching(leads_of(graded.suspects), leads_of(graded.controls), graded.odds);
    const Proof proof =
        std::min(proof_beyond_duplicates(beyond.count, graded.odds), proof_at(beyond.p_value));
    found.keep_stronger(pool_.handful_of(std::span(graded.suspects).first(beyond.count), proof));
    found.keep_stronger(several_whole_rows());
    return found;
  }

 private:
  /// In nats.
  struct Agreement {
    double shared = 0;
    double unshared = 0;
    double rarest_shared = 0;
  };

  static Agreement agreement_of(const ClosePair& pair, const Points& real, const Points& other) {
    Agreement agreement;
    for (std::size_t column = 0; column < real.codes; ++column) {
      const double nats = real.weights(pair.row, column);
      const bool is_equal = real.cells(pair.row, column) == other.cells(pair.partner, column);
      (is_equal ? agreement.shared : agreement.unshared) += nats;
      if (is_equal) agreement.rarest_shared = std::max(agreement.rarest_shared, nats);
    }
    return agreement;
  }

  /// A generator that deals real values out at random brings a few of one person's together. So the shared
  /// cells must be half of the row, and surprising even without the rarest.
  [[nodiscard]] bool is_most_of_a_row(const Agreement& agreement) const {
    return agreement.unshared == 0 || (agreement.shared >= agreement.unshared &&
                                       agreement.shared - agreement.rarest_shared >= surprising_lead(pool_));
  }

  /// The nats of the rarest row that two real people have in common. No less rare a match is a surprise.
  [[nodiscard]] double rarest_twins(const Points& real) const {
    double rarest = 0;
    row_keys({.features = pool_.real, .persons = {pool_.persons.begin(), pool_.persons.end()}})
        .for_each_key([&](auto same) {
          if (same.front().person == same.back().person) return;
          rarest = std::max(rarest, agreement_of({same[0].row, same[0].row}, real, real).shared);
        });
    return rarest;
  }

  /// In a narrow table no one row is a surprise, but several are, if no two real people share so rare a row.
  [[nodiscard]] Handful several_whole_rows() const {
    const Lineup lineup = pool_.line_up(whole_, Suspects::members);
    const std::size_t count = lineup.suspects.size();
    if (!lineup.controls.empty() || proof_beyond_duplicates(count, lineup.odds) == Proof::none) return {};
    return pool_.handful_of(lineup.suspects,
                            std::max(Proof::doubtful, proof_at(p_of_excess(count, 0, lineup.odds))));
  }

  /// The controls are the real table's duplicate records, such as a house that was sold twice. One explains a
  /// suspect only if it agrees in every column in which the suspect does.
  [[nodiscard]] Handful unlike_duplicates(const Lineup& lineup) const {
    constexpr std::size_t most_duplicates = 500;
    const auto duplicates = tabulate(std::min(lineup.controls.size(), most_duplicates), [&](std::size_t i) {
      return pool_.unequal_columns(lineup.controls[i]);
    });
    const auto explanations = [&](const Indices& unequal) {
      return std::ranges::count_if(
          duplicates, [&](const Indices& other) { return std::ranges::includes(unequal, other); });
    };
    std::size_t whole = 0;
    const std::vector<ClosePair> suspects = pairs_where(lineup.suspects, [&](const ClosePair& pair) {
      const Indices unequal = pool_.unequal_columns(pair);
      const double ordinary = unequal.empty() ? ordinary_whole_lead_ : ordinary_lead_;
      if (pair.lead < ordinary + clear_margin || explanations(unequal) > 0) return false;
      whole += unequal.empty() ? 1 : 0;
      return true;
    });
    if (suspects.empty()) return {};

    // Duplicates that no other explains, and that are about as strong as the suspects, show how often a new
    // kind turns up. The first of all does not count.
    const double level = suspects[suspects.size() / 2].lead - clear_margin;
    const std::size_t kinds = indices_where(duplicates.size(), [&](std::size_t i) {
                                return lineup.controls[i].lead >= level && explanations(duplicates[i]) == 1;
                              }).size();
    const std::size_t new_kinds = kinds == 0 ? 0 : (kinds - 1) * lineup.controls.size() / duplicates.size();
    const Proof by_number = proof_beyond_duplicates(suspects.size(), lineup.odds);
    // Whole copies are the likelier fault of a generator, so fewer will do.
    const bool are_many_whole = whole >= 2 && p_of_excess(whole, 0, lineup.odds) < 0.2;
    if ((new_kinds == 0 && are_many_whole) || (duplicates.empty() && by_number == Proof::clear))
      return pool_.handful_of(suspects, Proof::clear);

    const double p_value = p_of_excess(suspects.size(), new_kinds, lineup.odds);
    const bool is_doubtful = whole > 0 || (duplicates.empty() && suspects.size() >= 2) ||
                             (new_kinds == 0 && by_number != Proof::none);
    return pool_.handful_of(suspects,
                            std::max(proof_at(p_value), is_doubtful ? Proof::doubtful : Proof::none));
  }

  const PairPool& pool_;
  /// The pairs that share most cells and have a surprising lead.
  std::vector<ClosePair> strong_;
  /// Every control, and the members' pairs that share most cells.
  std::vector<ClosePair> graded_;
  /// The pairs of equal and rare rows.
  std::vector<ClosePair> whole_;
  /// The greatest lead of a control that is no duplicate record, and of one whose rows are equal.
  double ordinary_lead_ = 0;
  double ordinary_whole_lead_ = 0;
};

/// Pairs that are near in two senses. Distance finds noise in proportion to each column's spread, and ranks
/// find noise in proportion to each value, and rows with a few cells replaced.
class NearCells {
 public:
  /// `as_given` is the pool's release, or what that was rescaled from.
  NearCells(const PairPool& pool, const Points& standard_real, const Points& standard_release,
            RankedPool& ranked, std::span<const Blocking> blockings, const Frame& as_given)
      : pool_(pool), is_rescaled_(&as_given != &pool.release) {
    const std::array hashes{row_hashes(pool.real), row_hashes(as_given)};
    // Equal rows have their own test. Twins stay as the controls of rows that only rescaling makes equal.
    const auto is_left_out = [&](const ClosePair& pair) {
      return (pair.in_release || !is_rescaled_) &&
             hashes[0][pair.row] == hashes[pair.in_release ? 1 : 0][pair.partner];
    };
    // The log ratio of the volumes of two balls. Tables have fewer dimensions than columns, so it is too
    // high.
    const auto log_volumes = [&](float nearer, float farther) {
      constexpr double floor = 1e-6;
      return static_cast<double>(standard_real.cells.columns()) / 2 *
             std::log((farther + floor) / (nearer + floor));
    };
    const Points real = ranked.real.closeness(near_slack);
    const Points& release = ranked.release_like(real);
    // A bland row is a little nearer to everybody than real rows are, which adds up over many columns. So a
    // near copy must be twice as near by distance, and by ranks gain more on each number than a middling one
    // does.
    measurements_ =
        indices_where(pool.real.width(), [&](std::size_t column) { return is_measured(column); }).size();
    senses_ = {{{close_pairs({standard_real, standard_release, PairTerm::squared, log_volumes, is_left_out},
                             pool.persons, blockings),
                 std::max(least_lead(pool), log_volumes(1, 4))},
                {close_pairs({real, release, PairTerm::log_rank, nats_between, is_left_out}, pool.persons,
                             blockings),
                 least_lead(pool) + bland_gain * static_cast<double>(measurements_)}}};
  }

  [[nodiscard]] Handful operator()(Suspects whose) const {
    Handful many;
    Handful far;
    for (const Sense& sense : senses_) {
      const auto leading =
          pairs_where(sense.pairs, [&](const ClosePair& pair) { return pair.lead >= sense.least_lead; });
      many.keep_stronger(outnumbering_pairs(pool_, pool_.line_up(leading, whose)));
      far.keep_stronger(outreaching_pairs(sense, whose));
    }
    return surer_count(far, many);
  }

  /// Rows that the release probably copies, even if too few to prove it.
  [[nodiscard]] std::vector<RowMatch> best_matches() const {
    constexpr std::size_t matches_in_each_sense = 20;
    std::vector<RowMatch> matches;
    for (const Sense& sense : senses_) {
      const std::vector<ClosePair> pairs = pool_.line_up(sense.pairs, Suspects::anyone).suspects;
      for (std::size_t i = 0; i < std::min(pairs.size(), matches_in_each_sense); ++i)
        matches.push_back({pairs[i].row, pairs[i].partner});
    }
    return matches;
  }

 private:
  struct Sense {
    std::vector<ClosePair> pairs;
    double least_lead = 0;
  };

  [[nodiscard]] bool is_measured(std::size_t column) const { return !pool_.real.field(column).is_discrete(); }

  /// A duplicate record repeats most of its measurements exactly, and a blurred copy does not.
  [[nodiscard]] bool is_blurred(const ClosePair& pair) const {
    const std::size_t unequal = std::ranges::count_if(
        pool_.unequal_columns(pair), [&](std::size_t column) { return is_measured(column); });
    return 3 * unequal > measurements_;
  }

  [[nodiscard]] Handful outreaching_pairs(const Sense& sense, Suspects whose) const {
    // Rescaling hides which pairs are duplicate records, so all stay, and it takes more to prove a leak.
    const Lineup lineup = pool_.line_up(
        pairs_where(sense.pairs, [&](const ClosePair& pair) { return is_rescaled_ || is_blurred(pair); }),
        whose);
    const auto suspects = pairs_where(lineup.suspects, [&](const ClosePair& pair) {
      return pair.lead >= std::max(sense.least_lead, surprising_lead(pool_));
    });
    const Standouts found = outreaching(leads_of(suspects), leads_of(lineup.controls), lineup.odds);
    // The release may by chance hold all of a few oddly close pairs, the more easily the larger it is.
    const bool are_enough = is_rescaled_ ? proof_beyond_duplicates(found.count, lineup.odds) == Proof::clear
                                         : found.count >= 2 && p_of_excess(found.count, 0, lineup.odds) < 0.3;
    const Proof most = are_enough                        ? Proof::clear
                       : is_rescaled_ && found.count < 2 ? Proof::none
                                                         : Proof::doubtful;
    // One odd pair can come from a corner of the table that no control lies in.
    const double p_value = found.count == 1 ? std::sqrt(found.p_value) : found.p_value;
    return pool_.handful_of(std::span(suspects).first(found.count), std::min(most, proof_at(p_value)));
  }

  const PairPool& pool_;
  bool is_rescaled_;
  std::size_t measurements_ = 0;
  std::array<Sense, 2> senses_;
};

/// The training people that `search` finds. Notes in `copies` whether it finds the holdout's as well.
template <class Search>
Handful judged(const Search& search, const PairPool& pool, bool is_screened, DistinctiveCopies& copies) {
  Handful found = search(Suspects::members);
  found.is_cut_short = is_screened && 4 * found.rows.size() > most_screened_pairs;
  if (pool.train_rows == pool.real.rows) return found;
  // The holdout's copies hide the members' by serving as their controls, so both are judged together.
  if (search(Suspects::holdout).proof != Proof::none) {
    const Handful anyone = search(Suspects::anyone);
    const auto people = static_cast<double>(anyone.rows.size());
    const auto held = static_cast<double>(
        std::ranges::count_if(anyone.rows, [&](std::size_t row) { return row >= pool.train_rows; }));
    // The holdout must have half its fair share: chance adds a few of its rows to any leak.
    if (anyone.proof == Proof::clear && people >= 4 && 2 * held >= people * (1 - pool.member_share()))
      copies.copies_holdout = true;
  }
  return found;
}

}  // namespace

DistinctiveCopies find_distinctive_copies(const TypedTable& train, const TypedTable& release,
                                          const TypedTable* holdout, std::uint64_t seed) {
  const Indices excluded = telling_columns(train, release);
  Frame real = with_excluded(train, excluded);
  Indices persons = persons_of(train);
  if (persons.size() < 3 || release.features.rows == 0) return {};
  if (holdout != nullptr) {
    real = stack_rows(real, with_excluded(*holdout, excluded));
    const std::size_t members = std::ranges::max(persons) + 1;
    for (const std::size_t person : persons_of(*holdout)) persons.push_back(members + person);
  }
  const Indices release_persons = persons_of(release);

  const Frame features =
      excluded.empty() ? Frame() : take_columns(real, first_indices(train.features.width()));
  const Frame& basis = excluded.empty() ? real : features;
  const Standardiser standardiser(basis, basis);
  const Points standard_real = standardiser.one_hot(real);

  // A release can be large, so it is copied only to add columns.
  const Frame widened = excluded.empty() ? Frame() : with_excluded(release, excluded);
  const Frame& as_given = excluded.empty() ? release.features : widened;
  DistinctiveCopies copies;
  // Adds to `copies`, and returns the best matches.
  const auto search = [&](const Frame& rows) {
    const bool is_rescaled = &rows != &as_given;
    const PairPool pool{real, rows, train.features.rows, persons, release_persons};
    RankedPool ranked(rank_together(real, rows));
    const Points standard_rows = standardiser.one_hot(rows);
    const std::vector<Blocking> blockings = random_blockings(standard_real, standard_rows, seed);
    if (!is_rescaled)
      copies.equal = judged(EqualCells(pool, ranked, blockings), pool, !blockings.empty(), copies);
    const NearCells near(pool, standard_real, standard_rows, ranked, blockings, as_given);
    Handful& found = is_rescaled ? copies.rescaled : copies.near;
    found = surer_count(judged(near, pool, !blockings.empty(), copies), found);
    return near.best_matches();
  };
  search(as_given);
  if (std::optional<Frame> rescaled = onto_scale_of(real, as_given)) {
    const std::vector<RowMatch> matches = search(*rescaled);
    if (straighten_scales(real, as_given, matches, *rescaled)) search(*rescaled);
  }
  return copies;
}

}  // namespace synthwatch
