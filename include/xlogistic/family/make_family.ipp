#pragma once

#include "xlogistic/family/binomial.hpp"
#include "xlogistic/family/make_family.hpp"
#include "xlogistic/family/multinomial.hpp"

namespace xlogistic::detail {

XLOGISTIC_ENGINE std::unique_ptr<Family> make_family(std::size_t classes, Simd simd) {
  if (classes == 2) return std::make_unique<Binomial>(simd);
  return std::make_unique<Multinomial>(classes, simd);
}

}  // namespace xlogistic::detail
