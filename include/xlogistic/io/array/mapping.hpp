#pragma once

#include <cerrno>
#include <cstddef>
#include <filesystem>
#include <memory>
#include <system_error>

#include "xlogistic/core/error.hpp"
#include "xlogistic/io/cells/text.hpp"

#if __has_include(<sys/mman.h>)
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>
#endif

namespace xlogistic::detail {

/// The first `size` bytes of a file, which the system reads in as they are used. Null where there is no mmap.
inline std::shared_ptr<const void> map_file([[maybe_unused]] const std::filesystem::path& path,
                                            [[maybe_unused]] std::size_t size) {
#if __has_include(<sys/mman.h>)
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  void* const start = file < 0 ? MAP_FAILED : mmap(nullptr, size, PROT_READ, MAP_SHARED, file, 0);
  const int reason = errno;
  if (file >= 0) close(file);
  if (start == MAP_FAILED)
    fail(without_controls(path.string()), ": cannot map the file: ", std::generic_category().message(reason));
  return {start, [size](void* address) { munmap(address, size); }};
#else
  return nullptr;
#endif
}

}  // namespace xlogistic::detail
