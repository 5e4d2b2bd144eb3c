#pragma once

#include <functional>
#include <string>
#include <vector>

#include "attacks/membership/attacks.hpp"
#include "persons/histories.hpp"
#include "sections/case.hpp"

// The attacks that `combined` learns from.
namespace synthwatch {

inline constexpr const char* shadow_attack = "shadow_ensemble";

/// The one list: the shadow ensemble if there is a generator to run, the built-in attacks and the user's own.
std::vector<MembershipAttack> attacks_under(const AuditOptions& options);

/// Gives the rows their roles, and runs the attacks on the case's targets.
std::vector<ScoredAttack> run_label_free(const Case& audited, std::vector<MembershipAttack> attacks);

/// Throws unless a user's attack gave a finite score for each of so many targets.
void check_custom_scores(const std::string& name, const Scores& scores, std::size_t targets);

/// The rows of the reference table that attackers hold.
Indices reference_sample(const Case& audited);

struct PersonScores {
  std::vector<ScoredAttack> attacks;
  /// Finer scores, for `combined` alone.
  std::vector<Scores> clues;
};

/// The targets and the release of an audit of persons, with each person's rows side by side.
struct SequenceView {
  SequenceView(const Case& audited, std::span<const PersonTable> tables);

  Histories candidates;
  Histories release;
  Frame released_sequences;
  /// It refers to `released_sequences`.
  std::shared_ptr<const View> view;
};

/// Whether to run an attack of the list, given the name under which it would be reported.
using AttackFilter = std::function<bool(const MembershipAttack& attack, const std::string& reported)>;

/// The attacks of the list on each table's rows, pooled by person, under their own names; some of them on
/// profiles and on sequences, under longer names; and `matching`.
PersonScores attack_persons(const Case& audited, const AttackFilter& is_wanted, bool with_clues);

}  // namespace synthwatch
