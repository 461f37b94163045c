#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace weir::sql {

/// A value of a JSON text. The nodes of a text lie in one array, each before its children.
struct JsonNode {
  enum Kind : std::uint8_t { Null, Boolean, Number, String, Array, Object };

  bool isScalar() const { return kind < Array; }

  /// The children are `for (child = first(); child != after(); child = child->after())`.
  const JsonNode* first() const { return this + 1; }
  const JsonNode* after() const { return this + size; }

  Kind kind = Null;
  /// How many nodes it has, itself included.
  std::uint32_t size = 1;
  std::uint32_t childCount = 0;
  /// Its name in an object.
  std::string_view key;
  /// A string without its escapes, or another scalar as it was written.
  std::string_view text;
};

/// Null unless the text is JSON. The tree is valid until the thread's next call.
const JsonNode* parseJsonTree(std::string_view text);

/// With no spaces, and with the members of each object in the order of their names.
void appendJsonTree(const JsonNode& node, std::string& json);

}  // namespace weir::sql
