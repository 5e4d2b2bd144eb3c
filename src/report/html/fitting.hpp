#pragma once

#include <span>
#include <string>
#include <string_view>

#include "synthwatch/estimate.hpp"

// Keeps page one to one sheet. The page runs no script, so its length is reckoned from its texts.
namespace synthwatch {

enum class Prominence {
  /// A heading that is the user's text.
  title,
  heading,
  detail,
  /// One of the user's texts. Two short ones share a line.
  particular,
  /// It follows its label on the line.
  step,
  body,
};

struct FittedText {
  std::string label;
  std::string* text = nullptr;
  Prominence prominence = Prominence::body;
};

struct Fit {
  /// From 0 to 4: how far the stylesheet shrinks the printed type.
  int density = 0;
  /// The texts that were cut, in full.
  Named<std::string> cut_texts;
};

/// Shrinks the type, then cuts the user's texts, then takes the smallest type. Only then do the longest
/// findings lose their last sentences. Texts are cut in place. `other_lines` is what the list of files takes.
Fit fit_to_one_sheet(std::span<const FittedText> texts, double other_lines);

/// At most as wide as so many ordinary letters, and an ellipsis if something was cut.
std::string shortened(std::string_view text, double letters);

}  // namespace synthwatch
