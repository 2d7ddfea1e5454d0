#pragma once

// Reads the problems that race/problem.py writes, and writes answers for race/evaluator.py.

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#if __has_include(<xtensor/io/xnpy.hpp>)
#include <xtensor/io/xnpy.hpp>
#else
#include <xtensor/xnpy.hpp>
#endif

#include <xlogistic/xlogistic.hpp>

namespace bench {

namespace xl = xlogistic;

class Problem {
 public:
  explicit Problem(std::filesystem::path folder) : folder_(std::move(folder)) {}

  template <class T>
  [[nodiscard]] auto array(const std::string& name) const {
    return xt::load_npy<T>(file(name).string());
  }

  template <class T>
  [[nodiscard]] std::vector<T> list(const std::string& name) const {
    const auto values = array<T>(name);
    return {values.data(), values.data() + values.size()};
  }

  template <class T>
  [[nodiscard]] T scalar(const std::string& name) const {
    return array<T>(name)(0);
  }

  [[nodiscard]] xl::ModelOptions model_options() const {
    return {.l1 = scalar<double>("l1"),
            .l2 = scalar<double>("l2"),
            .intercept = scalar<bool>("intercept"),
            .standardize = scalar<bool>("standardize")};
  }

  /// Calls `use` with X in double, dense or sparse as it is stored.
  template <class Use>
  void with_matrix(const Use& use) const {
    if (std::filesystem::exists(file("matrix"))) return use(array<double>("matrix"));
    const auto shape = array<std::int64_t>("shape");
    const auto values = list<double>("data");
    const auto indices = list<int>("indices");
    const auto offsets = list<int>("indptr");
    use(xl::CsrView<double, int>(static_cast<std::size_t>(shape(0)), static_cast<std::size_t>(shape(1)), values,
                                 indices, offsets));
  }

 private:
  [[nodiscard]] std::filesystem::path file(const std::string& name) const { return folder_ / (name + ".npy"); }

  std::filesystem::path folder_;
};

/// Writes models × outputs × (features + 1), intercepts last.
template <class Model>
void write_coefficients(const std::string& file, const std::vector<Model>& models) {
  const auto [outputs, features] = models.front().coefficients().shape();
  auto answer = xt::xtensor<double, 3>::from_shape({models.size(), outputs, features + 1});
  for (std::size_t m = 0; m < models.size(); ++m) {
    xt::view(answer, m, xt::all(), xt::range(0, features)) = models[m].coefficients();
    xt::view(answer, m, xt::all(), features) = models[m].intercepts();
  }
  xt::dump_npy(file, answer);
}

}  // namespace bench
