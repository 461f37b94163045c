#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "compiler/operator_code.h"

namespace weir::compiler {

/// A JSON value as text. A string's bytes each become one character.
struct Json {
  Json() = default;
  Json(const char* string) : Json(std::string(string)) {}
  Json(const std::string& string) : text("\"") {
    for (const unsigned char c : string) {
      if (c >= ' ' && c <= '~' && c != '"' && c != '\\') {
        text += static_cast<char>(c);
      } else {
        text += {'\\', 'u', '0', '0', "0123456789abcdef"[c >> 4], "0123456789abcdef"[c & 15]};
      }
    }
    text += '"';
  }
  template <class Number>
    requires std::is_integral_v<Number>
  Json(Number value)
      : text(!std::is_same_v<Number, bool> ? std::to_string(value)
             : value                       ? "true"
                                           : "false") {}
  template <class Element>
  Json(const std::vector<Element>& elements) {
    std::vector<std::string> texts;
    texts.reserve(elements.size());
    for (const Element& element : elements) texts.push_back(Json(element).text);
    text = '[' + join(texts, ",") + ']';
  }

  using Members = std::vector<std::pair<std::string, Json>>;
  static Json object(const Members& members) {
    std::vector<std::string> texts;
    texts.reserve(members.size());
    for (const auto& [name, value] : members) texts.push_back(Json(name).text + ':' + value.text);
    Json result;
    result.text = '{' + join(texts, ",") + '}';
    return result;
  }

  std::string text = "null";
};

}  // namespace weir::compiler
