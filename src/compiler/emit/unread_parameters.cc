#include "compiler/emit/unread_parameters.h"

#include "compiler/emit/operator_writer.h"
#include "compiler/operator_spec.h"

namespace weir::compiler {

void reportUnreadParameters(const Program& program, Diagnostics& diagnostics) {
  Definitions definitions;
  for (const Invocation& op : program.invocations) {
    if (!op.spec->emit || op.parameters.empty()) continue;
    for (const auto& [name, parameter] : op.parameters) parameter.isRead = false;
    OperatorWriter writer(op, {}, definitions);
    op.spec->emit(op, writer);
    for (const auto& [name, parameter] : op.parameters) {
      if (parameter.isRead || op.spec->findParameter(name)->role == ParameterSpec::Role::Inert)
        continue;
      diagnostics.error(parameter.position,
                        quote(name) + " would have no effect on this " + op.spec->name,
                        "remove it");
    }
  }
}

}  // namespace weir::compiler
