#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "xlogistic/io/input/classes.hpp"
#include "xlogistic/io/table/cells.hpp"
#include "xlogistic/io/table/doubts.hpp"
#include "xlogistic/io/table/indicators.hpp"
#include "xlogistic/io/table/omissions.hpp"

namespace xlogistic::detail {

inline void require_few_levels(std::size_t count, const TableLayout& layout, std::size_t column) {
  if (count > limits::levels) {
    fail(layout.file, ": column ", shown(layout.names[column]), " has over ", limits::levels,
         " distinct texts, which is the limit; leave it out with --drop");
  }
}

/// Applies an encoding to batches of cells.
class Encoder {
 public:
  /// The report has the encoding, which grows under Unseen::add.
  Encoder(const TableLayout& layout, const Slots& slots, Unseen unseen, const std::vector<std::string>& clusters,
          ReadReport& report)
      : layout_(layout),
        slots_(slots),
        unseen_(unseen),
        encoding_(report.encoding),
        classes_(report, unseen == Unseen::add),
        places_(slots.all.size()) {
    for (std::size_t slot = 0; slot < slots.all.size(); ++slot) {
      omissions_.push_back({layout.names[slots.all[slot].column], 0, 0, {}});
      if (slot >= slots.inputs && slots.all[slot].role != ColumnUse::cluster) continue;
      for (const std::string& level : slot < slots.inputs ? encoding_.inputs[slot].levels : clusters)
        places_[slot].emplace(slot < slots.inputs ? level_key(level, encoding_.merges_case) : level,
                              places_[slot].size());
    }
  }

  [[nodiscard]] const std::vector<Omissions>& omissions() const { return omissions_; }

  /// Takes the cells' memory.
  DataBatch encode(Cells& cells) {
    DataBatch batch;
    require_levels_as_text(cells);
    imputed_ = 0;
    batch.dropped_rows = replace_texts(cells);
    drop_rows(cells, batch.dropped_rows);
    for (std::size_t slot = slots_.inputs; slot < slots_.all.size(); ++slot) {
      const auto copy = [&]<Number T>(std::vector<T>& list) {
        list.resize(cells.rows);
        for (std::size_t i = 0; i < cells.rows; ++i) list[i] = static_cast<T>(cells(i, slot));
      };
      const ColumnUse role = slots_.all[slot].role;
      if (role == ColumnUse::label) copy(batch.y);
      if (role == ColumnUse::weights) copy(batch.weights);
      if (role == ColumnUse::offset) copy(batch.offsets);
      if (role == ColumnUse::cluster) copy(batch.clusters);
    }
    batch.X = with_indicators(std::move(cells.inputs), cells.rows, encoding_.inputs);
    batch.X.set_imputed_cells(imputed_);
    return batch;
  }

 private:
  /// What a text stands for. It is worked out when a row first needs it, so a dropped row raises nothing.
  struct Meaning {
    enum class Kind { unknown, value, unseen } kind = Kind::unknown;
    /// Without one, the row is dropped.
    std::optional<double> value{};
    /// Of a label.
    ClassLookup::Found found{};
    std::size_t rows = 0;
  };

  /// A column that was empty in the first rows is read as numbers. If it then turns out to be a category, a number in
  /// it has lost its spelling, and must not pass for the place of a level.
  void require_levels_as_text(const Cells& cells) const {
    for (std::size_t slot = 0; slot < slots_.inputs; ++slot) {
      for (std::size_t i = 0; i < cells.rows && is_categorical(slot) && !slots_.all[slot].is_text; ++i) {
        if (Cell::is_text(cells(i, slot))) continue;
        fail(layout_.file, ": column ", shown(encoding_.inputs[slot].name), " has text, and later the number ",
             cells(i, slot), "; to take each value as a level, name it with --categorical");
      }
    }
  }

  /// Leaves only numbers in the rows that are kept: a level becomes its place. Returns the other rows.
  std::vector<std::size_t> replace_texts(Cells& cells) {
    const std::vector<std::size_t> with_text = cells.slots_with_text();
    std::vector<std::vector<Meaning>> meanings(slots_.all.size());
    std::vector<std::size_t> with_gaps;
    for (const std::size_t slot : with_text) {
      meanings[slot].resize(cells.texts[slot].size());
      if (check_texts(cells.texts[slot], slot)) with_gaps.push_back(slot);
    }
    std::vector<std::size_t> dropped;
    for (std::size_t i = 0; i < cells.rows && !with_text.empty(); ++i) {
      const std::optional<std::size_t> filled = fill_gaps(cells, i, with_gaps);
      if (filled && look_up(cells, i, with_text, meanings)) {
        imputed_ += *filled;
      } else {
        dropped.push_back(i);
      }
    }
    for (std::size_t slot = slots_.inputs; slot < meanings.size(); ++slot) {
      for (const Meaning& meaning : meanings[slot]) classes_.count(meaning.found, meaning.rows);
    }
    return dropped;
  }

  /// Throws at text where a number belongs. Returns whether a cell is missing.
  [[nodiscard]] bool check_texts(const Dictionary& texts, std::size_t slot) const {
    bool has_gaps = false;
    for (std::size_t n = 0; n < texts.size(); ++n) {
      has_gaps = has_gaps || texts[n].is_missing;
      if (texts[n].is_missing || slots_.all[slot].is_text || is_categorical(slot)) continue;
      fail(layout_.place(texts[n].line, slots_.all[slot].column), ": ", shown(texts[n].text), " is not a number. ",
           advice_on_stray(texts[n].text));
    }
    return has_gaps;
  }

  [[nodiscard]] bool is_categorical(std::size_t slot) const {
    return slot < slots_.inputs && encoding_.inputs[slot].is_categorical();
  }
  [[nodiscard]] std::optional<double> fill(std::size_t slot) const {
    return slot < slots_.inputs ? encoding_.inputs[slot].fill : std::nullopt;
  }

  /// How many gaps were filled, or nothing if one remains.
  std::optional<std::size_t> fill_gaps(Cells& cells, std::size_t row, const std::vector<std::size_t>& slots) {
    std::size_t gaps = 0;
    bool is_whole = true;
    for (const std::size_t slot : slots) {
      double& cell = cells(row, slot);
      if (!Cell::is_text(cell) || !cells.texts[slot][Cell::text(cell)].is_missing) continue;
      ++omissions_[slot].missing;
      cell = fill(slot).value_or(0);
      is_whole = is_whole && fill(slot);
      ++gaps;
    }
    return is_whole ? std::optional(gaps) : std::nullopt;
  }

  /// False if an unseen level drops the row.
  bool look_up(Cells& cells, std::size_t row, const std::vector<std::size_t>& slots,
               std::vector<std::vector<Meaning>>& meanings) {
    bool is_whole = true;
    for (const std::size_t slot : slots) {
      double& cell = cells(row, slot);
      if (!Cell::is_text(cell)) continue;
      Meaning& meaning = meanings[slot][Cell::text(cell)];
      if (meaning.kind == Meaning::Kind::unknown) meaning = meaning_of(cells.texts[slot][Cell::text(cell)], slot);
      if (meaning.kind == Meaning::Kind::unseen) ++omissions_[slot].unseen;
      if (meaning.found.pooled) ++meaning.rows;
      cell = meaning.value.value_or(0);
      is_whole = is_whole && meaning.value;
    }
    return is_whole;
  }

  Meaning meaning_of(const Dictionary::Entry& entry, std::size_t slot) {
    const Slot& use = slots_.all[slot];
    const Notation& notation = layout_.marks.of_column[use.column];
    auto& places = places_[slot];
    if (use.role == ColumnUse::cluster)
      return {Meaning::Kind::value, static_cast<double>(places.try_emplace(entry.text, places.size()).first->second)};
    if (use.role == ColumnUse::label) {
      const ClassLookup::Found found = classes_.find(entry.text, notation, layout_.place(entry.line, use.column));
      return {Meaning::Kind::value, static_cast<double>(found.label), found};
    }
    const std::string spelling = level_spelling(entry.text, encoding_, notation);
    const std::string key = level_key(spelling, encoding_.merges_case);
    if (const auto found = places.find(key); found != places.end())
      return {Meaning::Kind::value, static_cast<double>(found->second)};
    if (unseen_ != Unseen::add) {
      omissions_[slot].name(spelling);
      return {Meaning::Kind::unseen, unseen_ == Unseen::reference ? 0 : fill(slot)};
    }
    require_few_levels(places.size() + 1, layout_, use.column);
    encoding_.inputs[slot].levels.push_back(spelling);
    return {Meaning::Kind::value, static_cast<double>(places.emplace(key, places.size()).first->second)};
  }

  static void drop_rows(Cells& cells, const std::vector<std::size_t>& dropped) {
    const std::size_t others = cells.texts.size() - cells.width;
    for (std::size_t n = 0; n < dropped.size(); ++n) {
      const std::size_t begin = dropped[n] + 1;
      const std::size_t end = n + 1 < dropped.size() ? dropped[n + 1] : cells.rows;
      for (auto [data, width] : {std::pair(cells.inputs.data(), cells.width), std::pair(cells.others.data(), others)}) {
        if (width > 0) std::copy(data + begin * width, data + end * width, data + (begin - n - 1) * width);
      }
    }
    cells.rows -= dropped.size();
  }

  const TableLayout& layout_;
  const Slots& slots_;
  Unseen unseen_;
  Encoding& encoding_;
  ClassLookup classes_;
  /// For each slot: from a level's key to its place.
  std::vector<std::unordered_map<std::string, std::size_t>> places_;
  std::vector<Omissions> omissions_;
  /// In the current batch.
  std::size_t imputed_ = 0;
};

}  // namespace xlogistic::detail
