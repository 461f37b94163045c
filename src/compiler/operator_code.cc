#include "compiler/operator_code.h"

#include <algorithm>

namespace weir::compiler {

std::string cLiteral(std::string_view text) {
  std::string literal = "\"";
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    if (byte >= ' ' && byte <= '~' && c != '"' && c != '\\' && c != '?') {
      literal += c;
    } else {
      literal += '\\';
      for (const int shift : {6, 3, 0}) literal += static_cast<char>('0' + (byte >> shift & 7));
    }
  }
  return literal + '"';
}

std::string cppString(std::string_view text) {
  return "std::string(" + cLiteral(text) + ", " + std::to_string(text.size()) + ')';
}

// The lexer admits only letters, digits, "_" and a leading "$" to a name, and a prefix keeps it
// from being a keyword or macro.

std::string cppMember(std::string_view attribute) {
  return attribute.starts_with('$') ? "d_" + std::string(attribute.substr(1))
                                    : "a_" + std::string(attribute);
}

std::string headerPath(const Expression& path) {
  std::string text = path.string().value_or("");
  if (text.empty()) return text;
  if (text[0] != '/') text = path.position.source->toolkitFolder + '/' + text;
  const auto isSpecial = [](unsigned char c) { return c < ' ' || c == '"' || c == '\\'; };
  // Two question marks may start a trigraph.
  const bool fits =
      std::none_of(text.begin(), text.end(), isSpecial) && text.find("??") == std::string::npos;
  return fits ? text : "";
}

std::string join(const std::vector<std::string>& parts, std::string_view between) {
  std::string text;
  for (std::size_t i = 0; i < parts.size(); ++i) (text += i > 0 ? between : "") += parts[i];
  return text;
}

}  // namespace weir::compiler
