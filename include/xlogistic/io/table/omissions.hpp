#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <tuple>
#include <vector>

#include "xlogistic/io/cells/text.hpp"
#include "xlogistic/io/input/packet.hpp"

namespace xlogistic::detail {

/// The cells of one column that a model could not take as they were. Its size does not grow with the file.
struct Omissions {
  static constexpr std::size_t most_levels = 10;

  std::string column;
  std::size_t missing = 0;
  std::size_t unseen = 0;
  /// The first few.
  std::vector<std::string> unseen_levels;

  auto members() { return std::tie(column, missing, unseen, unseen_levels); }

  void name(const std::string& level) {
    if (unseen_levels.size() <= most_levels && std::ranges::count(unseen_levels, level) == 0)
      unseen_levels.push_back(level);
  }
};

inline std::vector<Omissions> omissions_of_all(const Team* team, const std::vector<Omissions>& mine) {
  std::vector<Omissions> all;
  for (const std::vector<Omissions>& theirs : gathered(team, mine)) {
    all.resize(std::max(all.size(), theirs.size()));
    for (std::size_t slot = 0; slot < theirs.size(); ++slot) {
      all[slot].column = theirs[slot].column;
      all[slot].missing += theirs[slot].missing;
      all[slot].unseen += theirs[slot].unseen;
      for (const std::string& level : theirs[slot].unseen_levels) all[slot].name(level);
    }
  }
  return all;
}

inline void write_notes(const std::vector<Omissions>& all, std::vector<std::string>& notes) {
  constexpr std::size_t most_columns = 12;
  std::string missing;
  std::size_t columns = 0;
  for (const Omissions& column : all) {
    if (column.missing > 0 && ++columns <= most_columns)
      missing += join(missing.empty() ? "" : ", ", column.missing, " in ", shown(column.column));
  }
  if (columns > most_columns) missing += ", and some in " + counted(columns - most_columns, "more column");
  if (columns > 0) notes.push_back("Missing cells: " + missing + '.');
  for (const Omissions& column : all) {
    if (column.unseen == 0) continue;
    std::vector<std::string> levels = column.unseen_levels;
    levels.resize(std::min(levels.size(), Omissions::most_levels));
    notes.push_back(join("In ", counted(column.unseen, "row"), ", ", shown(column.column),
                         " has a level that the model has not met: ", shown(levels),
                         levels.size() < column.unseen_levels.size() ? " and more." : "."));
    if (std::ranges::any_of(levels, has_loose_accent))
      notes.back() += " If it looks familiar: this file writes accents as characters of their own (Unicode's NFD).";
  }
}

}  // namespace xlogistic::detail
