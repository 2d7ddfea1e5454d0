#pragma once

#include <cstdio>
#include <cstdlib>
#include <initializer_list>
#include <locale>
#include <sstream>
#include <stdexcept>
#include <string>

#include "xlogistic/core/attributes.hpp"
#include "xlogistic/core/number.hpp"

namespace xlogistic {

/// Bad input. The message names the cause and the place; rows and columns count from 0.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

namespace detail {

template <class T>
concept Printable = requires(std::ostream& stream, const T& value) { stream << value; };

/// A borrowed piece of a message. Its type is erased, so that all messages share one body.
class Piece {
 public:
  Piece(const char* text) : value_(text), print_(print_text) {}
  template <Printable T>
  Piece(const T& value) : value_(&value), print_(print_value<T>) {}

  void print(std::ostream& stream) const { print_(stream, value_); }

 private:
  static void print_text(std::ostream& stream, const void* text) { stream << static_cast<const char*>(text); }
  template <Printable T>
  static void print_value(std::ostream& stream, const void* value) {
    stream << *static_cast<const T*>(value);
  }

  const void* value_;
  void (*print_)(std::ostream&, const void*);
};

XLOGISTIC_COLD inline std::string join_pieces(std::initializer_list<Piece> pieces) {
  std::ostringstream text;
  text.imbue(std::locale::classic());
  for (const Piece& piece : pieces) piece.print(text);
  return text.str();
}

template <Printable... Parts>
std::string join(const Parts&... parts) {
  return join_pieces({parts...});
}

#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
[[noreturn]] XLOGISTIC_COLD inline void fail_with(std::initializer_list<Piece> pieces) {
  throw Error(join_pieces(pieces));
}

template <Printable... Parts>
[[noreturn]] void fail(const Parts&... parts) {
  fail_with({parts...});
}
#else
// The namespace keeps the linker from giving these definitions to source files that do have exceptions.
inline namespace without_exceptions {

template <Printable... Parts>
[[noreturn]] void fail(const Parts&... parts) {
  std::fprintf(stderr, "xlogistic: %s\n", join(parts...).c_str());
  std::abort();
}

}  // namespace without_exceptions
#endif

XLOGISTIC_OUT_OF_LINE inline void require_non_negative(const char* name, double value) {
  if (!is_finite(value) || value < 0) fail(name, " must be finite and at least 0, but is ", value);
}

XLOGISTIC_OUT_OF_LINE inline void require_positive(const char* name, double value) {
  if (!is_finite(value) || value <= 0) fail(name, " must be finite and greater than 0, but is ", value);
}

}  // namespace detail
}  // namespace xlogistic
