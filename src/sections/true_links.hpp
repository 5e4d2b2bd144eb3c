#pragma once

#include <optional>

#include "measures/links.hpp"
#include "sections/case.hpp"
#include "space/famd.hpp"

namespace synthwatch {

/// The links that the user gave, if any. Throws if they do not fit the tables.
inline std::optional<Links> true_links(const Case& audited) {
  const std::size_t release_rows = audited.release.features.rows;
  const std::size_t train_rows = audited.train.features.rows;
  if (audited.links != nullptr) return read_links(*audited.links, release_rows, train_rows);
  if (audited.options.links_in_row_order) return row_order_links(release_rows, train_rows);
  return {};
}

/// The declared generator's, or half the columns.
inline std::size_t latent_components(const Case& audited) {
  return audited.options.generator.value_or(GeneratorOptions())
      .components.value_or(default_components(audited.train.features));
}

}  // namespace synthwatch
