// The functions that join, pad and rewrite strings.

#include <algorithm>

#include "sql/functions/characters.h"
#include "sql/functions/tables.h"
#include "sql/functions/text/search.h"

namespace weir::sql {
namespace {

/// Its length is the sum of theirs, and is fixed if all theirs are.
Type joinedType(const Call& call) {
  const bool isText = call.type(0).isString();
  std::int64_t length = 0;
  bool isFixed = true;
  for (const ExpressionPtr& part : call.arguments) {
    length += part->type.precision;
    isFixed &= part->type.is(Type::Char) || part->type.is(Type::Binary);
  }
  if (isFixed && length < Type::lengthMax)
    return {isText ? Type::Char : Type::Binary, static_cast<int>(length)};
  return {isText ? Type::VarChar : Type::VarBinary,
          static_cast<int>(std::min<std::int64_t>(length, Type::lengthMax))};
}

ExpressionPtr bindConcat(Call& call) {
  return call.strict(joinedType(call), [](Arguments arguments, Value& result) {
    std::string& text = emptyText(result);
    for (const Value* const part : arguments.all()) appendChecked(part->text(), text);
  });
}

ExpressionPtr bindConcatOperator(Call& call) {
  const bool hasArray = call.type(0).is(Type::Array) || call.type(1).is(Type::Array);
  return call.nested(hasArray ? "ARRAY_CONCAT" : "CONCAT", call.arguments);
}

ExpressionPtr bindConcatWithSeparator(Call& call) {
  return call.eager(Type::string(), [](Arguments arguments, Value& result) {
    if (arguments[0].isNull()) return result.setNull();
    std::string& text = emptyText(result);
    std::string_view separator;
    for (const Value* const part : arguments.all().subspan(1)) {
      if (part->isNull()) continue;
      appendChecked(part->text(), text += separator);
      separator = arguments.text(0);
    }
  });
}

void appendRepeated(std::string_view part, std::int64_t count, std::string& text) {
  if (part.empty() || count <= 0) return;
  checkResultSize(Int128{count} * part.size() + text.size());
  for (; count > 0; --count) text += part;
}

void repeat(Arguments arguments, Value& result) {
  appendRepeated(arguments.text(0), arguments.integer(1), emptyText(result));
}

template <bool InFront>
void pad(Arguments arguments, Value& result) {
  const std::int64_t length = arguments.integer(1);
  const std::string_view kept = firstCharacters(arguments.text(0), length),
                         filler = arguments.text(2);
  if (length < 0 || filler.empty()) return result.setNull();
  const auto missing = length - static_cast<std::int64_t>(characterCount(kept));
  const auto period = static_cast<std::int64_t>(characterCount(filler));
  std::string& text = emptyText(result);
  if (!InFront) text += kept;
  appendRepeated(filler, missing / period, text);
  text += firstCharacters(filler, missing % period);
  if (InFront) text += kept;
}

void replaceParts(Arguments arguments, Value& result) {
  std::string_view rest = arguments.text(0);
  const std::string_view part = arguments.text(1), replacement = arguments.text(2);
  std::string& text = emptyText(result);
  if (part.empty()) {
    for (text = replacement; !rest.empty();)
      appendChecked(replacement, text += takeCharacter(rest));
  } else if (part.size() == 1 && replacement.size() <= 1) {
    // A byte may be frequent, so this takes no branch for each.
    text.resize(rest.size());
    char* next = text.data();
    const char from = part[0], to = replacement.empty() ? from : replacement[0];
    const bool keeps = !replacement.empty();
    for (const char c : rest) {
      *next = c == from ? to : c;
      next += static_cast<int>(keeps) | static_cast<int>(c != from);
    }
    text.resize(next - text.data());
  } else {
    for (std::size_t found = 0; (found = findPart(rest, part)) != notFound;) {
      appendChecked(replacement, text += rest.substr(0, found));
      rest.remove_prefix(found + part.size());
    }
    text += rest;
  }
}

void overlay(Arguments arguments, Value& result) {
  const std::string_view whole = arguments.text(0), part = arguments.text(1);
  const std::int64_t from = arguments.integer(2);
  if (from < 1 || from - 1 > static_cast<std::int64_t>(characterCount(whole)))
    return result.setText(whole);
  const std::string_view before = firstCharacters(whole, from - 1);
  const std::int64_t count =
      arguments.integerOr(3, static_cast<std::int64_t>(characterCount(part)));
  std::string& text = emptyText(result);
  appendChecked(part, text += before);
  text += afterCharacters(whole.substr(before.size()), count);
}

ExpressionPtr bindTranslate(Call& call) {
  return call.eager(Type::string(), [](Arguments arguments, Value& result) {
    if (arguments[0].isNull()) return result.setNull();
    const std::string_view from = arguments[1].isNull() ? "" : arguments.text(1);
    const std::string_view to = arguments[2].isNull() ? "" : arguments.text(2);
    std::string& text = emptyText(result);
    for (std::string_view rest = arguments.text(0); !rest.empty();) {
      std::string_view character = takeCharacter(rest);
      if (const std::size_t found = findPart(from, character); found != notFound) {
        const auto index = static_cast<std::int64_t>(characterCount(from.substr(0, found)));
        character = firstCharacters(afterCharacters(to, index), 1);
      }
      appendChecked(character, text);
    }
  });
}

void reverseText(Arguments arguments, Value& result) {
  std::string_view rest = arguments.text(0);
  std::string& text = result.editText();
  text.resize(rest.size());
  while (!rest.empty()) {
    const std::string_view character = takeCharacter(rest);
    std::ranges::copy(character, text.begin() + std::ssize(rest));
  }
}

ExpressionPtr bindElt(Call& call) {
  return call.eager(call.unify(1), [](Arguments arguments, Value& result) {
    const std::int64_t index = arguments[0].isNull() ? 0 : arguments.integer(0);
    if (index < 1 || index >= std::ssize(arguments)) return result.setNull();
    result = arguments[index];
  });
}

}  // namespace

FunctionTable editingFunctions() {
  static constexpr Function table[] = {
      {"CONCAT", "STRING, ...", bindConcat},
      {"CONCAT", "BYTES, ...", bindConcat},
      {"||", "STRING|BYTES|ARRAY, STRING|BYTES|ARRAY", bindConcatOperator},
      {"CONCAT_WS", "STRING, ...", bindConcatWithSeparator},
      {"REPEAT", "STRING, INT", Type::VarChar, repeat},
      {"LPAD", "STRING, INT, STRING", Type::VarChar, pad<true>},
      {"RPAD", "STRING, INT, STRING", Type::VarChar, pad<false>},
      {"REPLACE", "STRING, STRING, STRING", Type::VarChar, replaceParts},
      {"OVERLAY", "STRING, STRING, INT [, INT]", Type::VarChar, overlay},
      {"TRANSLATE|TRANSLATE3", "STRING, STRING, STRING", bindTranslate},
      {"REVERSE", "STRING", Type::VarChar, reverseText},
      {"ELT", "INT, STRING|BYTES, ...", bindElt},
  };
  return table;
}

}  // namespace weir::sql
