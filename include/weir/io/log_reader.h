#pragma once

#include <cstddef>
#include <string>

#include "weir/io/read_options.h"

namespace weir {

/// Apache's and nginx's combined format, and the common one, which lacks the last two groups: host,
/// ident, user, time, request, method, path, protocol, status, bytes, referer and agent.
std::string combinedPattern();

/// Syslog, as in /var/log and in RFC 3164 and 5424: priority, time, host, program, pid and message.
std::string syslogPattern();

/// For lines of text that a regular expression takes apart.
struct LogReadOptions {
  /// For PCRE2. Each member is read from the named group of its name, as in `(?<level>\w+)`.
  std::string pattern;
  /// The group of each member that has not one of its own name.
  ColumnMap columns;
  TimeOptions time;
  DecimalMark decimalMark = DecimalMark::Detect;
  /// A log holds whatever was sent to its program, so by default its bytes pass as they are.
  Encoding encoding = Encoding::Utf8;
  /// A line that does not match is bad too.
  BadRows badRows = BadRows::Fail;
  /// A longer line is an error, even if bad rows are skipped. At most 1 GiB.
  std::size_t recordBytesMax = defaultRecordBytesMax;
};

}  // namespace weir
