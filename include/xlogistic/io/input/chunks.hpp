#pragma once

// A text file is read in chunks of whole records, which threads parse side by side while they are in cache.

#include <algorithm>
#include <concepts>
#include <condition_variable>
#include <cstddef>
#include <exception>
#include <functional>
#include <limits>
#include <mutex>
#include <string>
#include <string_view>
#include <utility>

#include "xlogistic/core/execution.hpp"
#include "xlogistic/io/cells/text.hpp"
#include "xlogistic/io/encoding.hpp"
#include "xlogistic/io/input/growing.hpp"
#include "xlogistic/io/input/source.hpp"

namespace xlogistic::detail {

/// Whole records. The last ends in a line break, which stops every scan, and some readable bytes follow it.
struct Chunk {
  static constexpr std::size_t padding = 48;

  Growing<char> bytes;
  std::size_t number = 0;
  std::size_t first_line = 1;
  std::size_t lines = 0;

  [[nodiscard]] std::string_view text() const { return {bytes.data(), bytes.size()}; }
};

/// The length of the whole lines in `text`. A carriage return at its very end may be half of a line break.
inline std::size_t whole_lines(std::string_view text) {
  if (text.ends_with('\r')) text.remove_suffix(1);
  while (!text.empty() && !is_line_end(text.back())) text.remove_suffix(1);
  return text.size();
}

/// Takes the byte-order mark, and returns the start of a text: whole lines, enough to judge its layout by.
inline std::string read_sample(Source& source) {
  if (source.peek(3) == "\xEF\xBB\xBF") source.skip(3);
  for (std::size_t size = 1U << 16U;; size *= 4) {
    const std::string_view text = source.peek(size);
    if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF") || text.substr(0, 16).find('\0') < 16)
      fail(source.name(), ": this is not UTF-8 text; if it has another encoding, such as UTF-16, give --encoding");
    if (text.size() < size) return std::string(text) + '\n';
    const std::size_t lines = count_lines(text);
    if (lines >= 32 || (lines >= 3 && size >= 1U << 22U) || (lines > 0 && size >= limits::line_bytes))
      return std::string(text.substr(0, whole_lines(text)));
    if (size >= limits::line_bytes)
      fail(source.name(), ", line 1: the line is longer than the limit of ", limits::line_bytes, " bytes");
  }
}

class Chunks {
 public:
  /// Gives the length of the whole records in a text that starts with one.
  using Cut = std::function<std::size_t(std::string_view)>;

  /// `keeps_rows` says that the rows stay in memory once taken.
  Chunks(Source& source, std::size_t first_line, std::size_t chunk_bytes, bool keeps_rows, Cut cut)
      : source_(source), line_(first_line), chunk_bytes_(chunk_bytes), keeps_rows_(keeps_rows), cut_(std::move(cut)) {}

  /// Parses chunks on several threads, and then takes them one at a time, in order. Each thread has a Parsed of its
  /// own. A part waits only for chunks that running parts hold, so the parts need not run at the same time. The error
  /// that is first in the file is the one thrown.
  template <std::default_initializable Parsed>
  void run(const Execution& execution, Callback<const Chunk&, Parsed&> parse, Callback<Parsed&> take) {
    const bool is_short = source_.peek(chunk_bytes_).size() < chunk_bytes_;
    const std::size_t threads = is_short ? 1 : resolved(execution).threads;
    // A thread's scratch is about one chunk's worth of the table, so more threads join each time the table has doubled.
    while (!is_over_ && !failure_) {
      const std::size_t parts = affordable_parts(threads, chunk_bytes_, keeps_rows_ ? read_ * chunk_bytes_ : 0);
      end_of_round_ = keeps_rows_ && parts < threads ? 2 * (read_ + parts) : std::numeric_limits<std::size_t>::max();
      run_parts(parts, [&](std::size_t /*part*/) {
        Chunk chunk;
        Parsed parsed;
        while (handle(
            chunk, [&] { parse(chunk, parsed); }, [&] { take(parsed); })) {
        }
      });
    }
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  /// Sees one chunk through. False when this round has no more.
  bool handle(Chunk& chunk, Callback<> parse, Callback<> take) {
    std::exception_ptr failure;
    {
      const std::scoped_lock lock(reading_);
      if (is_over_ || read_ == end_of_round_) return false;
      chunk.number = read_++;
      failure = attempt([&] { read(chunk); });
      is_over_ = is_over_ || failure;
    }
    if (!failure) failure = attempt(parse);
    std::unique_lock lock(taking_);
    turn_.wait(lock, [&] { return taken_ == chunk.number; });
    if (!failure_) failure_ = failure ? failure : attempt(take);
    ++taken_;
    turn_.notify_all();
    return !failure_;
  }

  static std::exception_ptr attempt(Callback<> step) {
    try {
      step();
    } catch (...) {
      return std::current_exception();
    }
    return nullptr;
  }

  void read(Chunk& chunk) {
    Growing<char>& bytes = chunk.bytes;
    bytes.resize(0);
    bytes.append(rest_);
    std::size_t length = 0;
    while (length == 0 && !is_over_) {
      const std::size_t held = bytes.size();
      if (held >= limits::line_bytes)
        fail(source_.name(), ", line ", line_, ": the line is longer than the limit of ", limits::line_bytes, " bytes");
      const std::size_t wanted = std::min(std::max(chunk_bytes_, held), limits::line_bytes - held);
      bytes.resize(held + source_.read(bytes.extend(wanted), wanted));
      is_over_ = bytes.size() < held + wanted;
      length = is_over_ ? bytes.size() : cut_(chunk.text());
    }
    rest_ = chunk.text().substr(length);
    bytes.resize(length);
    if (length == 0 || !is_line_end(bytes[length - 1])) *bytes.extend(1) = '\n';
    bytes.resize(bytes.size(), Chunk::padding);
    std::fill_n(bytes.data() + bytes.size(), Chunk::padding, '\0');
    chunk.first_line = line_;
    line_ += chunk.lines = count_lines(chunk.text());
  }

  Source& source_;
  std::size_t line_;
  std::size_t chunk_bytes_;
  bool keeps_rows_;
  Cut cut_;
  std::string rest_;

  std::mutex reading_;
  std::size_t read_ = 0;
  std::size_t end_of_round_ = 0;
  bool is_over_ = false;

  std::mutex taking_;
  std::condition_variable turn_;
  std::size_t taken_ = 0;
  std::exception_ptr failure_;
};

}  // namespace xlogistic::detail
