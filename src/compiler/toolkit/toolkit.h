#pragma once

// The standard toolkit as the compiler sees it, in groups.

#include <string_view>
#include <vector>

#include "compiler/operator_spec.h"

namespace weir::compiler::toolkit {

using Specs = std::vector<OperatorSpec>;

void addCustom(Specs& specs);
void addKeyedCustom(Specs& specs);
void addMatch(Specs& specs);
void addUtilityOperators(Specs& specs);
void addWindowOperators(Specs& specs);
void addRelationalOperators(Specs& specs);
void addFileOperators(Specs& specs);
void addTableOperators(Specs& specs);
void addLiveOperators(Specs& specs);
void addCppOperator(Specs& specs);

/// Checks the parameters, if they are given, that name a C++ class of the user's and its header.
void checkUsersClass(const Invocation& op, const std::string& name, const std::string& header,
                     Diagnostics& diagnostics);

/// The built-in functions of one namespace, as prototypes that each end in a semicolon:
///
///     <any T> void appendM(mutable list<T> values, T value);
///     stateful contextual void block(float64 seconds);
///
/// A call becomes `weir::spl::fn::NAME(arguments)`, converted to the declared result. A
/// `contextual` function takes the `spl::Context` first, one that `prints` writes to standard
/// output, and a `stateful` one has effects or varies. Bounded types match unbounded parameters.
struct BuiltinNamespace {
  std::string_view name, prototypes;
};

std::vector<BuiltinNamespace> builtinFunctions();

}  // namespace weir::compiler::toolkit
