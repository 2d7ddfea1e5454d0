#pragma once

// From a survey of a table to its encoding.

#include <algorithm>
#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "xlogistic/io/input/classes.hpp"
#include "xlogistic/io/table/describe.hpp"
#include "xlogistic/io/table/doubts.hpp"
#include "xlogistic/io/table/totals.hpp"

namespace xlogistic::detail {

/// Names every doubtful column at once, so that one more run settles them all.
inline void require_clear_inputs(const Survey& survey) {
  std::string doubts;
  std::string names;
  std::size_t count = 0;
  for (const SurveyedColumn& column : survey.columns) {
    if (column.slot.role != ColumnUse::feature) continue;
    if (column.missing == survey.rows)
      fail(survey.files[0], ": column ", shown(column.name), " has no values; leave it out with --drop");
    if (column.slot.is_declared && !column.slot.is_text && !column.texts.empty())
      fail(survey.place(column, column.texts[0]), ": ", shown(column.texts[0].text), " is not a number. ",
           advice_on_stray(column.texts[0].text));
    const auto doubt = column.slot.is_declared ? std::nullopt : doubt_about(column, survey);
    if (!doubt || ++count > 20) continue;
    doubts += *doubt + '\n';
    const bool is_plain = std::ranges::all_of(column.name, [](char c) {
      return c > '9' ? std::isalpha(c, std::locale::classic()) || c == '_' : is_digit(c);
    });
    names += (names.empty() ? "" : ",") + (is_plain ? column.name : std::to_string(column.slot.column + 1));
  }
  if (count == 0) return;
  fail(doubts, count > 20 ? join("There are ", count - 20, " more such columns.\n") : "", "To leave ",
       count == 1 ? "it" : "them", " out, give --drop ", names, "; to take each value as a level, --categorical ",
       names, '.');
}

inline void require_rows(const Survey& survey) {
  if (survey.rows == 0) fail(survey.files[0], ": there are no rows");
  if (survey.kept > 0) return;
  const auto& worst = *std::ranges::max_element(survey.columns, {}, &SurveyedColumn::missing);
  fail(survey.files[0], ": every row has a missing cell, ", worst.missing, " of them in ", shown(worst.name),
       "; leave columns out with --drop, or fill cells in with --impute");
}

/// The levels that occur in the rows that are kept, in order.
inline std::vector<std::string> settle_levels(SurveyedColumn& column, const Survey& survey,
                                              const ReadOptions& options) {
  const bool merges_case = options.letter_case == LetterCase::merge;
  merge_texts(column.texts, [&](const std::string& text) { return level_key(text, merges_case); });
  if (options.letter_case == LetterCase::refuse) require_distinct_levels(column, survey);
  const auto is_truth = [](const SurveyedText& text) { return is_truth_value(lower_case(text.text)); };
  const bool is_lowered = column.slot.role == ColumnUse::feature && std::ranges::all_of(column.texts, is_truth);
  std::vector<std::string> levels;
  for (SurveyedText& text : column.texts) {
    if (is_lowered) text.text = lower_case(text.text);
    if (text.kept > 0) levels.push_back(text.text);
  }
  sort_levels(levels, merges_case, column.notation);
  return levels;
}

inline Input learn_input(SurveyedColumn& column, const Survey& survey, const ReadOptions& options) {
  Input input{column.name};
  if (!column.texts.empty()) input.levels = settle_levels(column, survey, options);
  if (!options.impute) return input;
  if (input.is_categorical()) {
    const auto commonness = [](const SurveyedText& text) { return std::tie(text.weight, text.kept, text.text); };
    const std::string& commonest = std::ranges::max_element(column.texts, {}, commonness)->text;
    input.fill = static_cast<double>(std::ranges::find(input.levels, commonest) - input.levels.begin());
  } else {
    input.fill = column.sum / column.weight;
    if (!is_finite(*input.fill))
      fail(survey.files[0], ": column ", shown(column.name), " has no mean to impute; leave it out with --drop");
  }
  return input;
}

inline void choose_references(Encoding& encoding, const ReadOptions& options, const std::string& file) {
  for (const auto& [name, level] : options.reference) {
    const std::string& column = encoding.columns[ColumnFinder(encoding.columns, file)(name, "--reference")];
    const auto input = std::ranges::find(encoding.inputs, column, &Input::name);
    if (input == encoding.inputs.end()) fail(file, ": --reference names ", shown(name), ", which is not a feature");
    const auto place = find_named(input->levels, level);
    if (!place)
      fail(file, ": --reference names the level ", shown(level), ", but ", shown(column), " has ",
           shown(input->levels));
    const auto chosen = input->levels.begin() + static_cast<std::ptrdiff_t>(*place);
    std::rotate(input->levels.begin(), chosen, chosen + 1);
    if (const auto old = static_cast<double>(*place); input->fill && *input->fill <= old)
      input->fill = *input->fill == old ? 0 : *input->fill + 1;
  }
  const auto first = std::ranges::find_if(encoding.inputs, &Input::is_categorical);
  if (!options.intercept && first != encoding.inputs.end()) first->has_reference = false;
}

/// Labels that are all numbers go by their values, since programs write 1 as "+1", "1.00" or "1.0e+00".
inline void spell_labels_by_value(SurveyedColumn& column) {
  const auto is_number = [&](const SurveyedText& text) { return parse_number(text.text, column.notation).has_value(); };
  if (!std::ranges::all_of(column.texts, is_number)) return;
  for (SurveyedText& text : column.texts) text.text = spelling_by_value(text.text, column.notation);
  merge_texts(column.texts, std::identity{});
  column.notation = {};
}

inline void require_plain_labels(const SurveyedColumn& column, const Survey& survey) {
  const std::size_t filled = survey.rows - column.missing;
  if (const SurveyedText* total = label_of_totals(column, filled)) {
    fail(survey.place(column, *total), ": the label ", shown(total->text),
         " shows a row of totals. Delete the row; if it is a class, name the column with --categorical.");
  }
  if (const SurveyedText* stray = stray_among_numbers(column, filled)) {
    fail(survey.place(column, *stray), ": the label ", shown(stray->text),
         " is not a number, though most are. Mend it, or name it with --missing; if it is a class, name the column "
         "with --categorical.");
  }
}

/// Throws if one line has the names of the labels' column and of another, as where files were joined.
inline void require_one_header(const SurveyedColumn& labels, const Survey& survey) {
  const auto own_name = [](const SurveyedColumn& column) {
    const auto text = std::ranges::find(column.texts, column.name, &SurveyedText::text);
    return text == column.texts.end() || parse_number(column.name) ? nullptr : &*text;
  };
  const SurveyedText* const label = own_name(labels);
  for (const SurveyedColumn& column : survey.columns) {
    const SurveyedText* const other = label != nullptr && column.name != labels.name ? own_name(column) : nullptr;
    if (other != nullptr && other->line == label->line)
      fail(survey.place(labels, *label), ": the line repeats the header. Delete it, and any others like it.");
  }
}

/// A subtotal, a remark or a misspelt label would turn two classes into three, and so change the whole model.
inline void require_no_lone_label(const SurveyedColumn& column, const Survey& survey) {
  // Beside smaller classes, one row can be a class too.
  constexpr std::size_t common = 10;
  const auto rows_are = [&](auto suits) { return std::ranges::count_if(column.texts, suits, &SurveyedText::count); };
  const auto lone = std::ranges::find(column.texts, std::size_t{1}, &SurveyedText::count);
  if (lone == column.texts.end() || rows_are([](std::size_t count) { return count > 1; }) != 2 ||
      rows_are([](std::size_t count) { return count >= common; }) != 2)
    return;
  fail(survey.place(column, *lone),
       ": no other line has this label, beside two common ones. So the line may be a total, a remark, a slip, or a "
       "header that needs --header. Mend or delete it; if the label is a class, name the column with --categorical.");
}

/// Throws if the labels show a line that is no row of the table.
inline void require_only_rows(SurveyedColumn labels, const Survey& survey, const ReadOptions& options) {
  if (are_labels_declared(options, labels.name)) return;
  require_one_header(labels, survey);
  spell_labels_by_value(labels);
  require_plain_labels(labels, survey);
  // Labels that differ in letter case have a rule of their own.
  for (SurveyedText& text : labels.texts) text.text = lower_case(text.text);
  merge_texts(labels.texts, std::identity{});
  require_no_lone_label(labels, survey);
}

/// Returns the file's labels, in order.
inline std::vector<std::string> learn_classes(SurveyedColumn& column, const Survey& survey, const ReadOptions& options,
                                              ReadReport& report) {
  const std::string place = join(survey.files[0], ", column ", shown(column.name));
  const std::size_t filled = survey.rows - column.missing;
  if (!are_labels_declared(options, column.name)) spell_labels_by_value(column);
  std::vector<std::string> labels = settle_levels(column, survey, options);
  if (labels.size() > 12 && 2 * labels.size() > filled && !options.positive) {
    fail(place, ": there are ", labels.size(), " labels in ", filled,
         " rows, so they are ids or measurements; choose another column with --label");
  }
  report.encoding.label = column.name;
  choose_classes(labels, options, place, report);
  return labels;
}

/// Why a column only tells the rows apart, or null.
inline const char* sign_of_id(SurveyedColumn& column, std::size_t rows) {
  if (column.slot.role != ColumnUse::feature || column.slot.is_declared || rows < 2) return nullptr;
  if (column.numbers == rows && !is_named_as_series(column.name) &&
      column.id_evidence.counts(rows, column.extremes.highest - column.extremes.lowest))
    return "counts the rows";
  const bool has_padded_ids = column.texts.size() == rows && is_named_as_id(column.name) &&
                              std::ranges::all_of(column.texts, is_digits, &SurveyedText::text);
  return has_padded_ids || column.id_evidence.has_new_id_in_each(rows) ? "is an id, with a new number in each row"
                                                                       : nullptr;
}

/// Takes ids out of the survey, and returns their slots. Columns that were asked for stay, and so does the only one.
inline std::vector<std::size_t> leave_out_ids(Survey& survey, const ReadOptions& options,
                                              std::vector<std::string>& notes) {
  std::vector<std::size_t> slots;
  if (!options.features.empty()) return slots;
  const bool is_only = std::ranges::count(survey.columns, ColumnUse::feature,
                                          [](const SurveyedColumn& column) { return column.slot.role; }) == 1;
  for (std::size_t slot = 0; slot < survey.columns.size(); ++slot) {
    const char* const sign = sign_of_id(survey.columns[slot], survey.rows);
    if (sign == nullptr) continue;
    notes.push_back(join(shown(survey.columns[slot].name), ' ', sign,
                         is_only ? ", but is the only feature."
                                 : ", so it is left out. To use it, name it with --numeric or --features."));
    if (!is_only) slots.push_back(slot);
  }
  erase_at(survey.columns, slots);
  return slots;
}

/// `labels` are those of the file, in order.
inline void describe_table(const Survey& survey, const std::vector<std::string>& labels, ReadReport& report) {
  constexpr std::size_t most_notes = 12;
  for (const std::string& name : survey.names) report.columns.push_back({name});
  const std::vector<std::string> none;
  std::vector<std::string> notes;
  for (std::size_t slot = 0; slot < survey.columns.size(); ++slot) {
    const SurveyedColumn& column = survey.columns[slot];
    const ColumnUse role = column.slot.role;
    ColumnReport& described = report.columns[column.slot.column];
    described = describe(column, role == ColumnUse::feature ? report.encoding.inputs[slot].levels
                                 : role == ColumnUse::label ? labels
                                                            : none);
    note_guesses(column, described, notes);
  }
  if (const std::size_t count = notes.size(); count > most_notes + 1) {
    notes.resize(most_notes);
    notes.push_back(join("There are ", count - most_notes, " more such notes."));
  }
  report.notes.insert(report.notes.end(), notes.begin(), notes.end());
}

/// Sets the report's encoding, classes and columns.
inline void learn_encoding(Survey survey, const ReadOptions& options, ReadReport& report) {
  // A line that is no row spoils every column, and its label shows that best.
  for (const SurveyedColumn& column : survey.columns) {
    if (column.slot.role == ColumnUse::label && survey.rows > 0) require_only_rows(column, survey, options);
  }
  if (survey.rows > 0) require_clear_inputs(survey);
  require_rows(survey);
  Encoding& encoding = report.encoding;
  encoding.columns = survey.names;
  encoding.decimal = survey.decimal;
  encoding.merges_case = options.letter_case == LetterCase::merge;
  std::vector<std::string> labels;
  for (SurveyedColumn& column : survey.columns) {
    const ColumnUse role = column.slot.role;
    if (role == ColumnUse::feature) encoding.inputs.push_back(learn_input(column, survey, options));
    if (role == ColumnUse::label) labels = learn_classes(column, survey, options, report);
    if (role == ColumnUse::offset) encoding.offset = column.name;
    if (role == ColumnUse::weights) encoding.weights = column.name;
  }
  choose_references(encoding, options, survey.files[0]);
  describe_table(survey, labels, report);
  std::vector<std::string> constant;
  for (const Input& input : encoding.inputs) {
    if (input.width() == 0) constant.push_back(input.name);
  }
  if (!constant.empty()) report.notes.push_back("Only one level, and so no term: " + shown(constant) + '.');
}

}  // namespace xlogistic::detail
