#pragma once

// The formats of live input and output.

#include <memory>
#include <string>
#include <vector>

#include "weir/io/csv_reader.h"
#include "weir/io/json_reader.h"
#include "weir/io/log_reader.h"
#include "weir/io/spl_format.h"

namespace weir {

namespace detail {
class Codec;
}

/// How tuples become bytes. A Kafka message or a datagram holds one record.
struct RecordFormat {
  /// Set by the functions below.
  std::shared_ptr<const detail::Codec> codec;
  /// The members that a record does not hold.
  std::vector<std::string> omit;
};

/// A writer heeds `header` and `separator`. A message has no header, and by default has commas.
RecordFormat asCsv(CsvReadOptions options = {});

/// One object a line or a message. The options are for reading.
RecordFormat asJson(JsonReadOptions options = {});

/// For reading only: one line a record.
RecordFormat asLog(LogReadOptions options);

/// `defaults`, if given, is the tuple from which an empty field of `Csv` takes its value.
RecordFormat asSpl(SplReadOptions options, bool quoteStrings = true,
                   std::shared_ptr<const void> defaults = nullptr);

/// For messages: the bytes of one member, which need not be named if there is no other. It is a
/// string, or a number as Java's Kafka client writes it, or an optional one for a null message.
RecordFormat asBytes(std::string member = {});

}  // namespace weir
