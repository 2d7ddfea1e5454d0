#pragma once

// The steps of reading a table: its layout, its columns, its cells, its encoding, and then the batches.

#include <cstddef>
#include <optional>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "xlogistic/io/input/sharing.hpp"
#include "xlogistic/io/table/encoder.hpp"
#include "xlogistic/io/table/learn_encoding.hpp"
#include "xlogistic/io/table/row_parser.hpp"

namespace xlogistic::detail {

class TableReader {
 public:
  TableReader(const ReadOptions& options, const Request& request, ReadReport& report)
      : options_(options), request_(request), report_(report), missing_(request.encoding, options) {}

  void read(Source& source) {
    together(options_.team, [&] {
      layout_ = TableLayout(source, options_, missing_, request_.encoding);
      if (request_.encoding) name_by_position(layout_, *request_.encoding);
      slots_ = request_.encoding ? match_slots(layout_, *request_.encoding, options_) : choose_slots(layout_, options_);
      report_.notes = layout_.notes;
      read_cells(source);
    });
    if (cells_.rows > 0 || !encoder_) deliver();
    write_notes(omissions_of_all(options_.team, encoder_->omissions()), report_.notes);
  }

 private:
  void read_cells(Source& source) {
    const RowParser parser(layout_, slots_, missing_, !options_.labelled);
    cells_.clear(slots_);
    Chunks(source, layout_.first_line, request_.chunk_bytes(),
           [&](std::string_view text) { return whole_records(text, layout_.delimiter); })
        .run<Cells>(
            options_.execution,
            [&](const Chunk& chunk, Cells& cells) {
              if (is_mine(chunk, options_)) {
                parser.parse(chunk, cells);
              } else {
                cells.clear(slots_);
              }
            },
            [&](Cells& cells) {
              cells_.append(cells);
              require_few_texts();
              if (request_.is_batch(cells_.rows * slots_.all.size(), !encoder_)) deliver();
            });
  }

  /// While reading, so that an id column is refused long before the end of a large file.
  void require_few_texts() const {
    for (std::size_t slot = 0; slot < slots_.all.size(); ++slot) {
      const Slot& use = slots_.all[slot];
      const std::size_t count = cells_.texts[slot].size();
      if (use.role != Role::cluster) require_few_levels(count, layout_, use.column);
      if (use.role == Role::label)
        require_few_classes(count, join(layout_.file, ", column ", shown(layout_.names[use.column])));
    }
  }

  void start_encoder() {
    std::vector<std::string> clusters;
    if (request_.encoding == nullptr) {
      report_.encoding.missing = missing_.spellings();
      Survey mine = survey_cells(cells_, layout_, slots_, options_.impute);
      clusters = learn_encoding(survey_of_all(options_.team, std::move(mine)), options_, report_);
      note_row_counters();
      note_merged_codes();
    }
    encoder_.emplace(layout_, slots_, request_.encoding ? options_.unseen : Unseen::add, clusters, report_);
  }

  /// Such a column is a fair feature if it is time, and a leak if it is an id in a sorted file.
  void note_row_counters() {
    for (std::size_t slot = 0; slot < slots_.inputs && cells_.rows >= 20; ++slot) {
      std::size_t i = 1;
      while (i < cells_.rows && !Cell::is_text(cells_(i, slot)) && cells_(i, slot) == cells_(i - 1, slot) + 1) ++i;
      if (i < cells_.rows) continue;
      report_.notes.push_back(shown(layout_.names[slots_.all[slot].column]) +
                              " counts the rows. If it is an id, leave it out with --drop.");
    }
  }

  /// As numbers they are one level, but as codes, such as those of diseases, they may not be.
  void note_merged_codes() {
    for (std::size_t slot = 0; slot < slots_.inputs; ++slot) {
      const std::size_t column = slots_.all[slot].column;
      std::unordered_map<std::string, std::string_view> first;
      for (std::size_t n = 0; n < cells_.texts[slot].size(); ++n) {
        const std::string& text = cells_.texts[slot][n].text;
        if (text.find('.') == std::string::npos) continue;
        const auto [other, is_new] = first.emplace(level_spelling(text, layout_.marks.of_column[column]), text);
        if (is_new) continue;
        report_.notes.push_back(join("In ", shown(layout_.names[column]), ", equal numbers such as ",
                                     shown(other->second), " and ", shown(text), " are one level."));
        break;
      }
    }
  }

  void deliver() {
    if (!encoder_) start_encoder();
    DataBatch batch = together(options_.team, [&] { return encoder_->encode(cells_); });
    cells_.clear(slots_);
    hand_over(batch, options_, request_, report_);
  }

  const ReadOptions& options_;
  const Request& request_;
  ReadReport& report_;
  MissingCells missing_;
  TableLayout layout_;
  Slots slots_;
  Cells cells_;
  std::optional<Encoder> encoder_;
};

}  // namespace xlogistic::detail
