#pragma once

// What the definition of a function works with.

#include <cstddef>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>

#include "sql/eval/routine.h"
#include "sql/functions/functions.h"

namespace weir::sql {

/// A call while it is being checked. A function's definition converts the arguments, and ends in
/// `make`.
class Call {
 public:
  Call(std::string_view function, Expressions operands, const CallSite& where);

  std::size_t size() const { return arguments.size(); }
  const Type& type(std::size_t index) const { return arguments[index]->type; }
  /// Where that argument stands, or else the call.
  const Span& spanOf(std::size_t index) const;
  /// Null unless that argument is there, is a constant and is not NULL.
  const Value* constant(std::size_t index) const;
  /// Which of the words that argument is. Throws `Mistake` if it is none.
  std::size_t keyword(std::size_t index, std::span<const std::string_view> words) const;
  std::size_t keyword(std::size_t index, std::initializer_list<std::string_view> words) const {
    return keyword(index, std::span(words.begin(), words.size()));
  }

  /// The session's zone, on which the result then depends.
  const Zone& zone();

  /// Casts an argument. Throws `Mistake` if it is a literal that spells no such value.
  void convert(std::size_t index, const Type& type);
  /// Converts every `step`th argument from `first` on to their common type, and returns that.
  Type unify(std::size_t first = 0, std::size_t step = 1);

  /// Another call in the same place.
  ExpressionPtr nested(std::string_view function, Expressions operands) const {
    return callFunction(function, std::move(operands), site);
  }
  ExpressionPtr null(const Type& type) const { return constantOf({}, type, site.span); }

  /// The finished call, or its value if that is known already.
  ExpressionPtr make(Type type, Routine routine);
  /// Likewise, for a function that is NULL if any argument is.
  ExpressionPtr strict(Type type, Routine::Scalar scalar);
  /// Likewise, for one that is given NULLs too.
  ExpressionPtr eager(Type type, Routine::Scalar scalar);

  /// Throws a `Mistake` that names the types of the arguments.
  [[noreturn]] void refuse(const std::string& fix) const;

  std::string name;
  Expressions arguments;
  const CallSite& site;
  bool isVolatile = false;
  bool mayFail = false;

 private:
  bool usesZone_ = false;
};

/// One line of a table of functions. A function with several forms has a line for each.
struct Function {
  using Binder = ExpressionPtr (*)(Call& call);
  using Scalar = void (*)(Arguments arguments, Value& result);
  enum Risk : bool { Safe, MayFail };

  /// For a function whose type or routine depends on its arguments.
  constexpr Function(std::string_view spellings, std::string_view takes, Binder binder)
      : names(spellings), parameters(takes), bind(binder) {}
  /// For one that is NULL if any argument is. A string that it gives has no greatest length.
  constexpr Function(std::string_view spellings, std::string_view takes, Type::Kind gives,
                     Scalar scalar, Risk risk = Safe)
      : names(spellings), parameters(takes), compute(scalar), result(gives), mayFail(risk) {}

  /// Its name and then its synonyms, with bars between them.
  std::string_view names;
  /// Such as "STRING|BYTES, INT [, DOUBLE, ...]". See signature.h.
  std::string_view parameters;
  Binder bind = nullptr;
  Scalar compute = nullptr;
  Type::Kind result = Type::Null;
  bool mayFail = false;
};

using FunctionTable = std::span<const Function>;

/// No function makes a string or a collection of more bytes.
constexpr std::size_t resultBytesMax = std::size_t{64} << 20;
/// Throws `Failure` if that is more.
void checkResultSize(Int128 bytes);

inline void appendChecked(std::string_view part, std::string& text) {
  if (text.size() + part.size() > resultBytesMax) checkResultSize(text.size() + part.size());
  text += part;
}

/// Makes the value an empty string, to append to.
inline std::string& emptyText(Value& value) {
  std::string& text = value.editText();
  text.clear();
  return text;
}

/// Throws a `Failure` that says that the result does not fit that type.
[[noreturn]] void overflow(std::string_view type);
[[noreturn]] void overflow(Type::Kind kind, int precision = 0, int scale = 0);

/// Whether an integer type of so many bits has the value.
inline bool fitsBits(std::int64_t value, int bits) {
  return bits >= 64 || static_cast<std::uint64_t>((value >> (bits - 1)) + 1) <= 1;
}

/// The DECIMAL that holds every value of a DECIMAL or integer type.
Type asDecimal(const Type& type);

}  // namespace weir::sql
