#pragma once

// What the specs of Weir's joins, ranks and running aggregates share.

#include <cstddef>
#include <string>
#include <vector>

#include "compiler/toolkit/windows/time_windows.h"

namespace weir::compiler::toolkit::relational {

void addJoins(Specs& specs);
void addAggregates(Specs& specs);
void addTopN(Specs& specs);
void addRowOperators(Specs& specs);

/// Adds `spec` with what they all have: the namespace, an `output` clause for the first output, and
/// routing by key. Any further outputs are for late tuples.
void addSpec(Specs& specs, OperatorSpec spec);

inline ParameterSpec expiryParameter() { return {.name = "expiry", .type = "float64"}; }

/// A port that takes no changes, and one that applies them to a table.
inline InputModel appendOnly(bool needsEventTime) {
  return {.needsEventTime = needsEventTime, .changes = InputChanges::Refused};
}
inline InputModel table() { return {.changes = InputChanges::Applied}; }
OperatorModel modelWith(const Invocation& op, std::vector<InputModel> inputs);

// Each of these reports what it finds wrong.
/// Its expiry, the types of its late outputs, and that nothing which decides its state is impure.
void checkCommon(const Invocation& op, Diagnostics& diagnostics);
/// For an invocation at which no tuple is late. `fix` says when one would be.
void checkNoneLate(const Invocation& op, Diagnostics& diagnostics, const std::string& fix);
/// The first output has an attribute for the kind of each change.
void checkOutputChanges(const Invocation& op, Diagnostics& diagnostics);
/// For one that makes a result again in order to take it back.
void checkOutputRepeats(const Invocation& op, Diagnostics& diagnostics);

// Each of these gives C++.
/// A function from a tuple of that port to its key.
std::string keySelectorOf(const Invocation& op, OperatorCode& code, std::size_t port = 0);
/// A `std::optional<weir::Duration>`.
std::string expiryOf(const Invocation& op, OperatorCode& code);
/// "weir::name<In..., Result>", with the types of the inputs and of the first output.
std::string withPortTypes(const std::string& name, const Invocation& op, OperatorCode& code);

/// Adds the operator that runs a `weir::KeyedDefinition`.
void addKeyed(const Invocation& op, OperatorCode& code, const std::string& definition);

}  // namespace weir::compiler::toolkit::relational
