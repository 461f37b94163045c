#pragma once

#include <cstddef>

#include "weir/runtime/operator.h"

namespace weir {

namespace detail {
OperatorModel sequenceModel();
}

/// Submits all the tuples of its first input, and then those of its second. Event time is given
/// after it, so that one watermark runs through both. It drops window markers.
template <class T>
class Sequence final : public Operator<Inputs<Batch<T>>, Outputs<T>> {
 public:
  Sequence() : Sequence::Operator(detail::sequenceModel()) {}

  void process(const Batch<T>& batch, std::size_t) override { this->submit(batch); }
};

}  // namespace weir
