#include "compiler/syntax/cursor.h"

#include <algorithm>
#include <utility>

namespace weir::compiler::syntax {

Cursor::Nesting::Nesting(Cursor& cursor, bool isLink) : cursor_(cursor), weight_(isLink ? 1 : 4) {
  if (cursor.depth_ + weight_ > linksMax) {
    const Position position = cursor.peek().position;
    cursor.index_ = cursor.tokens_.size() - 1;
    cursor.fail(position, "this is nested more than " + std::to_string(levelsMax) + " levels deep",
                "move a part into a variable, function or type of its own");
  }
  cursor.depth_ += weight_;
}

const Token& Cursor::peek(std::size_t ahead) const {
  return tokens_[std::min(index_ + ahead, tokens_.size() - 1)];
}

const Token& Cursor::next() { return atEnd() ? peek() : tokens_[index_++]; }

bool Cursor::accept(std::string_view text) {
  if (!sees(text)) return false;
  ++index_;
  return true;
}

void Cursor::expect(std::string_view text) {
  if (accept(text)) return;
  // What is missing belongs at the end of the line before, not at the start of the next.
  if (text == ";" && index_ > 0 && tokens_[index_ - 1].position.line < peek().position.line) {
    fail(tokens_[index_ - 1].position, "a semicolon is missing after this", "add ;");
  }
  failExpecting(quote(text));
}

Name Cursor::name(std::string_view what) {
  if (peek().kind == Token::Kind::Keyword) {
    failExpecting("the name of " + std::string(what),
                  quote(peek().text) + " is a keyword, so choose another name");
  }
  if (!seesName()) failExpecting("the name of " + std::string(what));
  const Token& token = next();
  return {std::string(token.text), token.position};
}

std::size_t Cursor::namespaceLength(std::size_t ahead) const {
  constexpr std::size_t lengthMax = 64;
  std::size_t length = 0;
  while (length < lengthMax && seesName(ahead + length) && sees(".", ahead + length + 1))
    length += 2;
  return seesName(ahead + length) && sees("::", ahead + length + 1) ? length + 2 : 0;
}

Name Cursor::qualifiedName(std::string_view what) {
  std::string space;
  if (std::size_t length = namespaceLength(); length > 0) {
    for (; length > 1; --length) space += next().text;
    next();
  }
  Name result = name(what);
  result.space = std::move(space);
  return result;
}

void Cursor::fail(const Position& position, std::string message, std::string fix) {
  if (!std::exchange(failedAtEnd_, atEnd())) {
    diagnostics_.error(position, std::move(message), std::move(fix));
  }
  throw SyntaxError{};
}

void Cursor::failExpecting(std::string_view what, std::string fix) {
  constexpr std::size_t shownMax = 40;
  const std::string found = atEnd() ? "the end of the file"
                            : peek().kind == Token::Kind::String
                                ? "a string"
                                : quote(peek().text.substr(0, shownMax));
  fail(peek().position, "expected " + std::string(what) + ", but found " + found, std::move(fix));
}

void Cursor::skipFrom(std::size_t start) {
  const std::size_t failure = index_;
  int braces = 0, parentheses = 0;
  for (index_ = start; !atEnd(); ++index_) {
    const bool past = index_ >= failure;
    if (sees("}") && braces == 0 && index_ > start) return;
    braces += sees("{") - sees("}");
    parentheses = std::max(0, parentheses + sees("(") - sees(")"));
    // Ports are separated by semicolons too, and a literal's brace ends no statement.
    const bool endsStatement = sees(";") &&
                               (parentheses == 0 || peek(1).position.line > peek().position.line) &&
                               !sees("stream", 1);
    const bool endsBlock =
        sees("}") && !sees(";", 1) && !sees(",", 1) && !sees(")", 1) && !sees("else", 1);
    if (past && braces <= 0 && (endsStatement || endsBlock)) break;
  }
  next();
}

}  // namespace weir::compiler::syntax
