#pragma once

// What an operator that takes changes must know of the steps that make them.

#include <optional>

#include "weir/core/time.h"

namespace weir::detail {

class Node;
struct Input;

/// The least of those steps' expiries.
std::optional<Duration> expiryBefore(const Input& input);

/// One that takes its tuples as they arrive, though they may be out of order in event time. A
/// change then has the time of one tuple, and the effect of later ones too. Null if there is none.
const Node* disorderedStepBefore(const Input& input);

}  // namespace weir::detail
