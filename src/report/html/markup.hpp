#pragma once

#include <fmt/format.h>

#include <string>
#include <string_view>
#include <type_traits>

#include "model/passage.hpp"
#include "synthwatch/estimate.hpp"

// The parts of every page. Text enters a page only through these functions, which escape it.
namespace synthwatch {

/// A piece of a page.
struct Html {
  std::string markup;

  Html& operator+=(const Html& more) {
    markup += more.markup;
    return *this;
  }
  friend Html operator+(Html first, const Html& second) { return first += second; }
};

/// Text for an element or a quoted attribute. What could disturb the text around it (control characters,
/// changes of direction, bytes that are not UTF-8) is replaced.
Html escaped(std::string_view text);

/// Fills a pattern as `fmt::format` does, and escapes each argument that is text and not `Html`:
/// `html("<li>{}</li>", name)`.
template <class... Arguments>
Html html(const char* pattern, const Arguments&... arguments) {
  [[maybe_unused]] const auto safe = []<class Argument>(const Argument& argument) {
    if constexpr (std::is_same_v<Argument, Html>) {
      return argument.markup;
    } else if constexpr (std::is_arithmetic_v<Argument>) {
      return argument;
    } else {
      return escaped(argument).markup;
    }
  };
  return {fmt::format(fmt::runtime(pattern), safe(arguments)...)};
}

/// Sentences, with `names in backticks` and --options set as code.
Html prose(std::string_view text);
Html paragraph(std::string_view text);
/// Nothing, if there are no items.
Html bullets(const std::vector<std::string>& items);

/// A table. The last cell of a short row spans the remaining columns.
Html to_html(const Grid& grid);
/// A passage after its summary: the first paragraph, the `plots` (see plot.hpp), the rest, the grids. A long
/// grid is folded.
Html details_of(const Passage& passage, const Html& plots);
/// A section: the title, the summary and the details.
Html to_html(const Passage& passage, const Html& plots = {});

/// Opens at a click on the label. While it is shut, it is not printed.
Html folded(std::string_view label, const Html& content, bool is_open = false);
/// One entry of a list of class "terms".
Html definition(std::string_view term, const Html& meaning);

/// A whole file that loads nothing and runs nothing. The body brings its own heading.
std::string whole_page(std::string_view title, const Html& body);

/// Renders a Mustache template. A slot is placed with {{{name}}}, and {{#name}} tests that it is not empty.
Html filled(const char* mustache_template, const Named<Html>& slots);

}  // namespace synthwatch
