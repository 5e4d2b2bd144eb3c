#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "synthwatch/estimate.hpp"
#include "synthwatch/knowledge.hpp"
#include "synthwatch/results/attackers.hpp"
#include "synthwatch/results/cause.hpp"
#include "synthwatch/results/checks.hpp"
#include "synthwatch/results/distances.hpp"
#include "synthwatch/results/epsilon.hpp"
#include "synthwatch/results/inference.hpp"
#include "synthwatch/results/linkability.hpp"
#include "synthwatch/results/linkage.hpp"
#include "synthwatch/results/membership.hpp"
#include "synthwatch/results/reconstruction.hpp"
#include "synthwatch/results/singling_out.hpp"
#include "synthwatch/results/utility.hpp"
#include "synthwatch/table.hpp"
#include "synthwatch/unit.hpp"

namespace synthwatch {

enum class Verdict { inconclusive, leak_found, no_leak_found };

/// In the order of the report's page.
enum class FindingKind {
  membership,
  singling_out,
  linkability,
  inference,
  copies,
  values,
  identifiers,
  row_order,
  linkage,
  reconstruction,
  epsilon,
  holdout,
};

struct Finding {
  FindingKind kind = FindingKind::membership;
  /// Whole sentences for a reader who is no statistician, with the size in them.
  std::string message;
  Knowledge attacker = Knowledge::none;
  /// The share of the members that it concerns, beyond chance. A finding without one is never tolerated.
  std::optional<Estimate> size;
  /// "slight", "moderate" or "severe", from the size.
  std::string severity;
  /// The size as a number of members.
  std::optional<std::size_t> people;
  /// Allows for the search within the test that made the finding.
  std::optional<double> p_value;
  /// The columns that carry the leak, strongest first. Of whole rows, those that tell most about a person.
  std::vector<std::string> columns;
  Mechanism mechanism = Mechanism::unknown;
  /// The mechanism and the columns in a sentence or two, with no count of people.
  std::string cause;
};

struct InputRecord {
  /// "train", "synthetic", "holdout" or "reference".
  std::string role;
  std::string source;
  std::string sha256;
  std::size_t rows = 0;
  /// If rows were traced to persons.
  std::optional<std::size_t> persons;
  /// Of linked tables: each one's SHA-256, by name.
  Named<std::string> tables;

  /// In the audit's unit.
  [[nodiscard]] std::size_t people() const { return persons.value_or(rows); }
};

struct Threshold {
  std::string name;
  double value = 0;
  /// "user" or "default".
  std::string set_by;
};

/// What is needed to repeat the audit and to judge its reach.
struct AuditRecord {
  std::string version;
  std::uint64_t seed = 0;
  std::string command;
  /// The declared generator and its settings, if any.
  std::string generator;
  std::vector<InputRecord> inputs;
  std::vector<ColumnRecord> columns;
  std::vector<std::string> notes;
  std::vector<Threshold> thresholds;
  /// The user's texts for the page that is signed: title, author, date, recipient, purpose and generator.
  Named<std::string> about;
};

/// Per-person output, most exposed first. It is in no report.
struct Records {
  std::vector<std::uint8_t> is_member;
  /// In the training table or the holdout, counted from 1. Of a person, their first row...
  std::vector<std::size_t> row;
  /// ...in the first of the linked tables, by name, that holds them. Empty for a flat table.
  std::vector<std::string> linked_table;
  /// NaN for a flagged row that was not among the sampled targets.
  Named<std::vector<double>> scores;
  /// What the direct checks found of the row, separated by spaces.
  std::vector<std::string> flags;
};

struct AuditResult {
  int format = 1;
  Verdict verdict = Verdict::inconclusive;
  /// The verdict in a sentence or two.
  std::string summary;
  /// What sizes, `people` and the membership figures count.
  Unit unit = Unit::row;
  /// Largest first.
  std::vector<Finding> findings;
  /// Leaks that were found, and that `tolerate` lets pass.
  std::vector<Finding> tolerated;
  /// Each reason why this audit could not have cleared the release.
  std::vector<std::string> limits;
  /// With `no_leak_found`: the largest share of members, beyond chance, that these attacks might pick out at
  /// 1% false alarms.
  std::optional<double> largest_missed_leak;
  /// For the first finding: what would be left without its columns, or with them coarsened.
  Section<WhatIfFigures> what_if;

  Section<ChecksFigures> checks;
  Section<MembershipFigures> membership;
  Section<LinkageFigures> linkage;
  Section<ReconstructionFigures> reconstruction;
  Section<InferenceFigures> inference;
  Section<SinglingOutFigures> singling_out;
  Section<LinkabilityFigures> linkability;
  Section<DistancesFigures> distances;
  Section<UtilityFigures> utility;
  Section<EpsilonFigures> epsilon;
  Section<AttackersFigures> attackers;

  AuditRecord record;
  Records records;
};

/// Calls `visit(name, section)` for each section of a result, in the report's order.
template <class Result, class Visitor>
void for_each_section(Result& result, const Visitor& visit) {
  visit("checks", result.checks);
  visit("membership", result.membership);
  visit("attackers", result.attackers);
  visit("singling_out", result.singling_out);
  visit("linkability", result.linkability);
  visit("inference", result.inference);
  visit("linkage", result.linkage);
  visit("reconstruction", result.reconstruction);
  visit("epsilon", result.epsilon);
  visit("distances", result.distances);
  visit("utility", result.utility);
}

/// The names that report.json uses.
std::string name_of(Verdict verdict);
std::string name_of(FindingKind kind);
std::string name_of(Mechanism mechanism);
std::string name_of(Unit unit);

}  // namespace synthwatch
