#pragma once

#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <cstddef>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <system_error>

#include "xlogistic/core/error.hpp"
#include "xlogistic/io/input/converter.hpp"

namespace xlogistic::detail {

/// The bytes of a file or, for "-", of standard input, unpacked if they are gzipped. Nothing seeks, so pipes work.
class Source {
 public:
  /// Past this size, gzip may not expand by more than this ratio. Real data stays under 100, and a bomb nears 1,000.
  static constexpr std::size_t free_expansion = std::size_t{256} << 20U;
  static constexpr std::size_t most_expansion = 500;

  /// With an `encoding`, the bytes are converted from it to UTF-8.
  explicit Source(const std::filesystem::path& path, const std::string& encoding = {})
      : path_(path),
        name_(path == "-" ? "standard input" : path.string()),
        file_(path == "-" ? gzdopen(0, "rb") : gzopen(name_.c_str(), "rb"), &gzclose) {
    if (!file_) fail(name_, ": cannot open the file: ", std::generic_category().message(errno));
    gzbuffer(file_.get(), 1U << 15U);
    if (!encoding.empty()) converter_ = std::make_unique<Converter>(encoding, name_);
  }

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  /// How many bytes have been read or skipped.
  [[nodiscard]] std::size_t position() const { return position_; }

  /// Whether these bytes are those of a regular file, as they lie.
  [[nodiscard]] bool is_plain_file() const {
    return path_ != "-" && !converter_ && gzdirect(file_.get()) == 1 && std::filesystem::is_regular_file(path_);
  }

  /// The next `count` bytes, or all that are left, without consuming them.
  std::string_view peek(std::size_t count) {
    if (ahead_.size() - used_ < count) {
      ahead_.erase(0, used_);
      used_ = 0;
    }
    for (bool more = true; more && ahead_.size() - used_ < count;) {
      std::string bytes(std::min<std::size_t>(count, 1U << 18U), '\0');
      bytes.resize(unpack(bytes.data(), bytes.size()));
      more = !bytes.empty();
      ahead_ += converter_ ? converter_->convert(bytes) : bytes;
    }
    return std::string_view(ahead_).substr(used_, count);
  }

  /// Consumes bytes that peek() has shown.
  void skip(std::size_t count) {
    used_ += count;
    position_ += count;
  }

  /// Returns less than `count` only at the end.
  std::size_t read(char* out, std::size_t count) {
    const std::size_t buffered = peek(converter_ ? count : std::min(count, ahead_.size() - used_)).copy(out, count);
    skip(buffered);
    const std::size_t direct = converter_ ? 0 : unpack(out + buffered, count - buffered);
    position_ += direct;
    return buffered + direct;
  }

 private:
  std::size_t unpack(char* out, std::size_t count) {
    const std::size_t got = gzfread(out, 1, count, file_.get());
    unpacked_ += got;
    // A truncated stream ends like a whole one: only the status tells them apart.
    int status = Z_OK;
    if (got < count) gzerror(file_.get(), &status);
    if (status == Z_BUF_ERROR) fail(name_, ": the gzip stream is truncated");
    if (status == Z_ERRNO) fail(name_, ": cannot read the file: ", std::generic_category().message(errno));
    if (status != Z_OK) fail(name_, ": the gzip stream is damaged");
    if (unpacked_ > free_expansion && gzdirect(file_.get()) == 0 &&
        unpacked_ / most_expansion > static_cast<std::size_t>(gzoffset(file_.get()))) {
      fail(name_, ": the file unpacks to over ", most_expansion, " times its size; if that is right, unpack it first");
    }
    return got;
  }

  std::filesystem::path path_;
  std::string name_;
  std::unique_ptr<gzFile_s, decltype(&gzclose)> file_;
  std::unique_ptr<Converter> converter_;
  std::string ahead_;
  std::size_t used_ = 0;
  std::size_t position_ = 0;
  std::size_t unpacked_ = 0;
};

}  // namespace xlogistic::detail
