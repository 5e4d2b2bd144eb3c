#pragma once

#include <vector>

#include "base/matrix.hpp"

namespace synthwatch {

/// Each row of `givers` divides one unit among the rows of `takers`, in proportion to exp(the sum of the
/// weights of their equal cells). Returns what each taker receives, which is never 0, within 15%. Twins
/// receive the same.
///
/// `weights` has one for each cell of the takers. None is negative, and equal cells of a column weigh the
/// same.
std::vector<double> shares_received(const Matrix<float>& takers, const Matrix<float>& weights,
                                    const Matrix<float>& givers);

}  // namespace synthwatch
