#pragma once

// From the labels of a file, in any format, to those of a model.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "xlogistic/core/labels.hpp"
#include "xlogistic/io/cells/levels.hpp"
#include "xlogistic/io/dataset.hpp"
#include "xlogistic/io/input/packet.hpp"
#include "xlogistic/io/read_options.hpp"

namespace xlogistic::detail {

inline void require_few_classes(std::size_t count, std::string_view place) {
  if (count > ClassIndex::most) {
    fail(place, ": there are over ", ClassIndex::most,
         " distinct labels, so they are ids or measurements; choose another column with --label");
  }
}

/// The event goes last, where a model looks for it.
inline void choose_positive(std::vector<std::string>& labels, const std::string& positive, const std::string& place,
                            Encoding& encoding) {
  const auto found = find_named(labels, positive);
  if (!found) fail(place, ": --positive is ", shown(positive), ", but the labels are ", shown(labels));
  if (labels.size() == 1) return;
  encoding.against_rest = labels.size() > 2;
  for (std::size_t k = 0; encoding.against_rest && k < labels.size(); ++k) {
    if (k != *found) encoding.pooled_labels.push_back(labels[k]);
  }
  labels = {encoding.against_rest ? "not " + labels[*found] : labels[1 - *found], labels[*found]};
}

/// The user may say that labels which look like numbers are names.
inline bool are_labels_declared(const ReadOptions& options, const std::string& column) {
  return !column.empty() && find_named(options.categorical, column);
}

/// Sets the report's classes and their names from the distinct labels of a file.
inline void choose_classes(std::vector<std::string> labels, const ReadOptions& options, const std::string& place,
                           ReadReport& report) {
  Encoding& encoding = report.encoding;
  for (const std::string& label : options.classes) {
    if (!find_named(labels, label))
      labels.push_back(are_numbers(labels) ? spelling_by_value(label) : std::string(level_spelling(label)));
  }
  require_few_classes(labels.size(), place);
  if (labels.empty()) fail(place, ": there are no rows");
  sort_levels(labels, encoding.merges_case);
  const auto is_number = [](const std::string& label) { return parse_number(label).has_value(); };
  const auto fraction = std::ranges::find_if(labels, [&](const std::string& label) {
    return is_number(label) && label.find_first_of(".e") != std::string::npos;
  });
  if (fraction != labels.end() && are_numbers(labels) && !options.positive &&
      !are_labels_declared(options, encoding.label)) {
    fail(place, ": the label ", *fraction,
         " is not a whole number, so these are measurements; choose the labels with --label, or an event with "
         "--positive");
  }
  if (options.positive) choose_positive(labels, *options.positive, place, encoding);

  // Whole numbers in ascending order can be the model's own labels.
  for (const std::string& label : labels) {
    const auto whole = whole_number(parse_number(label));
    if (whole && std::to_string(*whole) == label && (report.classes.empty() || *whole > report.classes.back()))
      report.classes.push_back(*whole);
  }
  if (report.classes.size() == labels.size()) return;
  report.classes.resize(labels.size());
  for (std::size_t k = 0; k < labels.size(); ++k) report.classes[k] = static_cast<std::int64_t>(k);
  encoding.class_names = std::move(labels);
}

/// Finds the model's label for a file's, and counts the rows of the pooled labels in the report.
class ClassLookup {
 public:
  /// While a model is being fitted, a new label may join the pooled ones.
  ClassLookup(ReadReport& report, bool is_fitting)
      : report_(report), encoding_(report.encoding), is_fitting_(is_fitting), names_(encoding_.pooled_labels) {
    for (std::size_t k = 0; k < names_.size(); ++k) known_[key(names_[k])] = {0, k};
    report.pooled_rows.resize(names_.size());
    for (const std::int64_t label : report.classes) {
      if (encoding_.against_rest && label == 0) continue;
      names_.push_back(encoding_.class_name(label));
      known_[key(names_.back())] = {label, std::nullopt};
    }
    are_numbers_ = are_numbers(names_);
  }

  struct Found {
    std::int64_t label = 0;
    /// Its place among the pooled labels.
    std::optional<std::size_t> pooled;
  };

  Found find(std::string_view cell, Notation notation, std::string_view place) {
    std::string spelling = level_spelling(cell, encoding_, notation);
    if (are_numbers_ && !known_.contains(key(spelling))) spelling = spelling_by_value(cell, notation);
    if (const auto found = known_.find(key(spelling)); found != known_.end()) return found->second;
    std::vector<std::string>& pooled = encoding_.pooled_labels;
    if (encoding_.against_rest && pooled.empty()) return {};
    if (!encoding_.against_rest || !is_fitting_) {
      fail(place, ": the label ", shown(spelling), " is not one of the classes ", shown(names_),
           "; mend it or, in a table, leave its rows out with --missing");
    }
    require_few_classes(known_.size() + 1, place);
    pooled.push_back(spelling);
    report_.pooled_rows.push_back(0);
    return known_[key(spelling)] = {0, pooled.size() - 1};
  }

  void count(const Found& found, std::size_t rows) {
    if (found.pooled) report_.pooled_rows[*found.pooled] += rows;
  }

 private:
  [[nodiscard]] std::string key(const std::string& spelling) const {
    return level_key(spelling, encoding_.merges_case);
  }

  ReadReport& report_;
  Encoding& encoding_;
  bool is_fitting_;
  std::vector<std::string> names_;
  /// Then "+1" and "1e0" are the label 1.
  bool are_numbers_ = false;
  std::unordered_map<std::string, Found> known_;
};

/// Sums the counts over the ranks, and lists them: a misspelt event would otherwise hide among the other labels.
inline void note_pooled_labels(const Team* team, ReadReport& report) {
  constexpr std::size_t most_listed = 20;
  const Encoding& encoding = report.encoding;
  if (!encoding.against_rest) return;
  std::vector<std::size_t> rows(encoding.pooled_labels.size());
  for (const std::vector<std::size_t>& theirs : gathered(team, report.pooled_rows)) {
    for (std::size_t k = 0; k < std::min(rows.size(), theirs.size()); ++k) rows[k] += theirs[k];
  }
  std::vector<CellCount> counts;
  for (std::size_t k = 0; k < rows.size(); ++k) {
    if (rows[k] > 0) counts.push_back({encoding.pooled_labels[k], rows[k]});
  }
  report.pooled_rows = std::move(rows);
  const std::size_t total = counts.size();
  counts.resize(std::min(total, most_listed));
  if (total > 0)
    report.notes.push_back(join("Pooled as ", shown(encoding.class_names[0]), ": ", shown(counts, total), '.'));
}

/// For files whose labels are whole numbers: chooses the classes unless the report has them, and relabels the rows.
inline void label_rows(std::vector<std::int64_t>& y, const ReadOptions& options, const Request& request,
                       const std::string& file, ReadReport& report) {
  std::set<std::int64_t> distinct;
  for (std::size_t i = 0; i < y.size() && distinct.size() <= ClassIndex::most; ++i) distinct.insert(y[i]);
  if (report.classes.empty()) {
    std::set<std::int64_t> all;
    for (const auto& theirs : gathered(options.team, std::vector(distinct.begin(), distinct.end())))
      all.insert(theirs.begin(), theirs.end());
    std::vector<std::string> labels;
    labels.reserve(all.size());
    for (const std::int64_t label : all) labels.push_back(std::to_string(label));
    together(options.team, [&] { choose_classes(std::move(labels), options, file, report); });
  }
  together(options.team, [&] {
    require_few_classes(distinct.size(), file);
    ClassLookup lookup(report, request.is_fitting(options));
    std::unordered_map<std::int64_t, ClassLookup::Found> renamed;
    for (const std::int64_t label : distinct) renamed[label] = lookup.find(std::to_string(label), {}, file);
    if (report.encoding.class_names.empty()) return;
    for (std::int64_t& label : y) {
      const ClassLookup::Found& found = renamed[label];
      lookup.count(found, 1);
      label = found.label;
    }
  });
}

}  // namespace xlogistic::detail
