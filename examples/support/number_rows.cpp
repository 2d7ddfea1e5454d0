#include "support/number_rows.hpp"

#include <algorithm>
#include <cmath>
#include <concepts>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include <fast_float/fast_float.h>

#include "xlogistic/io/read_file.hpp"

namespace examples {
namespace {

std::string_view trimmed(std::string_view text, std::string_view padding) {
  text.remove_prefix(std::min(text.find_first_not_of(padding), text.size()));
  return text.substr(0, text.find_last_not_of(padding) + 1);
}

/// Removes and returns the start of `text`, up to the first character that `ends` it.
std::string_view cut(std::string_view& text, std::predicate<char> auto ends) {
  const std::string_view head(text.begin(), std::find_if(text.begin(), text.end(), ends));
  text.remove_prefix(std::min(head.size() + 1, text.size()));
  return head;
}

std::string_view cut_line(std::string_view& text) {
  const std::string_view before = text;
  const std::string_view line = cut(text, [](char c) { return c == '\r' || c == '\n'; });
  if (before.substr(line.size()).starts_with("\r\n")) text.remove_prefix(1);
  return line;
}

/// The comma comes last, so that "1,5;2,5" is refused as two bad numbers and not read as other good ones.
char separator_of(std::string_view line) {
  for (const char separator : {'\t', ';', ','}) {
    if (trimmed(line, " \t").find(separator) != std::string_view::npos) return separator;
  }
  return ' ';
}

std::vector<std::string_view> split(std::string_view line, char separator) {
  std::vector<std::string_view> fields;
  while (!line.empty()) {
    const std::string_view field = trimmed(cut(line, [=](char c) { return c == separator; }), " \t\"");
    if (!field.empty() || separator != ' ') fields.push_back(field);
  }
  // Spreadsheets pad rows with separators.
  while (!fields.empty() && fields.back().empty()) fields.pop_back();
  return fields;
}

std::optional<double> parse_number(std::string_view field) {
  if (field.starts_with('+') && !field.starts_with("+-")) field.remove_prefix(1);
  double value = 0;
  const auto [end, error] = fast_float::from_chars(field.data(), field.data() + field.size(), value);
  if (error != std::errc() || end != field.data() + field.size()) return std::nullopt;
  return value;
}

}  // namespace

void parse_numbers(Fields fields, std::size_t first, std::span<double> row) {
  if (fields.size() != first + row.size()) {
    throw std::invalid_argument("expected " + std::to_string(first + row.size()) + " fields, found " +
                                std::to_string(fields.size()));
  }
  for (std::size_t i = first; i < fields.size(); ++i) {
    const std::optional<double> value = parse_number(fields[i]);
    if (!value || !std::isfinite(*value)) {
      throw std::invalid_argument("field " + std::to_string(i + 1) + " is '" + std::string(fields[i].substr(0, 40)) +
                                  "', not a finite number such as -1234.5");
    }
    row[i - first] = *value;
  }
}

void read_rows(const std::filesystem::path& path, const std::function<void(Fields)>& take_heading,
               const std::function<void(Fields)>& take) {
  const std::string bytes = xlogistic::detail::read_file(path);
  if (bytes.find('\0') != std::string::npos) throw std::runtime_error(path.string() + ": not UTF-8 text");
  std::string_view text = bytes;
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());

  bool has_rows = false;
  for (std::size_t number = 1; !text.empty(); ++number) {
    const std::string_view line = cut_line(text);
    const std::vector<std::string_view> fields = split(line, separator_of(line));
    // A comment needs its space: "#N/A" is a spreadsheet's error in a row of data.
    if (fields.empty() || line.starts_with("# ")) continue;
    if (!has_rows && std::none_of(fields.begin(), fields.end(), parse_number)) {
      take_heading(fields);
      continue;
    }
    try {
      take(fields);
    } catch (const std::invalid_argument& fault) {
      throw std::runtime_error(path.string() + ", line " + std::to_string(number) + ": " + fault.what());
    }
    has_rows = true;
  }
  if (!has_rows) throw std::runtime_error(path.string() + ": no rows of numbers");
}

void read_number_rows(const std::filesystem::path& path, std::size_t columns,
                      const std::function<void(std::span<const double>)>& take) {
  std::vector<double> row(columns);
  const auto take_numbers = [&](Fields fields) {
    parse_numbers(fields, 0, row);
    take(row);
  };
  read_rows(
      path, [](Fields /*heading*/) {}, take_numbers);
}

}  // namespace examples
