#pragma once

#include <algorithm>
#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>

#include "xlogistic/io/cells/text.hpp"

#if __has_include(<iconv.h>)
#include <iconv.h>
#endif

namespace xlogistic::detail {

/// Turns text of a named encoding into UTF-8, part by part.
class Converter {
 public:
  Converter(const Converter&) = delete;
  Converter& operator=(const Converter&) = delete;

#if __has_include(<iconv.h>)
  Converter(const std::string& encoding, std::string file)
      : encoding_(without_controls(encoding)), file_(std::move(file)), state_(iconv_open("UTF-8", encoding.c_str())) {
    if (reinterpret_cast<std::intptr_t>(state_) == -1)
      fail("there is no encoding named ", shown(encoding), "; `iconv -l` lists them");
  }
  ~Converter() { iconv_close(state_); }

  /// No bytes mean the end of the text.
  std::string convert(const std::string& bytes) {
    pending_ += bytes;
    std::string text(4 * pending_.size() + held_back, '\0');
    char* in = pending_.data();
    char* out = text.data();
    std::size_t in_left = pending_.size();
    std::size_t out_left = text.size();
    const bool is_invalid = iconv(state_, &in, &in_left, &out, &out_left) == SIZE_MAX && errno == EILSEQ;
    // Some encodings hold a letter back until they know that no accent follows it.
    if (bytes.empty()) iconv(state_, nullptr, nullptr, &out, &out_left);
    text.resize(text.size() - out_left);
    line_ += static_cast<std::size_t>(std::ranges::count(text, '\n'));
    if (is_invalid || (bytes.empty() && in_left > 0)) fail(file_, ", line ", line_, ": the text is not ", encoding_);
    pending_.erase(0, pending_.size() - in_left);
    return text;
  }

 private:
  /// Room for the characters that iconv may still hold.
  static constexpr std::size_t held_back = 32;

  std::string encoding_;
  std::string file_;
  iconv_t state_;
  /// The start of a character whose end is still to come.
  std::string pending_;
  std::size_t line_ = 1;
#else
  Converter(const std::string& encoding, const std::string& file) {
    fail(file, ": this build has no iconv, so it cannot read ", shown(encoding), "; save the file as UTF-8");
  }
  std::string convert(const std::string& bytes) { return bytes; }
#endif
};

}  // namespace xlogistic::detail
