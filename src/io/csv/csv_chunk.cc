#include "io/csv/csv_chunk.h"

#include <algorithm>
#include <utility>

#include "io/csv/columns.h"
#include "io/text/ascii.h"
#include "io/text/problem.h"

namespace weir::csv_text {
namespace {

class CsvChunk final : public Chunk {
 public:
  CsvChunk(const Plan& plan, Ledger& ledger, Position start, TextTrail trail,
           Pool<ChunkMemory>::Loan memory)
      : plan_(plan),
        page_(ledger, warnings),
        start_(start),
        trail_(std::move(trail)),
        memory_(std::move(memory)),
        index_(memory_->index) {
    index_.reset(memory_->buffer.text(), start, trail_.findings.detected == "UTF-8");
  }

  std::size_t read(void* tuples, std::size_t capacity) override {
    return page_.finishOnFailure([&] { return readRows(tuples, capacity); });
  }

  // The position is before the record's line end, which a file's last record may lack.
  std::string positionAfter(std::size_t records) const override {
    TextTrail trail = trail_;
    Position position = start_;
    if (records > 0) {
      const std::string_view text = memory_->buffer.text();
      const std::string_view passed = text.substr(0, endOfRecord(records - 1) - text.data());
      trail.add(passed);
      position = {start_.line + countLineBreaks(passed, start_.afterCr), false, true};
    }
    TextPosition end = positionOf(trail, position, plan_.layout);
    end.columns = page_.saveBefore(records > 0 ? position.line + 1 : 0);
    return end.save();
  }

 private:
  static constexpr std::size_t rowsAtOnceMax = 1024;

  // A bad row that follows tuples is left where it is, for the next call to meet again.
  std::size_t readRows(void* tuples, std::size_t capacity) {
    std::size_t count = 0;
    while (count < capacity) {
      const std::span<const Flaw> flaws = index_.flaws().subspan(flaw_);
      const std::size_t end = flaws.empty() ? index_.rows().size() : flaws.front().rowsBefore;
      if (row_ < end) {
        const std::span<const Row> rows =
            index_.rows().subspan(row_, std::min({end - row_, capacity - count, rowsAtOnce_}));
        const std::optional<BadField> bad =
            parseRows(plan_, index_.text(), rows,
                      static_cast<char*>(tuples) + count * plan_.members.tupleBytes, &page_);
        count += pass(bad ? bad->row : rows.size(), !bad);
        if (bad && count > 0) break;
        if (bad) skip(*bad);
      } else if (!flaws.empty()) {
        void* tuple = static_cast<char*>(tuples) + count * plan_.members.tupleBytes;
        if (parseShortRow(plan_, index_.text(), flaws.front(), tuple, &page_)) {
          ++count;
          ++flaw_;
          continue;
        }
        if (count > 0) break;
        skip(flaws.front());
      } else {
        row_ = flaw_ = 0;
        if (index_.advance(plan_)) continue;
        page_.finish();
        break;
      }
    }
    return count;
  }

  const char* endOfRecord(std::size_t number) const {
    RowIndex index;
    index.reset(memory_->buffer.text(), start_);
    while (index.advance(plan_)) {
      const std::size_t records = index.rows().size() + index.flaws().size();
      if (number >= records) {
        number -= records;
        continue;
      }
      for (const Flaw& flaw : index.flaws()) {
        if (number < flaw.rowsBefore) break;
        if (number-- == flaw.rowsBefore) return std::to_address(flaw.record.end());
      }
      return std::to_address(index.record(index.rows()[number]).end());
    }
    throw UsageError("positionAfter was asked about more records than the chunk has");
  }

  // The columns before a bad one were parsed in vain for the rows after it. Going on in short runs
  // bounds that waste where bad rows are many.
  std::size_t pass(std::size_t rows, bool allGood) {
    row_ += rows;
    rowsAtOnce_ = allGood ? std::min(2 * rowsAtOnce_, rowsAtOnceMax) : rows + 1;
    return rows;
  }

  void skip(const BadField& bad) {
    const Row& row = index_.rows()[row_];
    if (bad.problem.ambiguous || plan_.options.badRows == BadRows::Fail) {
      throw errorAt(
          plan_.file, row.line,
          "column " + excerpt(bad.column) + ": " + excerpt(bad.text) + " " + bad.problem.reason);
    }
    badRows.push_back({plan_.file, row.line, bad.column, bad.text, bad.problem.reason,
                       std::string(index_.record(row))});
    ++row_;
  }

  void skip(const Flaw& flaw) {
    if (flaw.fatal || plan_.options.badRows == BadRows::Fail) {
      const std::string subject =
          flaw.record.empty() ? "" : "the row " + excerpt(flaw.record) + " ";
      throw errorAt(plan_.file, flaw.line, subject + flaw.reason);
    }
    badRows.push_back({plan_.file, flaw.line, "", "", flaw.reason, std::string(flaw.record)});
    ++flaw_;
  }

  const Plan& plan_;
  LedgerPage page_;
  Position start_;
  TextTrail trail_;
  Pool<ChunkMemory>::Loan memory_;
  RowIndex& index_;
  /// The next of each in the index's slice.
  std::size_t row_ = 0, flaw_ = 0;
  std::size_t rowsAtOnce_ = rowsAtOnceMax;
};

}  // namespace

std::unique_ptr<Chunk> makeChunk(const Plan& plan, Ledger& ledger, Position start, TextTrail trail,
                                 Pool<ChunkMemory>::Loan memory) {
  return std::make_unique<CsvChunk>(plan, ledger, start, std::move(trail), std::move(memory));
}

TextPosition positionOf(const TextTrail& trail, Position position, const Layout& layout) {
  TextPosition end = trail.end(TextFormat::Csv, position.line);
  end.afterCr = position.afterCr;
  end.withinLine = position.withinLine && layout.hasEmptyRows;
  end.notation = layout.notation;
  end.escape = layout.dialect.escape;
  return end;
}

}  // namespace weir::csv_text
