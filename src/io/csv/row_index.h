#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/csv/cutter.h"
#include "io/csv/plan.h"

namespace weir::csv_text {

/// A record that is not blank.
struct Row {
  /// Field `i` lies between the offsets `bounds[i]` and `bounds[i + 1]`, and includes neither.
  const std::uint32_t* bounds = nullptr;
  std::uint64_t line = 0;

  std::string_view field(const char* text, std::size_t column) const {
    const std::uint32_t begin = bounds[column] + 1;
    return {text + begin, bounds[column + 1] - begin};
  }
};

/// A record that is wrong as a whole.
struct Flaw {
  /// How many of the rows precede it.
  std::size_t rowsBefore = 0;
  std::uint64_t line = 0;
  std::string_view record;
  std::string reason;
  /// Other records may be lost inside it, so it cannot be skipped.
  bool fatal = false;
  /// Set if it only lacks fields, and has this many.
  Row shortRow;
  std::size_t fields = 0;
};

/// Finds the rows of a chunk, a slice at a time: text and index then stay in the first-level cache
/// while each column is parsed.
class RowIndex {
 public:
  /// `text` must outlive the use of the index. With `checksUtf8`, a record that is not is flawed.
  void reset(std::string_view text, Position start, bool checksUtf8 = false);

  /// Moves to the next slice. False at the end.
  bool advance(const Plan& plan);

  /// What the offsets of the slice count from.
  const char* text() const { return slice_; }
  std::span<const Row> rows() const { return {rows_.data(), rowCount_}; }
  std::span<const Flaw> flaws() const { return flaws_; }

  /// The whole of a row, without its line end.
  std::string_view record(Row row) const;

 private:
  void collectRows(const Plan& plan, std::span<const std::uint32_t> recordEnds, bool oddQuotes);
  bool inspect(const Plan& plan, Row row, std::size_t fields, bool oddQuotes);
  bool inspectDeclared(const Plan& plan, Row row, std::size_t fields, bool oddQuotes);
  std::string flawOf(const Plan& plan, Row row, std::size_t fields, bool oddQuotes) const;
  void refuseUnfinished(const Plan& plan);

  std::string_view rest_;
  Position position_;
  bool checksUtf8_ = false;
  const char* slice_ = nullptr;
  std::vector<std::uint32_t> bounds_, recordEnds_;
  std::vector<Row> rows_;
  std::size_t rowCount_ = 0;
  std::vector<Flaw> flaws_;
};

}  // namespace weir::csv_text
