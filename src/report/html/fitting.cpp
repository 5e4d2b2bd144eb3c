#include "report/html/fitting.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "base/sequences.hpp"
#include "report/front_page.hpp"

namespace synthwatch {
namespace {

struct SheetDensity {
  /// Ordinary letters on a line of the narrower sheet, A4, less the room that wrapping wastes.
  double letters_a_line;
  /// Lines on the shorter sheet, Letter, beside the parts of fixed height.
  double lines;
};

/// For each size of type in style.css. The tests print a page that is full at each.
constexpr std::array<SheetDensity, 5> sheet_densities{
    {{100, 36}, {109, 40}, {119, 44.5}, {130, 49.5}, {141, 55}}};
/// From this size on, the user's texts give way before the type shrinks further.
constexpr std::size_t small_type = 3;
/// Two of the user's texts share a line if each takes less than this part of it.
constexpr double shared_line = 0.4;
/// A heading's type over the body's.
constexpr double heading_scale = 1.6;
/// So many letters are taken from the longest texts at a time.
constexpr int cutting_step = 10;
constexpr std::string_view annex_pointer = " (in full in the annex)";

/// However much room there is, no one text may crowd out the rest.
double most_letters(Prominence prominence) {
  if (prominence == Prominence::title || prominence == Prominence::heading) return 130;
  return prominence == Prominence::step || prominence == Prominence::body ? 900 : 400;
}

/// The lines that a text takes with its padding, if it is `length` lines long.
double lines_taken(Prominence prominence, double length) {
  switch (prominence) {
    case Prominence::title:
    case Prominence::heading:
      return heading_scale * std::ceil(heading_scale * length);
    case Prominence::detail:
      return 1.1 * std::ceil(length);
    case Prominence::particular:
      return length < shared_line ? 0.9 : std::ceil(length) + 0.4;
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

double width_in_letters(std::string_view text) {
  return measure_text(text, [](std::size_t /*end*/, double /*width*/) {});
}

/// The longest start of the text that is at most so wide.
std::string_view start_within(std::string_view text, double letters) {
  std::size_t kept = 0;
  // No character has more than four bytes, or is narrower than a letter.
  measure_text(text.substr(0, 4 * static_cast<std::size_t>(letters + 1)), [&](std::size_t end, double width) {
    if (width <= letters) kept = end;
  });
  return text.substr(0, kept);
}

bool is_users_text(Prominence prominence) {
  return prominence == Prominence::title || prominence == Prominence::particular;
}

/// Our own texts end after a whole sentence or, if even the first is too long, a whole word. So no figure is
/// cut.
std::string cut_to(const FittedText& fitted, double letters) {
  const std::string& text = *fitted.text;
  if (start_within(text, letters).size() == text.size()) return text;
  // An ellipsis takes up to three letters.
  const std::string_view start = start_within(text, letters - width_in_letters(annex_pointer) - 3);
  if (!is_users_text(fitted.prominence)) {
    if (const std::size_t stop = start.rfind(". "); stop != std::string_view::npos)
      return text.substr(0, stop + 1).append(annex_pointer);
    if (const std::size_t space = start.rfind(' '); space != std::string_view::npos)
      return text.substr(0, space).append("…").append(annex_pointer);
  }
  return std::string(start).append("…").append(annex_pointer);
}

/// A size of type, and the most letters left to each of the user's texts and to each of ours.
struct SheetLayout {
  std::size_t density = 0;
  double users_letters = most_letters(Prominence::particular);
  double our_letters = most_letters(Prominence::body);

  [[nodiscard]] double line() const { return sheet_densities.at(density).letters_a_line; }

  [[nodiscard]] std::string shown(const FittedText& text) const {
    double letters = is_users_text(text.prominence) ? users_letters : our_letters;
    // A title shorter than its line would save nothing.
    if (text.prominence == Prominence::title) letters = std::max(letters, line() / heading_scale);
    return cut_to(text, std::min(letters, most_letters(text.prominence)));
  }

  [[nodiscard]] bool fits(std::span<const FittedText> texts, double other_lines) const {
    double lines = other_lines;
    for (const FittedText& text : texts) {
      const std::string words = shown(text);
      const std::vector<std::string_view> parts =
          text.prominence == Prominence::body ? lines_of_answer(words) : std::vector<std::string_view>{words};
      const double label =
          text.prominence == Prominence::step ? 1.2 * static_cast<double>(text.label.size()) : 0;
      lines += lines_taken(text.prominence, (label + width_in_letters(parts[0])) / line());
      for (const std::string_view item : std::span(parts).subspan(1))
        lines += std::ceil(width_in_letters(item) / line());
    }
    return lines <= sheet_densities.at(density).lines;
  }
};

SheetLayout roomiest_layout(std::span<const FittedText> texts, double other_lines) {
  SheetLayout layout;
  for (std::size_t density = 0; density < sheet_densities.size(); ++density) {
    layout = {density};
    while (!layout.fits(texts, other_lines) && density >= small_type &&
           layout.users_letters >= shared_line * layout.line()) {
      layout.users_letters -= cutting_step;
    }
    if (layout.fits(texts, other_lines)) return layout;
  }
  while (!layout.fits(texts, other_lines) && layout.our_letters > layout.line())
    layout.our_letters -= cutting_step;
  return layout;
}

}  // namespace

std::string shortened(std::string_view text, double letters) {
  const std::string_view start = start_within(text, letters);
  return std::string(start) + (start.size() < text.size() ? "…" : "");
}

Fit fit_to_one_sheet(std::span<const FittedText> texts, double other_lines) {
  const SheetLayout layout = roomiest_layout(texts, other_lines);
  Fit fit{.density = static_cast<int>(layout.density)};
  for (const FittedText& text : texts) {
    std::string shown = layout.shown(text);
    if (shown != *text.text)
      fit.cut_texts.emplace_back(text.label, std::exchange(*text.text, std::move(shown)));
  }
  return fit;
}

}  // namespace synthwatch
