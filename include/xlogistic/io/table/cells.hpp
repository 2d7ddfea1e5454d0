#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

#include "xlogistic/io/input/growing.hpp"
#include "xlogistic/io/input/scan_kernels.hpp"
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
  /// The range of each slot's numbers, once they are measured. Without any, the lowest is above the highest.
  std::vector<double> lowest;
  std::vector<double> highest;

  void clear(const Slots& slots) {
    rows = 0;
    width = slots.inputs;
    inputs.resize(0);
    others.resize(0);
    texts.resize(slots.all.size());
    for (Dictionary& dictionary : texts) dictionary.clear();
    lowest.clear();
    highest.clear();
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

  /// Finds the ranges. On a chunk that is still in cache, this costs next to nothing.
  void measure(const Slots& slots) {
    start_ranges();
    const std::size_t done = widen_pairs(inputs.data(), rows, width, lowest.data(), highest.data());
    for (std::size_t slot = 0; slot < texts.size(); ++slot) {
      if (slot < done && texts[slot].size() == 0) continue;
      double low = std::numeric_limits<double>::max();
      double high = -low;
      for (std::size_t i = 0; i < rows && !slots.all[slot].is_text; ++i) {
        const double cell = (*this)(i, slot);
        if (Cell::is_text(cell)) continue;
        low = std::min(low, cell);
        high = std::max(high, cell);
      }
      lowest[slot] = low;
      highest[slot] = high;
    }
  }

  /// Takes out some inputs, which are given in ascending order.
  void remove(const std::vector<std::size_t>& slots) {
    if (slots.empty()) return;
    double* out = inputs.data();
    for (std::size_t i = 0, from = 0; i < rows; ++i) {
      for (const std::size_t slot : slots) {
        for (; from < i * width + slot; ++from) *out++ = inputs[from];
        ++from;
      }
      for (; from < (i + 1) * width; ++from) *out++ = inputs[from];
    }
    width -= slots.size();
    inputs.resize(rows * width);
    erase_at(texts, slots);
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
    if (lowest.size() < chunk.lowest.size()) start_ranges();
    for (std::size_t slot = 0; slot < chunk.lowest.size(); ++slot) {
      lowest[slot] = std::min(lowest[slot], chunk.lowest[slot]);
      highest[slot] = std::max(highest[slot], chunk.highest[slot]);
    }
  }

 private:
  void start_ranges() {
    lowest.assign(texts.size(), std::numeric_limits<double>::max());
    highest.assign(texts.size(), std::numeric_limits<double>::lowest());
  }
};

}  // namespace xlogistic::detail
