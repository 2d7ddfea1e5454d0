#pragma once

// A model as a header for C99 and C++ that needs only <math.h>. docs/model-files.md shows its use.
// Writing it needs fast_float.

#include "xlogistic/core/standard.hpp"

#ifdef XLOGISTIC_HAS_CXX20

#include <ostream>
#include <string_view>

#include "xlogistic/core/engine.hpp"
#include "xlogistic/io/saved_model.hpp"

namespace xlogistic {

/// Every name in the header starts with `prefix` and an underscore.
void write_c_header(std::ostream& out, const SavedModel& saved, std::string_view prefix = "model");

}  // namespace xlogistic

#ifdef XLOGISTIC_WITH_ENGINE
#include "xlogistic/io/c_header.ipp"
#endif

#endif
