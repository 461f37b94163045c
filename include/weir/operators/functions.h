#pragma once

// Functions that operators take and give.

#include <functional>

namespace weir {

/// The function that leaves a tuple as it is.
struct Unchanged {
  template <class T>
  const T& operator()(const T& tuple) const {
    return tuple;  // NOLINT(bugprone-return-const-ref-from-parameter): it is used at once.
  }
};

/// What a source's function submits its tuples through. Calling it waits while the job is behind,
/// and unwinds the function when the job stops.
template <class T>
using Emit = std::function<void(const T&)>;

}  // namespace weir
