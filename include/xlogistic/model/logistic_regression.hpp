#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "xlogistic/matrix/borrow.hpp"
#include "xlogistic/metrics/confusion.hpp"
#include "xlogistic/model/fitted.hpp"
#include "xlogistic/model/run_solver.hpp"
#include "xlogistic/model/start.hpp"
#include "xlogistic/model/stream.hpp"
#include "xlogistic/scorer.hpp"
#include "xlogistic/solver/adagrad.hpp"
#include "xlogistic/solver/automatic.hpp"

namespace xlogistic {

template <class T>
concept Real = std::same_as<T, float> || std::same_as<T, double>;

/// Logistic regression for two classes, softmax regression for more.
///
/// `Scalar` is the type of the results; arithmetic is in double either way. X is borrowed for the length of a call.
/// Const members may run on many threads at once. Bad input throws Error and leaves the model as it was.
template <Real Scalar = double>
class LogisticRegression {
 public:
  using Table = xt::xtensor<Scalar, 2>;
  using LabelList = xt::xtensor<std::int64_t, 1>;

  LogisticRegression() = default;

  explicit LogisticRegression(ModelOptions options) : options_(std::move(options)) {
    detail::require_non_negative("l1", options_.l1);
    detail::require_non_negative("l2", options_.l2);
  }

  /// A model from coefficients (outputs × features) trained elsewhere. `classes` ascend. The options
  /// apply to later fits.
  template <Numbers Y>
  static LogisticRegression from_coefficients(const Values& coefficients, const Values& intercepts, const Y& classes,
                                              ModelOptions options = {}) {
    detail::Fitted fitted{detail::ClassIndex::from_sorted(detail::read_labels(classes)), 0, {}};
    fitted.columns = coefficients.size() / fitted.outputs();
    fitted.parameters = detail::read_parameters(coefficients, intercepts, fitted.columns, fitted.outputs());
    return {std::move(options), std::move(fitted)};
  }

  LogisticRegression(ModelOptions options, detail::Fitted fitted) : LogisticRegression(std::move(options)) {
    adopt(std::move(fitted));
  }

  template <Features X, Numbers Y>
  FitReport fit(const X& x, const Y& y, const FitOptions& options = {}) {
    return fit(x, y, Automatic{}, options);
  }

  template <Features X, Numbers Y, Solver S>
  FitReport fit(const X& x, const Y& y, const S& solver, const FitOptions& options = {}) {
    if (options.team != nullptr) detail::Settings().solver(solver).model(options_).require_same(*options.team);
    auto [matrix, responses] = detail::read_input(x, y, options);
    auto& [classes, observations] = responses;
    if (options.class_weights.balanced) detail::balance_classes(observations);
    Objective objective(*matrix, observations, detail::read_penalty(options_, matrix->columns()), options_.intercept);
    Vector parameters = starting_values(*matrix, classes, options);
    FitReport report = detail::run_solver(solver, objective, parameters, options);
    adopt({std::move(classes), matrix->columns(), std::move(parameters)});
    return report;
  }

  template <Features X, Numbers Y, Numbers Classes = std::vector<std::int64_t>>
  FitReport partial_fit(const X& x, const Y& y, const Classes& classes, const FitOptions& options = {}) {
    return partial_fit(x, y, classes, AdaGrad{}, options);
  }

  /// Steps once through a batch, in order, from where the last batch ended. `classes` are those of the whole stream.
  template <Features X, Numbers Y, Numbers Classes = std::vector<std::int64_t>, StreamSolver S>
  FitReport partial_fit(const X& x, const Y& y, const Classes& classes, const S& solver,
                        const FitOptions& options = {}) {
    const auto matrix = detail::borrow(x, options.execution);
    const detail::Batch batch(*matrix, detail::read_labels(y), detail::read_labels(classes), fitted_, options_, options,
                              stream_);
    if (is_fitted() && batch.columns() == fitted_.columns) return learn(batch, solver);
    LogisticRegression wider(options_, batch.widened(fitted_));
    wider.stream_ = batch.widened(stream_, fitted_.columns);
    FitReport report = wider.learn(batch, solver);
    *this = std::move(wider);
    return report;
  }

  /// What partial_fit carries from batch to batch, besides the coefficients. fit() clears it.
  [[nodiscard]] StreamState stream_state() const {
    StreamState state = stream_;
    if (std::same_as<Scalar, float> && state.rows > 0)
      state.unrounded.assign(fitted_.parameters.begin(), fitted_.parameters.end());
    return state;
  }

  /// Lets partial_fit go on from a saved state, on a model with the coefficients and options of that moment.
  void resume(StreamState state) {
    require_fitted();
    detail::resume(std::move(state), fitted_, stream_);
  }

  [[nodiscard]] bool is_fitted() const { return !fitted_.parameters.empty(); }
  [[nodiscard]] const ModelOptions& options() const { return options_; }

  /// outputs × features. Two classes have one output, for the larger label.
  [[nodiscard]] const Table& coefficients() const { return require_fitted().coefficients_; }
  [[nodiscard]] const xt::xtensor<Scalar, 1>& intercepts() const { return require_fitted().intercepts_; }
  /// Sorted labels.
  [[nodiscard]] const LabelList& classes() const { return require_fitted().classes_; }

  /// The scores: rows × outputs.
  template <Features X>
  [[nodiscard]] Table decision_function(const X& x, const PredictOptions& options = {}) const {
    const auto matrix = borrow(x, options);
    auto scores = Table::from_shape({matrix->rows(), fitted_.outputs()});
    fitted_.score(*matrix, options.offsets,
                  [&](const detail::Block& block) { write_rows(block, fitted_.outputs(), scores.data()); });
    return scores;
  }

  /// rows × classes
  template <Features X>
  [[nodiscard]] Table predict_proba(const X& x, const PredictOptions& options = {}) const {
    return probabilities(*borrow(x, options), options, detail::Logarithm::no);
  }

  /// rows × classes, exact where the probability itself would round to 0.
  template <Features X>
  [[nodiscard]] Table predict_log_proba(const X& x, const PredictOptions& options = {}) const {
    return probabilities(*borrow(x, options), options, detail::Logarithm::yes);
  }

  /// The most probable label of each row.
  template <Features X>
  [[nodiscard]] LabelList predict(const X& x, const PredictOptions& options = {}) const {
    return labels(*borrow(x, options), 0.5, options);
  }

  /// For two classes: the larger label where its probability is at least `threshold`.
  template <Features X, Number Threshold>  // not double, to which {} would convert as 0
  [[nodiscard]] LabelList predict(const X& x, Threshold given, const PredictOptions& options = {}) const {
    const auto threshold = static_cast<double>(given);
    if (classes().size() != 2) detail::fail("a threshold needs two classes, but the model has ", classes().size());
    if (detail::is_nan(threshold) || threshold < 0 || threshold > 1)
      detail::fail("threshold must be from 0 to 1, but is ", threshold);
    return labels(*borrow(x, options), threshold, options);
  }

  /// The weighted share of rows that predict() gets right.
  template <Features X, Numbers Y>
  [[nodiscard]] double accuracy(const X& x, const Y& y, const Values& weights = {},
                                const PredictOptions& options = {}) const {
    const LabelList predicted = predict(x, options);
    return xlogistic::accuracy(y, predicted, weights);
  }

  /// The weighted mean of -log p(y), without the penalty.
  template <Features X, Numbers Y>
  [[nodiscard]] double log_loss(const X& x, const Y& y, const Values& weights = {},
                                const PredictOptions& options = {}) const {
    const auto matrix = borrow(x, options);
    const detail::Labels truth = detail::read_labels(y);
    detail::require_one_for_each_row("y", truth.size(), matrix->rows());
    const Vector checked = detail::read_weights(weights, truth.size());
    const Vector logarithms = fitted_.log_likelihoods(*matrix, truth, options.offsets, checked);
    return detail::weighted_mean(truth.size(), checked, [&](std::size_t i) { return -logarithms[i]; });
  }

  /// A copy that scores one row at a time.
  [[nodiscard]] Scorer<Scalar> scorer() const {
    return {{coefficients().data(), coefficients().size()},
            {intercepts_.data(), intercepts_.size()},
            {classes_.data(), classes_.size()}};
  }

  /// For the library's own use: where a fit with these options would start.
  [[nodiscard]] Vector starting_values(const detail::Matrix& matrix, const detail::ClassIndex& classes,
                                       const FitOptions& options) const {
    return detail::starting_values(fitted_, options_.intercept, matrix, classes, options);
  }

 private:
  const LogisticRegression& require_fitted() const {
    if (!is_fitted()) detail::fail("the model is not fitted; call fit() first");
    return *this;
  }

  template <Features X>
  [[nodiscard]] std::unique_ptr<detail::Matrix> borrow(const X& x, const PredictOptions& options) const {
    require_fitted();
    return detail::borrow(x, options.execution);
  }

  void adopt(detail::Fitted fitted) {
    const std::size_t outputs = fitted.outputs();
    auto coefficients = Table::from_shape({outputs, fitted.columns});
    auto intercepts = xt::xtensor<Scalar, 1>::from_shape({outputs});
    auto classes = LabelList::from_shape({fitted.classes.size()});
    std::ranges::copy(fitted.classes.labels(), classes.data());
    // Nothing below throws.
    coefficients_ = std::move(coefficients);
    intercepts_ = std::move(intercepts);
    classes_ = std::move(classes);
    fitted_ = std::move(fitted);
    stream_ = {};
    publish(detail::ColumnSet(fitted_.columns + 1));
  }

  /// Copies parameters to the tables that users see.
  void publish(const detail::ColumnSet& changed) {
    const std::size_t outputs = fitted_.outputs();
    for (std::size_t n = 0; n < changed.size(); ++n) {
      const std::size_t j = changed[n];
      for (std::size_t k = 0; k < outputs; ++k) {
        Scalar* target = j < fitted_.columns ? coefficients_.data() + k * fitted_.columns + j : intercepts_.data() + k;
        *target = static_cast<Scalar>(fitted_.parameters[j * outputs + k]);
      }
    }
  }

  template <StreamSolver S>
  FitReport learn(const detail::Batch& batch, const S& solver) {
    FitReport report = batch.learn(solver, fitted_.parameters, stream_);
    publish(batch.changed());
    return report;
  }

  [[nodiscard]] Table probabilities(const detail::Matrix& matrix, const PredictOptions& options,
                                    detail::Logarithm logarithm) const {
    auto result = Table::from_shape({matrix.rows(), classes_.size()});
    detail::prefer_huge_pages(result.data(), result.size() * sizeof(Scalar));
    fitted_.probabilities(matrix, options.offsets, logarithm,
                          [&](const detail::Block& block) { write_rows(block, classes_.size(), result.data()); });
    return result;
  }

  [[nodiscard]] LabelList labels(const detail::Matrix& matrix, double threshold, const PredictOptions& options) const {
    auto result = LabelList::from_shape({matrix.rows()});
    fitted_.predict(matrix, options.offsets, threshold, result.data());
    return result;
  }

  ModelOptions options_;
  detail::Fitted fitted_;
  StreamState stream_;
  Table coefficients_;
  xt::xtensor<Scalar, 1> intercepts_;
  LabelList classes_;
};

}  // namespace xlogistic
