#pragma once

// What each column of a table holds, over all ranks.

#include <cstddef>
#include <string>
#include <tuple>
#include <unordered_map>
#include <utility>
#include <vector>

#include "xlogistic/io/input/packet.hpp"
#include "xlogistic/io/table/cells.hpp"
#include "xlogistic/io/table/extremes.hpp"
#include "xlogistic/io/table/identifiers.hpp"

namespace xlogistic::detail {

struct SurveyedText {
  /// By level_spelling.
  std::string text;
  std::size_t count = 0;
  /// Among the rows that are kept.
  std::size_t kept = 0;
  double weight = 0;
  /// Its first place.
  std::size_t line = 0;
  std::size_t rank = 0;

  auto members() { return std::tie(text, count, kept, weight, line, rank); }
};

struct SurveyedColumn {
  std::string name;
  Slot slot;
  Notation notation{};
  std::size_t missing = 0;
  std::size_t numbers = 0;
  /// Over the numbers of the rows that are kept. Only for imputing.
  double sum = 0;
  double weight = 0;
  /// Clusters have none here, since they are numbered apart.
  std::vector<SurveyedText> texts{};
  std::vector<SurveyedText> missing_texts{};
  Extremes extremes{};
  IdEvidence id_evidence{};

  auto members() {
    return std::tie(name, slot, notation, missing, numbers, sum, weight, texts, missing_texts, extremes, id_evidence);
  }
};

struct Survey {
  /// One for each rank.
  std::vector<std::string> files;
  std::vector<std::string> names;
  std::vector<SurveyedColumn> columns;
  std::size_t rows = 0;
  std::size_t kept = 0;
  char decimal = 0;

  auto members() { return std::tie(files, names, columns, rows, kept, decimal); }

  /// "data.csv, line 7, column 3 ('age')"
  [[nodiscard]] std::string place(const SurveyedColumn& column, const SurveyedText& text) const {
    return join(files[text.rank], ", line ", text.line, ", column ", column.slot.column + 1, " (", shown(column.name),
                ")");
  }
};

/// Each row's weight, or -1 if a missing cell drops it.
inline std::vector<double> row_weights(const Cells& cells, const Slots& slots, bool imputes) {
  std::vector<double> weights(cells.rows, 1);
  for (std::size_t slot = slots.inputs; slot < slots.all.size(); ++slot) {
    for (std::size_t i = 0; slots.all[slot].role == ColumnUse::weights && i < cells.rows; ++i)
      weights[i] = Cell::is_text(cells(i, slot)) ? 0 : cells(i, slot);
  }
  std::vector<std::size_t> needed = cells.slots_with_text();
  if (imputes) std::erase_if(needed, [&](std::size_t slot) { return slot < slots.inputs; });
  for (std::size_t i = 0; i < cells.rows; ++i) {
    for (const std::size_t slot : needed) {
      if (Cell::is_text(cells(i, slot)) && cells.texts[slot][Cell::text(cells(i, slot))].is_missing) weights[i] = -1;
    }
  }
  return weights;
}

/// Counts each cell under its dictionary's number.
inline void count_cells(const Cells& cells, const Slots& slots, bool imputes, Survey& survey) {
  const std::vector<double> weights = row_weights(cells, slots, imputes);
  const std::vector<std::size_t> visited = cells.slots_with_text();
  for (std::size_t i = 0; i < cells.rows; ++i) {
    const std::size_t kept = weights[i] < 0 ? 0 : 1;
    const double weight = std::max(weights[i], 0.0);
    survey.kept += kept;
    for (const std::size_t slot : visited) {
      if (!Cell::is_text(cells(i, slot))) continue;
      SurveyedText& text = survey.columns[slot].texts[Cell::text(cells(i, slot))];
      ++text.count;
      text.kept += kept;
      text.weight += weight;
    }
    for (std::size_t slot = 0; imputes && slot < slots.inputs; ++slot) {
      if (Cell::is_text(cells(i, slot))) continue;
      survey.columns[slot].sum += weight * cells(i, slot);
      survey.columns[slot].weight += weight;
    }
  }
}

inline Survey survey_cells(const Cells& cells, const TableLayout& layout, const Slots& slots, bool imputes) {
  Survey survey{{layout.file}, layout.names, {}, cells.rows, 0, layout.marks.common};
  const std::vector<Extremes> extremes = extremes_of(cells);
  for (std::size_t slot = 0; slot < slots.all.size(); ++slot) {
    const Slot& use = slots.all[slot];
    SurveyedColumn column{layout.names[use.column], use, layout.marks.of_column[use.column]};
    column.numbers = cells.rows;
    column.texts.resize(cells.texts[slot].size());
    column.extremes = extremes[slot];
    if (slot < slots.inputs) column.id_evidence = {cells, slot, column.name};
    survey.columns.push_back(std::move(column));
  }
  count_cells(cells, slots, imputes, survey);
  for (const std::size_t slot : cells.slots_with_text()) {
    SurveyedColumn& column = survey.columns[slot];
    for (std::size_t n = 0; n < column.texts.size(); ++n) {
      const Dictionary::Entry& entry = cells.texts[slot][n];
      SurveyedText& text = column.texts[n];
      column.numbers -= text.count;
      text.text = level_spelling(entry.text);
      text.line = entry.line;
      if (!entry.is_missing || text.count == 0) continue;
      column.missing_texts.push_back(text);
      column.missing += std::exchange(text.count, 0);
    }
    std::erase_if(column.texts,
                  [&](const SurveyedText& text) { return text.count == 0 || column.slot.role == ColumnUse::cluster; });
  }
  return survey;
}

/// Adds up the texts that have the same key. The commonest spelling stands for them.
template <std::invocable<const std::string&> Key>
void merge_texts(std::vector<SurveyedText>& texts, const Key& key) {
  std::vector<SurveyedText> merged;
  std::unordered_map<std::string, std::pair<std::size_t, std::size_t>> place_and_most;
  for (SurveyedText& text : texts) {
    const auto [found, is_new] = place_and_most.try_emplace(key(text.text), merged.size(), text.count);
    if (is_new) {
      merged.push_back(std::move(text));
      continue;
    }
    auto& [place, most] = found->second;
    if (std::tie(text.count, text.text) > std::tie(most, merged[place].text))
      std::tie(most, merged[place].text) = std::tie(text.count, text.text);
    merged[place].count += text.count;
    merged[place].kept += text.kept;
    merged[place].weight += text.weight;
  }
  texts = std::move(merged);
}

inline void add_rank(Survey& all, Survey theirs) {
  const std::size_t rank = all.files.size();
  all.files.push_back(theirs.files[0]);
  if (theirs.names.empty()) return;
  if (all.names.empty()) {
    all.names = theirs.names;
    for (const SurveyedColumn& column : theirs.columns)
      all.columns.push_back({column.name, column.slot, column.notation});
  }
  if (theirs.names != all.names || theirs.columns.size() != all.columns.size())
    fail(theirs.files[0], ": the columns are ", shown(theirs.names), ", but another rank's are ", shown(all.names));
  if (all.decimal == 0) all.decimal = theirs.decimal;
  all.rows += theirs.rows;
  all.kept += theirs.kept;
  for (std::size_t slot = 0; slot < all.columns.size(); ++slot) {
    SurveyedColumn& column = all.columns[slot];
    column.missing += theirs.columns[slot].missing;
    column.numbers += theirs.columns[slot].numbers;
    column.sum += theirs.columns[slot].sum;
    column.weight += theirs.columns[slot].weight;
    column.extremes.add(theirs.columns[slot].extremes);
    column.id_evidence.add(theirs.columns[slot].id_evidence);
    for (SurveyedText& text : theirs.columns[slot].missing_texts) column.missing_texts.push_back(std::move(text));
    for (SurveyedText& text : theirs.columns[slot].texts) column.texts.emplace_back(std::move(text)).rank = rank;
  }
}

/// The same on every rank.
inline Survey survey_of_all(const Team* team, Survey mine) {
  Survey all;
  for (Survey& theirs : gathered(team, std::move(mine))) add_rank(all, std::move(theirs));
  for (SurveyedColumn& column : all.columns) {
    merge_texts(column.texts, std::identity{});
    merge_texts(column.missing_texts, std::identity{});
  }
  return all;
}

}  // namespace xlogistic::detail
