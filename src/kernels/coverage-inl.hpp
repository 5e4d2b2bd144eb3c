// The inner loops of `count_covered`. Included once for each instruction set.

HWY_BEFORE_NAMESPACE();
namespace synthwatch::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Bytes = hn::CappedTag<std::uint8_t, byte_columns>;

/// Adds one window to the tallies, in the vector of columns from `lane` on.
HWY_INLINE void tally_window(const CoverageRequest& request, const Window& window, std::size_t lane,
                             ByteRow* tally) {
  constexpr Bytes bytes;
  const auto own = hn::Load(bytes, request.rows[window.row].cells + lane);
  auto nearest = hn::Set(bytes, UINT8_MAX);
  const auto visit = [&](std::size_t from, std::size_t to) HWY_ATTR {
    for (std::size_t place = from; place < to; ++place) {
      if (request.order[place] == window.row) continue;
      const auto other = hn::Load(bytes, request.rows[request.order[place]].cells + lane);
      nearest = hn::Min(nearest, hn::Or(hn::SaturatedSub(own, other), hn::SaturatedSub(other, own)));
    }
  };
  std::size_t begin = window.begin;
  std::size_t end = window.begin;
  for (const std::size_t reach : request.reaches) {
    const std::size_t wider_begin = window.begin - std::min<std::size_t>(window.begin, reach);
    const std::size_t wider_end = std::min(window.end + reach, request.order.size());
    visit(wider_begin, begin);
    visit(end, wider_end);
    begin = wider_begin;
    end = wider_end;
    for (const std::uint8_t radius : request.radii) {
      const auto is_covered = hn::Eq(hn::Min(nearest, hn::Set(bytes, radius)), nearest);
      std::uint8_t* counts = (tally++)->cells + lane;
      // A true mask is -1 in every lane.
      hn::Store(hn::Sub(hn::Load(bytes, counts), hn::VecFromMask(bytes, is_covered)), bytes, counts);
    }
  }
}

inline Matrix<std::uint32_t> cover_windows(const CoverageRequest& request) {
  Matrix<std::uint32_t> counts(request.reaches.size() * request.radii.size(), byte_columns);
  // A byte can count 255 windows.
  for (std::size_t first = 0; first < request.windows.size(); first += UINT8_MAX) {
    std::vector<ByteRow> tallies(counts.rows());
    for (std::size_t i = first; i < std::min(first + UINT8_MAX, request.windows.size()); ++i) {
      for (std::size_t lane = 0; lane < byte_columns; lane += hn::Lanes(Bytes()))
        tally_window(request, request.windows[i], lane, tallies.data());
    }
    for (std::size_t i = 0; i < counts.rows(); ++i) {
      for (std::size_t column = 0; column < byte_columns; ++column)
        counts(i, column) += tallies[i].cells[column];
    }
  }
  return counts;
}

}  // namespace synthwatch::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
