#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "xlogistic/core/execution.hpp"
#include "xlogistic/core/team.hpp"
#include "xlogistic/io/encoding.hpp"

namespace xlogistic {

/// What to do with levels such as "Paris" and "paris", which may be a slip or may be real, as genotypes are.
enum class LetterCase { refuse, merge, keep };

/// What to do with a level that a model has not met. A model that imputes takes it for a missing cell.
enum class Unseen {
  skip,       ///< the row is left out
  reference,  ///< it counts as the reference level
  add,        ///< it becomes the column's last level, and the features after it move up
};

/// What is left unset is taken from the file. Messages spell these options as the command does: `--first-index`.
/// A column is given by its name or, failing that, by its number from 1.
struct ReadOptions {
  /// The column of labels. By default the last.
  std::string label{};
  /// The label of the event. With more than two labels, all the others are then one class.
  std::optional<std::string> positive{};
  /// The columns to fit on, in this order. By default all that have no other use.
  std::vector<std::string> features{};
  std::vector<std::string> drop{};
  /// Columns that are categories whatever they hold.
  std::vector<std::string> categorical{};
  /// Columns that are numbers, though they look like codes (02134) or ids.
  std::vector<std::string> numeric{};
  /// Pairs of a column, which is then categorical, and its reference level. By default that is the first in order.
  std::vector<std::pair<std::string, std::string>> reference{};
  std::string weights{};
  std::string offset{};
  std::string cluster{};
  /// For a model with no intercept, the first category keeps a feature for its reference level.
  bool intercept = true;

  /// Fill missing cells with the column's mean or commonest level, and keep their rows.
  bool impute = false;
  /// Spellings of a missing cell to add to the usual ones, such as NA, and spellings to take out of that list.
  std::vector<std::string> missing{};
  std::vector<std::string> not_missing{};
  LetterCase letter_case = LetterCase::refuse;

  std::optional<Format> format{};
  /// A name that iconv knows. By default the text is UTF-8.
  std::string encoding{};
  /// A space stands for runs of spaces and tabs.
  char delimiter = 0;
  char decimal = 0;
  std::optional<bool> header{};
  /// How many lines lie above the table.
  std::optional<std::size_t> skip{};

  /// Of a LIBSVM file: 0 or 1.
  std::optional<std::size_t> first_index{};
  /// For an npy or IDX file: another that holds its labels.
  std::filesystem::path labels{};

  /// When reading for a model: whether the rows need labels.
  bool labelled = true;
  /// When reading labelled rows for a model that was fitted with weights: whether to use that column, if it is there.
  bool model_weights = true;
  Unseen unseen = Unseen::skip;
  /// For a stream: labels that its first batch may lack.
  std::vector<std::string> classes{};

  Execution execution{};
  /// All ranks read together, and get one encoding.
  const Team* team = nullptr;
  /// Whether the ranks name one file, and share its rows out, or each names a file of its own.
  bool ranks_share_file = true;
};

}  // namespace xlogistic
