#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>

#include "io/csv/layout.h"
#include "io/csv/members.h"
#include "io/text/ascii.h"
#include "io/text/value_parser.h"
#include "weir/io/detail/csv.h"

namespace weir::csv_text {

/// Tells most texts from the words for a missing value, by their first byte and their size.
class MissingFilter {
 public:
  explicit MissingFilter(const std::vector<std::string>& words) {
    for (const std::string& word : words) sizes_[indexOf(word)] |= bitOf(word);
  }

  /// Of a text that is not empty.
  bool mayHave(std::string_view text) const { return (sizes_[indexOf(text)] & bitOf(text)) != 0; }

 private:
  static unsigned char indexOf(std::string_view text) { return text.empty() ? 0 : text.front(); }
  static std::uint32_t bitOf(std::string_view text) { return 1U << text.size() % 32; }

  std::array<std::uint32_t, 256> sizes_{};
};

/// All that is fixed once the top of a file has been read. Its chunks share it.
struct Plan {
  std::string file;
  const CsvReadOptions& options;
  const Members& members;
  Layout layout;
  ValueParser values{{layout.notation, options.missing, options.time, options.declared.has_value(),
                      options.decimalMark != DecimalMark::Detect}};
  MissingFilter missingFilter{options.missing};
  /// An optional member whose field is bad is left empty.
  bool lenient = options.declared && options.declared->lenient;
  /// A word such as -999 would pass a fast path as a number, so it must be looked for first.
  bool missingLooksLikeValue = std::ranges::any_of(
      options.missing, [](const std::string& word) { return std::ranges::any_of(word, isDigit); });
};

}  // namespace weir::csv_text
