#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/csv/cutter.h"

namespace weir::csv_text {

/// The rows that start in the next 64 KiB, or on live input the next row alone, without blank ones.
/// Neither depends on how reads or chunks fall. They are valid until the cutter is used again.
class TopRows {
 public:
  TopRows(Cutter& cutter, const Dialect& dialect);

  std::size_t size() const { return rows_.size() + (last_ ? 1 : 0); }
  std::size_t widthOf(std::size_t row) const;

  /// Without its quotes. It is valid until the next call.
  std::string_view field(std::size_t row, std::size_t column);

  /// Whether some field opens a quote, and does not end where that closes.
  bool anyMisquoted() const;

 private:
  /// The offset before a row's first field, and that after each field.
  using Bounds = std::span<const std::uint32_t>;

  std::size_t index(std::string_view text);
  std::string_view rawField(Bounds row, std::size_t column) const;

  Dialect dialect_;
  std::string_view text_;
  std::unique_ptr<std::uint32_t[]> bounds_;
  std::vector<Bounds> rows_;
  bool hasOddQuotes_ = false;
  /// The row that reaches beyond the indexed text, or lacks a line end.
  std::optional<PeekedRecord> last_;
  std::string scratch_;
};

}  // namespace weir::csv_text
