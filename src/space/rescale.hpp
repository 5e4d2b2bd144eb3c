#pragma once

#include <optional>
#include <span>

#include "table/frame.hpp"

namespace synthwatch {

/// The release with each column of numbers that is off the scale of `real` moved onto it, rank for rank. That
/// undoes another unit, z-scores and codes counted from 1. Returns nothing if no column is off.
std::optional<Frame> onto_scale_of(const Frame& real, const Frame& release);

/// A real row, and a release row that may be its copy.
struct RowMatch {
  std::size_t real = 0;
  std::size_t release = 0;
};

/// Ranks put a column back only roughly, since the tables are different samples. If a change of unit was
/// linear, then the cells of true copies lie on that line, however many of the `matches` are wrong. This
/// replaces each column of `rescaled` for which it finds such a line, and returns whether it found any.
bool straighten_scales(const Frame& real, const Frame& release, std::span<const RowMatch> matches,
                       Frame& rescaled);

}  // namespace synthwatch
