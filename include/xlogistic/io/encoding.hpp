#pragma once

// How a file's columns became a model's features and labels. It is saved with the model, so that later files are read
// the same way.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "xlogistic/core/error.hpp"

namespace xlogistic {

/// `array` is a bare matrix: npy, IDX, or X in memory.
enum class Format { array, table, libsvm };

/// Limits of every reader, model files included. Past one, the file is refused.
namespace limits {
inline constexpr std::size_t table_columns = 10'000'000;
inline constexpr std::size_t levels = 1'000'000;
inline constexpr std::size_t sparse_index = 100'000'000;
inline constexpr std::size_t cell_bytes = std::size_t{1} << 20U;
inline constexpr std::size_t line_bytes = std::size_t{1} << 28U;
}  // namespace limits

/// One column of a table. A number is one feature, and a category is an indicator for each level.
struct Input {
  std::string name{};
  /// Empty for a number.
  std::vector<std::string> levels{};
  /// The first level is the reference, and has no feature.
  bool has_reference = true;
  /// What a missing cell stands for: a number, or the place of a level. Without it, the row has no prediction.
  std::optional<double> fill{};

  [[nodiscard]] bool is_categorical() const { return !levels.empty(); }
  /// The place of the first level that has a feature.
  [[nodiscard]] std::size_t first_level() const { return has_reference ? 1 : 0; }
  [[nodiscard]] std::size_t width() const { return is_categorical() ? levels.size() - first_level() : 1; }

  bool operator==(const Input&) const = default;
};

struct Encoding {
  Format format = Format::array;

  /// Of a table: the columns that make the features, in the features' order.
  std::vector<Input> inputs{};
  /// Of a table: all its columns, by which a file with no header is read.
  std::vector<std::string> columns{};
  /// The column of labels, if they had no file of their own, and a table's column of offsets, if it had one.
  std::string label{};
  std::string offset{};
  /// Of a table: the spellings of a missing cell, besides an empty one.
  std::vector<std::string> missing{};
  /// Of a table: levels that differ only in letter case are one level.
  bool merges_case = false;
  /// Of a table: its decimal mark, or 0 if it showed none. It settles a later file that shows none.
  char decimal = 0;

  /// Of a LIBSVM file: the index of the first feature, 0 or 1.
  std::size_t first_index = 1;

  /// Label k stands for class_names[k]. Empty where the file's labels are the model's own whole numbers.
  std::vector<std::string> class_names{};
  /// Class 1 is class_names[1], and class 0 is every other label.
  bool against_rest = false;
  /// Those other labels. If they are listed, any further label is an error.
  std::vector<std::string> pooled_labels{};

  /// Of a table: its column of weights, if it had one.
  std::string weights{};
  /// Of a table: equal numbers are one level however they are written, as in a model file of version 1.
  bool levels_by_value = false;

  [[nodiscard]] std::string class_name(std::int64_t number) const {
    return class_names.empty() ? std::to_string(number) : class_names.at(static_cast<std::size_t>(number));
  }

  /// "x" and the feature's index, as its file counts.
  [[nodiscard]] std::string numbered_name(std::size_t feature) const {
    return 'x' + std::to_string(feature + (format == Format::libsvm ? first_index : 0));
  }

  /// "age" and "rank=2" for a table, and otherwise numbered names.
  [[nodiscard]] std::vector<std::string> feature_names(std::size_t features) const {
    std::vector<std::string> names;
    for (const Input& input : inputs) {
      if (!input.is_categorical()) names.push_back(input.name);
      for (std::size_t k = input.first_level(); k < input.levels.size(); ++k)
        names.push_back(input.name + '=' + input.levels[k]);
    }
    while (names.size() < features) names.push_back(numbered_name(names.size()));
    return names;
  }

  bool operator==(const Encoding&) const = default;
};

}  // namespace xlogistic
