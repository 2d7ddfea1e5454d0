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
#include "xlogistic/io/dataset.hpp"
#include "xlogistic/io/input/levels.hpp"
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
  labels = {encoding.against_rest ? "not " + labels[*found] : labels[1 - *found], labels[*found]};
}

/// Sets the report's classes and their names from the distinct labels of a file.
inline void choose_classes(std::vector<std::string> labels, const ReadOptions& options, const std::string& place,
                           ReadReport& report) {
  Encoding& encoding = report.encoding;
  for (const std::string& label : options.classes) {
    if (!find_named(labels, label)) labels.push_back(level_spelling(label));
  }
  require_few_classes(labels.size(), place);
  if (labels.empty()) fail(place, ": there are no rows");
  sort_levels(labels, encoding.merges_case);
  const auto is_number = [](const std::string& label) { return parse_number(label).has_value(); };
  const auto fraction = std::ranges::find_if(labels, [&](const std::string& label) {
    return is_number(label) && label.find_first_of(".e") != std::string::npos;
  });
  if (fraction != labels.end() && std::ranges::all_of(labels, is_number) && !options.positive) {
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

/// Finds the model's label for a file's.
class ClassLookup {
 public:
  ClassLookup() = default;
  explicit ClassLookup(const ReadReport& report)
      : merges_case_(report.encoding.merges_case), against_rest_(report.encoding.against_rest) {
    for (const std::int64_t label : report.classes) {
      names_.push_back(report.encoding.class_name(label));
      labels_[level_key(names_.back(), merges_case_)] = label;
    }
  }

  std::int64_t operator()(const std::string& spelling, std::string_view place) const {
    const auto found = labels_.find(level_key(spelling, merges_case_));
    if (found != labels_.end()) return found->second;
    if (against_rest_) return 0;
    fail(place, ": the label ", shown(spelling), " is not one of the classes ", shown(names_));
  }

 private:
  bool merges_case_ = false;
  bool against_rest_ = false;
  std::vector<std::string> names_;
  std::unordered_map<std::string, std::int64_t> labels_;
};

/// For files whose labels are whole numbers: chooses the classes unless the report has them, and relabels the rows.
inline void label_rows(std::vector<std::int64_t>& y, const ReadOptions& options, const std::string& file,
                       ReadReport& report) {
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
    const ClassLookup lookup(report);
    std::unordered_map<std::int64_t, std::int64_t> renamed;
    for (const std::int64_t label : distinct) renamed[label] = lookup(std::to_string(label), file);
    if (report.encoding.class_names.empty()) return;
    for (std::int64_t& label : y) label = renamed[label];
  });
}

}  // namespace xlogistic::detail
