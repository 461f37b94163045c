#pragma once

// simdjson turns a number into a double or a 64-bit integer and forgets its digits, and refuses a
// whole record for one number that fits neither. A record that needs more is parsed again, with
// each number replaced by the offset at which its digits can be found.

#include <cstddef>
#include <string>
#include <string_view>

namespace weir::detail {

/// Stores `json` in `result` with each number replaced by its offset in `json`. NaN, Infinity and
/// -Infinity, which Python writes, count as numbers. False if a number is malformed.
bool replaceNumbersByOffsets(std::string_view json, std::string& result);

/// Undoes that in `part`, which is a value of the result, without blanks.
std::string restoreNumbers(std::string_view part, std::string_view json);

/// The number that starts at `offset`; empty if none does.
std::string_view numberAt(std::string_view json, std::size_t offset);

}  // namespace weir::detail
