#pragma once

#include "xlogistic/family/binomial.hpp"
#include "xlogistic/family/family_choice.hpp"
#include "xlogistic/family/multinomial.hpp"

namespace xlogistic::detail {

XLOGISTIC_ENGINE std::unique_ptr<Family> FamilyChoice::make(Simd simd) const {
  if (kind == Kind::binomial) return std::make_unique<Binomial>(simd);
  return std::make_unique<Multinomial>(classes, simd);
}

}  // namespace xlogistic::detail
