// Runs each C++ block of the manual, with the variables that the pages take for granted.

#include <array>
#include <cstddef>
#include <includes.inc>
#include <iostream>
#include <span>
#include <vector>
#include <xlogistic/io/model_file.hpp>
#include <xlogistic/io/onnx.hpp>
#include <xlogistic/io/read_data.hpp>
#include <xlogistic/xlogistic.hpp>

namespace xl = xlogistic;

namespace {

/// The admissions data: 400 rows and five features.
struct Given {
  xl::Dataset admissions = xl::read_data("binary.csv", {.label = "admit", .categorical = {"rank"}});
  xt::xtensor<double, 2> X = admissions.X.dense();
  xt::xtensor<double, 2> X_new = X;
  std::vector<std::int64_t> y = admissions.y;
  xl::Encoding encoding = admissions.encoding;
  xl::LogisticRegression<double> model = xl::summarize(X, y).model;
  xl::SavedModel saved{model, encoding};

  std::vector<std::pair<xt::xtensor<double, 2>, std::vector<std::int64_t>>> batches{{X, y}};

  std::array<double, 5> row{660, 3.67, 0, 1, 0};
  std::array<double, 2> values{660, 3.67};
  std::array<int, 2> indices{0, 1};
  std::array<double, 2> out{};
#ifdef MANUAL_HAS_MPI
  xl::MpiTeam team{MPI_COMM_WORLD};
  [[nodiscard]] xt::xtensor<double, 2> read_my_rows(std::size_t /*rank*/) const { return X; }
#endif
};

}  // namespace

// A block is a member function, so that it sees those variables and may hide them.
#define RUN_BLOCK_BEGIN    \
  {                        \
    struct Block : Given { \
      void run() {
#define RUN_BLOCK_END \
  }                   \
  }                   \
  ;                   \
  Block().run();      \
  ++count;            \
  }

int main() {
#ifdef MANUAL_HAS_MPI
  MPI_Init(nullptr, nullptr);
#endif
  int count = 0;
#include <blocks.inc>
  std::cout << "Ran " << count << " blocks\n";
#ifdef MANUAL_HAS_MPI
  MPI_Finalize();
#endif
}
