// Where the examples look for their data.
#pragma once

#include <cstdlib>
#include <filesystem>

namespace examples {

/// The folder that XLOGISTIC_DATA names, or else the one that `./run data` fills.
inline std::filesystem::path data_folder() {
  const char* const named = std::getenv("XLOGISTIC_DATA");
  return named && *named != '\0' ? named : "data";
}

}  // namespace examples
