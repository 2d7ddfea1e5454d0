#pragma once

#include <cstddef>
#include <memory>

#include "xlogistic/family/family.hpp"

namespace xlogistic::detail {

/// Which family a model has. The model layer chooses it, and the layers below are told.
struct FamilyChoice {
  enum class Kind { binomial, multinomial };

  Kind kind;
  std::size_t classes;

  /// Logistic regression for two classes, and softmax regression for more.
  static FamilyChoice unordered(std::size_t classes) {
    return {classes == 2 ? Kind::binomial : Kind::multinomial, classes};
  }

  /// How many scores each row has.
  [[nodiscard]] std::size_t outputs() const { return kind == Kind::multinomial ? classes : 1; }

  [[nodiscard]] std::unique_ptr<Family> make(Simd simd) const;
};

}  // namespace xlogistic::detail

#ifdef XLOGISTIC_WITH_ENGINE
#include "xlogistic/family/family_choice.ipp"
#endif
