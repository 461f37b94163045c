#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "io/spl/record_decoder.h"
#include "weir/io/spl_readers.h"
#include "weir/runtime/operator_context.h"

namespace weir::detail {

/// Submits what a decoder finds, each record after its delay, and deals with bad ones.
class RecordFlow {
 public:
  enum class Stop {
    Starved,  ///< The decoder has no further record.
    Full,     ///< The tuples that were asked for have been submitted.
    Waiting,  ///< The operator's timer is set.
    Closed,   ///< A record was the final marker.
  };

  RecordFlow(const Reading::Ports& ports, const SplReadOptions& options);

  Stop run(std::size_t tuples, const std::string& file);

  /// Whether the decoder has a whole record, good or bad, which is left where it is.
  bool hasRecord();

  /// Ends a file or stream with a window marker, unless it holds markers of its own.
  void markEnd() const;

  /// Has the next record wait out its whole delay again.
  void forgetDelay();

  RecordDecoder& decoder() { return decoder_; }

 private:
  bool isDue(double delay);
  void reject(const RecordDecoder::Record& record);

  OperatorContext& owner_;
  RecordTarget& target_;
  void* tuple_;
  BadRows badRows_;
  bool readsMarkers_;
  RecordDecoder decoder_;
  std::optional<Timestamp> due_;
};

}  // namespace weir::detail
