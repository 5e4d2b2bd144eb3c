#pragma once

#include "attacks/membership/view.hpp"
#include "persons/histories.hpp"

namespace synthwatch {

struct MatchingScores {
  Scores scores;
  /// More scores of the same family, for `combined` to weigh.
  std::vector<Scores> clues;
};

/// Matches each candidate with the release's persons, their rows taken as sets, and scores how clearly one of
/// them is theirs. It learns without labels which columns the generator keeps. Only persons who are near in
/// one of the `views`, which have a row for each person, are compared in full.
MatchingScores match_persons(const Histories& candidates, const Histories& release,
                             std::span<const View* const> views);

}  // namespace synthwatch
