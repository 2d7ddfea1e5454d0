// One contract for every kind of X, at every width.

#include <concepts>
#include <cstdint>
#include <vector>

#include "support/data.hpp"

namespace {

using namespace test;
namespace detail = xl::detail;

/// A CsrMatrix of Xᵀ has the arrays of X by columns.
template <xl::Number Value, std::integral Index>
xl::CscView<Value, Index> csc_of(const xl::CsrMatrix<Value, Index>& transpose) {
  const auto view = transpose.view();
  return {view.columns(), view.rows(), view.values(), view.indices(), view.offsets()};
}

void check_pass(const detail::Matrix& matrix, const Table& x, std::size_t outputs, bool squared) {
  const auto [rows, columns] = x.shape();
  xl::Vector w(columns * outputs);
  std::ranges::copy(uniforms(w.size(), -1, 1, outputs), w.begin());
  const auto factor = [](std::size_t i, std::size_t k) { return std::sin(static_cast<double>(3 * i + k)); };
  std::vector<double> scores(rows * outputs);
  xl::Vector sums(columns * outputs);
  const auto visit = [&](const detail::Block& block) {
    for (std::size_t k = 0; k < outputs; ++k) {
      for (std::size_t r = 0; r < block.count; ++r) {
        scores[(block.first + r) * outputs + k] = std::exchange(block.values[k][r], factor(block.first + r, k));
      }
      std::fill(block.values[k] + block.count, block.values[k] + detail::round_up(block.count), 0.0);
    }
  };
  for (const std::size_t part : {0U, 1U})
    matrix.run({outputs, w.data(), visit, sums.data(), squared}, matrix.rows_of(part, 2));
  std::vector<double> expected_scores(scores.size());
  std::vector<double> expected_sums(sums.size());
  for (std::size_t p = 0; p < rows * columns * outputs; ++p) {
    const std::size_t i = p / outputs / columns;
    const std::size_t j = p / outputs % columns;
    const double value = squared ? x(i, j) * x(i, j) : x(i, j);
    expected_scores[i * outputs + p % outputs] += value * w[j * outputs + p % outputs];
    expected_sums[j * outputs + p % outputs] += value * factor(i, p % outputs);
  }
  CHECK(distance(scores, expected_scores) < 1e-10);
  CHECK(distance(sums, expected_sums) < 1e-9);
}

void check_gram(const detail::Matrix& matrix, const Table& x, std::size_t every, bool rough) {
  std::vector<std::size_t> rows;
  std::vector<std::size_t> columns;
  for (std::size_t i = 0; i < x.shape()[0]; i += every) rows.push_back(i);
  for (std::size_t j = 0; j < x.shape()[1]; j += every) columns.push_back(j);
  const std::vector<double> weights = uniforms(rows.size(), 0, 1, 5);
  const xl::Vector centres(columns.size(), matrix.is_sparse() ? 0 : 0.75);
  const detail::Symmetric gram = matrix.gram({rows, weights.data(), columns, centres.data(), rough});
  const auto z = [&](std::size_t r, std::size_t c) { return c == 0 ? 1 : x(rows[r], columns[c - 1]) - centres[0]; };
  double worst = 0;
  for (std::size_t a = 0; a <= columns.size(); ++a) {
    for (std::size_t b = a; b <= columns.size(); ++b) {
      double sum = 0;
      for (std::size_t r = 0; r < rows.size(); ++r) sum += weights[r] * z(r, a) * z(r, b);
      worst = std::max(worst, std::abs(gram[a][b] - sum) / static_cast<double>(rows.size()));
    }
  }
  CHECK(worst < (rough ? 1e-5 : 1e-13));

  const auto copy = matrix.select(rows, columns);

  double expected = 0;
  double from_copy = 0;
  for (std::size_t r = 0; r < rows.size(); ++r) {
    expected += x(rows[r], columns.back()) * weights[r];
    copy->read_row(r,
                   [&](std::size_t c, double value) { from_copy += c + 1 == columns.size() ? value * weights[r] : 0; });
  }
  CHECK(from_copy == near(expected, 1e-12));
}

/// Each row's step is a known function of its score. The rows come in reverse.
void check_stream(const detail::Matrix& matrix, const Table& x, std::size_t outputs) {
  const auto [rows, columns] = x.shape();
  std::vector<std::size_t> order = detail::all_indices(rows);
  std::ranges::reverse(order);
  const auto step = [](std::size_t n, double score) { return 1e-4 * (std::cos(static_cast<double>(n)) - score); };
  const detail::Layout layout = matrix.stream_layout(outputs);
  xl::Vector w(layout.size);
  xl::Vector values(outputs);
  const auto turn = [&](std::size_t n) {
    for (std::size_t k = 0; k < outputs; ++k) values[k] = step(n + k, values[k]);
  };
  matrix.run(detail::RowStream{order, outputs, w.data(), values.data(), turn, step});
  std::vector<double> expected(layout.size);
  for (std::size_t n = 0; n < rows * outputs; ++n) {
    const std::size_t k = n % outputs;
    const std::size_t i = order[n / outputs];
    double* own = &expected[k * layout.output_stride];
    double score = 0;
    for (std::size_t j = 0; j < x.shape()[1]; ++j) score += x(i, j) * own[j * layout.column_stride];
    const double change = step(n / outputs + k, score);
    for (std::size_t j = 0; j < x.shape()[1]; ++j) own[j * layout.column_stride] += change * x(i, j);
  }
  CHECK(distance(w, expected) < 1e-15);

  detail::RowEntries entries;
  matrix.read_entries(rows - 1, entries);
  std::vector<double> row(columns);
  for (std::size_t p = 0; p < entries.count; ++p) row[entries.columns[p]] = entries.values[p];
  CHECK(distance(row, xt::view(x, rows - 1, xt::all())) == 0);
  CHECK(entries.count + static_cast<std::size_t>(std::ranges::count(row, 0.0)) == columns);
}

void check_contract(const detail::Matrix& matrix, const Table& x) {
  for (const std::size_t outputs : {1U, 3U, 10U, 27U}) check_pass(matrix, x, outputs, false);
  check_pass(matrix, x, 2, true);
  for (const std::size_t outputs : {1U, 3U}) check_stream(matrix, x, outputs);
  for (const bool rough : {false, true}) {
    check_gram(matrix, x, 1, rough);
    check_gram(matrix, x, 3, rough);
  }
  const auto statistics = matrix.statistics({0, x.shape()[0]}, nullptr, 1);
  for (std::size_t j = 0; j < statistics.size(); ++j) {
    const xt::xtensor<double, 1> column = xt::col(x, static_cast<std::ptrdiff_t>(j));
    CHECK(statistics[j].mean == near(xt::sum(column)(), 1e-12));
    CHECK(statistics[j].mean_square == near(xt::sum(column * column)(), 1e-12));
    CHECK(statistics[j].lowest == xt::amin(column)());
    CHECK(statistics[j].highest == xt::amax(column)());
  }
  if (!matrix.is_sparse()) return;
  std::vector<double> squares(x.shape()[0]);
  std::vector<std::uint32_t> counts(x.shape()[1]);
  matrix.survey({0, squares.size()}, nullptr, squares.data(), counts.data());
  CHECK(squares[0] == near(xt::sum(xt::square(xt::row(x, 0)))(), 1e-12));
  CHECK(counts[0] == xt::count_nonzero(xt::col(x, 0))());
}

TEST_CASE("every storage keeps the matrix contract") {
  for (const auto& [rows, columns] : {std::pair{1U, 1U}, {37U, 2U}, {300U, 8U}, {1100U, 13U}, {41U, 203U}}) {
    // Quarters from 0 to 4, which every element type holds exactly.
    Table x = draw({.rows = rows, .columns = columns, .density = 0.6}).x;
    for (double& value : x) value = std::min(std::round(std::abs(value) * 4), 16.0) / 4;
    const xt::xtensor<double, 2, xt::layout_type::column_major> by_columns = x;
    const xt::xarray<float> floats = xt::cast<float>(x);
    const xt::xtensor<std::uint8_t, 2> bytes = xt::cast<std::uint8_t>(x * 4);
    // The view's neighbours are NaN, and must not leak in.
    Table framed({std::size_t{2} * rows, columns + 2}, std::nan(""));
    auto view = xt::view(framed, xt::range(1, 2 * rows, 2), xt::range(1, columns + 1));
    view = x;
    const auto sparse = to_csr(x);
    const auto narrow = to_csr<float, std::int64_t>(x);
    const auto transpose = to_csr(xt::transpose(x));
    const Table moved = (x - 1) * 2;
    for (const xl::Simd simd : widths()) {
      CAPTURE(simd);
      const xl::Execution execution{.simd = simd};
      check_contract(*detail::borrow(x, execution), x);
      check_contract(*detail::borrow(by_columns, execution), x);
      check_contract(*detail::borrow(floats, execution), x);
      check_contract(*detail::borrow(xl::scaled(bytes, 0.25), execution), x);
      check_contract(*detail::borrow(view, execution), x);
      check_contract(*detail::borrow(x + 0.0, execution), x);
      check_contract(*detail::borrow(sparse, execution), x);
      check_contract(*detail::borrow(narrow.view(), execution), x);
      check_contract(*detail::borrow(csc_of(transpose), execution), x);
      const xl::Vector ones(columns, 1);
      const xl::Vector twos(columns, 2);
      check_contract(*detail::borrow(x, execution)->shifted(ones, twos), moved);
      check_contract(*detail::borrow(sparse, execution)->shifted(ones, twos), moved);
      check_contract(*detail::borrow(csc_of(transpose), execution)->shifted(ones, twos), moved);
    }
  }
}

TEST_CASE("adaptors and reversed views are read without a copy") {
  const Data data = draw({});
  Model model({.l2 = 0.01});
  model.fit(data.x, data.y);
  std::vector<double> buffer(data.x.begin(), data.x.end());
  const auto adapted = xt::adapt(buffer, std::vector<std::size_t>{data.rows(), data.columns()});
  const auto matrix = detail::borrow(adapted, {});
  buffer[0] = 99;
  matrix->read_row(0, [](std::size_t j, double value) { CHECK((value == 99) == (j == 0)); });
  const auto held = xl::scaled(xt::view(data.x, xt::all(), xt::all()), 0.5);
  CHECK(distance(model.predict_proba(held), model.predict_proba(data.x / 2)) < 1e-15);
  const auto reversed = xt::view(data.x, xt::range(xt::placeholders::_, xt::placeholders::_, -1), xt::all());
  CHECK(distance(model.predict_proba(reversed), model.predict_proba(Table(reversed))) < 1e-15);
}

TEST_CASE("sparse rows may be unsorted, and CSC converts") {
  const Table dense{{1, 0, 2}, {0, 3, 0}, {4, 5, 6}, {0, 0, 0}};
  const xl::CsrMatrix<double> unsorted(4, 3, {2, 1, 3, 6, 4, 5}, {2, 0, 1, 2, 0, 1}, {0, 2, 3, 6, 6});
  check_contract(*detail::borrow(unsorted, {}), dense);
  const std::vector<double> values{1, 4, 3, 5, 2, 6};
  const std::vector<int> offsets{0, 2, 4, 6};
  check_contract(
      *detail::borrow(xl::CsrMatrix<double>::from_csc(4, 3, values, std::vector{0, 2, 1, 2, 0, 2}, offsets), {}),
      dense);
  CHECK_REFUSED("index 4", xl::CsrMatrix<double>::from_csc(4, 3, values, std::vector{0, 2, 1, 2, 0, 4}, offsets));
}

TEST_CASE("sparse columns may be unsorted, and bad ones are refused in their own terms") {
  const Table dense{{1, 0, 2}, {0, 3, 0}, {4, 5, 6}, {0, 0, 0}};
  const std::vector<double> values{4, 1, 3, 5, 6, 2};
  const auto borrowed = [&](const std::vector<int>& indices, const std::vector<int>& offsets) {
    return detail::borrow(xl::CscView<double>(4, 3, values, indices, offsets), {});
  };
  check_contract(*borrowed({2, 0, 1, 2, 2, 0}, {0, 2, 4, 6}), dense);
  CHECK_REFUSED("index 4 in column 2, outside its 4 rows", borrowed({0, 2, 1, 2, 0, 4}, {0, 2, 4, 6}));
  CHECK_REFUSED("repeats index 1 in column 1", borrowed({0, 2, 1, 1, 0, 2}, {0, 2, 4, 6}));
  CHECK_REFUSED("3 columns, so it needs 4 offsets", borrowed({0, 2, 1, 2, 0, 2}, {0, 2, 6}));
}

TEST_CASE("sparse columns that are too tall for one band") {
  const Table x = draw({.rows = 40'000, .columns = 4, .density = 0.5}).x;
  const auto transpose = to_csr(xt::transpose(x));
  const auto matrix = detail::borrow(csc_of(transpose), {});
  check_pass(*matrix, x, 3, false);
  check_gram(*matrix, x, 1, false);
}

TEST_CASE("every kind of fit gives the same answer by columns as by rows") {
  for (const Recipe& recipe : {Recipe{.rows = 3000, .columns = 30, .density = 0.2},
                               Recipe{.rows = 200, .columns = 900, .classes = 4, .density = 0.01}}) {
    const Data data = draw(recipe);
    const auto by_rows = to_csr(data.x);
    const auto transpose = to_csr(xt::transpose(data.x));
    std::vector<double> weights = uniforms(data.rows(), -0.5, 2, 1);
    for (double& weight : weights) weight = std::max(weight, 0.0);
    const xl::FitOptions fit{.weights = weights, .execution = {.threads = 2}};
    const auto check = [&](const xl::ModelOptions& options, const auto& solver) {
      const double expected = Model(options).fit(by_rows, data.y, solver, fit).objective;
      CHECK(Model(options).fit(csc_of(transpose), data.y, solver, fit).objective == near(expected, 1e-9));
    };
    check({.l2 = 1e-3}, xl::Automatic{1e-10});
    check({.l1 = 3e-3, .standardize = true}, xl::Automatic{1e-10});
    check({.l2 = 1e-3}, xl::SgdAscent{.epochs = 2});
    check({.l1 = 1e-4}, xl::AdaGrad{.epochs = 2});
  }
}

TEST_CASE("a matrix of more than 2^31 elements") {
  // Untouched zero pages take no memory.
  constexpr std::size_t rows = 66'000;
  constexpr std::size_t columns = 32'768;
  xl::Array<std::uint8_t> bytes(rows * columns);
  bytes[rows * columns - 1] = 2;
  const auto x = xt::adapt(bytes.data(), bytes.size(), xt::no_ownership(), std::vector<std::size_t>{rows, columns});
  std::vector<int> y(rows);
  y.back() = 1;
  Model model({.intercept = false});
  model.fit(x, y, xl::BatchGradientDescent{.learning_rate = 1, .iterations = 1});
  CHECK(model.coefficients()(0, columns - 1) == near(1, 1e-12));  // (1 - 0.5)·2
}

}  // namespace
