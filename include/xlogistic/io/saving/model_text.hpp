#pragma once

// What the readers and writers of models share. Nothing here depends on a locale.

#include <algorithm>
#include <bit>
#include <cerrno>
#include <charconv>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <ostream>
#include <span>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

#include "xlogistic/core/error.hpp"
#include "xlogistic/core/execution.hpp"
#include "xlogistic/io/cells/text.hpp"

namespace xlogistic::detail {

/// The length of -1.2345678901234567e-308.
inline constexpr std::size_t longest_number = 24;

/// Writes the shortest text that reads back as `value`, and returns its end.
inline char* put_number(char* out, double value) {
  if (magnitude_bits(value) == 0) {
    // JSON parsers and C compilers read -0 as an integer, which has no sign.
    return std::ranges::copy(std::string_view(std::bit_cast<std::int64_t>(value) < 0 ? "-0.0" : "0"), out).out;
  }
  // From 2^63 up, plain digits would overflow such an integer.
  if (value >= 0x1p63 || value <= -0x1p63)
    return std::to_chars(out, out + longest_number, value, std::chars_format::scientific).ptr;
  return std::to_chars(out, out + longest_number, value).ptr;
}

inline std::string exact_text(double value) {
  char text[longest_number];
  return {text, put_number(text, value)};
}

/// Unlike <<, this ignores the stream's width.
inline void put_text(std::ostream& out, std::string_view text) {
  out.write(text.data(), static_cast<std::streamsize>(text.size()));
}

/// Writes the numbers with `separator` between them. Threads share the formatting, which is nearly all of the cost.
template <std::floating_point Scalar>
void put_numbers(std::ostream& out, std::span<const Scalar> numbers, std::string_view separator, Execution execution) {
  constexpr std::size_t batch = 16'384;
  const std::size_t room = std::min(batch, numbers.size()) * (longest_number + separator.size());
  const std::size_t repaid = std::clamp<std::size_t>(numbers.size() / batch, 1, resolved(execution).threads);
  const std::size_t parts = affordable_parts(repaid, room, numbers.size_bytes());
  std::vector<char> buffer(parts * room);
  std::vector<std::string_view> texts(parts);
  for (std::size_t done = 0; done < numbers.size() && out; done += parts * batch) {
    run_shares(std::min(parts * batch, numbers.size() - done), parts, [&](std::size_t part, Range share) {
      char* const start = buffer.data() + part * room;
      char* end = start;
      for (std::size_t i = done + share.begin; i < done + share.end; ++i) {
        if (i > 0) end = std::ranges::copy(separator, end).out;
        end = put_number(end, numbers[i]);
      }
      texts[part] = {start, end};
    });
    for (const std::string_view text : texts) put_text(out, text);
  }
}

inline void require_written(std::ostream& out) {
  if (!out.flush()) fail("the model could not be written to the stream");
}

/// Returns read(stream of the file), with the file's name before any message.
template <std::invocable<std::istream&> Read>
auto read_model_from(const std::filesystem::path& path, const Read& read) {
  const std::string name = without_controls(path.string());
  std::ifstream file(path, std::ios::binary);
  if (!file) fail(name, ": cannot open the file: ", std::generic_category().message(errno));
  try {
    return read(file);
  } catch (const Error& error) {
    fail(name, ": ", error.what());
  } catch (const std::ios::failure& error) {
    fail(name, ": cannot read the file: ", error.code().message());
  }
}

}  // namespace xlogistic::detail
