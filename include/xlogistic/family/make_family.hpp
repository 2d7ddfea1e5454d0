#pragma once

#include <cstddef>
#include <memory>

#include "xlogistic/family/family.hpp"

namespace xlogistic::detail {

constexpr std::size_t outputs_for(std::size_t classes) { return classes == 2 ? 1 : classes; }

std::unique_ptr<Family> make_family(std::size_t classes, Simd simd);

}  // namespace xlogistic::detail

#ifdef XLOGISTIC_WITH_ENGINE
#include "xlogistic/family/make_family.ipp"
#endif
