// A random table, and its text in a random dialect. The property test and the fuzzer share it.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <random>
#include <string>
#include <vector>

namespace test {

class RandomTable {
 public:
  enum class Kind { whole, amount, decimal, three_decimals, word, code };

  struct Cell {
    /// Empty for a number.
    std::string level{};
    double number = 0;
    bool is_missing = false;
  };

  /// With `mixes_notations`, some cells have the other decimal mark, and the text need not read back.
  explicit RandomTable(std::uint64_t seed, bool mixes_notations = false) : random_(seed), mixes_(mixes_notations) {
    choose_dialect();
    kinds.resize(1 + below(4));
    for (Kind& kind : kinds) kind = static_cast<Kind>(below(6));
    write_top();
    const std::size_t count = chance(20) ? 1100 : 12 + below(50);
    for (std::size_t i = 0; i < count; ++i) write_row(i);
    if (chance(6)) text += '(' + std::to_string(count) + " rows)" + line_end_;
    if (chance(4)) text.resize(text.size() - line_end_.size());
  }

  std::vector<Kind> kinds;
  std::vector<std::vector<Cell>> rows;
  std::vector<std::int64_t> labels;
  std::string text;
  /// What a user could say of the file.
  char delimiter = ',';
  char decimal = '.';
  bool has_header = true;

 private:
  std::size_t below(std::size_t count) { return random_() % count; }
  bool chance(std::size_t one_in) { return below(one_in) == 0; }
  std::string one_of(const std::vector<std::string>& texts) { return texts[below(texts.size())]; }

  void choose_dialect() {
    delimiter = ",;\t| "[below(5)];
    decimal = chance(delimiter == ';' ? 1 + below(2) : 3) ? ',' : '.';
    thousands_ = one_of({"", "", decimal == ',' ? "." : ",", "\u00A0", "'"});
    line_end_ = one_of({"\n", "\r\n", "\r"});
    missing_ = one_of({"", "NA", ".", "?", "NaN"});
    quotes_all_ = chance(5);
    padding_ = delimiter == ' ' || !chance(4) ? "" : one_of({" ", "\u00A0"});
    has_header = !chance(4);
    has_index_ = has_header && chance(5);
    has_word_labels_ = chance(2);
  }

  [[nodiscard]] std::string written(const std::string& cell) const {
    const bool needs_quotes =
        cell.find_first_of({delimiter, '"', '\n'}) != std::string::npos || (cell.empty() && delimiter == ' ');
    if (!quotes_all_ && !needs_quotes) return padding_ + cell;
    std::string quoted = "\"";
    for (const char c : cell) quoted.append(c == '"' ? 2 : 1, c);
    return quoted + '"';
  }

  void write_top() {
    if (chance(6)) text += "\xEF\xBB\xBF";
    if (has_header && chance(5)) text += one_of({"# Source: a survey, wave 3", "#", "Results"}) + line_end_;
    if (!has_header) return;
    if (has_index_) text += written("") + delimiter;
    for (std::size_t j = 0; j < kinds.size(); ++j) text += written("x" + std::to_string(j)) + delimiter;
    text += written("outcome") + line_end_;
  }

  /// `units` of the last decimal place.
  Cell number(std::int64_t units, std::size_t decimals, std::string& spelling) {
    std::string digits = std::to_string(std::abs(units));
    digits.insert(0, decimals + 1 - std::min(digits.size(), decimals + 1), '0');
    std::string whole = digits.substr(0, digits.size() - decimals);
    const std::string fraction = digits.substr(whole.size());
    const std::string sign = units < 0 ? "-" : "";
    const double value = std::strtod((sign + digits + "e-" + std::to_string(decimals)).c_str(), nullptr);
    const bool is_odd = mixes_ && chance(10);
    for (std::size_t at = whole.size(); at > 3;) whole.insert(at -= 3, is_odd ? one_of({".", ",", ""}) : thousands_);
    spelling = sign + whole + (decimals > 0 ? (is_odd ? ",."[below(2)] : decimal) + fraction : "");
    return {.number = value};
  }

  Cell cell(Kind kind, std::string& spelling) {
    const auto around_zero = [&](std::size_t most) {
      return static_cast<std::int64_t>(below(2 * most)) - static_cast<std::int64_t>(most);
    };
    switch (kind) {
      case Kind::whole:
        return number(static_cast<std::int64_t>(below(6)), 0, spelling);
      case Kind::amount:
        // With nothing but 1.250 and 2.500, no reader could tell amounts from decimals.
        return number(rows.size() == 1 ? 750 : 250 * static_cast<std::int64_t>(1 + below(12)), 0, spelling);
      case Kind::decimal:
        return number(around_zero(300'000), 2, spelling);
      case Kind::three_decimals:
        return number(around_zero(9000), 3, spelling);
      case Kind::word:
        return {spelling = one_of({"red", "dark blue", "a, b; c", "5\" disk", "größe"})};
      default:
        return {spelling = one_of({"02134", "00501", "2134"})};
    }
  }

  void write_row(std::size_t i) {
    if (has_index_) text += written(std::to_string(i)) + delimiter;
    std::vector<Cell>& row = rows.emplace_back();
    for (const Kind kind : kinds) {
      std::string spelling = missing_;
      row.push_back(i > 0 && chance(30) ? Cell{.is_missing = true}
                                        : cell(mixes_ && chance(40) ? static_cast<Kind>(below(6)) : kind, spelling));
      text += written(spelling) + delimiter;
    }
    labels.push_back(static_cast<std::int64_t>(i % 2));
    text += written(has_word_labels_ ? (i % 2 == 0 ? "no" : "yes") : std::to_string(i % 2)) + line_end_;
    if (chance(50)) text += line_end_;
  }

  std::mt19937_64 random_;
  bool mixes_;
  std::string thousands_;
  std::string line_end_;
  std::string missing_;
  std::string padding_;
  bool quotes_all_ = false;
  bool has_index_ = false;
  bool has_word_labels_ = false;
};

}  // namespace test
