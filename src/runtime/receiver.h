#pragma once

#include "weir/runtime/operator_base.h"

namespace weir::detail {

/// Where a stream's contents go next.
class Receiver {
 public:
  /// `exclusive` says that no one else will look at the batch's tuples.
  virtual void receive(const RawBatch& batch, bool exclusive) = 0;
  virtual void receive(Punctuation punctuation) = 0;

 protected:
  ~Receiver() = default;
};

/// Unwinds a thread when the job is stopping. Not a `std::exception`, so that an operator's own
/// handlers let it by.
struct Stopped {};

}  // namespace weir::detail
