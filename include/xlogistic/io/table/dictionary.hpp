#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace xlogistic::detail {

/// Numbers the distinct texts of a column, in the order in which they first occur.
class Dictionary {
 public:
  struct Entry {
    std::string text;
    /// Where it first occurs.
    std::size_t line = 0;
    bool is_missing = false;
  };

  [[nodiscard]] std::size_t size() const { return entries_.size(); }
  Entry& operator[](std::size_t number) { return entries_[number]; }
  const Entry& operator[](std::size_t number) const { return entries_[number]; }

  /// The number of a text, which is added if it is new.
  std::uint32_t add(std::string_view text, std::size_t line) {
    if (2 * entries_.size() >= table_.size()) grow();
    std::uint32_t& slot = find(text);
    if (slot == 0) {
      entries_.push_back({std::string(text), line});
      slot = static_cast<std::uint32_t>(entries_.size());
    }
    return slot - 1;
  }

  void clear() {
    entries_.clear();
    std::ranges::fill(table_, 0);
  }

 private:
  /// FNV-1a, which on a level's few bytes is quicker than std::hash.
  std::uint32_t& find(std::string_view text) {
    std::uint64_t hash = 0xCBF2'9CE4'8422'2325;
    for (const char c : text) hash = (hash ^ static_cast<unsigned char>(c)) * 0x100'0000'01B3;
    for (std::size_t at = hash ^ hash >> 32U;; ++at) {
      std::uint32_t& slot = table_[at & (table_.size() - 1)];
      if (slot == 0 || entries_[slot - 1].text == text) return slot;
    }
  }

  void grow() {
    table_.assign(std::max<std::size_t>(8, 4 * table_.size()), 0);
    for (std::size_t number = 0; number < entries_.size(); ++number)
      find(entries_[number].text) = static_cast<std::uint32_t>(number + 1);
  }

  std::vector<Entry> entries_;
  /// An entry's number plus 1, or 0.
  std::vector<std::uint32_t> table_;
};

}  // namespace xlogistic::detail
