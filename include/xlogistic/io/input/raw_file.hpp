#pragma once

#include <cerrno>
#include <cstddef>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <string>
#include <system_error>

#include "xlogistic/io/cells/text.hpp"
#include "xlogistic/io/saving/system_files.hpp"

namespace xlogistic::detail {

/// The bytes of a file or, for "-", of standard input, which stays open for the rest of the program.
class RawFile {
 public:
  explicit RawFile(const std::filesystem::path& path)
      : name_(path == "-" ? "standard input" : without_controls(path.string())),
        file_(path == "-" ? binary_standard_input() : open_file(path, "rb")) {
    if (!file_) fail(name_, ": cannot open the file: ", std::generic_category().message(errno));
  }

  /// Safe to print.
  [[nodiscard]] const std::string& name() const { return name_; }

  /// Returns less than `count` only at the end.
  std::size_t read(char* out, std::size_t count) {
    // At a terminal, a read after the end would wait for more.
    if (count == 0 || is_over_) return 0;
    const std::size_t got = std::fread(out, 1, count, file_.get());
    is_over_ = got < count;
    if (is_over_ && std::ferror(file_.get()) != 0)
      fail(name_, ": cannot read the file: ", std::generic_category().message(errno));
    return got;
  }

 private:
  struct Close {
    void operator()(std::FILE* file) const {
      if (file != stdin) std::fclose(file);
    }
  };

  std::string name_;
  std::unique_ptr<std::FILE, Close> file_;
  bool is_over_ = false;
};

}  // namespace xlogistic::detail
