#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "sql/values/mistake.h"

namespace weir::sql::syntax {

/// What each `${name}` stands for.
using Parameters = std::map<std::string, std::string>;

struct Token {
  enum class Kind : std::uint8_t {
    Word,
    QuotedName,
    String,
    Bytes,
    Number,
    Parameter,
    Symbol,  ///< Among them `/*+` and `*/`, around a hint.
    Wrong,   ///< Its text says why.
    End,
  };

  Kind kind = Kind::End;
  /// Without quotes and escapes.
  std::string text;
  /// Of a word or a symbol: its text in capitals.
  std::string key;
  Span span;
  /// The name of a `${name}` in a string that was left as it is, since it has no value.
  std::string unknownParameter;
};

/// Blots the values of secret options out of `source`. The last token is `End`.
std::vector<Token> tokenize(Source& source, const Parameters& parameters);

std::string inCapitals(std::string_view text);

/// Whether the text ends in a semicolon that closes a statement, so that a shell can run it.
bool isComplete(std::string_view text);

}  // namespace weir::sql::syntax
