// The values of a few queries against base rows, or against boxes of them. Included once for each instruction
// set.

HWY_BEFORE_NAMESPACE();
namespace synthwatch::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::ScalableTag<float>;
using Vector = hn::Vec<Floats>;
constexpr Floats floats;
constexpr std::size_t lanes = hn::MaxLanes(floats);
constexpr float infinity = std::numeric_limits<float>::infinity();

constexpr std::size_t group_queries = 4;

struct QueryGroup {
  std::array<const float*, group_queries> cells;
  std::array<const float*, group_queries> weights;
  std::size_t numbers;
  std::size_t width;

  /// The queries `row_at(0)` to `row_at(3)`. `same_weights` stand in for weights that the points lack.
  template <class RowAt>
  QueryGroup(const Points& points, const std::vector<float>& same_weights, const RowAt& row_at)
      : numbers(points.cells.columns() - points.codes), width(points.cells.columns()) {
    for (std::size_t member = 0; member < group_queries; ++member) {
      cells[member] = points.cells.row(row_at(member)).data();
      weights[member] =
          points.weights.rows() == 0 ? same_weights.data() : points.weights.row(row_at(member)).data();
    }
  }
};

/// The rows of a panel from `lane` on, for all queries of a group.
struct RowSource {
  static constexpr std::size_t queries = group_queries;
  /// The sums of 4 queries by this many vectors stay in registers: AVX-512 has 32, the others 16.
  static constexpr std::size_t vectors = lanes >= 16 ? 4 : 2;
  static constexpr std::size_t first_query = 0;

  const PanelColumn* panel;
  std::size_t lane;

  HWY_INLINE Vector cell(std::size_t column, std::size_t vector, Vector /*query*/) const {
    return hn::Load(floats, panel[column].cells + lane + vector * lanes);
  }
};

/// Vectors of rows from anywhere in the base, for one query.
struct PickedSource {
  static constexpr std::size_t queries = 1;
  static constexpr std::size_t vectors = 4;

  std::size_t first_query;
  /// Where each vector is in its first column.
  std::array<const float*, vectors> starts;

  HWY_INLINE Vector cell(std::size_t column, std::size_t vector, Vector /*query*/) const {
    return hn::Load(floats, starts[vector] + column * panel_rows);
  }
};

/// The points nearest to each query in some boxes, from `lane` on. Every term grows with the difference, so
/// their values are lower bounds.
struct BoxSource {
  static constexpr std::size_t queries = group_queries;
  static constexpr std::size_t vectors = 1;
  static constexpr std::size_t first_query = 0;

  const BoxColumn* boxes;
  std::size_t lane;

  HWY_INLINE Vector cell(std::size_t column, std::size_t /*vector*/, Vector query) const {
    return hn::Min(hn::Max(query, hn::Load(floats, boxes[column].low + lane)),
                   hn::Load(floats, boxes[column].high + lane));
  }
};

template <class Source>
using Sums = Vector[Source::queries][Source::vectors];

/// Sums of terms round monotonically, so a lower bound stays one. A logarithm's polynomial need not.
constexpr float bound_slack(PairTerm term) {
  return term == PairTerm::log_rank ? 1e-2F : 0;
}

HWY_INLINE Vector gower_term(Vector query, Vector base) {
  return hn::Min(hn::AbsDiff(query, base), hn::Set(floats, 1));
}

HWY_INLINE Vector code_term(Vector query, Vector base, Vector weight) {
  return hn::IfThenZeroElse(hn::Eq(query, base), weight);
}

template <class Mask, class Values>
HWY_INLINE Values add_where(Mask mask, Values sum, Values added) {
  // Only AVX-512 has a masked addition.
  return lanes >= 16 ? hn::IfThenElse(mask, hn::Add(sum, added), sum)
                     : hn::Add(sum, hn::IfThenElseZero(mask, added));
}

/// Calls `step(query, vector)` for each of the sums, unrolled so that they stay in registers.
template <class Source, class Step>
HWY_INLINE void each_sum(const Step& step) {
#pragma GCC unroll 4
  for (std::size_t query = 0; query < Source::queries; ++query) {
#pragma GCC unroll 4
    for (std::size_t vector = 0; vector < Source::vectors; ++vector) step(query, vector);
  }
}

/// sum = term(sum, query cell, base cell, query weight) over the columns in [begin, end).
template <class Source, class Term>
HWY_INLINE void fold_columns(const QueryGroup& group, const Source& source, std::size_t begin,
                             std::size_t end, Sums<Source>& sums, const Term& term) {
  for (std::size_t column = begin; column < end; ++column) {
    each_sum<Source>([&](std::size_t q, std::size_t v) HWY_ATTR {
      const Vector query = hn::Set(floats, group.cells[source.first_query + q][column]);
      const Vector weight = hn::Set(floats, group.weights[source.first_query + q][column]);
      sums[q][v] = term(sums[q][v], query, source.cell(column, v, query), weight);
    });
  }
}

/// Moves the exponent of each product into its sum, which leaves a product in [1, 2).
template <class Source>
HWY_INLINE void take_exponents(Sums<Source>& products, Sums<Source>& sums) {
  const hn::RebindToSigned<Floats> integers;
  each_sum<Source>([&](std::size_t q, std::size_t v) HWY_ATTR {
    const auto bits = hn::BitCast(integers, products[q][v]);
    const auto exponent = hn::Sub(hn::ShiftRight<23>(bits), hn::Set(integers, 127));
    sums[q][v] =
        hn::MulAdd(hn::ConvertTo(floats, exponent), hn::Set(floats, std::numbers::ln2_v<float>), sums[q][v]);
    products[q][v] = hn::BitCast(floats, hn::Sub(bits, hn::ShiftLeft<23>(exponent)));
  });
}

/// ln x within 3e-7 for x in [1, 2), and exactly 0 at 1.
HWY_INLINE Vector log_of_mantissa(Vector x) {
  constexpr std::array coefficients{0.0104855333F, -0.054174052F, 0.133349796F, -0.225006099F,
                                    0.327936926F,  -0.499423261F, 0.999978515F};
  const Vector rest = hn::Sub(x, hn::Set(floats, 1));
  Vector sum = hn::Set(floats, coefficients[0]);
#pragma GCC unroll 8
  for (std::size_t i = 1; i < coefficients.size(); ++i)
    sum = hn::MulAdd(sum, rest, hn::Set(floats, coefficients[i]));
  return hn::Mul(sum, rest);
}

/// One logarithm serves all factors. Six of them multiply to at least 1e-36, which is still a normal float.
template <class Source>
HWY_INLINE void add_log_ranks(const QueryGroup& group, const Source& source, Sums<Source>& sums) {
  constexpr std::size_t factors = 6;
  Sums<Source> products;
  each_sum<Source>([&](std::size_t q, std::size_t v) HWY_ATTR { products[q][v] = hn::Set(floats, 1); });
  for (std::size_t begin = 0; begin < group.numbers; begin += factors) {
    fold_columns(group, source, begin, std::min(begin + factors, group.numbers), products,
                 [](Vector product, Vector x, Vector y, Vector weight)
                     HWY_ATTR { return hn::Mul(product, hn::Add(hn::AbsDiff(x, y), weight)); });
    take_exponents<Source>(products, sums);
  }
  each_sum<Source>([&](std::size_t q, std::size_t v)
                       HWY_ATTR { sums[q][v] = hn::Add(sums[q][v], log_of_mantissa(products[q][v])); });
}

template <class Source>
HWY_INLINE void add_codes(const QueryGroup& group, const Source& source, Sums<Source>& sums) {
  fold_columns(group, source, group.numbers, group.width, sums,
               [](Vector sum, Vector x, Vector y, Vector weight)
                   HWY_ATTR { return add_where(hn::Ne(x, y), sum, weight); });
}

template <PairTerm term, class Source>
HWY_INLINE void pair_values(const QueryGroup& group, const Source& source, Sums<Source>& sums) {
  each_sum<Source>([&](std::size_t q, std::size_t v) HWY_ATTR { sums[q][v] = hn::Zero(floats); });
  if constexpr (term == PairTerm::squared) {
    fold_columns(group, source, 0, group.numbers, sums, [](Vector sum, Vector x, Vector y, Vector) HWY_ATTR {
      const Vector difference = hn::Sub(x, y);
      return hn::MulAdd(difference, difference, sum);
    });
  } else if constexpr (term == PairTerm::gower) {
    fold_columns(group, source, 0, group.numbers, sums, [](Vector sum, Vector x, Vector y, Vector) HWY_ATTR {
      return hn::Add(sum, gower_term(x, y));
    });
  } else {
    add_log_ranks(group, source, sums);
  }
  add_codes(group, source, sums);
}

}  // namespace synthwatch::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
