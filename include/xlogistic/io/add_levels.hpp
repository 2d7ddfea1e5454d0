#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

#include "xlogistic/io/saved_model.hpp"
#include "xlogistic/solver/stochastic/accumulators.hpp"

namespace xlogistic {

/// For a stream of batches from a table: takes on the encoding of the next batch. Each level that it has gained gets a
/// coefficient of 0, so the model is the one that would have had the level from the start.
inline void add_levels(SavedModel& saved, const Encoding& grown) {
  const std::vector<Input>& inputs = saved.encoding.inputs;
  if (!saved.model.is_fitted()) saved.encoding = grown;
  if (std::ranges::equal(inputs, grown.inputs, {}, &Input::width, &Input::width)) return;
  if (!std::ranges::equal(inputs, grown.inputs, [](const Input& old, const Input& now) {
        return old.name == now.name && std::ranges::mismatch(old.levels, now.levels).in1 == old.levels.end();
      })) {
    detail::fail("the encoding is not the model's own with more levels");
  }

  // Where each feature goes, and last the intercept.
  std::vector<std::size_t> places;
  std::size_t width = 0;
  for (std::size_t n = 0; n < inputs.size(); width += grown.inputs[n++].width()) {
    for (std::size_t k = 0; k < inputs[n].width(); ++k) places.push_back(width + k);
  }
  const auto& old = saved.model.coefficients();
  std::vector<double> coefficients(old.shape(0) * width);
  for (std::size_t p = 0; p < old.size(); ++p)
    coefficients[p / places.size() * width + places[p % places.size()]] = old.data()[p];
  places.push_back(width);

  StreamState state = detail::move_columns(saved.model.stream_state(), places, old.shape(0));
  auto model = LogisticRegression<double>::from_coefficients(coefficients, saved.model.intercepts(),
                                                             saved.model.classes(), saved.model.options());
  model.resume(std::move(state));
  saved = {std::move(model), grown};
}

}  // namespace xlogistic
