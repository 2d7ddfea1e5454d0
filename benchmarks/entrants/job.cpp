// Times a textbook solver or predict_proba. race/jobs.py writes the folder that says which, and on what.

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <span>
#include <string>
#include <vector>

#include "arguments.hpp"
#include "problem.hpp"
#include "read_speed.hpp"
#include "reply.hpp"
#include "timing.hpp"

namespace {

namespace xl = xlogistic;

class Job {
 public:
  explicit Job(const bench::Arguments& arguments) : arguments_(arguments), settings_(arguments.folder) {
    std::ifstream(std::filesystem::path(arguments.folder) / "job.txt") >> kind_ >> storage_ >> rate_ >> steps_;
  }

  void run() {
    if (storage_ == "bytes") {
      const auto bytes = problem_.array<std::uint8_t>("matrix");
      run_on<double>(xl::scaled(bytes, 1.0 / 255));
    } else if (storage_ == "float") {
      run_on<float>(problem_.array<float>("matrix"));
    } else {
      problem_.with_matrix([&](const auto& x) { run_on<double>(x); });
    }
    reply_.print();
  }

 private:
  template <class Scalar, class X>
  void run_on(const X& x) {
    if (kind_ == "predict") return predict<Scalar>(x);
    if (kind_ == "sgd")
      return fit<Scalar>(x, xl::SgdAscent{.learning_rate = rate_, .epochs = steps_, .shuffle = false});
    fit<Scalar>(x, xl::BatchGradientDescent{.learning_rate = rate_, .iterations = steps_});
    if constexpr (xl::Expression<X>) {
      reply_.add("read_seconds", bench::best_read_seconds(std::as_bytes(std::span(x.data(), x.size()))));
    }
  }

  template <class Scalar, class X, class Solver>
  void fit(const X& x, const Solver& solver) {
    const auto y = problem_.array<int>("labels");
    xl::LogisticRegression<Scalar> model;
    reply_.add("seconds", bench::best_of_several(arguments_.seconds, [&] { model.fit(x, y, solver); }));
    bench::write_coefficients(arguments_.answer_file, std::vector{model});
  }

  template <class Scalar, class X>
  void predict(const X& x) {
    const auto model = xl::LogisticRegression<Scalar>::from_coefficients(
        settings_.list<double>("coefficients"), settings_.list<double>("intercepts"), settings_.array<int>("classes"));
    typename xl::LogisticRegression<Scalar>::Table probabilities;
    reply_.add("seconds", bench::best_of_several(arguments_.seconds, [&] { probabilities = model.predict_proba(x); }));
    xt::dump_npy(arguments_.answer_file, probabilities);
  }

  bench::Arguments arguments_;
  bench::Problem settings_;
  bench::Problem problem_{std::filesystem::path(arguments_.folder) / "problem"};
  std::string kind_;
  std::string storage_;
  double rate_ = 0;
  std::size_t steps_ = 0;
  bench::Reply reply_;
};

}  // namespace

int main(int count, char** words) { Job(bench::Arguments(count, words)).run(); }
