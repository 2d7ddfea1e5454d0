#pragma once

#include <cstddef>
#include <memory>

#include "xlogistic/family/binomial.hpp"
#include "xlogistic/family/multinomial.hpp"

namespace xlogistic::detail {

constexpr std::size_t outputs_for(std::size_t classes) { return classes == 2 ? 1 : classes; }

XLOGISTIC_OUT_OF_LINE inline std::unique_ptr<Family> make_family(std::size_t classes, Simd simd) {
  if (classes == 2) return std::make_unique<Binomial>(simd);
  return std::make_unique<Multinomial>(classes, simd);
}

}  // namespace xlogistic::detail
