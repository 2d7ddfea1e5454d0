// Other libraries' matrices are read without a copy, and give the results of an xtensor with the same values.

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "support/data.hpp"

#if __has_include(<Eigen/Sparse>)
#include <Eigen/Core>
#include <Eigen/Sparse>
#endif
#if __has_include(<mdspan>) && __cplusplus > 202002L
#include <mdspan>
namespace spans = std;
#define TEST_MDSPAN
#elif __has_include(<experimental/mdspan>)
#include <experimental/mdspan>
namespace spans = std::experimental;
#define TEST_MDSPAN
#endif

namespace {

using namespace test;

static_assert(!xl::Features<int> && !xl::Features<double*> && !xl::Features<std::vector<double>>);
static_assert(!xl::Features<std::vector<std::vector<double>>> && !xl::Features<xt::xtensor<std::string, 2>>);

Table contents(const xl::detail::Matrix& matrix) {
  Table x({matrix.rows(), matrix.columns()}, 0.0);
  for (std::size_t i = 0; i < matrix.rows(); ++i)
    matrix.read_row(i, [&](std::size_t j, double value) { x(i, j) = value; });
  return x;
}

template <xl::Features X>
void check_reads_as(const X& x, const Data& data) {
  CHECK(distance(contents(*xl::detail::borrow(x, {})), data.x) == 0);
  Model model({.l2 = 0.01});
  Model expected = model;
  model.fit(x, data.y, xl::Newton{1e-12});
  expected.fit(data.x, data.y, xl::Newton{1e-12});
  CHECK(distance(model, expected) < 1e-9);
  CHECK(distance(model.predict_proba(x), model.predict_proba(data.x)) < 1e-14);
}

/// `cell` is any value that x stores. A change to it shows in the matrix only if that is no copy.
template <xl::Features X>
void check_borrowed(const X& x, double& cell, const Data& data) {
  check_reads_as(x, data);
  const auto matrix = xl::detail::borrow(x, {});
  const double before = std::exchange(cell, 99);
  CHECK(xt::amax(contents(*matrix))() == 99);
  cell = before;
}

Data small_table() { return draw({.rows = 40, .columns = 5, .density = 0.6}); }

TEST_CASE("a pointer with strides") {
  Data data = small_table();
  Table x = data.x;
  check_borrowed(xl::DenseView(x.data(), 40, 5), x(3, 2), data);
  Table transpose = xt::transpose(x);
  check_borrowed(xl::DenseView(transpose.data(), 40, 5, 1, 40), transpose(2, 3), data);
  Table reversed = xt::flip(x, 0);
  check_borrowed(xl::DenseView(&reversed(39, 0), 40, 5, -5), reversed(3, 2), data);
  const Table doubled = 2 * x;
  check_reads_as(xl::scaled(xl::DenseView(doubled.data(), 40, 5), 0.5), data);
  CHECK_REFUSED("data is null", xl::DenseView<double>(nullptr, 2, 2));

  // The rows overlap: they are the windows of a series.
  const std::vector<double> series = uniforms(47, -1, 1, 1);
  data.x = Table::from_shape({40, 8});
  for (std::size_t p = 0; p < data.x.size(); ++p) data.x(p / 8, p % 8) = series[p / 8 + p % 8];
  check_reads_as(xl::DenseView(series.data(), 40, 8, 1), data);
}

TEST_CASE("a reshape_view of contiguous memory is not copied") {
  const Data data = small_table();
  const std::array<std::size_t, 2> shape{40, 5};
  xt::xtensor<double, 1> flat = xt::flatten(data.x);
  check_borrowed(xt::reshape_view(flat, std::array(shape)), flat(7), data);
  xt::xarray<double> padded = xt::zeros<double>({50, 5, 1});
  std::copy(flat.begin(), flat.end(), &padded(10, 0, 0));
  check_borrowed(xt::reshape_view(xt::view(padded, xt::range(10, 50)), std::array(shape)), padded(12, 0, 0), data);
  // Neither a list with gaps nor one in the other order is a table in memory.
  Table spaced({200, 2}, 0.0);
  xt::col(spaced, 0) = flat;
  check_reads_as(xt::reshape_view(xt::col(spaced, 0), std::array(shape)), data);
  const xt::xtensor<double, 2, xt::layout_type::column_major> by_columns = data.x;
  check_reads_as(xt::reshape_view(by_columns, std::array(shape)), data);
  check_reads_as(xt::reshape_view(flat + 0.0, std::array(shape)), data);
}

/// The part of std::mdspan's interface that the library reads, for a standard library that lacks it.
template <class Reference>
struct MdspanStandIn {
  using value_type = double;
  using data_handle_type = double*;
  using reference = Reference;

  double* first;
  std::array<int, 2> extents;
  std::array<int, 2> strides;

  static constexpr std::size_t rank() { return 2; }
  static constexpr bool is_always_strided() { return true; }
  [[nodiscard]] double* data_handle() const { return first; }
  [[nodiscard]] bool empty() const { return extents[0] * extents[1] == 0; }
  [[nodiscard]] int extent(std::size_t r) const { return extents[r]; }
  [[nodiscard]] int stride(std::size_t r) const { return strides[r]; }
  [[nodiscard]] auto mapping() const {
    return [this](int i, int j) { return i * strides[0] + j * strides[1]; };
  }
};

static_assert(!xl::Features<MdspanStandIn<double>>, "an accessor that computes its values cannot be bypassed");

TEST_CASE("mdspan") {
  const Data data = small_table();
  Table transpose = xt::transpose(data.x);
  check_borrowed(MdspanStandIn<double&>{transpose.data(), {40, 5}, {1, 40}}, transpose(2, 3), data);
#ifdef TEST_MDSPAN
  using Extents = spans::dextents<std::size_t, 2>;
  static_assert(!xl::Features<spans::mdspan<double, spans::dextents<int, 3>>>);
  Table x = data.x;
  check_borrowed(spans::mdspan<const double, spans::extents<int, 40, 5>>(x.data()), x(3, 2), data);
  check_borrowed(spans::mdspan<double, Extents, spans::layout_left>(transpose.data(), 40, 5), transpose(2, 3), data);
  Table wider = with_column(x, [](std::size_t) { return 7.0; });
  const spans::layout_stride::mapping<Extents> first_columns(Extents(40, 5), std::array<std::size_t, 2>{6, 1});
  check_borrowed(spans::mdspan(wider.data(), first_columns), wider(3, 2), data);
#endif
}

#ifdef EIGEN_WORLD_VERSION
using RowMajorMatrix = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

static_assert(!xl::Features<Eigen::MatrixXcd>);

TEST_CASE("Eigen's dense matrices, maps and blocks") {
  const Data data = small_table();
  const Eigen::Map<const RowMajorMatrix> map(data.x.data(), 40, 5);
  check_reads_as(map, data);
  Eigen::MatrixXd by_columns = map;
  check_borrowed(by_columns, by_columns(3, 2), data);
  check_borrowed(by_columns.array(), by_columns(3, 2), data);
  check_borrowed(Eigen::Ref<const Eigen::MatrixXd>(by_columns), by_columns(3, 2), data);
  RowMajorMatrix by_rows = map;
  check_borrowed(by_rows, by_rows(3, 2), data);
  Eigen::MatrixXd framed = Eigen::MatrixXd::Constant(9, 45, std::nan(""));
  framed.block(2, 3, 5, 40) = map.transpose();
  check_borrowed(framed.block(2, 3, 5, 40).transpose(), framed(4, 6), data);
  check_borrowed(by_rows.col(1), by_rows(3, 1), {xt::view(data.x, xt::all(), xt::range(1, 2)), data.y});
  check_reads_as((2 * by_columns) / 2, data);
  check_reads_as((2 * by_columns).transpose().transpose() / 2, data);
}

TEST_CASE_TEMPLATE("Eigen's sparse matrices, maps and blocks", Sparse, Eigen::SparseMatrix<double>,
                   Eigen::SparseMatrix<double, Eigen::RowMajor, std::int64_t>) {
  const Data data = small_table();
  const Eigen::Map<const RowMajorMatrix> dense(data.x.data(), 40, 5);
  Sparse x = dense.sparseView();
  // The first value is in one of the first rows, which are read before any copy by rows is made.
  check_borrowed(x, x.valuePtr()[0], data);
  const Eigen::Map<const Sparse> map(40, 5, x.nonZeros(), x.outerIndexPtr(), x.innerIndexPtr(), x.valuePtr());
  check_borrowed(map, x.valuePtr()[0], data);
  const Sparse transpose = x.transpose();
  check_reads_as(transpose.transpose(), data);
  check_reads_as(x.rightCols(3), {xt::view(data.x, xt::all(), xt::range(2, 5)), data.y});
  check_reads_as(x.bottomRows(30), {xt::view(data.x, xt::range(10, 40)), xt::view(data.y, xt::range(10, 40))});
  check_reads_as(x * 1.0, data);
  x.reserve(Eigen::VectorXi::Constant(x.outerSize(), 2));
  REQUIRE_FALSE(x.isCompressed());
  check_reads_as(x, data);
}

TEST_CASE("Eigen's vectors as labels and weights") {
  const Data data = small_table();
  const std::vector<double> weights = uniforms(40, 0, 2, 1);
  Model expected({.l2 = 0.01});
  expected.fit(data.x, data.y, {.weights = weights});
  const Eigen::VectorXi labels = Eigen::Map<const Eigen::VectorXi>(data.y.data(), 40);
  RowMajorMatrix both(40, 2);
  both << labels.cast<double>(), Eigen::Map<const Eigen::VectorXd>(weights.data(), 40);
  Model model({.l2 = 0.01});
  model.fit(data.x, labels, {.weights = Eigen::VectorXd(both.col(1))});
  CHECK(distance(model, expected) == 0);
  model.fit(data.x, both.col(0), {.weights = both.col(1)});
  CHECK(distance(model, expected) == 0);
  model.fit(data.x, both.col(0).array() > 0.5, {.weights = both.col(1).transpose() * 1.0});
  CHECK(distance(model, expected) == 0);
}
#endif

}  // namespace
