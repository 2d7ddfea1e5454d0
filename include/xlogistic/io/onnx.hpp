#pragma once

// A model as an ONNX file, in double precision. docs/model-files.md has its inputs and outputs.
// Needs nlohmann-json and fast_float.

#include "xlogistic/core/standard.hpp"

#ifdef XLOGISTIC_HAS_CXX20

#include <ostream>

#include "xlogistic/core/engine.hpp"
#include "xlogistic/io/saved_model.hpp"

namespace xlogistic {

/// `out` must be binary.
void write_onnx(std::ostream& out, const SavedModel& saved);

}  // namespace xlogistic

#ifdef XLOGISTIC_WITH_ENGINE
#include "xlogistic/io/onnx.ipp"
#endif

#endif
