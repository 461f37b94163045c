#include "sql/build/plan.h"

#include "weir/runtime/detail/operator_notes.h"

#include <array>

namespace weir::sql {

std::string Step::describeState() const {
  static constexpr std::array words{"",
                                    "keeps state of a fixed size",
                                    "keeps state for a bounded time",
                                    "keeps each key until it expires",
                                    "keeps state until the input ends",
                                    "keeps state for ever"};
  return words[static_cast<std::size_t>(state)];
}

std::string Plan::explain() const {
  std::string text;
  for (const Step& step : steps) {
    std::vector<std::string> inputs, notes;
    for (const std::size_t input : step.inputs) inputs.push_back(steps[input].name);
    if (step.changes) notes.emplace_back("gives changes");
    if (step.state != Step::State::None) notes.push_back(step.describeState());
    text += detail::printable(step.name +
                              (inputs.empty() ? "" : " (from " + listOf(inputs, "and") + ')')) +
            '\n';
    if (!step.detail.empty()) text += "    " + detail::printable(step.detail) + '\n';
    if (!notes.empty()) text += "    " + listOf(notes, "and") + '\n';
  }
  return text;
}

void Plan::addTo(Graph& graph) const {
  detail::keepAlive(graph, layouts);
  std::vector<PortId> outputs;
  for (const Step& step : steps) {
    std::vector<PortId> inputs;
    inputs.reserve(step.inputs.size());
    for (const std::size_t input : step.inputs) inputs.push_back(outputs[input]);
    outputs.push_back(step.add(graph, step.name, inputs));
  }
  // A job that has finished does not pass for another.
  if (!outputs.empty()) detail::notesOf(graph, outputs.front()).values = meaning;
}

}  // namespace weir::sql
