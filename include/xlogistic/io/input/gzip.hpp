#pragma once

// Unpacks gzip with zlib's inflate. Its simpler gzread would ignore whatever follows the last sound member, and on a
// pipe cannot say how much it has read.

#include <zlib.h>

#include <algorithm>
#include <cstddef>
#include <new>
#include <string>
#include <string_view>
#include <utility>

#include "xlogistic/io/input/raw_file.hpp"

namespace xlogistic::detail {

class Gunzip {
 public:
  static constexpr std::string_view magic = "\x1F\x8B";
  /// Past this size, gzip may not expand by more than this ratio. Real data stays under 100, and a bomb nears 1,000.
  static constexpr std::size_t free_expansion = std::size_t{256} << 20U;
  static constexpr std::size_t most_expansion = 500;

  /// The magic bytes have been read from the file.
  explicit Gunzip(RawFile& file) : file_(file), packed_(magic) {
    constexpr int gzip_wrapper = 16;
    if (inflateInit2(&stream_, MAX_WBITS + gzip_wrapper) != Z_OK) throw std::bad_alloc();
  }
  Gunzip(const Gunzip&) = delete;
  Gunzip& operator=(const Gunzip&) = delete;
  ~Gunzip() { inflateEnd(&stream_); }

  /// Returns less than `count` only at the end.
  std::size_t read(char* out, std::size_t count) {
    std::size_t got = 0;
    while (got < count && (is_in_member_ || start_member())) got += inflate_some(out + got, count - got);
    unpacked_bytes_ += got;
    if (unpacked_bytes_ > free_expansion && unpacked_bytes_ / most_expansion > packed_bytes_)
      fail(file_.name(), ": the file unpacks to over ", most_expansion,
           " times its size; if that is right, unpack it first");
    return got;
  }

 private:
  static constexpr std::size_t block = 1U << 16U;

  /// The packed bytes at hand. There are at least two unless the file ends.
  std::string_view ahead() {
    if (packed_.size() - used_ < magic.size()) {
      packed_.erase(0, std::exchange(used_, 0));
      const std::size_t held = packed_.size();
      packed_.resize(held + block);
      packed_.resize(held + file_.read(packed_.data() + held, block));
    }
    return std::string_view(packed_).substr(used_);
  }

  /// False at the end of the file. Like gzip itself, this allows the zeros with which a tape's last block is filled.
  bool start_member() {
    if (ahead().starts_with(magic)) return is_in_member_ = inflateReset(&stream_) == Z_OK;
    for (; !ahead().empty(); used_ = packed_.size()) {
      if (ahead().find_first_not_of('\0') == std::string_view::npos) continue;
      fail(file_.name(), ": other data follows the end of the gzip stream, at byte ", packed_bytes_,
           "; the file is damaged, or text was appended to it without being packed");
    }
    return false;
  }

  std::size_t inflate_some(char* out, std::size_t count) {
    const std::size_t held = ahead().size();
    const std::size_t room = std::min<std::size_t>(count, 1U << 30U);
    stream_.next_in = reinterpret_cast<Bytef*>(packed_.data() + used_);
    stream_.avail_in = static_cast<uInt>(held);
    stream_.next_out = reinterpret_cast<Bytef*>(out);
    stream_.avail_out = static_cast<uInt>(room);
    const int status = inflate(&stream_, Z_NO_FLUSH);
    if (status == Z_MEM_ERROR) throw std::bad_alloc();
    if (status == Z_BUF_ERROR) fail(file_.name(), ": the gzip stream is truncated");
    if (status != Z_OK && status != Z_STREAM_END) fail(file_.name(), ": the gzip stream is damaged");
    is_in_member_ = status == Z_OK;
    used_ += held - stream_.avail_in;
    packed_bytes_ += held - stream_.avail_in;
    return room - stream_.avail_out;
  }

  RawFile& file_;
  z_stream stream_{};
  bool is_in_member_ = true;
  std::string packed_;
  std::size_t used_ = 0;
  /// So far.
  std::size_t packed_bytes_ = 0;
  std::size_t unpacked_bytes_ = 0;
};

}  // namespace xlogistic::detail
