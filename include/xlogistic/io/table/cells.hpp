#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "xlogistic/io/input/growing.hpp"
#include "xlogistic/io/table/columns.hpp"
#include "xlogistic/io/table/dictionary.hpp"

namespace xlogistic::detail {

/// A number, or the number of a text in its column's dictionary. The latter hides in the bits of a NaN, so a table of
/// numbers already is its matrix.
struct Cell {
  static constexpr std::uint64_t quiet_nan = 0x7FF8'0000'0000'0000;

  static double of_text(std::uint32_t number) { return std::bit_cast<double>(quiet_nan | number); }
  static bool is_text(double cell) { return std::bit_cast<std::uint64_t>(cell) >> 32U == quiet_nan >> 32U; }
  static std::uint32_t text(double cell) { return static_cast<std::uint32_t>(std::bit_cast<std::uint64_t>(cell)); }
};

/// Rows of a table as they were read, before any column's kind is settled. A missing cell is a text.
struct Cells {
  std::size_t rows = 0;
  std::size_t width = 0;
  /// rows × width, and the same for the slots that follow the inputs.
  Growing<double> inputs;
  Growing<double> others;
  /// One for each slot.
  std::vector<Dictionary> texts;

  void clear(const Slots& slots) {
    rows = 0;
    width = slots.inputs;
    inputs.resize(0);
    others.resize(0);
    texts.resize(slots.all.size());
    for (Dictionary& dictionary : texts) dictionary.clear();
  }

  double& operator()(std::size_t row, std::size_t slot) {
    return slot < width ? inputs[row * width + slot] : others[row * (texts.size() - width) + slot - width];
  }
  double operator()(std::size_t row, std::size_t slot) const { return const_cast<Cells&>(*this)(row, slot); }

  /// The slots that hold any text.
  [[nodiscard]] std::vector<std::size_t> slots_with_text() const {
    std::vector<std::size_t> slots;
    for (std::size_t slot = 0; slot < texts.size(); ++slot) {
      if (texts[slot].size() > 0) slots.push_back(slot);
    }
    return slots;
  }

  /// Changes the texts of `chunk` to these dictionaries' numbers on the way.
  void append(Cells& chunk) {
    std::vector<double> renumbered;
    for (const std::size_t slot : chunk.slots_with_text()) {
      renumbered.resize(chunk.texts[slot].size());
      for (std::size_t n = 0; n < renumbered.size(); ++n) {
        const Dictionary::Entry& entry = chunk.texts[slot][n];
        const std::uint32_t number = texts[slot].add(entry.text, entry.line);
        texts[slot][number].is_missing = entry.is_missing;
        renumbered[n] = Cell::of_text(number);
      }
      for (std::size_t i = 0; i < chunk.rows; ++i) {
        double& cell = chunk(i, slot);
        if (Cell::is_text(cell)) cell = renumbered[Cell::text(cell)];
      }
    }
    inputs.append(chunk.inputs.span());
    others.append(chunk.others.span());
    rows += chunk.rows;
  }
};

}  // namespace xlogistic::detail
