// The functions that find or take a part of a string.

#include <algorithm>
#include <limits>

#include "io/text/ascii.h"
#include "sql/functions/characters.h"
#include "sql/functions/tables.h"
#include "sql/functions/text/search.h"

namespace weir::sql {
namespace {

constexpr std::int64_t allCharacters = std::numeric_limits<std::int64_t>::max();

std::int64_t lengthOf(std::string_view text) {
  return static_cast<std::int64_t>(characterCount(text));
}

ExpressionPtr bindLength(Call& call) {
  return call.make(Type::Int, unaryRoutine([](const Value& text, Value& result) {
                     result.setInteger(lengthOf(text.text()));
                   }));
}

void countBytes(Arguments arguments, Value& result) {
  result.setInteger(std::ssize(arguments.text(0)));
}

/// How many characters come before a position, which counts from the end if it is negative.
std::int64_t countBefore(std::int64_t position, std::int64_t length) {
  if (position >= 0) return std::max<std::int64_t>(position - 1, 0);
  return position < -length ? length : length + position;
}

void substring(Arguments arguments, Value& result) {
  const std::string_view text = arguments.text(0);
  const std::int64_t from = arguments.integer(1), count = arguments.integerOr(2, allCharacters);
  if (count < 0) return result.setNull();
  const std::int64_t skipped = countBefore(from, from < 0 ? lengthOf(text) : 0);
  result.setText(firstCharacters(afterCharacters(text, skipped), count));
}

void subbytes(Arguments arguments, Value& result) {
  const std::string_view bytes = arguments.text(0);
  const std::int64_t size = std::ssize(bytes), count = arguments.integerOr(2, size);
  if (count < 0) return result.setNull();
  result.setText(bytes.substr(std::min(countBefore(arguments.integer(1), size), size), count));
}

void leftmost(Arguments arguments, Value& result) {
  result.setText(firstCharacters(arguments.text(0), arguments.integer(1)));
}

void rightmost(Arguments arguments, Value& result) {
  const std::int64_t count = std::max<std::int64_t>(arguments.integer(1), 0);
  result.setText(afterCharacters(arguments.text(0), lengthOf(arguments.text(0)) - count));
}

void locate(Arguments arguments, Value& result) {
  const std::string_view part = arguments.text(0), text = arguments.text(1);
  if (part.empty()) return result.setInteger(1);
  const std::int64_t skipped = std::max<std::int64_t>(arguments.integerOr(2, 1), 1) - 1;
  const std::size_t found = findPart(text, part, firstCharacters(text, skipped).size());
  result.setInteger(found == notFound ? 0 : lengthOf(text.substr(0, found)) + 1);
}

/// A negative start counts from the end, and the search then runs backward.
void findOccurrence(Arguments arguments, Value& result) {
  const std::string_view text = arguments.text(0), part = arguments.text(1);
  const std::int64_t start = arguments.integerOr(2, 1), wanted = arguments.integerOr(3, 1);
  if (wanted < 1) throw Failure("occurrences count from 1");
  std::size_t found = notFound;
  if (start > 0) {
    found = findPart(text, part, firstCharacters(text, start - 1).size());
    for (std::int64_t i = 1; i < wanted && found != notFound; ++i)
      found = findPart(text, part, found + 1);
  } else if (start < 0) {
    found = firstCharacters(text, lengthOf(text) + start + 1).rfind(part);
    for (std::int64_t i = 1; i < wanted && found != notFound; ++i)
      found = found == 0 ? notFound : text.rfind(part, found - 1);
  }
  result.setInteger(found == notFound ? 0 : lengthOf(text.substr(0, found)) + 1);
}

void startsWith(Arguments arguments, Value& result) {
  result.setBoolean(arguments.text(0).starts_with(arguments.text(1)));
}
void endsWith(Arguments arguments, Value& result) {
  result.setBoolean(arguments.text(0).ends_with(arguments.text(1)));
}

enum Ends : std::uint8_t { BothEnds, Leading, Trailing };

std::string_view without(std::string_view characters, Ends ends, std::string_view text) {
  const auto isListed = [=](std::string_view character) {
    return findPart(characters, character) != notFound;
  };
  for (std::string_view rest = text; ends != Trailing && !rest.empty(); text = rest)
    if (!isListed(takeCharacter(rest))) break;
  while (ends != Leading && !text.empty()) {
    std::size_t last = text.size() - 1;
    while (last > 0 && continuesCharacter(text[last])) --last;
    if (!isListed(text.substr(last))) break;
    text = text.substr(0, last);
  }
  return text;
}

template <Ends Which>
void trim(Arguments arguments, Value& result) {
  result.setText(without(arguments.textOr(1, " "), Which, arguments.text(0)));
}

ExpressionPtr bindTrim(Call& call) {
  const auto ends = static_cast<Ends>(call.keyword(0, {"BOTH", "LEADING", "TRAILING"}));
  return call.strict({Type::VarChar, call.type(2).precision},
                     [ends](Arguments arguments, Value& result) {
                       result.setText(without(arguments.text(1), ends, arguments.text(2)));
                     });
}

void setField(std::string_view text, std::string_view separator, std::int64_t index,
              Value& result) {
  if (text.empty() || index < 0) return result.setNull();
  if (separator.empty()) {
    // White space then parts the fields.
    for (;; --index) {
      const std::string_view word = consumeWhile(text, [](char c) { return !isSpace(c); });
      if (index == 0) return result.setText(word);
      if (text.empty()) return result.setNull();
      text.remove_prefix(1);
    }
  }
  if (separator.size() == 1) {
    // Fields are short, so one plain pass beats a search for each.
    const char *next = text.data(), *const end = next + text.size();
    for (const char mark = separator[0]; index > 0 && next != end; ++next) index -= *next == mark;
    text = {next, end};
  }
  for (; index > 0; --index) {
    const std::size_t found = findPart(text, separator);
    if (found == notFound) return result.setNull();
    text.remove_prefix(found + separator.size());
  }
  result.setText(text.substr(0, findPart(text, separator)));
}

void splitIndex(Arguments arguments, Value& result) {
  setField(arguments.text(0), arguments.text(1), arguments.integer(2), result);
}

ExpressionPtr bindSplitIndexByCode(Call& call) {
  const Expressions& given = call.arguments;
  return call.nested(call.name, {given[0], call.nested("CHR", {given[1]}), given[2]});
}

void split(Arguments arguments, Value& result) {
  std::string_view text = arguments.text(0);
  const std::string_view separator = arguments.text(1);
  Value::Items& parts = result.editItems();
  std::size_t count = 0;
  for (bool more = !text.empty(); more; ++count) {
    if (count == parts.size()) parts.emplace_back();
    if (separator.empty()) {
      parts[count].setText(takeCharacter(text));
      more = !text.empty();
    } else {
      const std::size_t found = findPart(text, separator);
      parts[count].setText(text.substr(0, found));
      more = found != notFound;
      if (more) text.remove_prefix(found + separator.size());
    }
  }
  parts.resize(count);
}

}  // namespace

FunctionTable slicingFunctions() {
  static constexpr Function table[] = {
      {"CHAR_LENGTH|CHARACTER_LENGTH|LENGTH", "STRING", bindLength},
      {"OCTET_LENGTH", "STRING|BYTES", Type::Int, countBytes},
      {"SUBSTRING|SUBSTR", "STRING, INT [, INT]", Type::VarChar, substring},
      {"SUBSTRING|SUBSTR", "BYTES, INT [, INT]", Type::VarBinary, subbytes},
      {"LEFT", "STRING, INT", Type::VarChar, leftmost},
      {"RIGHT", "STRING, INT", Type::VarChar, rightmost},
      {"POSITION|LOCATE", "STRING, STRING [, INT]", Type::Int, locate},
      {"INSTR", "STRING, STRING [, INT [, INT]]", Type::Int, findOccurrence},
      {"STARTSWITH|STARTS_WITH", "STRING|BYTES, STRING|BYTES", Type::Boolean, startsWith},
      {"ENDSWITH|ENDS_WITH", "STRING|BYTES, STRING|BYTES", Type::Boolean, endsWith},
      {"TRIM", "STRING, STRING, STRING", bindTrim},
      {"BTRIM|TRIM", "STRING [, STRING]", Type::VarChar, trim<BothEnds>},
      {"LTRIM", "STRING [, STRING]", Type::VarChar, trim<Leading>},
      {"RTRIM", "STRING [, STRING]", Type::VarChar, trim<Trailing>},
      {"SPLIT_INDEX", "STRING, STRING, INT", Type::VarChar, splitIndex},
      {"SPLIT_INDEX", "STRING, INT, INT", bindSplitIndexByCode},
      {"SPLIT", "STRING, STRING",
       [](Call& call) { return call.strict(Type::arrayOf(Type::string()), split); }},
  };
  return table;
}

}  // namespace weir::sql
