#pragma once

// The steps of reading a table: its layout, its columns, its cells, its encoding, and then the batches.

#include <cstddef>
#include <iterator>
#include <optional>
#include <string>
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
      : options_(options),
        request_(request),
        report_(report),
        missing_(request.encoding, options.missing, options.not_missing) {}

  void read(Source& source) {
    together(options_.team, [&] {
      layout_ = TableLayout(source, options_, missing_, request_.encoding);
      if (request_.encoding) name_by_position(layout_, *request_.encoding);
      slots_ = request_.encoding ? match_slots(layout_, *request_.encoding, options_) : choose_slots(layout_, options_);
      report_.notes = layout_.notes;
      choose_weights();
      read_cells(source);
    });
    if (!encoder_ && request_.encoding == nullptr) {
      if (const auto line = remove_totals(cells_, slots_))
        report_.notes.push_back(join("Line ", *line, " holds the totals of the rows above, and is skipped."));
    }
    if (cells_.rows > 0 || !encoder_) deliver();
    write_notes(omissions_of_all(options_.team, encoder_->omissions()), report_.notes);
  }

 private:
  /// A chunk. Every rank looks at its end, so that all know whether a row follows what seemed to be a footer.
  struct Parsed {
    Cells cells;
    bool has_rows = false;
    /// 0 if there is none.
    std::size_t footer_line = 0;
  };

  void choose_weights() {
    const auto weights = std::ranges::find(slots_.all, ColumnUse::weights, &Slot::role);
    if (weights != slots_.all.end()) report_.weights_column = layout_.names[weights->column];
    if (!wants_model_weights(report_.encoding, options_) || layout_.names.empty()) return;
    report_.notes.push_back(join("The model was fitted with the weights in ", shown(report_.encoding.weights),
                                 weights == slots_.all.end()
                                     ? ", but this file has none, so each row counts once."
                                     : ", so they are used here too; --no-weights counts each row once."));
  }

  void read_cells(Source& source) {
    const RowParser parser(layout_, slots_, missing_, !options_.labelled, report_.encoding.levels_by_value);
    const FooterFinder footer(layout_.delimiter, layout_.names.size(),
                              options_.labelled && !layout_.kinds.empty() && layout_.kinds[0] != ColumnKind::text);
    const auto parse = [&](const Chunk& chunk, Parsed& parsed) {
      const std::string_view rows = chunk.text().substr(0, footer.find(chunk.text()));
      parsed.has_rows =
          !std::ranges::all_of(rows, [&](char c) { return is_line_end(c) || is_blank(c) || c == layout_.delimiter; });
      parsed.footer_line = rows.size() < chunk.text().size() ? chunk.first_line + count_lines(rows) : 0;
      parser.parse(is_mine(chunk, options_) ? rows : "", chunk.first_line, parsed.cells);
      if (request_.encoding == nullptr) parsed.cells.measure(slots_);
    };
    std::size_t footer_line = 0;
    const auto take = [&](Parsed& parsed) {
      if (footer_line > 0 && parsed.has_rows)
        fail(layout_.file, ", line ", footer_line, ": the row has 1 cell, but the table has ", layout_.names.size(),
             " columns");
      if (footer_line == 0) footer_line = parsed.footer_line;
      cells_.append(parsed.cells);
      require_few_texts();
      if (request_.is_batch(cells_.rows * slots_.all.size(), !encoder_)) deliver();
    };
    cells_.clear(slots_);
    Chunks(source, layout_.first_line, request_.chunk_bytes(), !request_.in_batches, [&](std::string_view text) {
      return whole_records(text, layout_.delimiter);
    }).run<Parsed>(options_.execution, parse, take);
    if (footer_line > 0)
      report_.notes.push_back(join("The table ends above line ", footer_line, "; the rest is skipped."));
  }

  /// While reading, so that an id column is refused long before the end of a large file.
  void require_few_texts() const {
    for (std::size_t slot = 0; slot < slots_.all.size(); ++slot) {
      const Slot& use = slots_.all[slot];
      const std::size_t count = cells_.texts[slot].size();
      if (use.role != ColumnUse::cluster) require_few_levels(count, layout_, use.column);
      if (use.role == ColumnUse::label)
        require_few_classes(count, join(layout_.file, ", column ", shown(layout_.names[use.column])));
    }
  }

  /// The ids of all ranks, in order. Each is its text exactly.
  [[nodiscard]] std::vector<std::string> cluster_ids() const {
    std::vector<std::string> mine;
    if (options_.cluster.empty()) return mine;
    for (std::size_t slot = slots_.inputs; slot < slots_.all.size(); ++slot) {
      for (std::size_t n = 0; slots_.all[slot].role == ColumnUse::cluster && n < cells_.texts[slot].size(); ++n) {
        if (!cells_.texts[slot][n].is_missing) mine.push_back(cells_.texts[slot][n].text);
      }
    }
    std::vector<std::string> all;
    for (std::vector<std::string>& theirs : gathered(options_.team, std::move(mine)))
      std::ranges::move(theirs, std::back_inserter(all));
    sort_levels(all, false);
    all.erase(std::unique(all.begin(), all.end()), all.end());
    return all;
  }

  void start_encoder() {
    const std::vector<std::string> clusters = cluster_ids();
    if (request_.encoding == nullptr) {
      report_.encoding.missing = missing_.spellings();
      Survey survey = survey_of_all(options_.team, survey_cells(cells_, layout_, slots_, options_.impute));
      left_out_ = leave_out_ids(survey, options_, report_.notes);
      if (slots_.all.empty()) left_out_.clear();  // this rank's file is empty
      learn_encoding(std::move(survey), options_, report_);
      for (ColumnReport& column : report_.columns) {
        if (column.use == ColumnUse::cluster) column.level_count = clusters.size();
      }
    }
    used_slots_ = slots_;
    used_slots_.remove(left_out_);
    encoder_.emplace(layout_, used_slots_, request_.encoding ? options_.unseen : Unseen::add, clusters, report_);
  }

  void deliver() {
    if (!encoder_) start_encoder();
    cells_.remove(left_out_);
    DataBatch batch = together(options_.team, [&] { return encoder_->encode(cells_); });
    cells_.clear(slots_);
    hand_over(batch, options_, request_, report_);
  }

  const ReadOptions& options_;
  const Request& request_;
  ReadReport& report_;
  MissingCells missing_;
  TableLayout layout_;
  /// The columns that are parsed, those of them that turned out to be ids, and the others.
  Slots slots_;
  std::vector<std::size_t> left_out_;
  Slots used_slots_;
  Cells cells_;
  std::optional<Encoder> encoder_;
};

}  // namespace xlogistic::detail
