#pragma once

// A program as it is written.

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "compiler/diagnostics.h"
#include "compiler/source.h"

namespace weir::compiler::syntax {

struct Expr;

/// `text`, or `space::text`.
struct Name {
  std::string text;
  Position position;
  std::string space;

  std::string full() const { return space.empty() ? text : space + "::" + text; }
};

struct TypeExpr {
  enum class Kind {
    Keyword,     ///< `name`, with any `parts`, `bound` and, as enumerators, `names`.
    Named,       ///< `name`, or with one of `names` a static type of that composite.
    Attributes,  ///< A tuple of `parts` and `names`.
    Extension,   ///< The attributes of all `parts`.
  };

  Kind kind = Kind::Keyword;
  Name name;
  std::vector<TypeExpr> parts;
  std::vector<Name> names;
  std::shared_ptr<const Expr> bound;
};

struct Expr {
  enum class Kind {
    Omitted,  ///< An end of a slice.
    Number,
    String,   ///< `text` has its bytes, and `space` its suffix.
    Keyword,  ///< true, false or null.
    Name,
    Member,
    Index,
    Slice,
    Call,  ///< The callee, then the arguments.
    Unary,
    Postfix,
    Binary,
    Assign,
    Conditional,
    Cast,
    List,
    Braces,
    Mapping,  ///< `key : value`, within braces.
  };

  Kind kind = Kind::Omitted;
  /// Of its operator or name.
  Position position;
  std::string text, space;
  std::vector<Expr> operands;
  std::shared_ptr<const TypeExpr> type;
  /// Of the tree below it.
  int depth = 0;
  bool parenthesized = false;

  bool isBareName() const { return kind == Kind::Name && space.empty(); }
  Name name() const { return {text, position, space}; }
};

struct TypeDefinition {
  Name name;
  TypeExpr type;
};

/// A variable, or a function's parameter.
struct Declaration {
  Name name;
  std::shared_ptr<const TypeExpr> type;
  bool isMutable = false;
  std::optional<Expr> value;
};

struct Stmt {
  enum class Kind { Block, Declare, DefineType, Evaluate, If, While, For, Break, Continue, Return };

  Kind kind = Kind::Block;
  Position position;
  std::optional<Expr> expression;
  std::vector<Declaration> declarations;
  std::optional<TypeDefinition> definition;
  std::vector<Stmt> body;
};

/// `name : values;`, or `name : type;`
struct Setting {
  Name name;
  std::vector<Expr> values;
  std::optional<TypeExpr> type;
};

struct Annotation {
  Name name;
  /// Each has one value.
  std::vector<Setting> settings;
};

struct Handler {
  /// onTuple, onPunct or onProcess.
  Name event;
  Name port;
  Stmt body;
};

struct Port {
  /// An output has one, and an input one or more.
  std::vector<Name> streams;
  std::optional<TypeExpr> type;
  std::optional<Name> alias;

  bool answersTo(const std::string& word) const;
  const Name& name() const { return alias ? *alias : streams.front(); }
};

/// The port that has this alias, or else the first that has this stream.
std::optional<std::size_t> findPort(const std::vector<Port>& ports, const std::string& word);

struct Invoke {
  std::vector<Annotation> annotations;
  /// Its alias, or else its first output.
  Name name;
  Name callee;
  std::vector<Port> inputs, outputs;
  std::vector<Declaration> state;
  std::vector<Handler> handlers;
  std::vector<Setting> windows, parameters, assignments, configs;
};

struct Formal {
  /// attribute, expression, function, operator or type.
  std::string mode;
  std::optional<TypeExpr> type;
  /// Its name, and its default if it has one.
  Setting setting;
};

struct Composite {
  Name name;
  std::vector<Annotation> annotations;
  std::vector<Port> inputs, outputs;
  std::vector<Formal> formals;
  std::vector<TypeDefinition> types;
  std::vector<Invoke> graph;
  std::vector<Setting> configs;
};

struct Function {
  Name name;
  std::vector<std::string> modifiers;
  /// Of a prototype: each constraint, then its variable.
  std::vector<std::pair<std::string, std::string>> typeVariables;
  TypeExpr result;
  std::vector<Declaration> parameters;
  std::optional<Stmt> body;
};

struct File {
  const Source* source = nullptr;
  std::string space;
  /// The text of a wildcard is "*".
  std::vector<Name> uses;
  std::vector<TypeDefinition> types;
  std::vector<Function> functions;
  std::vector<Composite> composites;
  /// Its syntax errors. If there are any, the rest may lack parts.
  Diagnostics diagnostics;
};

}  // namespace weir::compiler::syntax
