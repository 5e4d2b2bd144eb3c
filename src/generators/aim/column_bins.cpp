#include "generators/aim/column_bins.hpp"

#include <cmath>

#include "generators/aim/binned_table.hpp"

namespace synthwatch {
namespace {

/// A count is taken for real above so many standard deviations of noise, where a false one would show:
/// missing values in a complete column, or a heap on the lower bound. Noise gets there once in 4,000.
constexpr double sure_count = 3.5;
/// A piece is cut into at most so many parts at once, each with about so many standard deviations of rows.
constexpr double most_parts = 16;
constexpr double rows_in_a_part = 4;
/// A part is kept if its count reaches this share of the largest that noise would give. More cuts real tails
/// off.
constexpr double share_of_ceiling = 0.7;
/// A piece with less than this share of the rows is fine enough.
constexpr double finest_share = 1.0 / 200;
/// With those for the rare levels and for missing values, a bin's number fits a byte.
constexpr std::size_t most_common_levels = 250;

std::size_t piece_of(std::span<const Piece> pieces, std::int64_t place) {
  return std::ranges::lower_bound(pieces, place, {}, &Piece::last) - pieces.begin();
}

std::vector<double> measure_pieces(std::span<const Piece> pieces, std::span<const std::int64_t> places,
                                   double rho, Accountant& accountant) {
  std::vector<std::uint32_t> counts(pieces.size());
  for (const std::int64_t place : places) ++counts[piece_of(pieces, place)];
  return accountant.measure(counts, rho);
}

/// About the largest of so many counts of pure noise.
double noise_ceiling(double noise, std::size_t counts) {
  return noise * std::sqrt(2 * std::log(static_cast<double>(counts)));
}

double rows_if_sure(double count, double noise) {
  return count > sure_count * noise ? count : 0;
}

double width_of(const Piece& piece) {
  return static_cast<double>(piece.last - piece.first + 1);
}

/// Appends the piece in as many even parts as its rows can fill.
void cut_piece(const Piece& piece, double noise, double fewest, std::vector<Piece>& parts) {
  const std::int64_t width = piece.last - piece.first + 1;
  const auto wanted =
      static_cast<std::int64_t>(std::clamp(piece.rows / (rows_in_a_part * noise), fewest, most_parts));
  const std::int64_t count = std::min(wanted, width);
  for (std::int64_t i = 0; i < count; ++i)
    parts.push_back({piece.first + width * i / count, piece.first + width * (i + 1) / count - 1});
}

/// Shares a piece's rows among its parts. Those that noise could explain get none, lest wild values be made
/// up.
void share_rows(double rows, std::span<Piece> parts, std::span<const double> counts, double noise) {
  const double floor = share_of_ceiling * noise_ceiling(noise, parts.size());
  const bool any_stands_out = std::ranges::max(counts) > floor;
  double sum = 0;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    parts[i].rows = !any_stands_out ? width_of(parts[i]) : counts[i] > floor ? counts[i] : 0;
    sum += parts[i].rows;
  }
  for (Piece& part : parts) part.rows *= rows / sum;
}

/// The first histogram. The lower bound is counted apart, since many columns have a heap of zeros.
std::vector<Piece> first_pieces(std::span<const std::int64_t> places, std::int64_t last,
                                const BinningPlan& plan, Accountant& accountant) {
  const double noise = noise_for(plan.rho);
  std::vector<Piece> pieces{{no_place, no_place}, {0, 0}};
  if (last > 0) cut_piece({1, last, plan.rows}, noise, 2, pieces);
  std::vector<double> counts = measure_pieces(pieces, places, plan.rho, accountant);
  if (last > 0 && width_of(pieces[2]) > 1 && rows_if_sure(counts[1], noise) == 0) {
    pieces[2].first = 0;
    counts[2] += counts[1];
    pieces.erase(pieces.begin() + 1);
    counts.erase(counts.begin() + 1);
  }
  pieces[0].rows = rows_if_sure(counts[0], noise);
  share_rows(std::max(plan.rows - pieces[0].rows, noise), std::span(pieces).subspan(1),
             std::span(counts).subspan(1), noise);
  return pieces;
}

/// Cuts up the pieces that hold many rows. False, at no cost, if there are none.
bool refine_pieces(std::vector<Piece>& pieces, std::span<const std::int64_t> places, const BinningPlan& plan,
                   Accountant& accountant) {
  const double noise = noise_for(plan.rho);
  std::vector<Piece> parts;
  Indices starts;
  for (const Piece& piece : pieces) {
    starts.push_back(parts.size());
    if (piece.rows < finest_share * plan.rows) {
      parts.push_back(piece);
    } else {
      cut_piece(piece, noise, 1, parts);
    }
  }
  if (parts.size() == pieces.size()) return false;
  starts.push_back(parts.size());
  const std::vector<double> counts = measure_pieces(parts, places, plan.rho, accountant);
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    const std::size_t count = starts[i + 1] - starts[i];
    share_rows(pieces[i].rows, std::span(parts).subspan(starts[i], count),
               std::span(counts).subspan(starts[i], count), noise);
  }
  pieces = std::move(parts);
  return true;
}

/// Joins neighbours, always those whose rows would move least, until few enough bins are left and none is
/// empty.
void join_pieces(std::span<Piece> pieces, std::size_t bins) {
  struct Run {
    std::size_t start;
    double rows;
    double centre;
  };
  auto runs = tabulate(pieces.size(), [&](std::size_t i) {
    return Run{i, pieces[i].rows, static_cast<double>(pieces[i].first) + width_of(pieces[i]) / 2};
  });
  const auto cost = [&](std::size_t i) {
    const double product = runs[i].rows * runs[i + 1].rows;
    const double distance = runs[i + 1].centre - runs[i].centre;
    // The root makes bins nearer to equal in rows than to equal in width.
    return product == 0 ? 0 : product / (runs[i].rows + runs[i + 1].rows) * std::sqrt(distance);
  };
  while (runs.size() > 1) {
    const std::size_t i = std::ranges::min(first_indices(runs.size() - 1), {}, cost);
    if (runs.size() <= bins && cost(i) > 0) break;
    const Run next = runs[i + 1];
    runs[i].rows += next.rows;
    if (next.rows > 0) runs[i].centre = std::lerp(runs[i].centre, next.centre, next.rows / runs[i].rows);
    runs.erase(runs.begin() + static_cast<std::ptrdiff_t>(i) + 1);
  }
  for (std::size_t i = 0, bin = 0; i < pieces.size(); ++i) {
    if (bin + 1 < runs.size() && runs[bin + 1].start == i) ++bin;
    pieces[i].bin = static_cast<std::uint8_t>(bin);
  }
}

/// Adds up the bins. Missing values get one of their own or, if too few to show, go with the commonest
/// values.
ColumnBins finish_bins(std::vector<Piece> pieces, double noise) {
  std::vector<double> rows;
  for (const Piece& piece : std::span(pieces).subspan(1)) {
    rows.resize(std::max<std::size_t>(rows.size(), piece.bin + 1));
    rows[piece.bin] += piece.rows;
  }
  const bool has_missing = pieces[0].rows > 0;
  pieces[0].bin =
      static_cast<std::uint8_t>((has_missing ? rows.end() : std::ranges::max_element(rows)) - rows.begin());
  if (has_missing) rows.push_back(pieces[0].rows);
  return {std::move(pieces), std::move(rows), noise};
}

}  // namespace

ColumnBins bin_levels(std::span<const std::int64_t> places, std::size_t levels, const BinningPlan& plan,
                      Accountant& accountant) {
  const double noise = noise_for(plan.rho);
  auto pieces = tabulate(levels + 1, [](std::size_t i) {
    return Piece{static_cast<std::int64_t>(i) - 1, static_cast<std::int64_t>(i) - 1};
  });
  const std::vector<double> counts = measure_pieces(pieces, places, plan.rho, accountant);
  pieces[0].rows = rows_if_sure(counts[0], noise);
  Indices order = tabulate(levels, [](std::size_t i) { return i + 1; });
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t i) { return counts[i]; });
  std::size_t common = 0;
  while (common < std::min(levels, most_common_levels) &&
         counts[order[common]] > noise_ceiling(noise, levels))
    ++common;
  // Cutting off negative counts inflates the rare levels, so they are scaled back to their plain sum.
  double rare_rows = 0;
  double inflated = 0;
  for (std::size_t rank = 0; rank < levels; ++rank) {
    Piece& piece = pieces[order[rank]];
    piece.bin = static_cast<std::uint8_t>(std::min(rank, common));
    piece.rows = std::max(counts[order[rank]], noise / static_cast<double>(levels));
    if (rank < common) continue;
    rare_rows += counts[order[rank]];
    inflated += piece.rows;
  }
  for (const std::size_t i : std::span(order).subspan(common))
    pieces[i].rows *= std::max(rare_rows, noise / 2) / inflated;
  return finish_bins(std::move(pieces), noise);
}

ColumnBins bin_numbers(std::span<const std::int64_t> places, std::int64_t last, const BinningPlan& plan,
                       Accountant& accountant) {
  std::vector<Piece> pieces = first_pieces(places, last, plan, accountant);
  std::size_t histograms = 1;
  while (histograms < most_histograms && refine_pieces(pieces, places, plan, accountant)) ++histograms;
  join_pieces(std::span(pieces).subspan(1), plan.bins);
  // A bin adds up a few pieces, and the rows of each were shared out more than once.
  return finish_bins(std::move(pieces), 2 * noise_for(plan.rho));
}

std::vector<std::uint8_t> bins_of_places(const ColumnBins& bins, std::span<const std::int64_t> places) {
  return tabulate(places.size(),
                  [&](std::size_t row) { return bins.pieces[piece_of(bins.pieces, places[row])].bin; });
}

std::vector<std::int64_t> draw_places(const ColumnBins& bins, std::span<const std::uint8_t> bin_of_row,
                                      Random& random) {
  std::vector<std::vector<const Piece*>> pieces(bins.rows.size());
  std::vector<std::vector<double>> weights(bins.rows.size());
  for (const Piece& piece : bins.pieces) {
    if (piece.rows == 0) continue;
    pieces[piece.bin].push_back(&piece);
    weights[piece.bin].push_back(piece.rows);
  }
  const std::vector<std::uint32_t> drawn = deal_outcomes(
      std::vector<std::uint32_t>(bin_of_row.begin(), bin_of_row.end()), weights.size(),
      [&](std::size_t bin) { return std::span<const double>(weights[bin]); }, random);
  return tabulate(drawn.size(), [&](std::size_t row) {
    const Piece& piece = *pieces[bin_of_row[row]][drawn[row]];
    return piece.first + static_cast<std::int64_t>(random.below(piece.last - piece.first + 1));
  });
}

}  // namespace synthwatch
