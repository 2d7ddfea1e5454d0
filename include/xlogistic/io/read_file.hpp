// Whole files as bytes, gzipped or not. Link zlib to use this header.
#pragma once

#include <cerrno>
#include <cstddef>
#include <filesystem>
#include <memory>
#include <string>
#include <system_error>

#include <zlib.h>

#include "xlogistic/core/error.hpp"

namespace xlogistic::detail {

/// The contents of a file, unpacked if it is gzipped. Its first bytes decide that, not its name.
inline std::string read_file(const std::filesystem::path& path) {
  const std::string name = path.string();
  const std::unique_ptr<gzFile_s, decltype(&gzclose)> file(gzopen(name.c_str(), "rb"), &gzclose);
  if (!file) fail(name, ": cannot open the file: ", std::generic_category().message(errno));

  constexpr unsigned chunk = 1U << 16U;
  std::string bytes;
  for (int count = 1; count > 0;) {
    const std::size_t filled = bytes.size();
    bytes.resize(filled + chunk);
    count = gzread(file.get(), bytes.data() + filled, chunk);
    bytes.resize(filled + static_cast<std::size_t>(count > 0 ? count : 0));
  }

  // A truncated stream ends like a whole one: only the status tells them apart.
  int status = Z_OK;
  const std::string reason = gzerror(file.get(), &status);  // starts with the file's name
  if (status == Z_BUF_ERROR) fail(name, ": the gzip stream is truncated");
  if (status == Z_DATA_ERROR) fail(reason, " (the gzip stream is damaged)");
  if (status != Z_OK) fail(reason);
  return bytes;
}

}  // namespace xlogistic::detail
