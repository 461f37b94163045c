#pragma once

// The models of the standard operators. The SPL compiler checks programs against these same ones.

#include <cstddef>

#include "weir/runtime/operator_model.h"

namespace weir::detail {

OperatorModel sourceModel(OutputPunctuation punctuation);

/// Of an operator that cannot start a region. A `Preserving` output preserves the first input.
OperatorModel memberModel(std::size_t inputs, std::size_t outputs, OutputPunctuation punctuation);

/// Of one that looks the first input's tuples up in a table that its other inputs give.
OperatorModel lookupModel(std::size_t inputs, std::size_t outputs);

/// Of one that keeps the first input's tuples and markers waiting, the final marker too. A second
/// input is a control port.
OperatorModel holderModel(std::size_t inputs, std::size_t outputs = 1, std::size_t queueSize = 0);

/// Of one that keeps the tuples of each input waiting for those of the others.
OperatorModel matcherModel(std::size_t inputs, OutputPunctuation punctuation);

}  // namespace weir::detail
