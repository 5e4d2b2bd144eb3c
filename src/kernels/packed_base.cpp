#include "kernels/packed_base.hpp"

#include "base/parallel.hpp"

namespace synthwatch {

PackedBase::PackedBase(const Points& base, const Indices& order)
    : width_(base.cells.columns()),
      rows_((base.rows() + panel_rows - 1) / panel_rows),
      cells_(panels() * width_),
      panel_boxes_(tiles() * width_),
      tile_boxes_((tiles() + set_boxes - 1) / set_boxes * width_),
      places_(base.rows()) {
  parallel_blocks(panels(), 8 * tile_panels, [&](std::size_t begin, std::size_t end) {
    for (std::size_t panel = begin; panel < end; ++panel) {
      const std::size_t first = panel * panel_rows;
      pack_panel(panel, base, std::span(order).subspan(first, std::min(panel_rows, order.size() - first)));
    }
  });
  for (std::size_t tile = 0; tile < tiles(); ++tile) {
    const std::size_t count = std::min(tile_panels, panels() - tile * tile_panels);
    for (std::size_t column = 0; column < width_; ++column) {
      const BoxColumn& parts = panel_boxes(tile)[column];
      BoxColumn& box = tile_boxes_[tile / set_boxes * width_ + column];
      box.low[tile % set_boxes] = *std::min_element(parts.low, parts.low + count);
      box.high[tile % set_boxes] = *std::max_element(parts.high, parts.high + count);
    }
  }
}

void PackedBase::pack_panel(std::size_t panel, const Points& base, std::span<const std::size_t> rows) {
  PanelColumn* columns = cells_.data() + panel * width_;
  for (std::size_t lane = 0; lane < panel_rows; ++lane) {
    const std::size_t row = rows[std::min(lane, rows.size() - 1)];
    if (lane < rows.size()) places_[row] = static_cast<std::uint32_t>(panel * panel_rows + lane);
    rows_[panel].rows[lane] = static_cast<std::int32_t>(row);
    const float* cells = base.cells.row(row).data();
    for (std::size_t column = 0; column < width_; ++column) columns[column].cells[lane] = cells[column];
  }
  for (std::size_t column = 0; column < width_; ++column) {
    // Folding in halves lets the compiler use vectors.
    PanelColumn low = columns[column];
    PanelColumn high = low;
#pragma GCC unroll 6
    for (std::size_t half = panel_rows / 2; half > 0; half /= 2) {
      for (std::size_t i = 0; i < half; ++i) {
        low.cells[i] = std::min(low.cells[i], low.cells[i + half]);
        high.cells[i] = std::max(high.cells[i], high.cells[i + half]);
      }
    }
    BoxColumn& box = panel_boxes_[panel / tile_panels * width_ + column];
    box.low[panel % tile_panels] = low.cells[0];
    box.high[panel % tile_panels] = high.cells[0];
  }
}

}  // namespace synthwatch
