// The functions of regular expressions.

#include <utility>

#include "sql/functions/characters.h"
#include "sql/functions/compiled.h"
#include "sql/functions/patterns/regex.h"
#include "sql/functions/tables.h"

namespace weir::sql {
namespace {

/// For a function of a text and a pattern, which is NULL if the pattern does not compile.
ExpressionPtr withMatches(Call& call, Type type, void (*compute)(const Regex&, Arguments, Value&)) {
  return call.strict(std::move(type), [compute, pattern = Compiled(call, 1, Regex::compile)](
                                          Arguments arguments, Value& result) {
    const auto regex = pattern(arguments);
    if (!regex->isValid()) return result.setNull();
    compute(*regex, arguments, result);
  });
}

void setGroup(const Matches& matches, std::int64_t number, Value& result) {
  const std::optional<std::string_view> group = matches.group(static_cast<std::size_t>(number));
  if (!group) return result.setNull();
  result.setText(*group);
}

ExpressionPtr bindRegexTest(Call& call) {
  return call.strict(Type::Boolean, [pattern = Compiled(call, 1, Regex::compile)](
                                        Arguments arguments, Value& result) {
    result.setBoolean(Matches(*pattern(arguments), arguments.text(0)).next());
  });
}

void extractGroup(const Regex& regex, Arguments arguments, Value& result) {
  Matches matches(regex, arguments.text(0));
  if (!matches.next()) return result.setNull();
  setGroup(matches, arguments.integerOr(2, 0), result);
}

void extractAll(const Regex& regex, Arguments arguments, Value& result) {
  const std::int64_t number = arguments.integerOr(2, 1);
  if (static_cast<std::size_t>(number) > regex.groupCount()) return result.setNull();
  Value::Items& found = result.editItems();
  found.clear();
  std::size_t bytes = 0;
  for (Matches matches(regex, arguments.text(0)); matches.next();) {
    checkResultSize(bytes += matches.group(number).value_or("").size());
    setGroup(matches, number, found.emplace_back());
  }
}

void replaceMatches(const Regex& regex, Arguments arguments, Value& result) {
  const std::string_view given = arguments.text(0);
  std::string& text = emptyText(result);
  std::size_t copied = 0;
  for (Matches matches(regex, given); matches.next(); copied = matches.end())
    appendChecked(arguments.text(2), text += given.substr(copied, matches.start() - copied));
  text += given.substr(copied);
}

void countMatches(const Regex& regex, Arguments arguments, Value& result) {
  std::int64_t count = 0;
  for (Matches matches(regex, arguments.text(0)); matches.next();) ++count;
  result.setInteger(count);
}

void locateMatch(const Regex& regex, Arguments arguments, Value& result) {
  Matches matches(regex, arguments.text(0));
  if (!matches.next()) return result.setInteger(0);
  result.setInteger(
      static_cast<std::int64_t>(characterCount(arguments.text(0).substr(0, matches.start()))) + 1);
}

Regex compileDelimiter(std::string_view pattern) {
  Regex regex = Regex::compile(pattern);
  if (!regex.isValid())
    throw Failure("the delimiter " + quote(pattern) + " is no regular expression");
  return regex;
}

/// What lies between the delimiters, without the empty parts at the end.
std::vector<std::string_view> partsBetween(const Regex& delimiter, std::string_view text) {
  std::vector<std::string_view> parts;
  std::size_t from = 0;
  for (Matches matches(delimiter, text); matches.next(); from = matches.end())
    if (matches.end() > 0) parts.push_back(text.substr(from, matches.start() - from));
  parts.push_back(text.substr(from));
  while (!parts.empty() && parts.back().empty()) parts.pop_back();
  return parts;
}

ExpressionPtr bindTextToMap(Call& call) {
  const Compiled betweenPairs(call, 1, compileDelimiter, ","),
      withinPair(call, 2, compileDelimiter, "=");
  return call.strict(Type::mapOf(Type::string(), Type::string()), [=](Arguments arguments,
                                                                      Value& result) {
    Value::Items& entries = result.editItems();
    entries.clear();
    const auto within = withinPair(arguments);
    for (const std::string_view pair : partsBetween(*betweenPairs(arguments), arguments.text(0))) {
      Matches matches(*within, pair);
      const bool hasValue = matches.next();
      entries.push_back(Value::ofText(hasValue ? pair.substr(0, matches.start()) : pair));
      entries.push_back(hasValue ? Value::ofText(pair.substr(matches.end())) : Value());
    }
    sortEntries(entries);
  });
}

}  // namespace

FunctionTable regexFunctions() {
  static constexpr Function table[] = {
      {"REGEXP|REGEXP_MATCHES", "STRING, STRING", bindRegexTest},
      {"REGEXP_EXTRACT", "STRING, STRING [, INT]",
       [](Call& call) { return withMatches(call, Type::string(), extractGroup); }},
      {"REGEXP_SUBSTR", "STRING, STRING",
       [](Call& call) { return withMatches(call, Type::string(), extractGroup); }},
      {"REGEXP_EXTRACT_ALL", "STRING, STRING [, INT]",
       [](Call& call) { return withMatches(call, Type::arrayOf(Type::string()), extractAll); }},
      {"REGEXP_REPLACE", "STRING, STRING, STRING",
       [](Call& call) { return withMatches(call, Type::string(), replaceMatches); }},
      {"REGEXP_COUNT", "STRING, STRING",
       [](Call& call) { return withMatches(call, Type::Int, countMatches); }},
      {"REGEXP_INSTR", "STRING, STRING",
       [](Call& call) { return withMatches(call, Type::Int, locateMatch); }},
      {"STR_TO_MAP", "STRING [, STRING [, STRING]]", bindTextToMap},
  };
  return table;
}

}  // namespace weir::sql
