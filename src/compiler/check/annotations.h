#pragma once

// What annotations and `config` clauses say of an invocation.

#include <optional>
#include <string>
#include <vector>

#include "compiler/check/scope.h"

namespace weir::compiler {

struct Annotations {
  std::optional<ConsistentAnnotation> consistent;
  bool autonomous = false;
  std::optional<EventTimeAnnotation> eventTime;
  Position eventTimePosition;
  std::optional<std::string> catches;

  /// Of `@parallel`, with a routing for each input.
  ExpressionPtr width;
  std::vector<Routing> entrances;

  ExpressionPtr checkpointPeriod;
  std::vector<std::size_t> threadedPorts;
  std::string traceLevel;
};

/// Adds to what `into` has. `scope.invoke` is the invocation, or null for the main composite.
void readAnnotations(const std::vector<syntax::Annotation>& annotations, const Scope& scope,
                     Annotations& into);
void readConfigs(const std::vector<syntax::Setting>& configs, const Scope& scope,
                 Annotations& into);

/// A number of any type, as float64.
ExpressionPtr checkSeconds(const syntax::Expr& expr, const std::string& what, const Scope& scope);
ExpressionPtr checkCount(const syntax::Expr& expr, const std::string& what, const Scope& scope);

}  // namespace weir::compiler
