#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "synthwatch/result.hpp"

// Each kind of finding, declared once. A kind that lacks a row here, a share or a topic does not compile.
namespace synthwatch {

/// An independent sample is accused at most this often, however many sections and attacks run.
inline constexpr double false_accusation_rate = 0.05;
/// The part of it that the one permutation test spends. The kinds' own tests divide the rest.
inline constexpr double permutation_share = 0.03;

/// How a kind pays for its false accusations.
class ErrorShare {
 public:
  /// It has tests of its own, which divide this share. It may take part in the permutation test as well.
  static consteval ErrorShare own(double share) { return share > 0 ? ErrorShare(share) : throw "no share"; }
  /// Only the permutation test finds it.
  static constexpr ErrorShare by_permutation() { return ErrorShare(0); }
  /// It is no accusation.
  static constexpr ErrorShare accuses_nobody() { return ErrorShare(0); }

  double of_own_tests;

 private:
  explicit constexpr ErrorShare(double share) : of_own_tests(share) {}
};

/// A kind in words for a reader who is no statistician.
struct Topic {
  /// The section that holds its figures, as `for_each_section` names it.
  std::string_view section;
  std::string_view title;
  std::string_view question;
  /// What a finding of this kind means.
  std::string_view meaning;
};

struct KindTraits {
  /// In report.json.
  std::string_view name;
  ErrorShare share;
  Topic topic;
  /// Unless the finding or the diagnosis says another.
  Mechanism mechanism = Mechanism::unknown;
};

#pragma GCC diagnostic push
#pragma GCC diagnostic error "-Wswitch"
/// Nothing for a number past the last kind.
constexpr std::optional<KindTraits> find_traits(FindingKind kind) {
  switch (kind) {
    case FindingKind::membership:
      return {{"membership",
               ErrorShare::by_permutation(),
               {"membership", "Membership", "Can an attacker tell who was in the real table?",
                "It shows who was in the table"}}};
    case FindingKind::singling_out:
      return {
          {"singling_out",
           ErrorShare::by_permutation(),
           {"singling_out", "Singling out",
            "Does it describe one real person so closely that nobody else fits?", "It singles people out"}}};
    case FindingKind::linkability:
      return {{"linkability",
               ErrorShare::by_permutation(),
               {"linkability", "Linkability", "Does it help to join two separate records of one person?",
                "It links people's records"}}};
    case FindingKind::inference:
      return {{"inference",
               ErrorShare::by_permutation(),
               {"inference", "Inference", "Can a person's unknown details be read from it?",
                "It reveals people's details"}}};
    case FindingKind::copies:
      return {{"copies",
               ErrorShare::own(0.005),
               {"checks", "Copies", "Does it hold real rows, exactly or nearly?",
                "It holds copies or near copies"},
               Mechanism::near_copies}};
    case FindingKind::values:
      return {{"values",
               ErrorShare::own(0.001),
               {"checks", "Rare values", "Does it reuse values that only one real person has?",
                "It reuses people's own values"},
               Mechanism::reused_values}};
    case FindingKind::identifiers:
      return {{"identifiers",
               ErrorShare::own(0.003),
               {"checks", "Identifiers", "Does it repeat real names, numbers or free text?",
                "It repeats real identifiers"},
               Mechanism::identifiers}};
    case FindingKind::row_order:
      return {{"row_order",
               ErrorShare::own(0.002),
               {"checks", "Row order", "Does a row's place point to a real person?",
                "It keeps the real row order"},
               Mechanism::row_order}};
    case FindingKind::linkage:
      return {{"linkage",
               ErrorShare::own(0.004),
               {"linkage", "Linkage", "Can a synthetic row be traced to the person it was made from?",
                "Its rows can be traced"},
               Mechanism::near_copies}};
    case FindingKind::reconstruction:
      return {{"reconstruction",
               ErrorShare::by_permutation(),
               {"reconstruction", "Reconstruction", "Can real rows be worked out from it?",
                "Real rows can be rebuilt from it"},
               Mechanism::blends}};
    case FindingKind::epsilon:
      return {{"epsilon",
               ErrorShare::own(0.005),
               {"epsilon", "Privacy claim", "Does it leak more than its claimed epsilon allows?",
                "Its privacy claim is refuted"}}};
    case FindingKind::holdout:
      return {{"holdout",
               ErrorShare::accuses_nobody(),
               {"checks", "Holdout", "Can the holdout stand for the training table?",
                "The rows compared with are unfit"}}};
  }
  return {};
}
#pragma GCC diagnostic pop

constexpr KindTraits traits_of(FindingKind kind) {
  return find_traits(kind).value();
}

constexpr Topic topic_of(FindingKind kind) {
  return traits_of(kind).topic;
}

/// In the order of the page.
inline constexpr auto finding_kinds = [] {
  constexpr int count = [] {
    int known = 0;
    while (find_traits(FindingKind{known})) ++known;
    return known;
  }();
  std::array<FindingKind, count> kinds{};
  for (int i = 0; i < count; ++i) kinds[i] = FindingKind{i};
  return kinds;
}();

static_assert(
    [] {
      double left = false_accusation_rate - permutation_share;
      for (const FindingKind kind : finding_kinds) left -= traits_of(kind).share.of_own_tests;
      return left > -1e-9 && left < 1e-9;
    }(),
    "the shares must sum to the false accusation rate");

static_assert(
    [] {
      for (const FindingKind kind : finding_kinds) {
        const Topic topic = topic_of(kind);
        for (const auto& words : {topic.section, topic.title, topic.question, topic.meaning}) {
          if (words.empty()) return false;
        }
      }
      return true;
    }(),
    "every kind needs its whole topic");

}  // namespace synthwatch
