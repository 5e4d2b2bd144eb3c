// Highway compiles this file once for each instruction set and picks the best at run time. The kernels keep
// vectors in arrays, which the sizeless SVE and RISC-V types do not allow.
#ifndef HWY_DISABLED_TARGETS
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
#endif

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <numbers>

#include "base/parallel.hpp"
#include "kernels/coverage.hpp"
#include "kernels/jobs.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/dispatch.cpp"
#include <hwy/foreach_target.h>
// These follow foreach_target.h.
#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

#include "kernels/coverage-inl.hpp"
#include "kernels/product-inl.hpp"
#include "kernels/tile_loop-inl.hpp"

#if HWY_ONCE
namespace synthwatch {

HWY_EXPORT(scan_block);
HWY_EXPORT(multiply_block);
HWY_EXPORT(cover_windows);

void scan_queries(const ScanJob& job, std::span<const std::size_t> queries) {
  HWY_DYNAMIC_DISPATCH(scan_block)(job, queries);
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
