#include "compiler/topology.h"

#include <algorithm>
#include <map>
#include <utility>

#include "compiler/operator_spec.h"

namespace weir::compiler {

OperatorModel modelOf(const Invocation& invocation) {
  OperatorModel model =
      invocation.spec->model ? invocation.spec->model(invocation) : OperatorModel{};
  model.inputs.resize(invocation.inputs.size());
  model.outputs.resize(invocation.outputs.size());
  return model;
}

std::optional<std::size_t> regionLeftBy(const Connection& connection, const Program& program) {
  const std::optional<std::size_t> shared =
      connection.enters.empty() ? program.invocations[connection.to.invocation].parallel
                                : program.parallelRegions[connection.enters[0].region].parent;
  const std::optional<std::size_t> own = program.invocations[connection.from.invocation].parallel;
  return own == shared ? std::nullopt : own;
}

Topology topologyOf(const Program& program) {
  Topology topology;
  auto& regions = topology.regions;
  for (const Invocation& invocation : program.invocations) {
    regions.push_back(invocation.consistent ? std::optional(regions.size()) : std::nullopt);
    topology.models.push_back(modelOf(invocation));
  }
  // Each region goes by its first start until all have spread and merged.
  for (bool changed = true; std::exchange(changed, false);) {
    for (const Connection& connection : program.connections) {
      const Invocation& consumer = program.invocations[connection.to.invocation];
      const auto from = regions[connection.from.invocation], to = regions[connection.to.invocation];
      if (!from || from == to || consumer.consistent || consumer.autonomous) continue;
      if (to) std::replace(regions.begin(), regions.end(), std::max(from, to), std::min(from, to));
      if (!to) regions[connection.to.invocation] = from;
      changed = true;
    }
  }
  std::map<std::size_t, std::size_t> numbers;
  for (auto& region : regions) {
    if (region) region = numbers.try_emplace(*region, numbers.size()).first->second;
  }
  return topology;
}

}  // namespace weir::compiler
