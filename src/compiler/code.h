#pragma once

// Expressions, statements and functions once they are checked: every name is resolved, every
// composite parameter replaced, and every conversion spelled out.

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "compiler/source.h"
#include "compiler/type.h"

namespace weir::compiler {

struct Expression;
struct Function;
struct NativeFunction;
struct Statement;
using ExpressionPtr = std::shared_ptr<const Expression>;

struct Variable {
  std::string name;
  const Type* type = nullptr;
  bool isMutable = false;
  /// It belongs to a `state` clause.
  bool isState = false;
  /// Tells apart variables of one name.
  int id = 0;
  /// Null for the default value.

  ExpressionPtr initial;
};

/// A boolean, integer or enumerator is held in 64 bits, with its sign extended.
using KnownValue = std::variant<std::int64_t, double, std::string>;

struct Expression {
  enum class Kind {
    Literal,         ///< `constant`
    Default,         ///< The type's default value, or null.
    Word,            ///< `text` is one of the words that an operator's parameter takes.
    Variable,        ///< `variable`
    Input,           ///< The tuple in hand at input `port`, or the one `history` before it.
    Attribute,       ///< `text` of the operand.
    Index,           ///< value, subscript
    Slice,           ///< value, from, to. Either of these may be null.
    Unary,           ///< `text` is the operator. "++" and "--" come before their operand.
    Postfix,         ///< "++", "--", "!" or "??"
    Binary,          ///< Also "in" and "?:".
    Each,            ///< An operator on each element of one collection or, as ".+", of two.
    Assign,          ///< "=", "+=" and so on.
    Conditional,     ///< condition, if true, if false
    Cast,            ///< To `type`.
    Elements,        ///< A list, set or tuple; or a map's keys and values in turn.
    Call,            ///< `function`
    OutputFunction,  ///< `text` names one of the operator's, as "Max".
    Intrinsic,       ///< `text` names a function that the compiler itself provides.
  };

  Kind kind = Kind::Default;
  const Type* type = nullptr;
  Position position;
  std::string text;
  std::vector<ExpressionPtr> operands;
  /// Its value, if that is known at compile time and is a boolean, number, enum or rstring.
  std::optional<KnownValue> constant;
  std::shared_ptr<const Variable> variable;
  const Function* function = nullptr;
  std::size_t port = 0, history = 0;

  /// Calls `visit` for it and every expression within it, outermost first.
  void forEach(const std::function<void(const Expression&)>& visit) const;
  bool any(const std::function<bool(const Expression&)>& test) const;

  /// Whether it reads a tuple of that input port, or with no port of any.
  bool readsInput(std::optional<std::size_t> input = {}) const;
  bool hasOutputFunction() const;
  /// Whether it changes nothing, and gives the same for the same tuples, on any thread.
  bool isPure() const;
  /// Whether it, apart from its operands, changes that operand; and anything at all.
  bool changes(std::size_t operand) const;
  bool hasEffect() const;
  /// Whether it returns all the mutable state variables to their first values.
  bool clearsState() const { return kind == Kind::Intrinsic && text == "clearKey"; }
  /// The whole of which it is an attribute or element.
  const Expression& root() const;

  std::optional<std::int64_t> integer() const;
  std::optional<double> number() const;
  std::optional<std::string> string() const;
};

struct Statement {
  enum class Kind { Block, Declare, Evaluate, If, While, For, Break, Continue, Return };

  Kind kind = Kind::Block;
  Position position;
  /// The condition, the collection, or the value. Null where a declaration gives none.
  ExpressionPtr expression;
  /// What `Declare` or `For` declares.
  std::shared_ptr<const Variable> variable;
  /// A block's statements; a loop's body; or an `If`'s one or two branches.
  std::vector<Statement> body;

  void forEachExpression(const std::function<void(const Expression&)>& visit) const;
  bool any(const std::function<bool(const Expression&)>& test) const;
};

/// A function of the program, a built-in one, or an operator's output function.
struct Function {
  struct TypeVariable {
    /// Such as "any" or "numeric".
    std::string constraint, name;
  };

  std::string space, name;
  Position position;
  std::vector<TypeVariable> typeVariables;
  std::vector<std::shared_ptr<const Variable>> parameters;
  const Type* result = nullptr;
  /// It has an effect other than on its arguments, or its result varies from call to call.
  bool isStateful = false;
  /// It takes the operator's `spl::Context` first. Every function of a program or toolkit does.
  bool needsContext = false;
  /// It writes to standard output.
  bool prints = false;
  std::optional<Statement> body;
  /// Set if a toolkit has it in C++.
  std::shared_ptr<const NativeFunction> native;
  int id = 0;
};

}  // namespace weir::compiler
