#pragma once

// Finds the ends of fields and records, 64 bytes at a time, with the best SIMD of the processor.

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "io/csv/syntax.h"

namespace weir::csv_text {

/// `Scalar` follows syntax.h byte by byte, for tests to compare with.
enum class Scanner { Simd, Scalar };

/// How far a search for the last whole record has come.
struct Cut {
  /// Of the text up to and including the last record end; 0 if there is none.
  std::size_t size = 0;
  std::uint64_t lineBreaks = 0;

  std::size_t scanned = 0;
  std::uint64_t lineBreaksScanned = 0;
  Place place = Place::FieldStart;
  bool afterCr = false;

  bool operator==(const Cut&) const = default;
};

/// Carries `cut` on to the end of `text`, which starts with a record and may have grown.
void extendCut(std::string_view text, const Dialect& dialect, Cut& cut,
               Scanner scanner = Scanner::Simd);

struct FieldIndex {
  /// How many entries beyond one for each byte of text the two arrays need.
  static constexpr std::size_t slack = 8;

  /// The offset of each separator and line end that is not quoted.
  std::uint32_t* fieldEnds = nullptr;
  /// For each whole record, how many fields have ended by its end.
  std::uint32_t* recordEnds = nullptr;
  std::size_t records = 0;
  /// False if no quotes hold a line break and every closing quote ends its field.
  bool oddQuotes = false;
};

/// Fills the arrays of `index` and sets the rest of it. `text` starts with a record.
void indexFields(std::string_view text, const Dialect& dialect, FieldIndex& index,
                 Scanner scanner = Scanner::Simd);

}  // namespace weir::csv_text
