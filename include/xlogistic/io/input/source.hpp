#pragma once

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "xlogistic/core/error.hpp"
#include "xlogistic/io/input/converter.hpp"
#include "xlogistic/io/input/gzip.hpp"

namespace xlogistic::detail {

/// The bytes of a file or, for "-", of standard input, unpacked if they are gzipped. Nothing seeks, so pipes work.
class Source {
 public:
  /// With an `encoding`, the bytes are converted from it to UTF-8.
  explicit Source(const std::filesystem::path& path, const std::string& encoding = {})
      : path_(path), file_(path), start_(Gunzip::magic.size(), '\0') {
    if (!encoding.empty()) converter_ = std::make_unique<Converter>(encoding, name());
    start_.resize(file_.read(start_.data(), start_.size()));
    if (start_ == Gunzip::magic) gunzip_.emplace(file_);
  }

  /// Safe to print.
  [[nodiscard]] const std::string& name() const { return file_.name(); }
  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  /// How many bytes have been read or skipped.
  [[nodiscard]] std::size_t position() const { return position_; }

  /// Whether these bytes are those of a regular file, as they lie.
  [[nodiscard]] bool is_plain_file() const {
    return path_ != "-" && !converter_ && !gunzip_ && std::filesystem::is_regular_file(path_);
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
    if (gunzip_) return gunzip_->read(out, count);
    const std::size_t early = start_.copy(out, count);
    start_.erase(0, early);
    return early + file_.read(out + early, count - early);
  }

  std::filesystem::path path_;
  RawFile file_;
  /// What was read to look for gzip's magic bytes.
  std::string start_;
  std::optional<Gunzip> gunzip_;
  std::unique_ptr<Converter> converter_;
  std::string ahead_;
  std::size_t used_ = 0;
  std::size_t position_ = 0;
};

}  // namespace xlogistic::detail
