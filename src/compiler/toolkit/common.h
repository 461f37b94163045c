#pragma once

// What the specs of all standard operators share.

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "compiler/operator_code.h"
#include "compiler/toolkit/toolkit.h"
#include "weir/operators/detail/models.h"

namespace weir::compiler::toolkit {

using Mode = ParameterSpec::Mode;

using Role = ParameterSpec::Role;

ParameterSpec withRole(Role role, ParameterSpec parameter);

/// A boolean that is known at compile time.
ParameterSpec flag(const std::string& name);
ParameterSpec oneOf(const std::string& name, std::vector<std::string> words);

/// Whether the path is known at compile time to be that.
bool isStandardOutput(const Expression& path);

/// IBM's operators take one of these, but no program means less by another.
inline constexpr const char* anyCount = "uint32 | int32 | uint64 | int64";

/// A spec's `model`, for an operator that cannot start a region.
std::function<OperatorModel(const Invocation&)> member(OutputPunctuation punctuation);

// Each of these reports what it finds wrong.
/// The outputs from `first` on have the type of the first input.
void checkSameTuples(const Invocation& op, Diagnostics& diagnostics, std::size_t first = 0);
/// Those of the parameters that are known at compile time.
void checkNotNegative(const Invocation& op, Diagnostics& diagnostics,
                      const std::vector<std::string>& parameters);
/// If either parameter is given, so is the other.
void checkTogether(const Invocation& op, Diagnostics& diagnostics, const std::string& one,
                   const std::string& other);
/// At most one is given.
void checkExclusive(const Invocation& op, Diagnostics& diagnostics,
                    const std::vector<std::string>& parameters);
/// The two parameters have values of the same types.
void checkSameKey(const Invocation& op, Diagnostics& diagnostics, const std::string& parameter,
                  const std::string& model);

/// A `weir::Duration`.
std::string seconds(const Invocation& op, OperatorCode& code, const std::string& parameter,
                    const std::string& otherwise = "weir::Duration()");
/// A `std::uint64_t`.
std::string count(const Invocation& op, OperatorCode& code, const std::string& parameter,
                  const std::string& otherwise = "0U");
std::string boolean(bool value);

/// Declares a variable, whose type can then be named, and returns that name.
std::string declare(OperatorCode& code, const std::string& variable, const std::string& value);

/// "weir::Inputs<A, B>"
std::string inputTypes(const Invocation& op, OperatorCode& code);

/// "weir::Name<A, B>"
std::string classOf(const std::string& name, const std::vector<std::string>& arguments);

/// A `std::tuple` of the values.
std::string tupleOf(const std::vector<std::string>& values);

/// Of the parameter "timeZone", if it is a constant.
void checkTimeZone(const Invocation& op, Diagnostics& diagnostics);

}  // namespace weir::compiler::toolkit
