#pragma once

// Which of a table's columns are read, and as what.

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <limits>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "xlogistic/io/column_report.hpp"
#include "xlogistic/io/table/layout.hpp"

namespace xlogistic::detail {

/// The places ascend.
template <std::movable T>
void erase_at(std::vector<T>& list, const std::vector<std::size_t>& places) {
  for (std::size_t n = places.size(); n > 0; --n) list.erase(list.begin() + static_cast<std::ptrdiff_t>(places[n - 1]));
}

/// A column that is read.
struct Slot {
  std::size_t column = 0;
  ColumnUse role = ColumnUse::feature;
  /// Its cells are kept as they are spelled, numbers too.
  bool is_text = false;
  /// The user or a model says what kind it is.
  bool is_declared = false;
  /// A number with a leading zero would show that the column holds codes, so it is not read as a number.
  bool may_be_code = false;
};

/// The inputs, in the order of the features, and then the columns with other roles.
struct Slots {
  std::vector<Slot> all;
  std::size_t inputs = 0;

  /// Takes out some inputs, which are given in ascending order.
  void remove(const std::vector<std::size_t>& slots) {
    erase_at(all, slots);
    inputs -= slots.size();
  }
};

/// Finds columns by name; then by name in any letter case; then by number.
class ColumnFinder {
 public:
  ColumnFinder(const std::vector<std::string>& names, const std::string& file) : names_(names), file_(file) {
    for (std::size_t j = 0; j < names.size(); ++j) exact_[names[j]] = j;
  }

  /// For a name from a model, which is never a number of a column.
  [[nodiscard]] std::optional<std::size_t> named(const std::string& name) {
    if (const auto found = exact_.find(name); found != exact_.end()) return found->second;
    for (std::size_t j = folded_.size(); j < names_.size(); ++j) folded_.emplace(name_key(names_[j]), j);
    const std::string lower = name_key(name);
    return folded_.count(lower) == 1 ? std::optional(folded_.find(lower)->second) : std::nullopt;
  }

  std::size_t operator()(const std::string& name, const char* option) {
    if (const auto column = named(name)) return *column;
    const std::int64_t number = whole_number(parse_number(name)).value_or(0);
    if (number >= 1 && number <= std::ssize(names_)) return static_cast<std::size_t>(number - 1);
    fail(file_, ": ", option, " names ", shown(name), ", but the columns are ", shown(names_, 30));
  }

 private:
  const std::vector<std::string>& names_;
  const std::string& file_;
  std::unordered_map<std::string_view, std::size_t> exact_;
  std::unordered_multimap<std::string, std::size_t> folded_;
};

/// Gives each column at most one use.
class SlotList {
 public:
  explicit SlotList(const TableLayout& layout) : layout_(layout), uses_(layout.names.size()) {}

  [[nodiscard]] bool is_free(std::size_t column) const { return uses_[column] == nullptr; }

  void reserve(std::size_t column, const char* use) {
    if (!is_free(column))
      fail(layout_.file, ": column ", shown(layout_.names[column]), " is named by both ", uses_[column], " and ", use);
    uses_[column] = use;
  }

  void add_role(std::size_t column, ColumnUse role, const char* use) {
    reserve(column, use);
    const bool is_text = role == ColumnUse::label || role == ColumnUse::cluster;
    roles_.push_back({column, role, is_text, is_text});
  }

  void add_given_roles(const ReadOptions& options, ColumnFinder& find) {
    if (!options.weights.empty()) add_role(find(options.weights, "--weights"), ColumnUse::weights, "--weights");
    if (!options.offset.empty()) add_role(find(options.offset, "--offset"), ColumnUse::offset, "--offset");
    // Clusters may well be a feature too, but a column is read only once.
    if (!options.cluster.empty()) add_role(find(options.cluster, "--cluster"), ColumnUse::cluster, "--cluster");
  }

  void add_input(const Slot& slot) {
    reserve(slot.column, "--features");
    slots_.all.push_back(slot);
  }

  Slots finish() {
    slots_.inputs = slots_.all.size();
    slots_.all.insert(slots_.all.end(), roles_.begin(), roles_.end());
    return std::move(slots_);
  }

 private:
  const TableLayout& layout_;
  std::vector<const char*> uses_;
  std::vector<Slot> roles_;
  Slots slots_;
};

/// For each column: whether it is a category, if the user has said.
inline std::vector<std::optional<bool>> declared_kinds(const TableLayout& layout, const ReadOptions& options,
                                                       ColumnFinder& find) {
  std::vector<std::optional<bool>> is_category(layout.names.size());
  for (const std::string& name : options.categorical) is_category[find(name, "--categorical")] = true;
  for (const auto& pair : options.reference) is_category[find(pair.first, "--reference")] = true;
  for (const std::string& name : options.numeric) {
    std::optional<bool>& kind = is_category[find(name, "--numeric")];
    if (kind == true) fail(layout.file, ": --numeric names ", shown(name), ", which is also said to be a category");
    kind = false;
  }
  return is_category;
}

/// The columns of a file to fit on.
inline Slots choose_slots(const TableLayout& layout, const ReadOptions& options) {
  const std::size_t width = layout.names.size();
  if (width == 0) return {};
  ColumnFinder find(layout.names, layout.file);
  SlotList list(layout);
  list.add_given_roles(options, find);
  for (const std::string& name : options.drop) list.reserve(find(name, "--drop"), "--drop");
  std::vector<std::size_t> features;
  features.reserve(options.features.size());
  for (const std::string& name : options.features) features.push_back(find(name, "--features"));

  std::size_t label = options.label.empty() ? width - 1 : find(options.label, "--label");
  while (options.label.empty() && label > 0 && !list.is_free(label)) --label;
  list.add_role(label, ColumnUse::label, options.label.empty() ? "--label (by default the last column)" : "--label");

  for (std::size_t j = layout.index_columns; options.features.empty() && j < width; ++j) {
    if (list.is_free(j) && layout.kinds[j] != ColumnKind::blank) features.push_back(j);
  }
  const std::vector<std::optional<bool>> is_category = declared_kinds(layout, options, find);
  for (const std::size_t j : features) {
    const ColumnKind kind = layout.kinds[j];
    const bool is_declared = is_category[j].has_value();
    list.add_input({.column = j,
                    .is_text = is_category[j].value_or(kind == ColumnKind::text || kind == ColumnKind::codes),
                    .is_declared = is_declared,
                    .may_be_code = !is_declared && kind == ColumnKind::digits});
  }
  return list.finish();
}

/// A file with no header, or one for a model whose file had none, has the model's columns in their order: all of them,
/// all but the label, or only those that it uses.
inline void name_by_position(TableLayout& layout, const Encoding& model) {
  if (layout.names.empty()) return;
  if (layout.has_header) {
    ColumnFinder find(layout.names, layout.file);
    if (had_header(model) ||
        std::ranges::any_of(model.inputs, [&](const Input& input) { return find.named(input.name).has_value(); }))
      return;
  }
  const auto first = layout.names.begin() + static_cast<std::ptrdiff_t>(layout.index_columns);
  const auto width = static_cast<std::size_t>(layout.names.end() - first);
  std::vector<std::string> names = model.columns;
  if (names.size() != width && !names.empty() && !names[0].empty()) std::erase(names, model.label);
  if (names.size() != width) {
    std::unordered_set<std::string_view> used{model.offset};
    for (const Input& input : model.inputs) used.insert(input.name);
    std::erase_if(names, [&](const std::string& name) { return name.empty() || !used.contains(name); });
  }
  if (names.size() != width) {
    fail(layout.file, ": the rows have ", counted(width, "cell"),
         " and there are no names to match, but the model's file had ", counted(model.columns.size(), "column"));
  }
  if (layout.has_header || had_header(model)) {
    layout.notes.push_back(join(layout.has_header ? "The model's file" : "The file",
                                " has no header, so the columns are taken in the model's order."));
  }
  std::fill(layout.names.begin(), first, "");
  std::ranges::move(names, first);
}

inline bool wants_model_weights(const Encoding& model, const ReadOptions& options) {
  return options.labelled && options.model_weights && options.weights.empty() && !model.weights.empty();
}

/// The columns of a file for a model, found by name.
inline Slots match_slots(const TableLayout& layout, const Encoding& model, const ReadOptions& options) {
  if (layout.names.empty()) return {};
  ColumnFinder find(layout.names, layout.file);
  SlotList list(layout);
  std::vector<std::string> absent;
  const auto column_of = [&](const std::string& name) {
    const auto column = find.named(name);
    if (!column) absent.push_back(name);
    return column;
  };
  list.add_given_roles(options, find);
  if (options.labelled) {
    if (const auto column = options.label.empty() ? column_of(model.label) : find(options.label, "--label"))
      list.add_role(*column, ColumnUse::label, "--label");
  }
  if (options.offset.empty() && !model.offset.empty()) {
    if (const auto column = column_of(model.offset)) list.add_role(*column, ColumnUse::offset, "--offset");
  }
  for (const Input& input : model.inputs) {
    if (const auto column = column_of(input.name))
      list.add_input({.column = *column, .is_text = input.is_categorical(), .is_declared = true});
  }
  if (wants_model_weights(model, options)) {
    if (const auto column = find.named(model.weights); column && list.is_free(*column))
      list.add_role(*column, ColumnUse::weights, "--weights");
  }
  if (!absent.empty())
    fail(layout.file, ": the model needs ", shown(absent), ", but the columns are ", shown(layout.names, 30));
  return list.finish();
}

}  // namespace xlogistic::detail
