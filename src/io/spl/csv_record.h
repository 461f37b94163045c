#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "io/spl/text_scanner.h"
#include "weir/io/spl_format.h"

namespace weir::detail {

/// Reads a record of SPL's csv. The text must be followed by an LF that is not part of it, and then
/// by seven more bytes that may be read.
class CsvRecord {
 public:
  /// An empty field takes its value from the tuple `defaults`, which need not outlive the call.
  CsvRecord(const Schema& layout, const SplReadOptions& options, const void* defaults);

  /// Stops before the line end. False, with the scanner's fault set, if the record is wrong.
  bool read(TextScanner& scanner, void* tuple) const;

 private:
  enum class Shape { Signed, Unsigned, Float, Double, String, Other };

  struct Column {
    Schema::Field field;
    Shape shape = Shape::Other;
    /// Of an integer.
    std::uint64_t greatest = 0;
    /// In the binary form, from which it can be stored in any tuple.
    std::string fallback;
  };

  bool endsField(char c) const { return c == separator_ || c == '\n' || c == '\r'; }
  void skipBlanks(TextScanner& scanner) const;
  bool readField(TextScanner& scanner, const Column& column, void* value) const;
  [[gnu::cold]] bool failBefore(TextScanner& scanner, const Column& column) const;
  [[gnu::cold]] static bool failWithin(TextScanner& scanner, const Column& column);

  /// The fast path for integers, short decimals and strings with no escape, which takes eight bytes
  /// at a step. Returns where the value ends, or null if it is left to `readField`.
  const char* readPlain(const char* text, const Column& column, void* value) const;
  const char* readPlainString(const char* text, std::string& value) const;

  char separator_;
  bool ignoresExtra_, joinsAtCr_;
  std::vector<Column> columns_;
};

}  // namespace weir::detail
