#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/syntax/lexer.h"
#include "compiler/syntax/tree.h"

namespace weir::compiler::syntax {

/// Unwinds the parser to where it can go on. The error has been reported.
struct SyntaxError {};

/// The parser's place among the tokens.
class Cursor {
 public:
  /// Keeps the parser, and every later walk of its tree, within the stack.
  class Nesting {
   public:
    /// A link of a chain, as of `else if`, counts a quarter of a level.
    explicit Nesting(Cursor& cursor, bool isLink = false);
    Nesting(const Nesting&) = delete;
    Nesting& operator=(const Nesting&) = delete;
    ~Nesting() { cursor_.depth_ -= weight_; }

   private:
    Cursor& cursor_;
    int weight_;
  };

  static constexpr int levelsMax = 200, linksMax = 4 * levelsMax;

  Cursor(const Source& source, Diagnostics& diagnostics)
      : diagnostics_(diagnostics), tokens_(lex(source, diagnostics)) {}

  const Token& peek(std::size_t ahead = 0) const;
  const Token& next();
  bool atEnd() const { return peek().kind == Token::Kind::End; }

  /// Whether the token is that symbol or word.
  bool sees(std::string_view text, std::size_t ahead = 0) const { return peek(ahead).text == text; }
  bool seesName(std::size_t ahead = 0) const { return peek(ahead).kind == Token::Kind::Name; }
  bool accept(std::string_view text);
  void expect(std::string_view text);

  /// `what` is what the name is of, as "a stream".
  Name name(std::string_view what);

  /// qualifiedName : (ID ('.' ID)* '::')? ID
  Name qualifiedName(std::string_view what);
  /// How many tokens from `ahead` on are a namespace and its "::". It may be none.
  std::size_t namespaceLength(std::size_t ahead = 0) const;

  [[noreturn]] void fail(const Position& position, std::string message, std::string fix = {});
  [[noreturn]] void failExpecting(std::string_view what, std::string fix = {});

  /// Calls `parse`. After an error, passes the end of the statement or block that it was reading.
  template <class Parse>
  void recovering(const Parse& parse) {
    const std::size_t start = index_;
    try {
      parse();
    } catch (const SyntaxError&) {
      skipFrom(start);
    }
  }

  /// item (separator item)*
  template <class Parse>
  auto list(std::string_view separator, const Parse& parse) {
    std::vector<decltype(parse(*this))> items;
    do {
      items.push_back(parse(*this));
    } while (accept(separator));
    return items;
  }

 private:
  void skipFrom(std::size_t start);

  Diagnostics& diagnostics_;
  std::vector<Token> tokens_;
  std::size_t index_ = 0;
  int depth_ = 0;
  /// An error at the end of the file would be met again by everything that is still open.
  bool failedAtEnd_ = false;
};

// The parts of the grammar that use each other.

Expr expression(Cursor& in);
/// An expression that is no assignment.
Expr conditional(Cursor& in);

TypeExpr type(Cursor& in);
TypeExpr tupleBody(Cursor& in);
/// name '=' (type | tupleBody) ';'
TypeDefinition typeDefinition(Cursor& in);
bool seesTypeKeyword(const Cursor& in, std::size_t ahead = 0);
/// How many tokens from `ahead` on could name a type. It may be none.
std::size_t typeNameLength(const Cursor& in, std::size_t ahead = 0);

Stmt statement(Cursor& in);
Stmt block(Cursor& in);
std::vector<Declaration> declarations(Cursor& in);

Composite composite(Cursor& in, std::vector<Annotation> annotations);
std::vector<Annotation> annotations(Cursor& in);

}  // namespace weir::compiler::syntax
