// The parser's way through the tokens.

#include <algorithm>
#include <array>
#include <charconv>

#include "io/text/ascii.h"
#include "sql/syntax/parser.h"

namespace weir::sql::syntax {
namespace {

constexpr auto reservedWords = std::to_array<std::string_view>(
    {"ALL",    "AND",       "AS",    "BETWEEN", "BY",     "CASE",    "CREATE", "CROSS", "DISTINCT",
     "ELSE",   "EXCEPT",    "FALSE", "FROM",    "FULL",   "GROUP",   "HAVING", "IN",    "INNER",
     "INSERT", "INTERSECT", "INTO",  "IS",      "JOIN",   "LATERAL", "LIKE",   "LIMIT", "NOT",
     "NULL",   "ON",        "OR",    "ORDER",   "SELECT", "TABLE",   "THEN",   "TRUE",  "UNION",
     "USING",  "VALUES",    "WHEN",  "WHERE",   "WITH"});

/// They may be names, but an alias needs AS before them.
constexpr auto clauseWords = std::to_array<std::string_view>(
    {"ANTI", "ASOF", "EMIT", "END", "FETCH", "FOR", "LEFT", "MATCH_RECOGNIZE", "MINUS", "NATURAL",
     "OFFSET", "OUTER", "QUALIFY", "RIGHT", "SEMI", "WINDOW"});

std::string_view takeWord(std::string_view& words) {
  const std::string_view word = consumeWhile(words, [](char c) { return c != ' '; });
  consume(words, " ");
  return word;
}

std::string shown(std::string_view words) {
  return isLetter(words.front()) ? std::string(words) : quote(words);
}

}  // namespace

bool isReserved(std::string_view wordInCapitals) {
  return std::ranges::binary_search(reservedWords, wordInCapitals);
}

std::vector<Statement> parse(Source& source, const Parameters& parameters) {
  return Parser(tokenize(source, parameters)).script();
}

void Parser::Level::deepen() {
  if (++parser_.depth_ <= depthMax) return;
  throw Mistake(parser_.here(), "this lies more than " + std::to_string(depthMax) + " levels deep",
                "make views of its parts");
}

const Token& Parser::peek(std::size_t ahead) const {
  return tokens_[std::min(next_ + ahead, tokens_.size() - 1)];
}

const Token& Parser::take() {
  if (peek().kind == Token::Kind::Wrong || peek().kind == Token::Kind::End) fail("more");
  return tokens_[next_++];
}

bool Parser::sees(std::string_view words, std::size_t ahead) const {
  while (!words.empty()) {
    if (peek(ahead++).key != takeWord(words)) return false;
  }
  return true;
}

bool Parser::accept(std::string_view words) {
  if (!sees(words)) return false;
  next_ += 1 + std::ranges::count(words, ' ');
  return true;
}

void Parser::expect(std::string_view words) {
  while (!words.empty()) {
    const std::string_view word = takeWord(words);
    if (!accept(word)) fail(shown(word));
  }
}

std::string Parser::acceptOneOf(Words choices) {
  for (const std::string_view choice : choices) {
    if (accept(choice)) return std::string(choice);
  }
  return {};
}

std::string Parser::expectOneOf(Words choices) {
  if (std::string taken = acceptOneOf(choices); !taken.empty()) return taken;
  const std::vector<std::string> all(choices.begin(), choices.end());
  fail(listOf(all), didYouMean(peek().key, all));
}

void Parser::fail(const std::string& expected, std::string fix) const {
  const Token& token = peek();
  if (token.kind == Token::Kind::Wrong) throw Mistake(token.span, token.text);
  if (token.kind == Token::Kind::End) {
    throw Mistake(next_ > 0 ? tokens_[next_ - 1].span : token.span,
                  "expected " + expected + " after this, but the text ends", fix);
  }
  // A misspelt keyword has been taken for an alias, so the token after it is the first that fails.
  for (const Token* word : {&token, &tokens_[next_ - (next_ > 0)]}) {
    if (!fix.empty() || word->kind != Token::Kind::Word || word->key.size() < 4 ||
        isReserved(word->key))
      continue;
    fix =
        didYouMean(word->key, std::vector<std::string>(reservedWords.begin(), reservedWords.end()));
    if (!fix.empty()) fix.insert(fix.size() - 1, " for " + quote(word->text));
  }
  throw Mistake(token.span, "expected " + expected + ", but found " + excerpt(token.span.text()),
                fix);
}

Span Parser::since(const Span& start) const {
  const Span& last = tokens_[next_ - (next_ > 0)].span;
  return {start.source, start.offset,
          std::max(last.offset + last.length, start.offset) - start.offset};
}

bool Parser::seesName(std::size_t ahead) const {
  const Token& token = peek(ahead);
  return token.kind == Token::Kind::QuotedName ||
         (token.kind == Token::Kind::Word && !isReserved(token.key));
}

bool Parser::seesString() const {
  return peek().kind == Token::Kind::String || peek().kind == Token::Kind::Parameter;
}

Name Parser::name(const char* what) {
  const bool followsDot = next_ > 0 && tokens_[next_ - 1].key == ".";
  if (!seesName() && !(followsDot && peek().kind == Token::Kind::Word)) {
    fail(what, peek().kind == Token::Kind::Word ? "if that is the name, put it in backticks" : "");
  }
  const Token& token = take();
  return {token.text, token.span};
}

Path Parser::path(const char* what) {
  Path names{name(what)};
  while (accept(".")) names.push_back(name());
  return names;
}

std::vector<Name> Parser::nameList() {
  expect("(");
  std::vector<Name> names;
  do {
    names.push_back(name("a column's name"));
  } while (accept(","));
  expect(")");
  return names;
}

std::string Parser::stringLiteral(const char* what) {
  if (!seesString()) fail(what + std::string(" in single quotes"));
  if (const std::string& missing = peek().unknownParameter; !missing.empty())
    throw Mistake(here(), quote(missing) + " has no value", "give one as " + missing + "=VALUE");
  return take().text;
}

std::size_t Parser::wholeNumber(std::size_t most) {
  const std::string& text = peek().text;
  std::size_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (peek().kind != Token::Kind::Number || error != std::errc() || *end != '\0' || number > most)
    fail("a whole number up to " + std::to_string(most));
  take();
  return number;
}

// alias = [AS] name
std::optional<Name> Parser::alias() {
  if (accept("AS")) return name();
  if (!seesName() || std::ranges::binary_search(clauseWords, peek().key)) return std::nullopt;
  return name();
}

}  // namespace weir::sql::syntax
