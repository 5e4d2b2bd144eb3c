#pragma once

#include "model/plots.hpp"
#include "report/html/markup.hpp"

// Plots as inline SVG. Traces differ in marker and dashes as well as in colour. Two plots fit side by side.
namespace synthwatch {

Html to_html(const Plot& plot);
Html to_html(const RowPlot& plot);
Html to_html(const std::vector<AnyPlot>& plots);

}  // namespace synthwatch
