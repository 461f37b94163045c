#include "cli/outline.h"

#include <algorithm>
#include <utility>

#include "io/text/ascii.h"

namespace weir::cli {
namespace {

bool isWordCharacter(char c) { return isLetter(c) || isDigit(c) || c == '_' || c == '$'; }

void skipPast(std::string_view& text, std::string_view end) {
  const std::size_t at = text.find(end);
  text.remove_prefix(at == std::string_view::npos ? text.size() : at + end.size());
}

void skipString(std::string_view& text) {
  std::size_t at = 1;
  while (at < text.size() && text[at] != text.front()) at += text[at] == '\\' ? 2 : 1;
  text.remove_prefix(std::min(at + 1, text.size()));
}

/// A word, "::" or one character. Empty at the end. Strings and mixed-mode Perl are passed over.
std::string_view nextToken(std::string_view& text) {
  while (!text.empty()) {
    const char first = text.front();
    if (isWordCharacter(first)) return consumeWhile(text, isWordCharacter);
    if (static_cast<unsigned char>(first) <= ' ') {
      text.remove_prefix(1);
    } else if (first == '"' || first == '\'') {
      skipString(text);
    } else if (consume(text, "//")) {
      consumeWhile(text, [](char c) { return c != '\n' && c != '\r'; });
    } else if (consume(text, "/*")) {
      skipPast(text, "*/");
    } else if (consume(text, "<%")) {
      skipPast(text, "%>");
    } else {
      const std::string_view token = text.substr(0, text.starts_with("::") ? 2 : 1);
      text.remove_prefix(token.size());
      return token;
    }
  }
  return {};
}

}  // namespace

bool Outline::isJob() const {
  return std::any_of(declarations.begin(), declarations.end(), [](const Declaration& declaration) {
    return declaration.kind == Kind::CompositeWithoutPorts;
  });
}

Outline outlineOf(std::string_view text) {
  using Kind = Outline::Kind;
  Outline outline;
  std::string dotted;
  int depth = 0;
  bool inNamespaceClause = false;
  std::string_view before, token = nextToken(text);
  for (; !token.empty(); before = std::exchange(token, nextToken(text))) {
    if (token == "{" || token == "(") ++depth;
    if ((token == "}" || token == ")") && depth > 0) --depth;
    if (token == "::") outline.spacesMentioned.push_back(dotted);
    if (token == ";" && std::exchange(inNamespaceClause, false)) outline.space = dotted;
    if (!isWordCharacter(token.front())) continue;

    outline.words.push_back(token);
    (before == "." ? dotted.append(".") : dotted.erase()).append(token);
    if (depth > 0) continue;
    inNamespaceClause = inNamespaceClause || token == "namespace";
    std::string_view rest = text;
    const std::string_view after = nextToken(rest);
    if (before == "composite") {
      outline.declarations.push_back(
          {token, after == "(" ? Kind::Composite : Kind::CompositeWithoutPorts});
    } else if (after == "=" || (after == "(" && before != "@")) {
      outline.declarations.push_back({token, after == "=" ? Kind::Type : Kind::Function});
    }
  }
  return outline;
}

}  // namespace weir::cli
