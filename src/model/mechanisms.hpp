#pragma once

#include <string_view>

#include "synthwatch/result.hpp"

// Each mechanism, declared once. In the texts, {} stands for the columns.
namespace synthwatch {

struct MechanismTraits {
  /// In report.json.
  std::string_view name;
  /// Why the release leaks, and a second sentence that names the columns.
  std::string_view cause;
  std::string_view where;
  /// The step that it calls for, and how to take it.
  std::string_view step;
  std::string_view how;
};

/// All empty for a number past the last mechanism.
constexpr MechanismTraits traits_of(Mechanism mechanism) {
  switch (mechanism) {
    case Mechanism::unknown:
      return {"unknown"};
    case Mechanism::copies:
      return {
          "copies", "The release holds copies of real rows.", "{} tell most about whose they are.",
          "Use a generator that cannot copy rows",
          "Differential privacy, as in the built-in `aim`, rules that out. Deleting the copies is no cure: "
          "the holes point to people."};
    case Mechanism::near_copies:
      return {
          "near_copies", "The release holds near copies: real rows with small changes.",
          "They stay closest to the real rows in {}.", "Do not make rows by changing real ones",
          "Use a generator with differential privacy, such as the built-in `aim`. Deleting the closest rows "
          "is no cure: the holes point to people."};
    case Mechanism::blends:
      return {"blends",
              "The release holds blends: rows that lie between a few real rows, and point back to them.",
              "That is clearest in {}.", "Do not make rows by blending real ones",
              "Blending more neighbours helps little. Use a generator with differential privacy, such as the "
              "built-in `aim`."};
    case Mechanism::reused_values:
      return {"reused_values",
              "The release reuses exact real values, and a rare value shows that its owner was in the table.",
              "That happens in {}.", "Stop the reuse of exact values",
              "Cut {} into about ten bands before you split the real table, or have the generator smooth the "
              "values. Light rounding is not enough, nor is capping the extremes."};
    case Mechanism::few_columns:
      return {"few_columns",
              "Part of a real row is kept together, and that part is enough to recognise a person.",
              "It consists of {}.", "Break up the columns that stay together",
              "Have the generator make {} anew, or leave some of them out. Check that no step carries them "
              "over from the real rows."};
    case Mechanism::fine_statistics:
      return {
          "fine_statistics",
          "The release keeps the real table's counts and correlations so finely that single people show in "
          "them.",
          "That is clearest in {}.", "Keep coarser or noisier statistics",
          "Use differential privacy with a small epsilon, such as 1. Fewer columns, wider bins and merged "
          "rare labels help too."};
    case Mechanism::history:
      return {
          "history",
          "The release keeps real people's histories: their rows, in order and with the gaps between.",
          "That is clearest in {}.", "Generate new histories",
          "New keys and shifted dates hide nobody. Use a generator that protects each person with all their "
          "rows."};
    case Mechanism::identifiers:
      return {"identifiers", "The release repeats real names, numbers or text.", "Look in {}.",
              "Remove the real identifiers",
              "Keep {} from the generator and out of the file. Hashing or respelling them hides nobody."};
    case Mechanism::row_order:
      return {"row_order", "The rows keep the real table's order, so a row's place points to its person.",
              "The order shows in {}.", "Shuffle the rows",
              "Drop any row numbers too. Check that no column is carried over from the real table."};
    case Mechanism::stray_rows:
      return {"stray_rows", "The file spells out real rows outside the generated values.", "Look in {}.",
              "Remove the real rows from the file",
              "Keep only the header and the generated values: no notes, comments, footers or other sheets."};
  }
  return {};
}

}  // namespace synthwatch
