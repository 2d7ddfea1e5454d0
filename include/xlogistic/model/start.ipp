#pragma once

#include "xlogistic/model/start.hpp"

namespace xlogistic::detail {

XLOGISTIC_ENGINE Vector starting_values(const Fitted& fitted, bool intercept, const Matrix& matrix,
                                        const ClassIndex& classes, const FitOptions& options) {
  const std::size_t outputs = FamilyChoice::unordered(classes.size()).outputs();
  Vector parameters;
  together(options.team, [&] {
    if (options.warm_start && !fitted.parameters.empty()) {
      fitted.require_columns(matrix);
      if (classes.labels() != fitted.classes.labels()) fail("a warm start needs the classes that the model has");
      parameters = fitted.parameters;
    } else {
      const Start start = options.start.values(matrix.columns(), outputs);
      parameters = read_parameters(start.coefficients, start.intercepts, matrix.columns(), outputs);
    }
  });
  if (!intercept) std::fill(parameters.end() - outputs, parameters.end(), 0.0);
  if (options.team != nullptr) Settings().list("the start", parameters).require_same(*options.team);
  return parameters;
}

}  // namespace xlogistic::detail
