// What both fuzzers do with a model that they could read.
#pragma once

#include <cstdlib>
#include <sstream>
#include <string>

#include "xlogistic/io/c_header.hpp"
#include "xlogistic/io/liblinear.hpp"
#include "xlogistic/io/model_file.hpp"
#include "xlogistic/io/onnx.hpp"

namespace fuzz {

namespace xl = xlogistic;

inline std::string saved_text(const xl::SavedModel& saved) {
  std::ostringstream out;
  xl::save_model(out, saved.model, saved.encoding);
  return out.str();
}

/// A model that was read must save, and load as itself. Only the C header and LIBLINEAR's format may refuse it.
inline void save_and_export(const xl::SavedModel& saved) {
  std::stringstream file(saved_text(saved));
  const xl::SavedModel again = xl::load_model(file);
  if (again.encoding != saved.encoding || saved_text(again) != file.str()) std::abort();

  std::ostringstream out;
  xl::write_onnx(out, saved);
  try {
    xl::write_c_header(out, saved);
    xl::write_liblinear(out, saved);
  } catch (const xl::Error&) {
    return;
  }
}

}  // namespace fuzz
