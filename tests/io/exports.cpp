// What the exports and the LIBLINEAR reader refuse. tests/exports tries their results in other programs.

#include <sstream>
#include <string>
#include <vector>

#include "support/checks.hpp"
#include "xlogistic/io/c_header.hpp"
#include "xlogistic/io/liblinear.hpp"
#include "xlogistic/io/onnx.hpp"

namespace export_tests {

using test::Model;

constexpr const char* trained =
    "solver_type L2R_LR\nnr_class 2\nlabel 2 5\nnr_feature 2\nbias 4\nw\n0.25 \n-1.5 \n0.125 \n";

xl::SavedModel imported(const std::string& text) {
  std::istringstream in(text);
  return xl::read_liblinear(in);
}

xl::SavedModel edited(const std::string& from, const std::string& to) {
  std::string text = trained;
  return imported(text.replace(text.find(from), from.size(), to));
}

TEST_CASE("a LIBLINEAR model's weights are for its first label, and its bias is a feature") {
  const xl::SavedModel saved = imported(trained);
  CHECK(test::distance(saved.model, Model::from_coefficients({-0.25, 1.5}, {-0.5}, std::vector{2, 5})) == 0);
  CHECK(saved.encoding == xl::Encoding{.format = xl::Format::libsvm, .first_index = 1});
  std::ostringstream out;
  xl::write_liblinear(out, saved);
  CHECK(out.str() == "solver_type L2R_LR\nnr_class 2\nlabel 5 2\nnr_feature 2\nbias 1\nw\n-0.25 \n1.5 \n-0.5 \n");
  CHECK(test::distance(imported(out.str()).model, saved.model) == 0);
}

TEST_CASE("a LIBLINEAR file that is not a whole logistic model of two classes is refused") {
  CHECK_REFUSED("line 1: solver_type 'L2R_L2LOSS_SVC' is not logistic", edited("L2R_LR", "L2R_L2LOSS_SVC"));
  CHECK_REFUSED("line 2: LIBLINEAR fits 3 classes as one against the rest", edited("class 2", "class 3"));
  CHECK_REFUSED("nr_class must be 2", edited("class 2", "class 1"));
  CHECK_REFUSED("both labels are 2", edited("2 5", "2 2"));
  CHECK_REFUSED("nr_feature must be from 0 to", edited("feature 2", "feature 1000000000000"));
  CHECK_REFUSED("nr_feature must be from 0 to", edited("feature 2", "feature -1"));
  CHECK_REFUSED("truncated", edited("feature 2", "feature 100000000"));
  CHECK_REFUSED("line 9: there are more weights", edited("bias 4", "bias -1"));
  CHECK_REFUSED("line 8: a weight must be a finite number, but is '-1,5'", edited("-1.5", "-1,5"));
  CHECK_REFUSED("a weight must be a finite number", edited("-1.5", "1e999"));
  CHECK_REFUSED("the bias times its weight", edited("0.125", "1e308"));
  CHECK_REFUSED("expected solver_type", imported("svm_type c_svc\n"));
  CHECK_REFUSED("expected solver_type", imported(std::string(100'000, '\0')));
  const std::string whole = trained;
  for (std::size_t size = 0; size + 1 < whole.size(); ++size)
    CHECK_REFUSED("truncated", imported(whole.substr(0, size)));
}

TEST_CASE("an export refuses what its format cannot hold, and writes nothing") {
  std::ostringstream out;
  const Model binary = Model::from_coefficients({1}, {0}, std::vector{0, 1});
  CHECK_REFUSED("only two classes",
                xl::write_liblinear(out, {Model::from_coefficients({1, 2, 3}, {}, std::vector{0, 1, 2})}));
  CHECK_REFUSED("32 bits", xl::write_liblinear(out, {Model::from_coefficients({1}, {}, std::vector{0.0, 0x1p31})}));
  CHECK_REFUSED("no offsets", xl::write_liblinear(out, {binary, {.offset = "exposure"}}));
  CHECK_REFUSED("the prefix must be", xl::write_c_header(out, {binary}, "my-model"));
  CHECK_REFUSED("the prefix must be", xl::write_c_header(out, {binary}, "2nd"));
  CHECK_REFUSED("zero byte", xl::write_c_header(out, {binary, {.class_names = {"a", {'a', '\0', 'b'}}}}));
  CHECK_REFUSED("UTF-8", xl::write_onnx(out, {binary, {.class_names = {"a", "\xFF"}}}));
  CHECK_REFUSED("make 0 features", xl::write_onnx(out, {binary, {.format = xl::Format::table}}));
  CHECK_REFUSED("not fitted", xl::write_c_header(out, {}));
  CHECK(out.str().empty());
}

}  // namespace export_tests
