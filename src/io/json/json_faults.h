#pragma once

// The words for what is wrong with a row of JSON.

#include <simdjson.h>

#include <string>
#include <string_view>

#include "io/json/key_matcher.h"
#include "io/text/problem.h"

namespace weir::detail {

std::string syntaxReason(simdjson::error_code error, std::string_view record);

/// Of a member that is not optional.
Problem nullProblem();
Problem absenceOf(const FoundValue& found, simdjson::dom::object object);

Problem contestOf(const FoundValue& found);
/// Of its rival.
std::string otherKey(const FoundValue& found);

}  // namespace weir::detail
