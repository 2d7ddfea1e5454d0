#include <cstddef>
#include <cstdint>
#include <sstream>
#include <string>

#include "model_exports.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  std::istringstream in(std::string(data, data + size));
  xlogistic::SavedModel saved;
  try {
    saved = xlogistic::read_liblinear(in);
  } catch (const xlogistic::Error&) {
    return 0;
  }
  fuzz::save_and_export(saved);
  return 0;
}
