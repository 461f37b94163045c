#pragma once

// What an invocation's templates see as `$model`. compat/perl/generate reads it.

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "compiler/native/template_expressions.h"
#include "compiler/topology.h"

namespace weir::compiler {

struct RegionPlace {
  std::size_t index = 0;
  bool isStart = false, isEnd = true, isTrigger = false;
  std::vector<bool> consistentInputs;
};

std::optional<RegionPlace> regionPlaceOf(const Program& program, const Topology& topology,
                                         std::size_t invocation);

/// As JSON. `scope` names the operator's namespace within `SPL::_Operator`.
std::string instanceModelOf(const Program& program, const Invocation& op, const std::string& scope,
                            const std::optional<RegionPlace>& region,
                            TemplateExpressions& expressions, IbmTypes& types);

}  // namespace weir::compiler
