#pragma once

#include "compiler/generated.h"
#include "compiler/program.h"

namespace weir::compiler {

/// What starts the job: its `main`, or Flink's host.
enum class Host { Own, Flink };

GeneratedCode emit(const Program& program, Host host = Host::Own);

}  // namespace weir::compiler
