#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/text/ledger.h"
#include "io/text/problem.h"

namespace weir::detail {

/// How many bytes past the end of a record a parser may read. Their values do not matter.
inline constexpr std::size_t recordPaddingBytes = 64;

/// Why a record gives no tuple.
struct RecordFault {
  /// Of a value in the record. Empty if the record as a whole is wrong.
  std::string path;
  /// The value at fault, if the record has one there.
  std::optional<std::string> text;
  Problem problem;
};

/// Turns one object of JSON, or one line of a log, into one tuple. One thread at a time uses it.
class RecordParser {
 public:
  virtual ~RecordParser() = default;

  /// Overwrites `tuple`; after a fault, some of it. Without a page, the record is read by itself.
  /// A parser is given the pages of one ledger, or none.
  virtual std::optional<RecordFault> parse(std::string_view record, std::uint64_t line, void* tuple,
                                           LedgerPage* page) = 0;

  /// The names of its columns in a ledger.
  virtual std::vector<std::string> columns() const = 0;

  /// Notes what a record shows of the columns. False if later records are not worth a look.
  virtual bool survey(std::string_view record, ColumnStates& states) = 0;

  /// Of a parser that has surveyed the file, and the states at its end.
  virtual std::vector<std::string> lastWarnings(const ColumnStates& /*states*/) const { return {}; }
};

}  // namespace weir::detail
