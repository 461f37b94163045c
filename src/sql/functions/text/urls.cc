// PARSE_URL, URL_ENCODE and URL_DECODE.

#include <algorithm>
#include <array>
#include <optional>

#include "io/text/hex.h"
#include "io/text/utf8.h"
#include "sql/functions/characters.h"
#include "sql/functions/tables.h"
#include "sql/functions/text/search.h"

namespace weir::sql {
namespace {

using OptionalText = std::optional<std::string_view>;

/// Removes the first `mark` and all after it, and returns what came after it.
OptionalText cutAt(char mark, std::string_view& text) {
  const std::size_t found = text.find(mark);
  if (found == notFound) return std::nullopt;
  const std::string_view after = text.substr(found + 1);
  text = text.substr(0, found);
  return after;
}

/// Fills in the parts of "user@host:port". False if the port is no number.
bool splitAuthority(std::string_view authority, OptionalText& user, std::string_view& host) {
  if (const std::size_t at = authority.rfind('@'); at != notFound) {
    user = authority.substr(0, at);
    authority.remove_prefix(at + 1);
  }
  host = authority.substr(
      0, authority.find(':', authority.starts_with('[') ? authority.find(']') : 0));
  return std::ranges::all_of(authority.substr(std::min(host.size() + 1, authority.size())),
                             isDigit);
}

OptionalText parameterOf(std::string_view query, std::string_view key) {
  for (OptionalText rest = query; rest;) {
    std::string_view pair = *rest;
    rest = cutAt('&', pair);
    if (consume(pair, key) && consume(pair, "=")) return pair;
  }
  return std::nullopt;
}

OptionalText partOfUrl(std::string_view url, std::string_view wanted) {
  // Flink knows no others, and so finds no URL in text such as "note: call back".
  static constexpr std::array<std::string_view, 6> protocols{"http", "https", "ftp",
                                                             "file", "jar",   "mailto"};
  const OptionalText fragment = cutAt('#', url);
  const OptionalText afterScheme = cutAt(':', url);
  const auto protocol =
      std::ranges::find_if(protocols, [&](auto known) { return equalIgnoringCase(known, url); });
  if (!afterScheme || protocol == protocols.end()) return std::nullopt;

  std::string_view file = *afterScheme, host;
  OptionalText authority, user;
  if (consume(file, "//")) {
    authority = consumeWhile(file, [](char c) { return c != '/' && c != '?'; });
    if (!splitAuthority(*authority, user, host)) return std::nullopt;
  }
  std::string_view path = file;
  const OptionalText query = cutAt('?', path);
  const std::pair<std::string_view, OptionalText> parts[] = {
      {"HOST", host},          {"PATH", path},           {"QUERY", query}, {"REF", fragment},
      {"PROTOCOL", *protocol}, {"AUTHORITY", authority}, {"FILE", file},   {"USERINFO", user}};
  for (const auto& [name, part] : parts)
    if (name == wanted) return part;
  return std::nullopt;
}

void parseUrl(Arguments arguments, Value& result) {
  OptionalText part = partOfUrl(trimmed(arguments.text(0)), arguments.text(1));
  if (part && arguments.size() > 2)
    part = arguments.text(1) == "QUERY" ? parameterOf(*part, arguments.text(2)) : std::nullopt;
  if (!part) return result.setNull();
  result.setText(*part);
}

void encodeUrl(Arguments arguments, Value& result) {
  constexpr std::string_view digits = "0123456789ABCDEF";
  std::string& text = emptyText(result);
  for (const char c : arguments.text(0)) {
    if (isLetter(c) || isDigit(c) || std::string_view(" *-._").find(c) != notFound) {
      text += c == ' ' ? '+' : c;
    } else {
      text += {'%', digits[(c >> 4) & 15], digits[c & 15]};
    }
  }
  checkResultSize(text.size());
}

void decodeUrl(Arguments arguments, Value& result) {
  const std::string_view given = arguments.text(0);
  std::string& text = emptyText(result);
  std::string byte;
  for (std::size_t i = 0; i < given.size(); ++i) {
    if (given[i] != '%') {
      text += given[i] == '+' ? ' ' : given[i];
    } else if (i + 2 < given.size() && parseHex(given.substr(i + 1, 2), byte)) {
      text += byte;
      i += 2;
    } else {
      return result.setNull();
    }
  }
  mendUtf8(text);
}

}  // namespace

FunctionTable urlFunctions() {
  static constexpr Function table[] = {
      {"PARSE_URL", "STRING, STRING [, STRING]", Type::VarChar, parseUrl},
      {"URL_ENCODE", "STRING", Type::VarChar, encodeUrl},
      {"URL_DECODE", "STRING", Type::VarChar, decodeUrl},
  };
  return table;
}

}  // namespace weir::sql
