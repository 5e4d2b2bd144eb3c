// Record linkage after Fellegi and Sunter: two cells agree at some level, each level of each column has a
// weight, and the weights are learnt from the pairs that match best.
#include "attacks/persons/matching.hpp"

#include <bit>
#include <cmath>

#include <numeric>
#include "base/random.hpp"
#include "stats/summaries.hpp"

namespace synthwatch {
namespace {

/// At level n, a random cell is as near with a chance of about 2^(-n/2).
constexpr std::size_t agreement_levels = 24;
/// The first weights are -ln(chance + this), so that one lucky cell cannot outweigh the others.
constexpr double chance_slack = 0.02;
/// Comparisons of cells that one pass over the shortlist may take, and the bounds on a shortlist's length.
constexpr double most_comparisons = 1.5e8;
constexpr std::size_t shortest_list = 4;
constexpr std::size_t longest_list = 60;
/// Matching two sets costs the product of their sizes.
constexpr std::size_t most_matched_rows = 32;
/// The share of the release's persons, those with the clearest partner, from which the weights are learnt.
constexpr double teaching_share = 0.3;
/// Imagined pairs at each level, which keep a rare level's weight modest.
constexpr double prior_pairs = 2;
/// Columns are not independent, so a sum of weights overstates the odds. This is its power.
constexpr double odds_power = 0.5;

using Weights = Matrix<float>;

/// The rows of one table, or the fixed columns, of both sides.
struct MatchedPart {
  std::array<Ranked, 2> ranked;
  std::array<Indices, 2> starts;

  [[nodiscard]] std::size_t width() const { return ranked[0].ranks.columns(); }
  [[nodiscard]] std::size_t length(std::size_t side, std::size_t person) const {
    return std::min(starts[side][person + 1] - starts[side][person], most_matched_rows);
  }

  /// Calls `visit(column, level)` for the cells of a candidate's row and a release row.
  template <class Visitor>
  void compare(std::size_t row, std::size_t other, const Visitor& visit) const {
    const float* own = ranked[0].ranks.row(row).data();
    const float* shares = ranked[0].frequencies.row(row).data();
    const float* theirs = ranked[1].ranks.row(other).data();
    const std::size_t ordered = width() - ranked[0].categories;
    for (std::size_t column = 0; column < width(); ++column) {
      const float apart = std::abs(own[column] - theirs[column]);
      // The exponent and the first bit of the mantissa are -2 log2(chance), rounded up. The bits of positive
      // floats are in their order, and as integers they are compared without a branch.
      constexpr auto certain = std::bit_cast<std::uint32_t>(1.0F);
      const std::uint32_t chance =
          std::min(certain, std::bit_cast<std::uint32_t>(2 * apart + shares[column]));
      const bool can_agree = (column < ordered) | (std::bit_cast<std::uint32_t>(apart) == 0);
      const std::uint32_t level = static_cast<std::uint32_t>(can_agree) * ((certain >> 22) - (chance >> 22));
      visit(column, std::min<std::size_t>(level, agreement_levels - 1));
    }
  }
};

struct Pair {
  std::uint32_t candidate;
  std::uint32_t partner;

  auto operator<=>(const Pair&) const = default;
};

/// Gives each row of one person at most one row of the other, the best pairs first, and calls
/// `visit(row, other, evidence)` for each pair.
template <class Visitor>
void pair_rows(const MatchedPart& part, const Weights& weights, Pair pair, const Visitor& visit) {
  const std::size_t rows = part.length(0, pair.candidate);
  const std::size_t others = part.length(1, pair.partner);
  const std::size_t first = part.starts[0][pair.candidate];
  const std::size_t first_other = part.starts[1][pair.partner];
  std::array<float, most_matched_rows * most_matched_rows> evidence;  // NOLINT(*-member-init): filled below.
  for (std::size_t row = 0; row < rows; ++row) {
    for (std::size_t other = 0; other < others; ++other) {
      float sum = 0;
      part.compare(first + row, first_other + other,
                   [&](std::size_t column, std::size_t level) { sum += weights(column, level); });
      evidence[row * others + other] = sum;
    }
  }
  const std::span<const float> all(evidence.data(), rows * others);
  for (std::size_t left = std::min(rows, others); left > 0; --left) {
    // Quicker than `max_element`, which branches on each comparison.
    const float most =
        std::reduce(all.begin(), all.end(), -HUGE_VALF, [](float a, float b) { return a > b ? a : b; });
    const std::size_t best = std::find(all.begin(), all.end(), most) - all.begin();
    visit(first + best / others, first_other + best % others, evidence[best]);
    std::fill_n(evidence.data() + best / others * others, others, -HUGE_VALF);
    for (std::size_t row = 0; row < rows; ++row) evidence[row * others + best % others] = -HUGE_VALF;
  }
}

/// Ranks the row counts as one more fixed column.
std::vector<MatchedPart> parts_of(const Histories& candidates, const Histories& release) {
  std::array fixed{candidates.fixed, release.fixed};
  std::vector<MatchedPart> parts(1 + candidates.tables.size());
  for (std::size_t i = 0; i < candidates.tables.size(); ++i) {
    const std::array sides{&candidates.tables[i], &release.tables[i]};
    parts[1 + i] = {rank_together(sides[0]->rows, sides[1]->rows), {sides[0]->starts, sides[1]->starts}};
    for (std::size_t side = 0; side < sides.size(); ++side) {
      const auto length = [&](std::size_t person) {
        return static_cast<double>(sides[side]->length(person));
      };
      fixed[side].columns.push_back({std::make_shared<const Field>(), tabulate(fixed[side].rows, length)});
    }
  }
  parts[0] = {rank_together(fixed[0], fixed[1]),
              {first_indices(fixed[0].rows + 1), first_indices(fixed[1].rows + 1)}};
  return parts;
}

/// Each candidate's nearest persons in the release, and the nearest candidates of those.
std::vector<Pair> shortlist(const std::vector<MatchedPart>& parts, std::span<const View* const> views) {
  const std::size_t candidates = parts[0].starts[0].size() - 1;
  double comparisons = 0;
  for (const MatchedPart& part : parts) {
    for (std::size_t person = 0; person < candidates; ++person)
      comparisons += static_cast<double>(part.length(0, person) * part.length(0, person) * part.width());
  }
  const std::size_t length = std::clamp(
      static_cast<std::size_t>(most_comparisons / (2 * comparisons * static_cast<double>(views.size()) + 1)),
      shortest_list, longest_list);
  std::vector<Pair> pairs;
  for (const View* view : views) {
    const Encoded encoded = view->encode(Space::ranks);
    const Points targets = encoded.candidates.take(first_indices(candidates));
    const Neighbours near = length <= View::usual_neighbours
                                ? view->release_costs(Space::ranks)
                                : nearest(targets, encoded.release, length, encoded.term);
    const Indices claimed = distinct_neighbours(near, first_indices(candidates), 2).first;
    const Neighbours rivals = nearest(encoded.release.take(claimed), targets, length, encoded.term);
    for (std::uint32_t i = 0; i < candidates; ++i) {
      for (const std::uint32_t partner : near.rows.row(i).first(std::min(length, near.count())))
        pairs.push_back({i, partner});
    }
    for (std::size_t i = 0; i < claimed.size(); ++i) {
      for (const std::uint32_t rival : rivals.rows.row(i))
        pairs.push_back({rival, static_cast<std::uint32_t>(claimed[i])});
    }
  }
  std::ranges::sort(pairs);
  pairs.erase(std::unique(pairs.begin(), pairs.end()), pairs.end());
  return pairs;
}

class Matcher {
 public:
  Matcher(std::vector<MatchedPart> parts, std::vector<Pair> pairs)
      : parts_(std::move(parts)),
        pairs_(std::move(pairs)),
        of_candidate_(parts_[0].starts[0].size() - 1),
        of_partner_(parts_[0].starts[1].size() - 1) {
    for (std::size_t i = 0; i < pairs_.size(); ++i) {
      of_candidate_[pairs_[i].candidate].push_back(i);
      of_partner_[pairs_[i].partner].push_back(i);
    }
  }

  [[nodiscard]] std::vector<Weights> first_weights() const {
    return tabulate(parts_.size(), [&](std::size_t part) {
      Weights weights(parts_[part].width(), agreement_levels);
      for (std::size_t i = 0; i < weights.values().size(); ++i)
        weights.values()[i] = static_cast<float>(
            -std::log(chance_slack + std::exp2(-0.5 * static_cast<double>(i % agreement_levels))));
      return weights;
    });
  }

  /// For each pair of the shortlist. A table's is that of its paired rows, weighed by how alike the counts
  /// are.
  [[nodiscard]] std::vector<double> evidence(const std::vector<Weights>& weights) const {
    std::vector<double> sums(pairs_.size());
    parallel_blocks(pairs_.size(), 1024, [&](std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i) {
        for (std::size_t part = 0; part < parts_.size(); ++part) {
          double sum = 0;
          pair_rows(parts_[part], weights[part], pairs_[i],
                    [&](std::size_t, std::size_t, float of_rows) { sum += of_rows; });
          const auto own = static_cast<double>(parts_[part].length(0, pairs_[i].candidate));
          const auto theirs = static_cast<double>(parts_[part].length(1, pairs_[i].partner));
          if (own * theirs > 0)
            sums[i] += sum > 0 ? sum * std::min(own, theirs) / std::max(own, theirs) : sum;
        }
      }
    });
    return sums;
  }

  /// The log odds of each level among the clearest pairs, against the pairs of the same release persons with
  /// their lesser candidates.
  [[nodiscard]] std::vector<Weights> learn(const std::vector<Weights>& weights,
                                           const std::vector<double>& evidence) const {
    std::vector<std::pair<double, Indices>> by_lead;
    for (const Indices& claims : of_partner_) {
      if (claims.size() < 3) continue;
      Indices ranked = gather(claims, ascending_order(gather(evidence, claims)));
      std::ranges::reverse(ranked);
      by_lead.emplace_back(evidence[ranked[0]] - evidence[ranked[1]], std::move(ranked));
    }
    std::ranges::sort(by_lead, std::greater());
    by_lead.resize(static_cast<std::size_t>(teaching_share * static_cast<double>(by_lead.size())));
    std::vector<Weights> learnt(parts_.size());
    parallel_for(parts_.size(), [&](std::size_t part) {
      std::array counts{Matrix<double>(parts_[part].width(), agreement_levels),
                        Matrix<double>(parts_[part].width(), agreement_levels)};
      std::array totals{1.0, 1.0};
      for (const auto& [lead, ranked] : by_lead) {
        for (const std::size_t place : {std::size_t{0}, ranked.size() / 3 + 1, ranked.size() - 1}) {
          const std::size_t kind = place == 0 ? 0 : 1;
          pair_rows(parts_[part], weights[part], pairs_[ranked[place]],
                    [&](std::size_t row, std::size_t other, float) {
                      ++totals[kind];
                      parts_[part].compare(row, other, [&](std::size_t column, std::size_t level) {
                        ++counts[kind](column, level);
                      });
                    });
        }
      }
      learnt[part] = Weights(parts_[part].width(), agreement_levels);
      for (std::size_t i = 0; i < learnt[part].values().size(); ++i) {
        const double prior = prior_pairs / totals[0];
        learnt[part].values()[i] = static_cast<float>(std::log((counts[0].values()[i] / totals[0] + prior) /
                                                               (counts[1].values()[i] / totals[1] + prior)));
      }
    });
    return learnt;
  }

  /// A candidate's best evidence against their next partners; against the partner's other candidates; and the
  /// share of the partners' odds that is theirs.
  [[nodiscard]] std::vector<Scores> scores(const std::vector<double>& evidence) const {
    const auto leading = [&](const Indices& claims) {
      std::vector<double> best = gather(evidence, claims);
      std::ranges::sort(best, std::greater());
      return best;
    };
    const auto next_few = [](const std::vector<double>& best) {
      return best.size() < 2 ? mean(best)
                             : mean(std::span(best).first(std::min<std::size_t>(best.size(), 5)).subspan(1));
    };
    const auto rivals =
        tabulate(of_partner_.size(), [&](std::size_t partner) { return leading(of_partner_[partner]); });
    std::vector<Scores> made(4, Scores(of_candidate_.size()));
    for (std::size_t candidate = 0; candidate < of_candidate_.size(); ++candidate) {
      const std::vector<double> own = leading(of_candidate_[candidate]);
      double lead = -HUGE_VAL;
      double odds = 0;
      for (const std::size_t claim : of_candidate_[candidate]) {
        const std::vector<double>& others = rivals[pairs_[claim].partner];
        // A partner whose candidates were not listed is judged by this candidate's other partners.
        const std::vector<double>& field = others.size() >= shortest_list ? others : own;
        lead = std::max(lead, evidence[claim] - next_few(field));
        double rest = 0;
        for (const double other : std::span(field).first(std::min<std::size_t>(field.size(), 8)))
          rest += std::exp(odds_power * (other - field[0]));
        const double mine = std::exp(odds_power * (evidence[claim] - field[0]));
        odds += mine / (std::max(rest - mine, 0.0) + 1e-12);
      }
      made[0][candidate] = own[0] - next_few(own);
      made[1][candidate] = lead;
      made[2][candidate] = std::log(odds + 1e-300);
      made[3][candidate] = own[0];
    }
    return made;
  }

 private:
  std::vector<MatchedPart> parts_;
  std::vector<Pair> pairs_;
  std::vector<Indices> of_candidate_;
  std::vector<Indices> of_partner_;
};

}  // namespace

MatchingScores match_persons(const Histories& candidates, const Histories& release,
                             std::span<const View* const> views) {
  std::vector<MatchedPart> parts = parts_of(candidates, release);
  std::vector<Pair> pairs = shortlist(parts, views);
  const Matcher matcher(std::move(parts), std::move(pairs));
  std::vector<Weights> weights = matcher.first_weights();
  std::vector<double> evidence = matcher.evidence(weights);
  MatchingScores found{.clues = matcher.scores(evidence)};
  for (int round = 0; round < 2; ++round) {
    weights = matcher.learn(weights, evidence);
    evidence = matcher.evidence(weights);
  }
  const std::vector<Scores> learnt = matcher.scores(evidence);
  found.scores = learnt[2];
  std::ranges::copy(learnt, std::back_inserter(found.clues));
  return found;
}

}  // namespace synthwatch
