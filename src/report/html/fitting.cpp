#include "report/html/fitting.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/sequences.hpp"

namespace synthwatch {
namespace {

struct SheetDensity {
  /// Ordinary letters on a line of the narrower sheet, A4, less the room that wrapping wastes.
  double letters_a_line;
  /// Lines on the shorter sheet, Letter, beside the parts of fixed height.
  double lines;
};

/// For each size of type in style.css. The tests print a page that is full at each.
constexpr std::array<SheetDensity, 4> sheet_densities{{{100, 36}, {109, 40}, {119, 44.5}, {130, 49.5}}};

/// However much room there is, no one text may crowd out the rest.
double most_letters(Prominence prominence) {
  if (prominence == Prominence::heading) return 130;
  return prominence == Prominence::step || prominence == Prominence::body ? 900 : 400;
}

/// The lines that a text takes with its padding, if it is `length` lines long.
double lines_taken(Prominence prominence, double length) {
  switch (prominence) {
    case Prominence::heading:
      return 1.6 * std::ceil(1.6 * length);
    case Prominence::detail:
      return 1.1 * std::ceil(length);
    case Prominence::particular:
      return length < 0.4 ? 0.9 : std::ceil(length) + 0.4;
    case Prominence::step:
      return std::ceil(length) + 0.1;
    case Prominence::body:
      break;
  }
  return std::ceil(length) + 0.6;
}

/// Calls `visit(end, width)` for each character, with the width up to its end, in ordinary letters.
template <class Visitor>
double measure_text(std::string_view text, const Visitor& visit) {
  double width = 0;
  for (std::size_t end = 0; end < text.size();) {
    utf8proc_int32_t letter = 0;
    const utf8proc_ssize_t length =
        utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data() + end),
                         static_cast<utf8proc_ssize_t>(text.size() - end), &letter);
    // Arial's widths over that of average prose, rounded up.
    const bool is_wide = length < 0 || letter >= 0x1100 || contains(std::string_view("MWmw@%"), letter);
    const bool is_prose = (letter >= 'a' && letter <= 'z') || contains(std::string_view(" .,:;'()"), letter);
    width += is_wide ? 2.2 : is_prose ? 1 : utf8proc_isupper(letter) != 0 ? 1.7 : 1.3;
    end += static_cast<std::size_t>(std::max<utf8proc_ssize_t>(length, 1));
    visit(end, width);
  }
  return width;
}

}  // namespace

std::string shortened(std::string_view text, double letters) {
  std::size_t kept = 0;
  measure_text(text, [&](std::size_t end, double width) {
    if (width <= letters) kept = end;
  });
  return std::string(text.substr(0, kept)) + (kept < text.size() ? "…" : "");
}

Fit fit_to_one_sheet(std::span<const FittedText> texts, double other_lines) {
  constexpr std::string_view pointer = " (in full in the annex)";
  const auto widths = tabulate(texts.size(), [&](std::size_t i) {
    return measure_text(*texts[i].text, [](std::size_t /*end*/, double /*width*/) {});
  });
  // The most letters left to each of the user's own texts, and to each other text.
  double own_cap = most_letters(Prominence::particular);
  double other_cap = most_letters(Prominence::body);
  const auto room_for = [&](std::size_t i) {
    const Prominence prominence = texts[i].prominence;
    return std::min(prominence == Prominence::particular ? own_cap : other_cap, most_letters(prominence));
  };
  const auto fits = [&](const SheetDensity& density) {
    double lines = other_lines;
    for (std::size_t i = 0; i < texts.size(); ++i) {
      const double label =
          texts[i].prominence == Prominence::step ? 1.2 * static_cast<double>(texts[i].label.size()) : 0;
      lines += lines_taken(texts[i].prominence,
                           (label + std::min(widths[i], room_for(i))) / density.letters_a_line);
    }
    return lines <= density.lines;
  };

  Fit fit;
  while (fit.density + 1 < std::ssize(sheet_densities) && !fits(sheet_densities.at(fit.density)))
    ++fit.density;
  // A line at a time, down to one. The user's texts give way before the findings do.
  const double line = sheet_densities.back().letters_a_line;
  for (double* cap : {&own_cap, &other_cap}) {
    while (*cap > line && !fits(sheet_densities.back())) *cap = line * (std::ceil(*cap / line) - 1);
  }
  for (std::size_t i = 0; i < texts.size(); ++i) {
    if (widths[i] <= room_for(i)) continue;
    std::string& text = *texts[i].text;
    fit.cut_texts.emplace_back(texts[i].label, text);
    text = shortened(text, room_for(i) - pointer.size()).append(pointer);
  }
  return fit;
}

}  // namespace synthwatch
