// A stream whose state is saved, loaded or moved to a wider model.

#include <cstddef>
#include <filesystem>
#include <sstream>
#include <vector>
#include <xlogistic/io/model_file.hpp>
#include <xlogistic/io/read_data.hpp>

#include "support/data.hpp"
#include "support/files.hpp"

namespace stream_state {

using namespace test;

TEST_CASE("a stream of body temperatures ends near the full fit, though it is saved and loaded on the way") {
  const xl::Dataset read = xl::read_data(cases_folder() / "stream.csv");
  Model model;
  for (std::size_t i = 0; i < read.X.rows(); ++i) {
    model.partial_fit(Table{{read.X(i, 0)}}, std::vector{read.y[i]}, {0, 1});
    if (i != 5 && i != 1000) continue;
    std::stringstream file;
    xl::save_model(file, model);
    model = xl::load_model(file).model;
  }
  // The values of the full fit, by Newton's method.
  CHECK(model.coefficients()(0, 0) == near(2.743, 0.05));
  CHECK(model.log_loss(read.X, read.y) == near(0.5079, 0.005));
}

TEST_CASE("a centre moves with its column when columns are added before it") {
  Data narrow = draw({.rows = 60, .columns = 2});
  transform_column(narrow.x, 1, 1, 2000);
  Table wide({60, 3}, 0.0);
  xt::col(wide, 0) = xt::col(narrow.x, 0);
  xt::col(wide, 2) = xt::col(narrow.x, 1);
  Model first;
  Model second;
  first.partial_fit(narrow.x, narrow.y, {0, 1});
  second.partial_fit(wide, narrow.y, {0, 1});
  const std::vector<std::size_t> places{0, 2, 3};
  CHECK(second.stream_state().accumulators.size() > 4 * 4);
  CHECK(xl::detail::move_columns(first.stream_state(), places, 1) == second.stream_state());
}

}  // namespace stream_state
