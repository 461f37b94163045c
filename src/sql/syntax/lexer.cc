#include "sql/syntax/lexer.h"

#include <unistr.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "io/text/ascii.h"
#include "io/text/hex.h"
#include "sql/connectors/connector.h"

namespace weir::sql::syntax {
namespace {

using namespace std::string_view_literals;

bool startsWord(char c) { return isLetter(c) || c == '_' || (c & 0x80) != 0; }
bool continuesWord(char c) { return startsWord(c) || isDigit(c) || c == '$'; }

/// The name in a `${name}` that starts the text, or nothing.
std::string_view parameterAt(std::string_view text) {
  if (!consume(text, "${")) return {};
  const auto isPart = [](char c) { return continuesWord(c) || c == '.' || c == '-'; };
  const std::string_view name = consumeWhile(text, isPart);
  return text.starts_with('}') ? name : std::string_view();
}

class Lexer {
 public:
  Lexer(const Source& source, const Parameters& parameters)
      : source_(source), parameters_(parameters), rest_(source.text) {}

  Token next() {
    token_ = {};
    const bool isClosed = skipBlanks();
    const std::size_t start = offset();
    if (!isClosed) {
      refuse("this comment is never closed", rest_.size());
    } else if (!rest_.empty()) {
      read();
    }
    token_.span = {&source_, static_cast<std::uint32_t>(start),
                   static_cast<std::uint32_t>(offset() - start)};
    return std::move(token_);
  }

 private:
  std::size_t offset() const { return source_.text.size() - rest_.size(); }
  char at(std::size_t index) const { return index < rest_.size() ? rest_[index] : '\0'; }

  bool skipBlanks() {
    for (;;) {
      consumeWhile(rest_, isSpace);
      if (consume(rest_, "--") || consume(rest_, "//")) {
        consumeWhile(rest_, [](char c) { return c != '\n' && c != '\r'; });
      } else if (rest_.starts_with("/*") && at(2) != '+') {
        const std::size_t end = rest_.find("*/", 2);
        if (end == std::string_view::npos) return false;
        rest_.remove_prefix(end + 2);
      } else if (!consume(rest_, "\xEF\xBB\xBF") && !consume(rest_, "\xC2\xA0")) {
        // Editors write a byte order mark, and web pages a space that does not break.
        return true;
      }
    }
  }

  void read() {
    const char first = toLower(at(0));
    if (first == '\'') return readString();
    if (first == '`' || first == '"') return readQuoted(Token::Kind::QuotedName);
    if (first == 'x' && at(1) == '\'') return readBytes();
    if (first == 'u' && at(1) == '&' && at(2) == '\'') return readUnicode();
    if (isDigit(first) || (first == '.' && isDigit(at(1)))) return readNumber();
    if (const std::string_view name = parameterAt(rest_); !name.empty()) return readParameter(name);
    for (const std::string_view curly : {"‘"sv, "’"sv, "“"sv, "”"sv}) {
      if (rest_.starts_with(curly))
        return refuse("this is a typographic quote: SQL takes the straight '", curly.size());
    }
    if (!startsWord(first)) return readSymbol();
    token_.kind = Token::Kind::Word;
    token_.text = consumeWhile(rest_, continuesWord);
    token_.key = inCapitals(token_.text);
  }

  void refuse(std::string why, std::size_t length = 0) {
    rest_.remove_prefix(length);
    token_ = {Token::Kind::Wrong, std::move(why)};
  }

  void readQuoted(Token::Kind kind) {
    const char mark = at(0);
    token_.kind = kind;
    for (bool isFirst = true; at(0) == mark; isFirst = false) {
      const std::size_t end = rest_.find(mark, 1);
      if (end == std::string_view::npos) return refuse("this quote is never closed", rest_.size());
      if (!isFirst) token_.text += mark;
      token_.text += rest_.substr(1, end - 1);
      rest_.remove_prefix(end + 1);
    }
  }

  void readString() {
    readQuoted(Token::Kind::String);
    std::string& text = token_.text;
    for (std::size_t i = 0; (i = text.find("${", i)) != std::string::npos;) {
      const std::string name(parameterAt(std::string_view(text).substr(i)));
      if (const auto found = parameters_.find(name); found != parameters_.end()) {
        text.replace(i, name.size() + 3, found->second);
        i += found->second.size();
      } else {
        if (!name.empty()) token_.unknownParameter = name;
        ++i;
      }
    }
  }

  void readParameter(std::string_view name) {
    rest_.remove_prefix(name.size() + 3);
    const auto found = parameters_.find(std::string(name));
    if (found == parameters_.end())
      return refuse(quote(name) + " has no value: give one as " + std::string(name) + "=VALUE");
    token_ = {Token::Kind::Parameter, found->second};
  }

  void readBytes() {
    rest_.remove_prefix(1);
    readQuoted(Token::Kind::Bytes);
    const std::string digits = token_.text;
    if (token_.kind == Token::Kind::Bytes && !parseHex(digits, token_.text))
      refuse("bytes are written as pairs of hexadecimal digits");
  }

  void readUnicode() {
    rest_.remove_prefix(2);
    readQuoted(Token::Kind::String);
    if (token_.kind != Token::Kind::String) return;
    std::string mark = "\\";
    if (Lexer ahead = *this; ahead.skipBlanks() && ahead.rest_.size() > 7 &&
                             equalIgnoringCase(ahead.rest_.substr(0, 7), "UESCAPE")) {
      ahead.rest_.remove_prefix(7);
      ahead.skipBlanks();
      if (ahead.at(0) != '\'' || ahead.at(2) != '\'') return refuse("UESCAPE takes one character");
      mark = ahead.at(1);
      rest_ = ahead.rest_.substr(3);
    }
    if (!decodeEscapes(mark)) refuse("an escape is a code point, as in \\00e9 or \\+01f600");
  }

  bool decodeEscapes(std::string_view mark) {
    const std::string written = std::exchange(token_.text, {});
    std::uint32_t high = 0;
    for (std::string_view text = written; !text.empty();) {
      if (!consume(text, mark) || text.starts_with(mark)) {
        token_.text += text.front();
        text.remove_prefix(1);
        continue;
      }
      const std::size_t size = consume(text, "+") ? 6 : 4;
      std::uint32_t code = 0;
      if (text.size() < size ||
          std::from_chars(text.begin(), text.begin() + size, code, 16).ptr != text.begin() + size)
        return false;
      text.remove_prefix(size);
      if (high != 0) code = 0x10000 + ((std::exchange(high, 0) & 0x3FF) << 10) + (code & 0x3FF);
      if (code >> 10 == 0xD800 >> 10) {
        high = code;
        continue;
      }
      std::array<std::uint8_t, 4> bytes{};
      const int length = u8_uctomb(bytes.data(), code, bytes.size());
      if (length < 0) return false;
      token_.text.append(bytes.begin(), bytes.begin() + length);
    }
    return high == 0;
  }

  void readNumber() {
    const std::string_view start = rest_;
    consumeWhile(rest_, isDigit);
    if (consume(rest_, ".")) consumeWhile(rest_, isDigit);
    const std::size_t digit = at(1) == '+' || at(1) == '-' ? 2 : 1;
    if (toLower(at(0)) == 'e' && isDigit(at(digit))) {
      rest_.remove_prefix(digit);
      consumeWhile(rest_, isDigit);
    }
    if (!consumeWhile(rest_, continuesWord).empty())
      return refuse("this is neither a number nor a name: put such a name in backticks");
    token_ = {Token::Kind::Number, std::string(start.substr(0, start.size() - rest_.size()))};
  }

  void readSymbol() {
    std::string_view symbol = rest_.substr(0, 1);
    for (const std::string_view longer :
         {"/*+"sv, "<>"sv, "!="sv, "<="sv, ">="sv, "||"sv, "=>"sv, "::"sv}) {
      if (rest_.starts_with(longer)) symbol = longer;
    }
    if (inHint_ && rest_.starts_with("*/")) symbol = "*/";
    inHint_ = symbol == "/*+" || (inHint_ && symbol != "*/");
    rest_.remove_prefix(symbol.size());
    token_ = {Token::Kind::Symbol, std::string(symbol),
              symbol == "!=" ? "<>" : std::string(symbol)};
  }

  const Source& source_;
  const Parameters& parameters_;
  std::string_view rest_;
  Token token_;
  bool inHint_ = false;
};

/// The password in each URL, before its host or among its parameters.
void blotUrls(std::string& text) {
  const auto blot = [&](std::size_t from, std::size_t to) {
    std::fill(&text[from], &text[to], '*');
  };
  for (std::size_t at = 0; (at = text.find("://", at)) != std::string::npos;) {
    const std::size_t start = at + 3;
    at = std::min(text.find_first_of("' \t\r\n", start), text.size());
    const std::string url = text.substr(start, at - start);
    if (const std::size_t colon = url.find(':'), host = url.rfind('@');
        host != std::string::npos && colon < host)
      blot(start + colon + 1, start + host);
    for (std::size_t name = 0; (name = url.find_first_of("?&;", name)) != std::string::npos;) {
      const std::size_t end = std::min(url.find_first_of("&;", ++name), url.size());
      const std::string_view entry = std::string_view(url).substr(name, end - name);
      const std::size_t equals = entry.find('=');
      if (equals != std::string::npos && isSecret(entry.substr(0, equals)))
        blot(start + name + equals + 1, start + end);
    }
  }
}

/// With a quote missing before it, a secret may have been read as anything, so all goes that lies
/// between its key and the end of the next string. Its equals sign may be missing too.
void blotSecrets(std::string& text) {
  blotUrls(text);
  for (std::size_t close = 0; (close = text.find('\'', close + 1)) != std::string::npos;) {
    std::size_t open = text.find_first_not_of(" \t\r\n", close + 1);
    if (open == std::string::npos ||
        (text[open] != '=' && (text[open] != '\'' || open == close + 1)))
      continue;
    open = text.find_first_not_of("= \t\r\n", open);
    if (open == std::string::npos || text[open] == '$') continue;
    const std::size_t key = text.rfind('\'', close - 1) + 1;
    if (!isSecret(std::string_view(text).substr(key, close - key))) continue;
    const bool isQuoted = text[open] == '\'' || text[open] == '"';
    for (close = open + isQuoted; close < text.size(); ++close) {
      if (isQuoted ? text[close] == text[open] : isSpace(text[close])) {
        if (!isQuoted || text[close + 1] != text[open]) break;
        text[close++] = '*';
      }
      if (text[close] != '\n') text[close] = '*';
    }
  }
}

}  // namespace

std::string inCapitals(std::string_view text) {
  std::string capitals(text);
  for (char& c : capitals) c = c >= 'a' && c <= 'z' ? static_cast<char>(c - 32) : c;
  return capitals;
}

std::vector<Token> tokenize(Source& source, const Parameters& parameters) {
  constexpr std::size_t bytesMax = std::size_t{16} << 20;
  if (source.text.size() > bytesMax) throw Mistake({}, "a script may have 16 MiB at most");
  Lexer lexer(source, parameters);
  std::vector<Token> tokens;
  while (tokens.emplace_back(lexer.next()).kind != Token::Kind::End) {
  }
  blotSecrets(source.text);
  return tokens;
}

bool isComplete(std::string_view text) {
  Source source{"", std::string(text)};
  const std::vector<Token> tokens = tokenize(source, {});
  bool inSet = false;
  for (std::size_t i = 1; i < tokens.size(); ++i) {
    if (tokens[i - 1].key == "STATEMENT" && tokens[i].key == "SET") inSet = true;
    if (tokens[i - 1].key == ";" && tokens[i].key == "END") inSet = false;
  }
  return !inSet && tokens.size() > 1 && tokens[tokens.size() - 2].key == ";";
}

}  // namespace weir::sql::syntax
