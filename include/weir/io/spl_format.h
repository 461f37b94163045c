#pragma once

// The five record formats of SPL's file operators.

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "weir/io/read_options.h"

namespace weir {

/// What a record is.
enum class SplFormat {
  Csv,    ///< The members in SPL's text form, a record a line. Not RFC 4180.
  Txt,    ///< The tuple in SPL's text form, as {name="x",age=3}.
  Line,   ///< The one string member.
  Block,  ///< The one string or blob member, with nothing between records.
  Bin,    ///< The members in order, big-endian.
};

/// What a reader and a writer must agree on.
struct SplRecords {
  SplFormat format = SplFormat::Csv;
  /// For `Csv`.
  char separator = ',';
  /// For `Line`.
  std::string eolMarker = "\n";
  /// Each record starts with the seconds since the one before, and a reader waits that long.
  bool hasDelayField = false;
  /// Markers are records too. Only `Bin` reads them back.
  bool hasPunctuations = false;
  /// The members that a record does not hold.
  std::vector<std::string> omit;
};

/// For `SplFileSource`, `SplFileReader`, `Parse` and `asSpl`.
struct SplReadOptions {
  SplRecords records;
  /// `Skip` counts a bad record and goes on at the next line. In `Bin` it ends the file.
  BadRows badRows = BadRows::Fail;
  /// For `Csv`: lines to pass over at the top.
  std::uint64_t headerLines = 0;
  /// For `Csv`: a row may have more fields than the tuple.
  bool ignoreExtraValues = false;
  /// A row may go on after a CR that stands before a separator, as where fields were added to lines
  /// that had ended in CRLF.
  bool joinsAtCr = false;
  /// For `Block`. With 0, all the input is one block.
  std::size_t blockSize = 0;
  /// No more than this is held of a record, header line or comment that has not ended. A longer one
  /// is an error even if bad rows are skipped, but in `Bin` a bad record. `Block` has no limit.
  std::size_t recordBytesMax = std::size_t{256} << 20;
};

/// For `SplFileSink` and `Format`.
struct SplWriteOptions {
  SplRecords records;
  /// For `Csv`. If false, members that are strings are written as they are.
  bool quoteStrings = true;
};

}  // namespace weir
