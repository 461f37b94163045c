#include "compiler/syntax/lexer.h"

#include <algorithm>
#include <charconv>
#include <optional>

#include "io/text/utf8.h"

namespace weir::compiler::syntax {
namespace {

constexpr std::string_view typeKeywords[] = {
    "blob",   "boolean", "complex32", "complex64", "decimal128", "decimal32", "decimal64",
    "enum",   "float32", "float64",   "int16",     "int32",      "int64",     "int8",
    "list",   "map",     "rstring",   "set",       "timestamp",  "tuple",     "uint16",
    "uint32", "uint64",  "uint8",     "ustring",   "xml"};

constexpr std::string_view otherKeywords[] = {
    "as",         "attribute", "break",   "composite", "config", "continue", "else",
    "expression", "false",     "for",     "function",  "graph",  "if",       "in",
    "input",      "logic",     "mutable", "namespace", "null",   "onPunct",  "onTuple",
    "operator",   "output",    "param",   "public",    "return", "stateful", "static",
    "stream",     "true",      "type",    "use",       "void",   "while",    "window"};

/// Longest first.
constexpr std::string_view longSymbols[] = {
    ".<<", ".>>", ".<=", ".>=", ".!=", ".==", "<<=", ".<", ".>", ".+", ".-", ".*",
    "./",  ".%",  ".&",  ".|",  ".^",  "::",  "++",  "--", "+=", "-=", "*=", "/=",
    "%=",  "&=",  "^=",  "|=",  "<<",  "<=",  "==",  "!=", "&&", "||", "??", "?:"};

constexpr std::string_view shortSymbols = "(){}[]<>,;:.=+-*/%&|^!~?@";

bool isDigit(char c) { return c >= '0' && c <= '9'; }
bool isLetter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_'; }
bool isWordPart(char c) { return isLetter(c) || isDigit(c); }

class Lexer {
 public:
  Lexer(const Source& source, Diagnostics& diagnostics)
      : source_(source), text_(source.text), diagnostics_(diagnostics) {}

  std::vector<Token> run() {
    std::vector<Token> tokens;
    for (skipBlanks(); at_ < text_.size(); skipBlanks()) {
      Token token{.position = here()};
      if (!read(token)) continue;
      token.position.length = static_cast<std::uint32_t>(at_ - token.position.offset);
      token.text = text_.substr(token.position.offset, token.position.length);
      if (token.kind == Token::Kind::Name && isKeyword(token.text)) {
        token.kind = Token::Kind::Keyword;
      }
      tokens.push_back(std::move(token));
    }
    tokens.push_back({.position = here()});
    return tokens;
  }

 private:
  Position here(std::uint32_t length = 1) const {
    return {&source_, static_cast<std::uint32_t>(at_), length, line_};
  }
  char peek(std::size_t ahead = 0) const {
    return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0';
  }
  bool sees(std::string_view word) const { return text_.substr(at_).starts_with(word); }
  void advance() { line_ += text_[at_++] == '\n'; }
  void skipWhile(bool (*test)(char)) {
    while (at_ < text_.size() && test(peek())) advance();
  }

  void skipBlanks() {
    for (;;) {
      skipWhile([](char c) { return c == ' ' || (c >= '\t' && c <= '\r'); });
      if (sees("//")) {
        skipWhile([](char c) { return c != '\n' && c != '\r'; });
      } else if (sees("/*")) {
        const std::size_t end = text_.find("*/", at_ + 2);
        if (end == std::string_view::npos) {
          diagnostics_.error(here(2), "this comment never ends", "close it with */");
        }
        while (at_ < std::min(end, text_.size() - 2) + 2) advance();
      } else {
        return;
      }
    }
  }

  bool read(Token& token) {
    const char c = peek();
    if (isLetter(c) || (c == '$' && isLetter(peek(1)))) {
      token.kind = Token::Kind::Name;
      advance();
      skipWhile(isWordPart);
    } else if (isDigit(c) || (c == '.' && isDigit(peek(1)))) {
      token.kind = Token::Kind::Number;
      readNumber();
    } else if (c == '"' || c == '\'') {
      token.kind = Token::Kind::String;
      readString(token.value);
    } else {
      token.kind = Token::Kind::Symbol;
      return readSymbol();
    }
    return true;
  }

  /// The checker judges its digits and suffix.
  void readNumber() {
    if (!sees("0x")) {
      skipWhile(isDigit);
      if (peek() == '.') advance();
      skipWhile(isDigit);
      const bool hasSign = peek(1) == '+' || peek(1) == '-';
      if ((peek() == 'e' || peek() == 'E') && hasSign && isDigit(peek(2))) at_ += 2;
    }
    skipWhile(isWordPart);
  }

  void readString(std::string& value) {
    const Position start = here();
    const char delimiter = text_[at_++];
    while (at_ < text_.size() && peek() != delimiter) {
      if (peek() == '\\') {
        readEscape(value);
      } else {
        value += peek();
        advance();
      }
    }
    if (at_ == text_.size()) {
      return diagnostics_.error(start, "this string never ends",
                                std::string("close it with ") + delimiter);
    }
    ++at_;
    if (std::string_view("rux").find(peek()) != std::string_view::npos && !isWordPart(peek(1)))
      ++at_;
  }

  void readEscape(std::string& value) {
    constexpr std::string_view letters = "\\\"'?abfnrtv0";
    constexpr char meanings[] = "\\\"'?\a\b\f\n\r\t\v";
    if (const std::size_t index = letters.find(peek(1)); index != std::string_view::npos) {
      value += meanings[index];
      at_ += 2;
    } else if (std::string_view rest = text_.substr(at_); consumeUtf16Escapes(rest, value)) {
      at_ = text_.size() - rest.size();
    } else {
      diagnostics_.error(
          here(2), "this is not an escape that SPL knows",
          R"(write \\ for a backslash, or \u and four hex digits for any character)");
      ++at_;
    }
  }

  bool readSymbol() {
    for (const std::string_view symbol : longSymbols) {
      if (!sees(symbol)) continue;
      at_ += symbol.size();
      return true;
    }
    if (sees("<%")) {
      diagnostics_.error(here(2), "mixed-mode Perl is not supported",
                         "generate the SPL beforehand, or use composite parameters");
      at_ = text_.size();
      return false;
    }
    const bool known = shortSymbols.find(peek()) != std::string_view::npos;
    if (!known) {
      diagnostics_.error(here(), "this character has no meaning in SPL",
                         peek() == '#' ? "a comment starts with //"
                                       : "names are ASCII, and strings stand in plain \" or '");
    }
    advance();
    if (!known) skipWhile([](char c) { return static_cast<unsigned char>(c) >= 0x80; });
    return known;
  }

  const Source& source_;
  std::string_view text_;
  Diagnostics& diagnostics_;
  std::size_t at_ = 0;
  std::uint32_t line_ = 1;
};

}  // namespace

std::vector<Token> lex(const Source& source, Diagnostics& diagnostics) {
  return Lexer(source, diagnostics).run();
}

bool isTypeKeyword(std::string_view word) {
  return std::binary_search(std::begin(typeKeywords), std::end(typeKeywords), word);
}

bool isKeyword(std::string_view word) {
  return isTypeKeyword(word) ||
         std::binary_search(std::begin(otherKeywords), std::end(otherKeywords), word);
}

}  // namespace weir::compiler::syntax
