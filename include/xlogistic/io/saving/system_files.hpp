#pragma once

// What reading and writing files need of the operating system. A call that fails returns null or false, and sets errno.

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <string>
#include <system_error>

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#else
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <charconv>
#endif

namespace xlogistic::detail {

#ifdef _WIN32

inline std::FILE* open_file(const std::filesystem::path& path, const char* mode) {
  return _wfopen(path.c_str(), std::filesystem::path(mode).c_str());
}
/// In text mode, Windows would change line ends and stop at the first byte 0x1A.
inline std::FILE* binary_standard_input() { return _setmode(_fileno(stdin), _O_BINARY) == -1 ? nullptr : stdin; }
inline bool names_descriptor(const std::filesystem::path&) { return false; }
inline std::FILE* share_descriptor(const std::filesystem::path&) { return nullptr; }
inline bool may_write(const std::filesystem::path& path) { return _waccess(path.c_str(), 2) == 0; }
inline std::FILE* create_named(const std::filesystem::path& name, const std::filesystem::path&) {
  return open_file(name, "wb");
}
inline std::FILE* create_unnamed(const std::filesystem::path&) { return nullptr; }
inline bool give_name(std::FILE*, const std::filesystem::path&) { return false; }
inline bool flush_to_disk(std::FILE* file) { return _commit(_fileno(file)) == 0; }

#else

inline std::FILE* open_file(const std::filesystem::path& path, const char* mode) {
  return std::fopen(path.c_str(), mode);
}

inline std::FILE* binary_standard_input() { return stdin; }

inline std::FILE* file_of_descriptor(int descriptor) {
  if (descriptor < 0) return nullptr;
  std::FILE* file = ::fdopen(descriptor, "wb");
  if (!file) ::close(descriptor);
  return file;
}

/// Whether this is /dev/fd/N, where /dev/stdout leads.
inline bool names_descriptor(const std::filesystem::path& path) {
  std::error_code ignored;
  return std::filesystem::equivalent(path.parent_path(), "/dev/fd", ignored);
}

/// Opening /dev/fd/N afresh would truncate a file that the shell had opened to append.
inline std::FILE* share_descriptor(const std::filesystem::path& path) {
  const std::string name = path.filename().string();
  int descriptor = -1;
  std::from_chars(name.data(), name.data() + name.size(), descriptor);
  return file_of_descriptor(::fcntl(descriptor, F_DUPFD_CLOEXEC, 0));
}

inline bool may_write(const std::filesystem::path& path) { return ::access(path.c_str(), W_OK) == 0; }

/// A new file with the owner and permissions of `earlier`, if that exists.
inline std::FILE* create_like(const std::filesystem::path& path, int flags, const std::filesystem::path& earlier) {
  struct stat status {};
  const bool exists = ::stat(earlier.c_str(), &status) == 0;
  const int descriptor = ::open(path.c_str(), flags | O_WRONLY | O_CLOEXEC, exists ? 0600 : 0666);
  if (descriptor >= 0 && exists) {
    // Only root can give a file away. If the group cannot be kept either, its rights must not pass to another.
    const bool keeps_group = ::fchown(descriptor, status.st_uid, status.st_gid) == 0 ||
                             ::fchown(descriptor, static_cast<uid_t>(-1), status.st_gid) == 0;
    ::fchmod(descriptor, status.st_mode & (keeps_group ? 0777U : 0707U));
  }
  return file_of_descriptor(descriptor);
}

inline std::FILE* create_named(const std::filesystem::path& name, const std::filesystem::path& target) {
  return create_like(name, O_CREAT | O_EXCL, target);
}

/// A file in the folder of `target` that vanishes with the process, unless it is given a name.
inline std::FILE* create_unnamed([[maybe_unused]] const std::filesystem::path& target) {
#ifdef O_TMPFILE
  if (::access("/proc/self/fd", X_OK) == 0) return create_like(target.parent_path(), O_TMPFILE, target);
#endif
  return nullptr;
}

inline bool give_name(std::FILE* file, const std::filesystem::path& name) {
  const std::string link = "/proc/self/fd/" + std::to_string(::fileno(file));
  return ::linkat(AT_FDCWD, link.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) == 0;
}

/// EINVAL is from a file system that has no such step.
inline bool flush_to_disk(std::FILE* file) { return ::fsync(::fileno(file)) == 0 || errno == EINVAL; }

#endif

}  // namespace xlogistic::detail
