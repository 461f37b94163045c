#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "io/text/problem.h"
#include "weir/io/detail/json.h"

namespace weir::detail {

/// How many bytes past the end of a record the parser may read. Their values do not matter.
inline constexpr std::size_t jsonPaddingBytes = 64;

/// Why a record gives no tuple.
struct JsonFault {
  /// Empty if the record as a whole is wrong.
  std::string path;
  /// The value at fault, if the record has one there.
  std::optional<std::string> text;
  Problem problem;
};

/// Turns one JSON object into one tuple. One thread at a time uses a parser.
class JsonRecordParser {
 public:
  virtual ~JsonRecordParser() = default;

  /// Overwrites `tuple`; after a fault, some of it.
  virtual std::optional<JsonFault> parse(std::string_view record, std::uint64_t line,
                                         void* tuple) = 0;
};

/// Throws `UsageError` if the options do not fit the schema.
std::unique_ptr<JsonRecordParser> jsonRecordParser(const Schema& schema,
                                                   const JsonReadOptions& options);

/// Likewise for a collection, which is the whole record.
std::unique_ptr<JsonRecordParser> jsonValueParser(const Schema& schema, const TimeOptions& time);

}  // namespace weir::detail
