#pragma once

// Users' text as C source.

#include <cstddef>
#include <string>
#include <string_view>

#include "xlogistic/io/saving/model_text.hpp"

namespace xlogistic::detail {

/// C99 promises no longer string literal.
inline constexpr std::size_t longest_c_literal = 4095;

inline bool is_c_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }
inline bool is_c_alphanumeric(char c) { return is_c_letter(c) || (c >= '0' && c <= '9'); }

/// Always three digits, so that a digit may follow.
inline std::string c_octal(char c) {
  const auto digit = [c](unsigned shift) {
    return static_cast<char>('0' + (static_cast<unsigned char>(c) >> shift & 7));
  };
  return {'\\', digit(6), digit(3), digit(0)};
}

/// A literal in printable ASCII. It has no ? to make a trigraph and no * to end a comment, so it is safe in one too.
inline std::string c_literal(std::string_view text) {
  std::string literal = "\"";
  for (const char c : text) {
    const bool is_plain = c >= ' ' && c <= '~' && c != '"' && c != '\\' && c != '?' && c != '*';
    literal += is_plain ? std::string(1, c) : c_octal(c);
  }
  return literal + '"';
}

/// The runs of letters and digits in `text`, each after an underscore.
inline std::string c_name_suffix(std::string_view text) {
  constexpr std::size_t longest = 48;
  std::string suffix = "_";
  for (const char c : text.substr(0, longest)) {
    if (is_c_alphanumeric(c) || suffix.back() != '_') suffix += is_c_alphanumeric(c) ? c : '_';
  }
  if (suffix.back() == '_') suffix.pop_back();
  return suffix;
}

/// Makes expressions for strings of any length. Those too long for a literal become arrays.
class CStrings {
 public:
  explicit CStrings(std::string_view prefix) : prefix_(prefix) {}

  std::string expression(std::string_view text) {
    if (text.find('\0') != std::string_view::npos) fail("a C string cannot hold the zero byte in ", shown(text));
    if (text.size() <= longest_c_literal) return c_literal(text);
    std::string name = prefix_ + "_text_" + std::to_string(count_++);
    arrays_ += "static const char " + name + "[] = {";
    for (const char c : text) arrays_ += '\'' + c_octal(c) + "',\n";
    arrays_ += "0};\n";
    return name;
  }

  /// Must come before the expressions.
  [[nodiscard]] const std::string& arrays() const { return arrays_; }

 private:
  std::string prefix_;
  std::string arrays_;
  std::size_t count_ = 0;
};

}  // namespace xlogistic::detail
