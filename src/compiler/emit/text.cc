// How a program's own words are spelled in C++.

#include "compiler/emit/text.h"

#include "compiler/operator_code.h"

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

std::string cppName(const Variable& variable) {
  return 'v' + std::to_string(variable.id) + cppMember(variable.name);
}

std::string cppName(const Function& function) {
  if (function.body) return 'f' + std::to_string(function.id) + cppMember(function.name);
  return "weir::spl::fn::" + (function.name == "assert" ? "assert_" : function.name);
}

std::string placeOf(const Position& position) {
  return cLiteral(position.source == nullptr
                      ? ""
                      : position.source->path + ':' + std::to_string(position.line));
}

std::string join(const std::vector<std::string>& parts, std::string_view between) {
  std::string text;
  for (std::size_t i = 0; i < parts.size(); ++i) (text += i > 0 ? between : "") += parts[i];
  return text;
}

}  // namespace weir::compiler
