#pragma once

// A file that appears whole or not at all.

#include <cerrno>
#include <cstddef>
#include <cstdio>
#include <filesystem>
#include <locale>
#include <memory>
#include <ostream>
#include <random>
#include <streambuf>
#include <string>
#include <system_error>
#include <vector>

#include "xlogistic/core/error.hpp"
#include "xlogistic/io/cells/text.hpp"
#include "xlogistic/io/saving/system_files.hpp"

namespace xlogistic {

/// Write to stream(), then commit(). Until that succeeds, an earlier file stays whole, and without it nothing is left.
///
/// A link is followed, and a replaced file keeps its permissions. Devices, pipes and /dev/stdout cannot be replaced, so
/// they are written as the text comes. The constructor, a write and commit() throw Error with the system's reason.
class OutputFile : private std::streambuf {
 public:
  explicit OutputFile(const std::filesystem::path& path) : name_(detail::without_controls(path.string())) {
    if (path.empty()) detail::fail("the name of the output file is empty");
    try {
      open(path);
    } catch (const std::filesystem::filesystem_error& error) {
      refuse(error.code());
    }
    std::setvbuf(file_.get(), nullptr, _IONBF, 0);
    setp(buffer_.data(), buffer_.data() + buffer_.size());
    stream_.imbue(std::locale::classic());
    stream_.exceptions(std::ios::badbit);
  }

  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  ~OutputFile() override {
    file_.reset();
    std::error_code ignored;
    if (!temporary_.empty()) std::filesystem::remove(temporary_, ignored);
  }

  [[nodiscard]] std::ostream& stream() { return stream_; }

  void commit() {
    drain();
    if (!stream_) refuse(std::make_error_code(std::io_errc::stream));
    // A crash soon after the rename could otherwise leave neither the earlier contents nor the new.
    if (replaces_) require(detail::flush_to_disk(file_.get()));
    if (!target_.empty() && temporary_.empty()) {
      const std::filesystem::path name = temporary_name();
      require(detail::give_name(file_.get(), name));
      temporary_ = name;
    }
    setp(nullptr, nullptr);
    require(std::fclose(file_.release()) == 0);
    if (target_.empty()) return;
    std::filesystem::rename(temporary_, target_, failure_);
    if (failure_) refuse(failure_);
    temporary_.clear();
  }

 private:
  struct Close {
    void operator()(std::FILE* file) const { std::fclose(file); }
  };

  void open(const std::filesystem::path& path) {
    namespace fs = std::filesystem;
    const fs::file_status status = fs::status(path);  // throws on a loop of links
    fs::path target = fs::absolute(path);
    while (!detail::names_descriptor(target) && fs::is_symlink(target))
      target = target.parent_path() / fs::read_symlink(target);

    if (detail::names_descriptor(target)) return adopt(detail::share_descriptor(target));
    if (fs::exists(status) && !fs::is_regular_file(status)) return adopt(detail::open_file(path, "wb"));

    target_ = target;
    replaces_ = fs::exists(status);
    if (replaces_) require(detail::may_write(target_));
    file_.reset(detail::create_unnamed(target_));
    if (file_) return;
    const fs::path name = temporary_name();
    adopt(detail::create_named(name, target_));
    temporary_ = name;
  }

  void adopt(std::FILE* file) {
    require(file != nullptr);
    file_.reset(file);
  }

  [[nodiscard]] std::filesystem::path temporary_name() const {
    std::random_device random;
    return target_.parent_path() / detail::join(".xlogistic-", random(), '-', random(), ".tmp");
  }

  [[noreturn]] void refuse(std::error_code reason) {
    failure_ = reason;
    detail::fail(name_, ": cannot write the file: ", reason.message());
  }

  void require(bool succeeded) {
    if (!succeeded) refuse({errno, std::generic_category()});
  }

  void write(const char* bytes, std::size_t count) {
    if (failure_) refuse(failure_);
    if (!file_) detail::fail(name_, ": the file is already committed");
    require(std::fwrite(bytes, 1, count, file_.get()) == count);
  }

  void drain() {
    write(buffer_.data(), static_cast<std::size_t>(pptr() - pbase()));
    setp(pbase(), epptr());
  }

  int sync() override {
    drain();
    return 0;
  }

  int_type overflow(int_type next) override {
    drain();
    return next == traits_type::eof() ? 0 : sputc(traits_type::to_char_type(next));
  }

  std::streamsize xsputn(const char* bytes, std::streamsize count) override {
    if (static_cast<std::size_t>(count) < buffer_.size()) return std::streambuf::xsputn(bytes, count);
    drain();
    write(bytes, static_cast<std::size_t>(count));
    return count;
  }

  std::string name_;
  /// Empty for what is written in place.
  std::filesystem::path target_;
  /// Empty while the new file has no name.
  std::filesystem::path temporary_;
  bool replaces_ = false;
  std::error_code failure_;
  std::unique_ptr<std::FILE, Close> file_;
  std::vector<char> buffer_ = std::vector<char>(std::size_t{1} << 16U);
  std::ostream stream_{this};
};

}  // namespace xlogistic
