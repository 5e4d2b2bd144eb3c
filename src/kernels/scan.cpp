#include "kernels/scan.hpp"

#include <cassert>
#include <optional>

#include "base/parallel.hpp"
#include "base/sequences.hpp"
#include "kernels/jobs.hpp"
#include "kernels/spatial_order.hpp"

namespace synthwatch {
namespace {

constexpr std::size_t block_queries = 64;
/// Putting the base in order and in bins costs as much as it saves some hundreds of queries.
constexpr std::size_t fewest_pruned_queries = 256;
/// With more columns a byte is too coarse for the sum of their terms.
constexpr std::size_t most_sifted_columns = 128;

}  // namespace

ScanResult scan(const Points& queries, const Points& base, const ScanRequest& request) {
  assert(queries.cells.columns() == base.cells.columns() && queries.codes == base.codes);
  assert(!request.leave_each_column_out || request.term == PairTerm::gower);
  const std::size_t rows = queries.rows();
  const std::size_t skipped = request.own_rows.empty() || base.rows() == 0 ? 0 : 1;
  const std::size_t k = std::min(request.neighbours, base.rows() - skipped);
  ScanResult result{.neighbours = {{rows, k}, {rows, k}}, .counts = {rows, request.radii.size()}};
  if (request.leave_each_column_out) result.without_column.assign(queries.cells.columns(), result.neighbours);

  const bool has_many = rows >= fewest_pruned_queries;
  const bool prunes = (has_many && base.rows() > 4 * panel_rows) || base.rows() > request.most_rows;
  const Indices order = prunes ? spatial_order(queries, request.term, 4) : first_indices(rows);
  const PackedBase packed(
      base, prunes ? spatial_order(base, request.term, panel_rows) : first_indices(base.rows()));
  std::optional<Sieve> sieve;
  if (has_many && packed.tiles() > 2 && base.cells.columns() <= most_sifted_columns)
    sieve.emplace(base, packed);
  const ScanJob job{queries, packed, request, prunes, sieve ? &*sieve : nullptr, result};
  // A larger block reads the base from memory less often, but the threads need many blocks to share.
  const std::size_t block = rows >= 128 * block_queries ? 4 * block_queries : block_queries;
  parallel_blocks(rows, block, [&](std::size_t begin, std::size_t end) {
    scan_queries(job, std::span(order).subspan(begin, end - begin));
  });
  return result;
}

Neighbours nearest(const Points& queries, const Points& base, std::size_t k, PairTerm term) {
  return scan(queries, base, {.term = term, .neighbours = k}).neighbours;
}

Neighbours nearest_others(const Points& points, std::size_t k, PairTerm term) {
  const Indices own_rows = first_indices(points.rows());
  return scan(points, points, {.term = term, .neighbours = k, .own_rows = own_rows}).neighbours;
}

}  // namespace synthwatch
