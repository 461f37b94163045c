#pragma once

#include <optional>
#include <string>

#include "weir/core/time.h"
#include "weir/io/schema.h"
#include "weir/io/spl_format.h"
#include "weir/runtime/operator_base.h"

namespace weir::detail {

/// Turns tuples and markers into records.
class RecordEncoder {
 public:
  /// Throws `UsageError` if the options do not suit the type.
  RecordEncoder(const Schema& tuple, const SplWriteOptions& options);

  /// The time of what follows, for its delay field. The first call starts the count.
  void setTime(Timestamp now);

  void append(const void* tuple, std::string& bytes);
  /// Nothing, unless markers are records.
  void append(Punctuation punctuation, std::string& bytes);

  /// The format and the members, in words.
  std::string describe() const;

 private:
  void appendDelay(std::string& bytes);
  void appendCsv(const char* tuple, std::string& bytes) const;

  SplWriteOptions options_;
  Schema layout_;
  std::optional<Timestamp> previous_;
  Timestamp now_;
};

}  // namespace weir::detail
