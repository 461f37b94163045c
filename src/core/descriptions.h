#pragma once

#include <string_view>

#include "core/type_change.h"

namespace weir::detail {

/// In an operator's description, it stands before the expressions that feed the state.
inline constexpr std::string_view definitionLead = "; defined by ";

/// In a definition, it stands before a `NAME=EXACT.LOOSE.SHAPE` for each state variable. The first
/// two hash the code that writes it, with and without its types. The third hashes the names of the
/// attributes in the state that this code uses.
inline constexpr std::string_view writesLead = "; with the writes";

/// The description of a source that has no other state.
inline constexpr std::string_view onlyEnded = "whether it has ended";

/// Whether state that was saved with one description can go on under another. The two must agree,
/// but for changes to the types of values, which keys are not, and to SPL's variables.
TypeChange compareDescriptions(std::string_view before, std::string_view now);

}  // namespace weir::detail
