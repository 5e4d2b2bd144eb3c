#include "report/html/plot.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "report/html/scale.hpp"

namespace synthwatch {
namespace {

// Lengths are in the drawing's units, which are about a pixel on a desktop's screen.
constexpr double plot_width = 400;
constexpr double right_margin = 18;
constexpr double top_margin = 10;
/// Holds the ticks and the title of the x axis.
constexpr double bottom_margin = 42;
/// Generous, since the reader's font is unknown.
constexpr double letter_width = 6.8;
constexpr double text_height = 13;
/// Between the estimates of one row.
constexpr double lane_height = 8;
constexpr std::size_t longest_label_line = 24;

/// Paths around the current point: a disc, a square, a triangle and a diamond. The stylesheet has six looks.
constexpr std::array marker_paths{"m-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0", "m-3-3h6v6h-6z",
                                  "m0-4 4 7h-8z", "m0-4.5 4.5 4.5-4.5 4.5-4.5-4.5z"};
constexpr std::size_t trace_looks = 6;

/// The offset at which each character starts.
std::vector<std::size_t> letter_starts(std::string_view text) {
  std::vector<std::size_t> starts;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if ((text[i] & 0xc0) != 0x80) starts.push_back(i);
  }
  return starts;
}

double text_width(std::string_view text) {
  return letter_width * static_cast<double>(letter_starts(text).size());
}

/// One line or two. What does not fit is cut from the middle, since related columns often differ only at the
/// end.
std::vector<std::string> label_lines(const std::string& name) {
  const std::vector<std::size_t> starts = letter_starts(name);
  if (starts.size() <= longest_label_line) return {name};
  const std::size_t first_ends = starts[longest_label_line];
  const std::size_t last_starts = starts[starts.size() - longest_label_line];
  if (last_starts > first_ends)
    return {name.substr(0, first_ends), "…" + name.substr(starts[starts.size() - longest_label_line + 1])};
  for (const char* separator : {", ", " ", "_"}) {
    const std::size_t found = name.rfind(separator, first_ends - 1);
    if (found != std::string::npos && found + 1 >= last_starts)
      return {name.substr(0, found + 1), name.substr(found + 1)};
  }
  return {name.substr(0, first_ends), name.substr(first_ends)};
}

/// How far item `i` of `count` lies from their middle.
double from_middle(std::size_t i, std::size_t count) {
  return static_cast<double>(i) - static_cast<double>(count - 1) / 2;
}

Html svg_text(double x, double y, const char* anchor, std::string_view text) {
  return html("<text x=\"{:.1f}\" y=\"{:.1f}\" text-anchor=\"{}\">{}</text>", x, y, anchor, text);
}

Html svg_line(const char* role, double x1, double y1, double x2, double y2) {
  return html("<path class=\"{}\" d=\"M{:.1f} {:.1f}L{:.1f} {:.1f}\"/>", role, x1, y1, x2, y2);
}

Html svg_marker(std::size_t look, double x, double y) {
  return html("<path class=\"marker\" d=\"M{:.1f} {:.1f}{}\"/>", x, y,
              marker_paths.at(look % marker_paths.size()));
}

Html svg_bar(double x, double y, double width, double height) {
  return html("<rect class=\"marker\" x=\"{:.1f}\" y=\"{:.1f}\" width=\"{:.1f}\" height=\"{:.1f}\"/>", x, y,
              width, height);
}

Html in_look(std::size_t look, const Html& shapes) {
  return html("<g class=\"look{}\">{}</g>\n", look % trace_looks, shapes);
}

Html legend_entry(std::string_view name, PlotMark mark, std::size_t look) {
  if (name.empty()) return {};
  Html sample;
  if (mark == PlotMark::guide) sample = svg_line("guide", 0, 6, 26, 6);
  if (mark == PlotMark::line || mark == PlotMark::joined_points) sample = svg_line("line", 0, 6, 26, 6);
  if (mark == PlotMark::points || mark == PlotMark::joined_points) sample += svg_marker(look, 13, 6);
  if (mark == PlotMark::bars) sample = svg_bar(8, 1, 10, 10);
  return html("<span><svg viewBox=\"0 0 26 12\" aria-hidden=\"true\">{}</svg>{}</span>",
              in_look(look, sample), name);
}

Html x_axis(const PlotScale& x, const std::string& title, double bottom) {
  Html axis;
  for (const auto& [label, value] : x.ticks()) {
    axis += svg_line("rule", x.place(value), top_margin, x.place(value), bottom);
    axis += svg_text(x.place(value), bottom + 16, "middle", label);
  }
  // A long title would run off a narrow axis.
  const double middle = std::min((x.start() + x.end()) / 2, x.end() + right_margin - text_width(title) / 2);
  return axis + svg_line("axis", x.start(), bottom, x.end(), bottom) +
         svg_text(middle, bottom + 35, "middle", title);
}

Html y_axis(const PlotScale& y, const std::string& title, const PlotScale& x) {
  Html axis;
  for (const auto& [label, value] : y.ticks()) {
    axis += svg_line("rule", x.start(), y.place(value), x.end(), y.place(value));
    axis += svg_text(x.start() - 6, y.place(value) + 4, "end", label);
  }
  return axis + html("<g transform=\"rotate(-90)\">{}</g>\n",
                     svg_text(-(y.start() + y.end()) / 2, 12, "middle", title));
}

Html plot_figure(const std::string& title, const std::string& caption, const Html& legend, double width,
                 double height, const Html& drawing) {
  return html(
      "<figure{0}><h3>{1}</h3>\n<div class=\"legend\">{2}</div>\n<svg viewBox=\"0 0 {3} {4}\" role=\"img\" "
      "aria-label=\"{1}\">\n{5}</svg>\n<figcaption>{6}</figcaption></figure>\n",
      width > plot_width ? html(" class=\"wide\"") : Html(), title, legend, width, height, drawing,
      prose(caption));
}

Html trace_line(const PlotTrace& trace, const PlotScale& x, const PlotScale& y) {
  Html corners;
  for (const PlotPoint& point : trace.points)
    corners += html("{:.1f},{:.1f} ", x.place(point.x.value), y.place(point.y.value));
  return html("<polyline class=\"{}\" points=\"{}\"/>", trace.mark == PlotMark::guide ? "guide" : "line",
              corners);
}

Html trace_points(const PlotTrace& trace, std::size_t look, const PlotScale& x, const PlotScale& y) {
  Html shapes;
  for (const auto& [across, up, label] : trace.points) {
    const double at_x = x.place(across.value);
    const double at_y = y.place(up.value);
    if (across.high > across.low)
      shapes += svg_line("whisker", x.place(across.low), at_y, x.place(across.high), at_y);
    if (up.high > up.low) shapes += svg_line("whisker", at_x, y.place(up.low), at_x, y.place(up.high));
    shapes += svg_marker(look, at_x, at_y);
  }
  return shapes;
}

/// The trace is number `position` of the `count` that stand side by side.
Html trace_bars(const PlotTrace& trace, std::size_t position, std::size_t count, const PlotScale& x,
                const PlotScale& y) {
  const double spacing = trace.points.size() > 1
                             ? std::abs(x.place(trace.points[1].x.value) - x.place(trace.points[0].x.value))
                             : (x.end() - x.start()) / 2;
  const double width = 0.8 * spacing / static_cast<double>(count);
  Html shapes;
  for (const PlotPoint& point : trace.points) {
    const double top = y.place(point.y.value);
    shapes += svg_bar(x.place(point.x.value) + (from_middle(position, count) - 0.4) * width, top, 0.8 * width,
                      y.start() - top);
  }
  return shapes;
}

/// Each label takes the first corner of its point that is inside the plot and free of other labels.
Html point_labels(const Plot& plot, const PlotScale& x, const PlotScale& y) {
  struct Box {
    double left, baseline, width;
  };
  std::vector<Box> taken;
  const auto is_free = [&](const Box& box) {
    return box.left >= x.start() && box.left + box.width <= x.end() + right_margin &&
           box.baseline >= text_height && box.baseline <= y.start() &&
           std::ranges::none_of(taken, [&](const Box& other) {
             return std::abs(box.baseline - other.baseline) < text_height &&
                    box.left < other.left + other.width && other.left < box.left + box.width;
           });
  };
  Html labels;
  for (const PlotTrace& trace : plot.traces) {
    for (const auto& [across, up, label] : trace.points) {
      if (label.empty()) continue;
      const double width = text_width(label);
      const double right = x.place(across.value) + 5;
      const double above = y.place(up.value) - 5;
      const std::array<Box, 4> corners{{{right, above, width},
                                        {right, above + 19, width},
                                        {right - 10 - width, above, width},
                                        {right - 10 - width, above + 19, width}}};
      const auto corner = std::ranges::find_if(corners, is_free);
      if (corner == corners.end()) continue;
      taken.push_back(*corner);
      labels += svg_text(corner->left, corner->baseline, "start", label);
    }
  }
  return labels;
}

}  // namespace

Html to_html(const Plot& plot) {
  const double width = plot.is_wide ? 2 * plot_width : plot_width;
  const double bottom = plot.is_wide ? 340 : 230;
  std::vector<Estimate> across;
  std::vector<Estimate> up;
  for (const PlotTrace& trace : plot.traces) {
    for (const PlotPoint& point : trace.points) {
      across.push_back(point.x);
      up.push_back(point.y);
    }
  }
  const PlotScale x(plot.x, across, 58, width - right_margin);
  const PlotScale y(plot.y, up, bottom, top_margin);

  Html drawing = y_axis(y, plot.y.title, x) + x_axis(x, plot.x.title, bottom);
  Html legend;
  const auto bar_traces = std::ranges::count(plot.traces, PlotMark::bars, &PlotTrace::mark);
  std::size_t bars_drawn = 0;
  std::size_t look = 0;
  for (const PlotTrace& trace : plot.traces) {
    const bool has_points = trace.mark == PlotMark::points || trace.mark == PlotMark::joined_points;
    Html shapes;
    if (trace.mark == PlotMark::bars) {
      shapes = trace_bars(trace, bars_drawn++, bar_traces, x, y);
    } else if (trace.mark != PlotMark::points) {
      shapes = trace_line(trace, x, y);
    }
    if (has_points) shapes += trace_points(trace, look, x, y);
    drawing += in_look(look, shapes);
    legend += legend_entry(trace.name, trace.mark, look);
    if (trace.mark != PlotMark::guide) ++look;
  }
  return plot_figure(plot.title, plot.caption, legend, width, bottom + bottom_margin,
                     drawing + point_labels(plot, x, y));
}

Html to_html(const RowPlot& plot) {
  std::vector<Estimate> values;
  if (plot.chance) values.push_back(exactly(*plot.chance));
  double label_width = 0;
  double row_height = 20;
  for (const auto& [name, estimates] : plot.rows) {
    values.insert(values.end(), estimates.begin(), estimates.end());
    const std::vector<std::string> lines = label_lines(name);
    for (const std::string& line : lines) label_width = std::max(label_width, text_width(line));
    row_height = std::max({row_height, 4 + text_height * static_cast<double>(lines.size()),
                           4 + lane_height * static_cast<double>(estimates.size())});
  }
  const double bottom = top_margin + row_height * static_cast<double>(plot.rows.size());
  const PlotScale x(plot.x, values, label_width + 14, plot_width - right_margin);

  // Shares without intervals are easier to compare as bars.
  const bool as_bars =
      plot.x.low == 0 && !plot.chance &&
      std::ranges::all_of(values, [](const Estimate& value) { return value.low == value.high; });
  const auto shapes_of = [&](const Estimate& figure, std::size_t look, double y) {
    const double thickness = lane_height - 2;
    if (as_bars) return svg_bar(x.start(), y - thickness / 2, x.place(figure.value) - x.start(), thickness);
    return svg_line("whisker", x.place(figure.low), y, x.place(figure.high), y) +
           svg_marker(look, x.place(figure.value), y);
  };

  Html drawing = x_axis(x, plot.x.title, bottom);
  if (plot.chance)
    drawing += svg_line("guide", x.place(*plot.chance), top_margin, x.place(*plot.chance), bottom);
  double middle = top_margin + row_height / 2;
  for (const auto& [name, estimates] : plot.rows) {
    const std::vector<std::string> lines = label_lines(name);
    for (std::size_t i = 0; i < lines.size(); ++i)
      drawing +=
          svg_text(x.start() - 10, middle + 4 + text_height * from_middle(i, lines.size()), "end", lines[i]);
    drawing += svg_line("rule", x.start(), middle - row_height / 2, x.end(), middle - row_height / 2);
    for (std::size_t i = 0; i < estimates.size(); ++i) {
      const double y = middle + lane_height * from_middle(i, estimates.size());
      drawing += in_look(i, shapes_of(estimates[i], i, y));
    }
    middle += row_height;
  }
  Html legend;
  for (std::size_t i = 0; i < plot.legend.size(); ++i)
    legend += legend_entry(plot.legend[i], as_bars ? PlotMark::bars : PlotMark::points, i);
  if (plot.chance) legend += legend_entry("chance", PlotMark::guide, 0);
  return plot_figure(plot.title, plot.caption, legend, plot_width, bottom + bottom_margin, drawing);
}

Html to_html(const std::vector<AnyPlot>& plots) {
  Html figures;
  for (const AnyPlot& plot : plots) figures += std::visit([](const auto& any) { return to_html(any); }, plot);
  return figures;
}

}  // namespace synthwatch
