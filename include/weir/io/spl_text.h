#pragma once

// SPL's text form of a value, as in {name="x",marks=[1,2.5],seen=(1700000000,0,0)}.

#include <string>
#include <string_view>

#include "weir/io/schema.h"

namespace weir {

/// `value` points to an object of the type that `schema` describes.
void appendSplText(const Schema& schema, const void* value, std::string& text);

/// As `%.6g` and `%.15g` print them, so not every value reads back the same.
void appendSplText(float value, std::string& text);
void appendSplText(double value, std::string& text);

/// Stores the value that `text` spells, which may have white space around and between its parts.
/// Returns what is wrong with it, or nothing. After a fault `value` is partly overwritten.
[[nodiscard]] std::string parseSplText(std::string_view text, const Schema& schema, void* value);

/// As SPL spells the type: "list<tuple<int32 a, rstring b>>".
std::string splTypeName(const Schema& schema);

}  // namespace weir
