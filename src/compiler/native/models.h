#pragma once

// What toolkits declare in XML: C++ primitive operators, and native functions.

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "compiler/generated.h"
#include "compiler/operator_spec.h"
#include "compiler/options.h"

namespace weir::compiler {

struct PrimitiveOperator {
  struct Parameter {
    ParameterSpec spec;
    /// Of a custom literal: its enumeration.
    std::string enumeration;
    /// The value may be a member of the operator, and need not be a literal.
    bool rewriteAllowed = true;
  };

  /// A set of ports.
  struct Ports {
    /// `unlimited` for the open set.
    std::size_t count = 0;
    bool optional = false, mutating = false;
  };
  struct Inputs : Ports {
    InputModel model;
    Windowing windowing = Windowing::None;
  };
  struct Outputs : Ports {
    OutputModel model;
    /// As the XML spells it.
    std::string expressionMode;
    bool autoAssignment = false, completeAssignment = false, rewriteAllowed = false;
    bool nestsOutputFunctions = false;
    std::string defaultFunction;
  };

  std::string kind() const { return (space.empty() ? "" : space + "::") + name; }
  const Inputs& input(std::size_t port) const;
  const Outputs& output(std::size_t port) const;

  std::string space, name;
  NativeCode code;
  /// By name, each with its kind.
  std::map<std::string, std::string> metrics;
  /// As `OperatorSpec` has them.
  std::string outputFunctions;
  bool mayUseThreads = false, allowsLogic = true, allowsAnyParameter = false;
  /// Which expressions the templates want as trees, and whether with each node's C++.
  bool parameterTrees = false, outputTrees = false, treesHaveCpp = false;
  std::vector<Parameter> parameters;
  std::vector<Inputs> inputs;
  std::vector<Outputs> outputs;
};

/// Null after an error.
std::shared_ptr<const PrimitiveOperator> readOperatorModel(const ModelFile& file,
                                                           Diagnostics& diagnostics);

OperatorSpec specOf(const std::shared_ptr<const PrimitiveOperator>& primitive);

/// A call of one of the model's output functions. A native function that has no header is also
/// left to the templates, as an `OutputFunction`, but they take it for any other expression.
inline bool isCustomOutputFunction(const Expression& expression) {
  return expression.kind == Expression::Kind::OutputFunction && !expression.function->native;
}

/// Functions that share a header.
struct FunctionSet {
  std::string header;
  NativeCode code;
};

struct NativeFunction {
  /// With its C++ namespace.
  std::string cppName;
  std::shared_ptr<const FunctionSet> set;
};

struct NativePrototype {
  /// The prototype alone, on the line where the XML has it.
  Source source;
  /// Its name is only the namespace if the XML gives none.
  NativeFunction function;
  bool isNamed = false;
};

/// Leaves out those with a type that Weir lacks.
std::vector<NativePrototype> readFunctionModel(const ModelFile& file, Diagnostics& diagnostics);

}  // namespace weir::compiler
