#pragma once

#include <span>

#include "study/tasks.hpp"

// The direct test of a differential privacy claim: two tables that differ by one planted row, many runs of
// the generator on each, and an attacker who must say which table a run had.
namespace synthwatch {

/// The runs in one job: half with the outlier, half without.
inline constexpr std::size_t game_block_runs = 20;

/// Two neighbouring tables, made of the real table's cells. In most columns the outlier stays inside the
/// others' domain, which tests a generator's noise. In some it adds a level or widens the range, which shows
/// whether the domain is read from the data.
struct GameTables {
  Table without;
  /// The same rows, and then the outlier.
  Table with;
  /// The real table's types, stated so that the outlier cannot change one.
  ColumnOptions columns;
};

GameTables plant_outlier(const Table& real, const ColumnOptions& columns, std::uint64_t seed);

/// Chooses the sign and the threshold on three tenths of each block's runs, and measures them on the rest.
/// `is_concentrated` says that the claim, whose delta must then be above 0, was converted from
/// zero-concentrated privacy, as AIM's is. That promises more, and too little noise shows against it in far
/// fewer runs.
EpsilonGame judge_game(std::span<const GameSigns> blocks, double claimed_epsilon, double claimed_delta,
                       bool is_concentrated = false);

}  // namespace synthwatch
