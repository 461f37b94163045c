#pragma once

// What the checker knows as it goes: of the whole program, of a composite, and of a block.

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "compiler/check/library.h"
#include "compiler/operator_spec.h"
#include "compiler/options.h"
#include "compiler/program.h"
#include "compiler/syntax/tree.h"

namespace weir::compiler {

/// One use of a composite.
struct Instance {
  /// What is given for a parameter. It is checked at each use, where the stream's attributes are
  /// known, but its other names mean what they do where it is written.
  struct Argument {
    const syntax::Formal* formal = nullptr;
    const syntax::Setting* setting = nullptr;
    bool isDefault = false;
  };

  struct Stream {
    /// Null for one of the composite's inputs.
    const syntax::Invoke* producer = nullptr;
    std::size_t port = 0;
    const Type* type = nullptr;
    bool resolving = false;
    /// What the producer turned out to be.
    std::optional<std::size_t> invocation;
    Instance* child = nullptr;
  };

  const syntax::Composite* composite = nullptr;
  const syntax::File* file = nullptr;
  /// Both null for the main composite.
  Instance* parent = nullptr;
  const syntax::Invoke* invoke = nullptr;
  /// "Outer.Inner."
  std::string prefix;
  std::map<std::string, Argument> arguments;
  std::map<std::string, Stream> streams;
  /// Null while one is being worked out.
  std::map<const syntax::TypeDefinition*, const Type*> types;
  /// By input, if the instance is a parallel region.
  std::vector<Routing> entrances;
};

struct Environment {
  std::deque<Source>& sources;
  Types& types;
  std::deque<Function>& functions;
  /// The C++ primitive operators that have been met.
  std::deque<OperatorSpec>& primitives;
  Diagnostics& diagnostics;
  const CompileOptions& options;
  Library library{sources, options.models, diagnostics};
  Program program;

  /// Holds the types at the top of files.
  Instance global;
  /// For static types, which need no invocation.
  std::map<const syntax::Composite*, Instance> statics;
  std::map<const syntax::Function*, Function*> signatures;
  /// The program's own functions, once for each call.
  std::vector<Definition> called;
  /// What operators' specifications say in text, once it has been read.
  std::map<std::string, std::vector<const Type*>> parameterTypes;
  std::map<const OperatorSpec*, std::pair<syntax::File, std::vector<const Function*>>>
      outputFunctions;
  int nextId = 0;

  int depth = 0;
  std::size_t steps = 0;
};

/// Ends the check if parameters and definitions expand too deeply, or to too much.
class Step {
 public:
  Step(Environment& environment, const Position& position);
  Step(const Step&) = delete;
  Step& operator=(const Step&) = delete;
  ~Step() { --environment_.depth; }

 private:
  Environment& environment_;
};

struct Scope {
  /// What the code is part of.
  enum class Part { Other, Setting, Tuples, OnTuple, OnPunct, OnProcess };

  Environment* environment = nullptr;
  const syntax::File* file = nullptr;
  Instance* instance = nullptr;
  /// The invocation in which the code is written.
  const syntax::Invoke* invoke = nullptr;
  /// The primitive operator that runs it. An argument of a composite is written elsewhere.
  Invocation* invocation = nullptr;
  bool isArgument = false;
  Part part = Part::Other;
  /// The only input that it may read.
  std::optional<std::size_t> port;
  /// The input that a bare name means, where several have such an attribute.
  std::optional<std::size_t> preferredPort;
  /// Set where they may be called.
  const std::vector<const Function*>* outputFunctions = nullptr;
  const Function* function = nullptr;
  bool inLoop = false;

  const Scope* outer = nullptr;
  std::map<std::string, std::shared_ptr<const Variable>> variables;
  std::map<std::string, const Type*> localTypes;
  /// Of the attribute that a C++ operator assigns. It settles a function such as `<any T> T f()`.
  const Type* assigned = nullptr;

  /// A scope within this one, which must outlive it.
  Scope inner() const;
  static Scope of(Environment& environment, Instance& instance,
                  const syntax::Invoke* invoke = nullptr);

  Types& types() const { return environment->types; }
  const Type* type(Type::Kind kind) const { return types().get(kind); }
  Library& library() const { return environment->library; }
  bool hasTuples() const { return part == Part::Tuples || part == Part::OnTuple; }

  void error(const Position& position, std::string message, std::string fix = {}) const {
    environment->diagnostics.error(position, std::move(message), std::move(fix));
  }
  /// Reports an error, and gives an expression that causes no more.
  ExpressionPtr wrong(const Position& position, std::string message, std::string fix = {}) const;
  ExpressionPtr wrong() const;
};

/// What stands for a composite's parameter, and the scope in which to read it.
struct Substitute {
  const syntax::Formal* formal = nullptr;
  const syntax::Setting* setting = nullptr;
  Scope scope;
};

/// Empty if the name is no parameter of the composite.
std::optional<Substitute> substituteFor(const syntax::Name& name, const Scope& scope);

/// Calls `visit(expr, scope)` for each value, with parameters that stand alone replaced by theirs.
void forEachSubstituted(const std::vector<syntax::Expr>& values, const Scope& scope,
                        const std::function<void(const syntax::Expr&, const Scope&)>& visit);

/// What the name is, if a toolkit declares it but Weir cannot build it. Otherwise null.
const std::string* findUnsupported(const syntax::Name& name, const Scope& scope);

/// Follows parameters of mode `operator` or `function` to the name that they stand for.
std::pair<syntax::Name, Scope> followName(const syntax::Name& name, const Scope& scope);

}  // namespace weir::compiler
