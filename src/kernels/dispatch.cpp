// Highway compiles this file once for each instruction set and picks the best at run time. The kernels keep
// vectors in arrays, which the sizeless SVE and RISC-V types do not allow.
#ifndef HWY_DISABLED_TARGETS
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
#endif

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <functional>
#include <limits>
#include <numbers>
#include <numeric>
#include <utility>

#include "base/parallel.hpp"
#include "kernels/coverage.hpp"
#include "kernels/jobs.hpp"
#include "kernels/ordered_bits.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/dispatch.cpp"
#include <hwy/foreach_target.h>
// These follow foreach_target.h.
#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

#include "kernels/coverage-inl.hpp"
#include "kernels/pair_terms-inl.hpp"
#include "kernels/product-inl.hpp"
// These use the pair terms.
#include "kernels/collectors-inl.hpp"
#include "kernels/gaussian_sums-inl.hpp"
#include "kernels/shares-inl.hpp"
#include "kernels/sieve-inl.hpp"
#include "kernels/tile_loop-inl.hpp"

#if HWY_ONCE
namespace synthwatch {

HWY_EXPORT(scan_block);
HWY_EXPORT(sum_block);
HWY_EXPORT(offset_panels);
HWY_EXPORT(share_out);
HWY_EXPORT(multiply_block);
HWY_EXPORT(cover_windows);

void scan_queries(const ScanJob& job, std::span<const std::size_t> queries) {
  HWY_DYNAMIC_DISPATCH(scan_block)(job, queries);
}

std::vector<double> sum_powers(const PowerSumJob& job) {
  return HWY_DYNAMIC_DISPATCH(sum_block)(job);
}

void fill_offsets(const PackedBase& base, std::span<const float> axis, float factor,
                  std::span<const PanelColumn> squares, std::span<PanelColumn> offsets) {
  HWY_DYNAMIC_DISPATCH(offset_panels)(base, axis, factor, squares, offsets);
}

void divide_unit(std::span<const HeldBy> values, int shift, std::size_t rows, std::span<std::uint16_t> points,
                 std::span<float> shares) {
  HWY_DYNAMIC_DISPATCH(share_out)(values, shift, rows, points, shares);
}

void multiply_rows(const ProductJob& job, std::size_t begin, std::size_t end) {
  HWY_DYNAMIC_DISPATCH(multiply_block)(job, begin, end);
}

Matrix<std::uint32_t> count_covered(const CoverageRequest& request) {
  return HWY_DYNAMIC_DISPATCH(cover_windows)(request);
}

void on_each_instruction_set(void (*body)(const char* name)) {
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    body(hwy::TargetName(target));
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace synthwatch
#endif
