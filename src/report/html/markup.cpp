#include "report/html/markup.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <kainjow/mustache.hpp>

#include "report/html/templates.hpp"

namespace synthwatch {
namespace {

/// About a printed page. Longer tables are folded, so that a report on 200 columns reads like one on 20.
constexpr std::size_t most_rows_in_place = 45;

bool changes_direction(utf8proc_int32_t letter) {
  return (letter >= 0x202a && letter <= 0x202e) || (letter >= 0x2066 && letter <= 0x2069);
}

/// The length of the `name` or the --option that starts at `place`, or 0.
std::size_t code_length(std::string_view text, std::size_t place) {
  if (place > 0 && text[place - 1] != ' ' && text[place - 1] != '(') return 0;
  const std::string_view rest = text.substr(place);
  if (rest.starts_with("--")) {
    const std::size_t end = std::min(rest.find_first_not_of("abcdefghijklmnopqrstuvwxyz-"), rest.size());
    return end > 2 ? end : 0;
  }
  if (!rest.starts_with('`')) return 0;
  const std::size_t end = rest.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_- ", 1);
  return end != std::string_view::npos && end > 1 && rest[end] == '`' ? end + 1 : 0;
}

/// A figure stays on one line, and so does its interval, which is set fainter.
Html cell_content(std::string_view text) {
  const std::size_t interval = text.find(" (");
  const auto is_figure = [](std::string_view part) {
    return part.find_first_not_of("0123456789.,%<>-() to") == std::string_view::npos;
  };
  if (!is_figure(text)) return prose(text);
  if (interval == std::string_view::npos) return html("<span class=\"figure\">{}</span>", text);
  return html("<span class=\"figure\">{}</span> <span class=\"figure faint\">{}</span>",
              text.substr(0, interval), text.substr(interval + 1));
}

Html table_row(const std::vector<std::string>& row, std::size_t columns) {
  Html cells;
  for (std::size_t i = 0; i < row.size(); ++i) {
    if (i == 0) {
      cells += html("<th scope=\"row\">{}</th>", row[i]);
    } else if (i + 1 == row.size() && row.size() < columns) {
      cells += html("<td colspan=\"{}\">{}</td>", columns - i, prose(row[i]));
    } else {
      cells += html("<td>{}</td>", cell_content(row[i]));
    }
  }
  return html("<tr>{}</tr>\n", cells);
}

}  // namespace

Html escaped(std::string_view text) {
  std::string clean;
  while (!text.empty()) {
    utf8proc_int32_t letter = 0;
    const utf8proc_ssize_t length =
        utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &letter);
    if (length < 0 || changes_direction(letter)) {
      clean += "\uFFFD";
    } else {
      clean += utf8proc_category(letter) == UTF8PROC_CATEGORY_CC ? " " : text.substr(0, length);
    }
    text.remove_prefix(std::max<utf8proc_ssize_t>(length, 1));
  }
  return {kainjow::mustache::html_escape(clean)};
}

Html prose(std::string_view text) {
  Html set;
  std::size_t done = 0;
  for (std::size_t place = 0; place < text.size(); ++place) {
    const std::size_t length = code_length(text, place);
    if (length == 0) continue;
    const std::size_t mark = text[place] == '`' ? 1 : 0;
    set += html("{}<code>{}</code>", text.substr(done, place - done),
                text.substr(place + mark, length - 2 * mark));
    done = place + length;
    place = done - 1;
  }
  return set + escaped(text.substr(done));
}

Html paragraph(std::string_view text) {
  return html("<p>{}</p>\n", prose(text));
}

Html bullets(const std::vector<std::string>& items) {
  Html list;
  for (const std::string& item : items) list += html("<li>{}</li>\n", prose(item));
  return items.empty() ? list : html("<ul>\n{}</ul>\n", list);
}

Html to_html(const Grid& grid) {
  if (grid.rows.empty()) return {};
  Html header;
  for (const std::string& name : grid.header) header += html("<th scope=\"col\">{}</th>", name);
  Html rows;
  for (const std::vector<std::string>& row : grid.rows) rows += table_row(row, grid.header.size());
  return html("<div class=\"grid\"><table>\n<thead><tr>{}</tr></thead>\n<tbody>\n{}</tbody></table></div>\n",
              header, rows);
}

Html details_of(const Passage& passage, const Html& plots) {
  Html body;
  if (!passage.paragraphs.empty()) body += paragraph(passage.paragraphs[0]);
  if (!plots.markup.empty()) body += html("<div class=\"plots\">\n{}</div>\n", plots);
  for (std::size_t i = 1; i < passage.paragraphs.size(); ++i) body += paragraph(passage.paragraphs[i]);
  for (const Grid& grid : passage.grids) {
    body += grid.rows.size() > most_rows_in_place
                ? folded(fmt::format("All {} rows by {}", grid.rows.size(), grid.header.at(0)), to_html(grid))
                : to_html(grid);
  }
  return body;
}

Html to_html(const Passage& passage, const Html& plots) {
  return html(
      "<section>\n<h2>{}</h2>\n{}{}</section>\n", passage.title,
      passage.summary.empty() ? Html() : html("<p class=\"summary\">{}</p>\n", prose(passage.summary)),
      details_of(passage, plots));
}

Html folded(std::string_view label, const Html& content, bool is_open) {
  return html("<details{}><summary>{}</summary>\n{}</details>\n", is_open ? " open" : "", label, content);
}

Html definition(std::string_view term, const Html& meaning) {
  return html("<div><dt>{}</dt><dd>{}</dd></div>\n", term, meaning);
}

std::string whole_page(std::string_view title, const Html& body) {
  return filled(templates::page_html,
                {{"title", escaped(title)}, {"style", {templates::style_css}}, {"body", body}})
      .markup;
}

Html filled(const char* mustache_template, const Named<Html>& slots) {
  kainjow::mustache::data values;
  for (const auto& [name, slot] : slots) {
    if (!slot.markup.empty()) values.set(name, slot.markup);
  }
  return {kainjow::mustache::mustache(mustache_template).render(values)};
}

}  // namespace synthwatch
