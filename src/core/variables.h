#pragma once

// The `state` variables of an SPL operator. They are saved as one value each, and the operator's
// description has a clause with their names and SPL's types.

#include <string>
#include <string_view>
#include <vector>

#include "core/type_change.h"

namespace weir::detail {

inline constexpr std::string_view variablesLead = "the variables ";

/// The clause of a description that lists variables, or nothing.
std::string_view variablesClause(std::string_view description);

/// The variables of such a clause, as the members of a struct. Damage is a `StateError`.
TypeNode variablesIn(std::string_view clause);

/// Adds to `change`. Returns whether a variable that remains has another type.
bool compareVariables(std::string_view before, std::string_view now, TypeChange& change);

/// What `saved` would be with the clause `now`. What is new is taken from `initial`, which is what
/// the operator saves before its first tuple.
std::string rearrangeVariables(std::string_view before, std::string_view saved,
                               std::string_view now, std::string_view initial);

}  // namespace weir::detail
