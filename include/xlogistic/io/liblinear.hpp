#pragma once

// LIBLINEAR's model format, for two classes. Needs fast_float.

#include "xlogistic/core/standard.hpp"

#ifdef XLOGISTIC_HAS_CXX20

#include <filesystem>
#include <istream>
#include <ostream>

#include "xlogistic/core/engine.hpp"
#include "xlogistic/io/saved_model.hpp"

namespace xlogistic {

/// Reads a logistic model of two classes. The format does not hold the penalty, so the model's options have none.
SavedModel read_liblinear(std::istream& in);
SavedModel read_liblinear(const std::filesystem::path& path);

/// The format has no place for an encoding: labels are the model's numbers, and features are counted from 1.
void write_liblinear(std::ostream& out, const SavedModel& saved, Execution execution = {});

}  // namespace xlogistic

#ifdef XLOGISTIC_WITH_ENGINE
#include "xlogistic/io/liblinear.ipp"
#endif

#endif
