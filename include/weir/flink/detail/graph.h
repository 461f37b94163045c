#pragma once

#include <memory>

#include "weir/flink/job.h"
#include "weir/runtime/operator_model.h"

namespace weir {

class Graph;

namespace spl {
struct Program;
}

namespace detail {

/// What Flink's host calls. Its default calls `flink::build`; a compiled SPL job has its own.
std::shared_ptr<Graph> graphForFlink(const flink::Values& values, const FileChoice& choice);
std::shared_ptr<Graph> graphForFlink(const spl::Program& program, const flink::Values& values,
                                     const FileChoice& choice);

}  // namespace detail
}  // namespace weir
