#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "compiler/diagnostics.h"
#include "compiler/source.h"

namespace weir::compiler::syntax {

struct Token {
  enum class Kind { End, Name, Keyword, Number, String, Symbol };

  Kind kind = Kind::End;
  Position position;
  /// As it stands in the source.
  std::string_view text;
  /// Of a string: its bytes.
  std::string value;
};

/// The last token is `End`. Each ">" is a token of its own, so that `list<list<T>>` parses.
std::vector<Token> lex(const Source& source, Diagnostics& diagnostics);

/// Whether the word cannot be a name.
bool isKeyword(std::string_view word);

/// Whether it is a keyword with which a type begins.
bool isTypeKeyword(std::string_view word);

}  // namespace weir::compiler::syntax
