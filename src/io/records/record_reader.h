#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "io/records/record_parser.h"
#include "weir/io/detail/bytes.h"
#include "weir/io/read_options.h"
#include "weir/runtime/chunk.h"

namespace weir::detail {

/// A format whose records are parsed one at a time: JSON, or the lines of a log.
struct RecordRules {
  std::function<std::unique_ptr<RecordParser>()> makeParser;
  std::size_t tupleBytes = 0;
  /// Set for JSON: the path to its rows, which may be empty.
  std::optional<std::string> jsonRows;
  DecimalMark decimalMark{};
  Encoding encoding;
  BadRows badRows{};
  std::size_t recordBytesMax = 0;

  /// Throws `UsageError` unless they make sense.
  void check() const;

  /// From a format's options, which all have these members. Throws as `check`.
  static RecordRules of(const Schema& schema, const auto& options, decltype(makeParser)&& parser) {
    RecordRules rules{.makeParser = std::move(parser),
                      .tupleBytes = schema.size,
                      .decimalMark = options.decimalMark,
                      .encoding = options.encoding,
                      .badRows = options.badRows,
                      .recordBytesMax = options.recordBytesMax};
    rules.check();
    return rules;
  }
};

/// Reads nothing before the first `next`.
std::unique_ptr<ChunkReader> readRecords(std::unique_ptr<ByteSource> source, RecordRules rules);

}  // namespace weir::detail
