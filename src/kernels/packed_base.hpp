#pragma once

#include <cstdint>
#include <vector>

#include "base/sequences.hpp"
#include "kernels/scan.hpp"

namespace synthwatch {

/// Base rows are stored in panels, each column by column. A panel is a whole number of vectors everywhere.
inline constexpr std::size_t panel_rows = 64;
inline constexpr std::size_t tile_panels = 16;
inline constexpr std::size_t tile_rows = tile_panels * panel_rows;

struct alignas(64) PanelColumn {
  float cells[panel_rows];
};

struct alignas(64) PanelRows {
  std::int32_t rows[panel_rows];
};

/// Boxes come in sets: the panels of a tile, as many tiles, or the bins of a sieve.
inline constexpr std::size_t set_boxes = tile_panels;

/// The range of one column in each box of a set.
struct alignas(64) BoxColumn {
  float low[set_boxes];
  float high[set_boxes];
};

/// The base of a scan as the vector code reads it.
class PackedBase {
 public:
  /// `order` has every row of `base`.
  PackedBase(const Points& base, const Indices& order);

  [[nodiscard]] std::size_t size() const { return places_.size(); }
  [[nodiscard]] std::size_t panels() const { return rows_.size(); }
  [[nodiscard]] std::size_t tiles() const { return (panels() + tile_panels - 1) / tile_panels; }

  /// The panel's columns. The last row fills the places past it.
  [[nodiscard]] const PanelColumn* panel(std::size_t panel) const { return cells_.data() + panel * width_; }
  /// The base row in each of its places.
  [[nodiscard]] const std::int32_t* rows(std::size_t panel) const { return rows_[panel].rows; }
  /// The boxes of the tile's panels.
  [[nodiscard]] const BoxColumn* panel_boxes(std::size_t tile) const {
    return panel_boxes_.data() + tile * width_;
  }
  /// The boxes of the set of tiles that begins with this one.
  [[nodiscard]] const BoxColumn* tile_boxes(std::size_t first_tile) const {
    return tile_boxes_.data() + first_tile / set_boxes * width_;
  }
  [[nodiscard]] std::size_t place_of(std::size_t row) const { return places_[row]; }

 private:
  void pack_panel(std::size_t panel, const Points& base, std::span<const std::size_t> rows);

  std::size_t width_;
  std::vector<PanelRows> rows_;
  std::vector<PanelColumn> cells_;
  std::vector<BoxColumn> panel_boxes_;
  std::vector<BoxColumn> tile_boxes_;
  std::vector<std::uint32_t> places_;
};

}  // namespace synthwatch
