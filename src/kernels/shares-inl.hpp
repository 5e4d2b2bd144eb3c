// The inner loops of `shares_received`. Included once for each instruction set.

HWY_BEFORE_NAMESPACE();
namespace synthwatch::HWY_NAMESPACE {

/// Adds the points of the common values, and returns the most that a row has.
HWY_INLINE int add_points(std::span<const HeldBy> values, std::span<std::uint16_t> points) {
  constexpr hn::ScalableTag<std::uint16_t> words;
  constexpr std::size_t word_lanes = hn::MaxLanes(words);
  constexpr std::size_t vectors = 8;
  auto most = hn::Zero(words);
  for (std::size_t first = 0; first < points.size(); first += vectors * word_lanes) {
    hn::Vec<decltype(words)> sums[vectors];
#pragma GCC unroll 8
    for (std::size_t v = 0; v < vectors; ++v) sums[v] = hn::Load(words, &points[first + v * word_lanes]);
    for (const HeldBy& value : values) {
      const auto added = hn::Set(words, value.points);
      const std::uint8_t* bits = value.bits + first / 8;
#pragma GCC unroll 8
      for (std::size_t v = 0; v < vectors; ++v) {
#if HWY_TARGET == HWY_SCALAR
        const auto holds = hn::FirstN(words, *bits >> v & 1);
#else
        const auto holds = hn::LoadMaskBits(words, bits + v * word_lanes / 8);
#endif
        sums[v] = add_where(holds, sums[v], added);
      }
    }
#pragma GCC unroll 8
    for (std::size_t v = 0; v < vectors; ++v) {
      hn::Store(sums[v], words, &points[first + v * word_lanes]);
      most = hn::Max(most, sums[v]);
    }
  }
  HWY_ALIGN std::uint16_t stored[word_lanes];
  hn::Store(most, words, stored);
  return std::ranges::max(stored);
}

inline void share_out(std::span<const HeldBy> values, int shift, std::size_t rows,
                      std::span<std::uint16_t> points, std::span<float> shares) {
  constexpr hn::RebindToSigned<Floats> integers;
  // No part is below 2^-100 of the largest, so that no share is a slow denormal.
  const int least = std::max(0, add_points(values, points) - (100 * 128 >> shift));
  // Read as the top bits of a float, 128 x + 127 * 128 is 2^x at whole x, and a straight line between.
  const auto one = hn::Set(
      integers, static_cast<std::int32_t>((127U << 23) - (static_cast<unsigned>(least) << (16 + shift))));
  const auto shifts = hn::Set(integers, 16 + shift);
  const auto parts_at = [&](std::size_t place) HWY_ATTR {
    const auto own = hn::PromoteTo(integers, hn::Load(hn::Rebind<std::uint16_t, Floats>(), &points[place]));
    return hn::BitCast(floats, hn::Add(hn::Shl(hn::Max(own, hn::Set(integers, least)), shifts), one));
  };
  Vector sums[2] = {hn::Zero(floats), hn::Zero(floats)};
  std::size_t place = 0;
  for (; place + 2 * lanes <= rows; place += 2 * lanes) {
    sums[0] = hn::Add(sums[0], parts_at(place));
    sums[1] = hn::Add(sums[1], parts_at(place + lanes));
  }
  for (; place < rows; place += lanes)
    sums[0] = hn::Add(sums[0], hn::IfThenElseZero(hn::FirstN(floats, rows - place), parts_at(place)));
  const Vector unit = hn::Div(hn::Set(floats, 1), hn::SumOfLanes(floats, hn::Add(sums[0], sums[1])));
  for (place = 0; place < rows; place += lanes)
    hn::Store(hn::MulAdd(parts_at(place), unit, hn::Load(floats, &shares[place])), floats, &shares[place]);
}

}  // namespace synthwatch::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
