// A line on standard error that shows how far the work is. Only a terminal gets it.
#pragma once

#include <chrono>
#include <iostream>
#include <string>

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

#include "cli/arguments.hpp"

namespace cli {

class ProgressLine {
 public:
  explicit ProgressLine(const Arguments& arguments) : is_on_(arguments.read.team == nullptr && isatty(2) != 0) {}
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() { clear(); }

  [[nodiscard]] bool is_on() const { return is_on_; }

  /// A quick job shows nothing, and a long one a few lines a second.
  void show(const std::string& text) {
    if (!is_on_ || Clock::now() - shown_at_ < std::chrono::milliseconds(250)) return;
    clear();
    std::cerr << text;
    length_ = text.size();
    shown_at_ = Clock::now();
  }

  void clear() {
    if (length_ > 0) std::cerr << '\r' + std::string(length_, ' ') + '\r';
    length_ = 0;
  }

 private:
  using Clock = std::chrono::steady_clock;

  bool is_on_;
  Clock::time_point shown_at_ = Clock::now();
  std::size_t length_ = 0;
};

}  // namespace cli
