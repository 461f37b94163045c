#include "compiler/markers.h"

#include <algorithm>
#include <utility>

#include "compiler/operator_spec.h"
#include "compiler/topology.h"

namespace weir::compiler {
namespace {

/// Such as `if (currentPunct() == Sys.FinalMarker) ...`, with no `else`.
bool actsOnlyAtTheEnd(const Statement& handler) {
  if (handler.kind == Statement::Kind::Block) {
    return std::all_of(handler.body.begin(), handler.body.end(), actsOnlyAtTheEnd);
  }
  if (handler.kind != Statement::Kind::If || handler.body.size() > 1) return false;
  const Expression& test = *handler.expression;
  if (test.kind != Expression::Kind::Binary || test.text != "==") return false;
  const auto compares = [](const Expression& marker, const Expression& with) {
    return marker.kind == Expression::Kind::Intrinsic && marker.text == "currentPunct" &&
           with.integer() == marker.type->indexOf("FinalMarker");
  };
  return compares(*test.operands[0], *test.operands[1]) ||
         compares(*test.operands[1], *test.operands[0]);
}

bool hearsMarkers(const Invocation& op, std::size_t port) {
  const std::optional<Statement>& handler = op.inputs[port].onPunct;
  if (handler && !actsOnlyAtTheEnd(*handler)) return true;
  if (!op.spec->ignoresMarkers || !op.spec->ignoresMarkers(op)) return true;
  const OperatorModel model = modelOf(op);
  for (std::size_t i = 0; i < op.outputs.size(); ++i) {
    const bool forwards = model.outputs[i].punctuation == OutputPunctuation::Preserving;
    if (forwards && op.outputs[i].markersHeard) return true;
  }
  return false;
}

}  // namespace

void noteHeardMarkers(Program& program) {
  for (Invocation& op : program.invocations) {
    for (OutputPort& output : op.outputs) output.markersHeard = false;
  }
  for (bool changed = true; std::exchange(changed, false);) {
    // Most streams lead to later operators, so from the last one pass finds nearly all.
    for (auto each = program.connections.rbegin(); each != program.connections.rend(); ++each) {
      bool& heard =
          program.invocations[each->from.invocation].outputs[each->from.port].markersHeard;
      if (heard || !hearsMarkers(program.invocations[each->to.invocation], each->to.port)) continue;
      heard = changed = true;
    }
  }
}

}  // namespace weir::compiler
