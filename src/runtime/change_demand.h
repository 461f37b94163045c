#pragma once

#include "weir/runtime/operator_model.h"

namespace weir::detail {

struct Output;

/// The most that any operator needs which the output's changes reach.
ChangeDemand demandOf(const Output& output);

}  // namespace weir::detail
