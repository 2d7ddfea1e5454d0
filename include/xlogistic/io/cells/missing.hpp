#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "xlogistic/io/cells/levels.hpp"

namespace xlogistic::detail {

/// The spellings of a missing cell. Letter case is ignored but in those of one or two letters: Na is sodium.
class MissingCells {
 public:
  MissingCells() = default;

  /// Starts from a model's spellings, or else from those of R, spreadsheets, pandas, SQL, Weka, Stata and SAS.
  explicit MissingCells(const Encoding* model, const std::vector<std::string>& added = {},
                        const std::vector<std::string>& removed = {})
      : spellings_(model != nullptr
                       ? model->missing
                       : std::vector<std::string>{"NA", "n/a", "#n/a", "nan", "null", "?", ".", "<na>", "\\N"}) {
    for (const std::string& spelling : added) {
      if (!contains(spelling)) spellings_.push_back(key(spelling));
    }
    for (const std::string& spelling : removed) std::erase(spellings_, key(spelling));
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
    return level_key(spelling_by_value(cell, notation), cell.size() > 2);
  }

  std::vector<std::string> spellings_;
};

}  // namespace xlogistic::detail
