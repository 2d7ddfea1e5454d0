#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "xlogistic/io/input/levels.hpp"
#include "xlogistic/io/read_options.hpp"

namespace xlogistic::detail {

/// The spellings of a missing cell. Letter case is ignored but in those of one or two letters: Na is sodium.
class MissingCells {
 public:
  MissingCells() = default;

  /// Starts from a model's spellings, or else from the usual ones.
  MissingCells(const Encoding* model, const ReadOptions& options)
      : spellings_(model ? model->missing : std::vector<std::string>{"NA", "n/a", "#n/a", "nan", "null", "?"}) {
    for (const std::string& spelling : options.missing) {
      if (!contains(spelling)) spellings_.push_back(key(spelling));
    }
    for (const std::string& spelling : options.not_missing) std::erase(spellings_, key(spelling));
  }

  [[nodiscard]] const std::vector<std::string>& spellings() const { return spellings_; }

  [[nodiscard]] bool contains(std::string_view cell, Notation notation = {}) const {
    return cell.empty() || std::ranges::find(spellings_, key(cell, notation)) != spellings_.end();
  }

  /// Such as -999.
  [[nodiscard]] bool has_numbers() const {
    return std::ranges::any_of(spellings_, [](const std::string& text) { return parse_number(text).has_value(); });
  }

 private:
  static std::string key(std::string_view cell, Notation notation = {}) {
    return level_key(level_spelling(cell, notation), cell.size() > 2);
  }

  std::vector<std::string> spellings_;
};

}  // namespace xlogistic::detail
