#pragma once

// JSON through nlohmann-json, with limits, and with messages that name the member.

#include <algorithm>
#include <clocale>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <istream>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <nlohmann/json.hpp>
#ifdef __APPLE__
#include <xlocale.h>
#endif

#include "xlogistic/io/encoding.hpp"
#include "xlogistic/io/saving/model_text.hpp"

namespace xlogistic {

namespace limits {
inline constexpr std::size_t json_depth = 16;
}  // namespace limits

namespace detail {

using Json = nlohmann::json;

/// `text` as a JSON string. `member` names it in a message.
inline std::string json_string(const std::string& text, std::string_view member) {
  if (text.size() > limits::cell_bytes) fail(member, " has text of more than ", limits::cell_bytes, " bytes");
  try {
    bool has_control = false;
    for (std::string_view rest = text; !rest.empty() && !has_control;) has_control = is_control(take_character(rest));
    // JSON itself escapes only the controls below a space, and a model may be printed on a terminal.
    return Json(text).dump(-1, ' ', has_control);
  } catch (const Json::type_error&) {
    fail(member, " has text that is not valid UTF-8: ", shown(text));
  }
}

/// Puts this thread, and no other, in the C locale. nlohmann-json misreads numbers where the decimal point takes more
/// than one byte, as in Pashto.
class ClassicThreadLocale {
#ifndef _WIN32
 public:
  ClassicThreadLocale() = default;
  ClassicThreadLocale(const ClassicThreadLocale&) = delete;
  ClassicThreadLocale& operator=(const ClassicThreadLocale&) = delete;
  ~ClassicThreadLocale() {
    ::uselocale(earlier_);
    if (classic_) ::freelocale(classic_);
  }

 private:
  locale_t classic_ = ::newlocale(LC_ALL_MASK, "C", nullptr);
  locale_t earlier_ = ::uselocale(classic_);
#endif
};

/// Builds a document from the parser's events. The library's own builder has no limit on depth, lets a repeated member
/// replace the first, and cannot say in which member an error lies.
class JsonBuilder {
 public:
  static Json parse(std::istream& in) {
    [[maybe_unused]] const ClassicThreadLocale locale;
    Json document;
    JsonBuilder builder(document, in);
    Json::sax_parse(in, &builder);
    return document;
  }

  bool null() { return add(nullptr); }
  bool boolean(bool value) { return add(value); }
  bool number_integer(std::int64_t value) { return add(value); }
  bool number_unsigned(std::uint64_t value) { return add(value); }
  bool number_float(double value, const std::string&) { return add(value); }
  static bool binary(Json::binary_t&) { return false; }
  bool string(std::string& value) {
    if (value.size() > limits::cell_bytes) fail(place(), " has text of more than ", limits::cell_bytes, " bytes");
    return add(value);
  }

  bool start_object(std::size_t) { return open(Json::object()); }
  bool start_array(std::size_t) { return open(Json::array()); }
  bool end_object() { return close(); }
  bool end_array() { return close(); }
  bool key(std::string& name) {
    if (open_.back().value->contains(name)) fail("the member ", shown(name), " appears twice");
    open_.back().key = name;
    return true;
  }

  [[noreturn]] bool parse_error(std::size_t byte, const std::string& token, const Json::exception& error) {
    constexpr int number_overflow = 406;
    if (error.id == number_overflow) fail(place(), " must be finite, but is ", shown(token));
    if (document_.is_null()) fail(byte <= 1 && token.empty() ? "the file is empty" : "this is not a JSON model file");
    if (!open_.empty() && in_.rdbuf()->sgetc() == std::istream::traits_type::eof())
      fail("the file is truncated: it ends in ", place());
    // The library's words, without its code before them or the token, of any length, after them.
    std::string_view reason = error.what();
    reason.remove_prefix(reason.find(' ') + 1);
    fail("invalid JSON in ", place(), ": ", without_controls(reason.substr(0, reason.find("; last read"))));
  }

 private:
  struct Container {
    Json* value;
    std::string key;
  };

  JsonBuilder(Json& document, std::istream& in) : document_(document), in_(in) {}

  Json& next() {
    if (open_.empty()) return document_;
    Json& parent = *open_.back().value;
    return parent.is_array() ? parent.get_ref<Json::array_t&>().emplace_back() : parent[open_.back().key];
  }

  bool add(Json value) {
    next() = std::move(value);
    return true;
  }

  bool open(Json empty) {
    if (open_.size() == limits::json_depth) fail("the JSON is nested more than ", limits::json_depth, " deep");
    open_.push_back({&(next() = std::move(empty)), {}});
    return true;
  }

  bool close() {
    open_.pop_back();
    return true;
  }

  [[nodiscard]] std::string place() const {
    std::string path;
    for (const Container& container : open_) {
      if (container.value->is_array()) {
        path += join('[', container.value->size() - (&container == &open_.back() ? 0 : 1), ']');
      } else if (!container.key.empty()) {
        const std::string quoted = shown(container.key);
        path += (path.empty() ? "" : ".") + quoted.substr(1, quoted.size() - 2);
      }
    }
    return path.empty() ? "the top level" : path;
  }

  Json& document_;
  std::istream& in_;
  std::vector<Container> open_;
};

/// A value in a document, and the path to it. Each accessor throws if the value is of another kind.
class JsonMember {
 public:
  explicit JsonMember(const Json& value, std::string path = {}) : value_(value), path_(std::move(path)) {}

  template <Printable... Parts>
  [[noreturn]] void refuse(const Parts&... parts) const {
    fail(path_, ' ', parts...);
  }

  [[nodiscard]] bool has(const char* name) const { return value_.contains(name); }
  [[nodiscard]] bool is_text() const { return value_.is_string(); }

  /// A misspelt member would otherwise be dropped in silence.
  void allow_only(std::initializer_list<std::string_view> names) const {
    require(value_.is_object(), "an object");
    for (auto member = value_.begin(); member != value_.end(); ++member) {
      if (std::ranges::find(names, member.key()) == names.end())
        fail(path_.empty() ? "the file" : path_, " has the unknown member ", shown(member.key()));
    }
  }

  [[nodiscard]] JsonMember member(const char* name) const {
    std::string path = path_.empty() ? name : path_ + '.' + name;
    if (!has(name)) fail(path, " is missing");
    return JsonMember(value_[name], std::move(path));
  }

  [[nodiscard]] std::size_t size() const {
    require(value_.is_array(), "a list");
    return value_.size();
  }

  void require_size(std::size_t expected, const char* reason) const {
    if (size() != expected) refuse("has ", size(), " items, but needs ", expected, " (", reason, ')');
  }

  [[nodiscard]] JsonMember item(std::size_t i) const {
    return JsonMember(value_[i], path_ + '[' + std::to_string(i) + ']');
  }

  [[nodiscard]] bool flag() const {
    require(value_.is_boolean(), "true or false");
    return value_.get<bool>();
  }

  [[nodiscard]] const std::string& text() const {
    require(is_text(), "text");
    return value_.get_ref<const std::string&>();
  }

  [[nodiscard]] std::vector<std::string> texts() const {
    std::vector<std::string> result(size());
    for (std::size_t i = 0; i < result.size(); ++i) result[i] = item(i).text();
    return result;
  }

  [[nodiscard]] std::int64_t integer() const {
    const bool too_large = value_.is_number_unsigned() && value_.get<std::uint64_t>() >> 63U != 0;
    require(value_.is_number_integer() && !too_large, "a whole number of 64 bits");
    return value_.get<std::int64_t>();
  }

  [[nodiscard]] std::uint64_t count() const {
    require(value_.is_number_unsigned(), "a whole number from 0 up");
    return value_.get<std::uint64_t>();
  }

  [[nodiscard]] double number() const {
    require(is_finite_number(value_), "a finite number");
    return value_.get<double>();
  }

  /// item(i).number(), without the cost of a path.
  [[nodiscard]] double number(std::size_t i) const {
    return is_finite_number(value_[i]) ? value_[i].get<double>() : item(i).number();
  }

  [[nodiscard]] std::vector<double> numbers() const {
    std::vector<double> result(size());
    for (std::size_t i = 0; i < result.size(); ++i) result[i] = number(i);
    return result;
  }

 private:
  static bool is_finite_number(const Json& value) { return value.is_number() && is_finite(value.get<double>()); }

  void require(bool holds, const char* kind) const {
    if (holds) return;
    if (value_.is_structured()) refuse("must be ", kind, ", but is ", value_.is_array() ? "a list" : "an object");
    refuse("must be ", kind, ", but is ", is_text() ? shown(value_.get_ref<const std::string&>()) : value_.dump());
  }

  const Json& value_;
  std::string path_;
};

}  // namespace detail
}  // namespace xlogistic
