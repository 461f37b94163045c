// Finds the overload that a call means.

#include <algorithm>
#include <cctype>
#include <set>

#include "compiler/check/conversions.h"
#include "compiler/check/expressions.h"
#include "compiler/check/functions.h"
#include "compiler/native/models.h"
#include "compiler/operator_code.h"
#include "compiler/operator_spec.h"

namespace weir::compiler {
namespace {

using Kind = Type::Kind;
using syntax::Expr;

bool satisfies(const std::string& constraint, const Type& type) {
  if (constraint == "numeric") return type.isNumber();
  if (constraint == "integral") return type.isInteger();
  if (constraint == "float" || constraint == "floatingpoint") return type.isFloat();
  if (constraint == "ordered") return type.isOrdered();
  if (constraint == "primitive") return type.isPrimitive();
  if (constraint == "string") return type.isString();
  if (constraint == "collection") return type.isCollection();
  if (constraint == "composite") return type.isCollection() || type.is(Kind::Tuple);
  return constraint == "any" || type.text.starts_with(constraint);
}

/// What each type variable stands for in one call.
class Bindings {
 public:
  explicit Bindings(Types& types) : types_(types) {}

  /// The first argument that says anything of a variable settles it.
  void learn(const Type* pattern, const Type* actual, bool isWhole) {
    if (pattern->is(Kind::Variable) && isComplete(actual)) {
      // A result may be larger than the argument.
      bound_.try_emplace(pattern->text,
                         isWhole ? types_.get(actual->kind, actual->parts, actual->names) : actual);
    } else if (pattern->kind == actual->kind && pattern->parts.size() == actual->parts.size()) {
      for (std::size_t i = 0; i < pattern->parts.size(); ++i)
        learn(pattern->parts[i], actual->parts[i], false);
    } else if (pattern->is(Kind::Optional)) {
      learn(pattern->parts[0], actual, isWhole);
    }
  }

  bool meet(const std::vector<Function::TypeVariable>& variables) const {
    return std::all_of(variables.begin(), variables.end(), [&](const auto& variable) {
      return bound_.contains(variable.name) &&
             satisfies(variable.constraint, *bound_.at(variable.name));
    });
  }

  const Type* apply(const Type* pattern) const {
    if (pattern->is(Kind::Variable)) return bound_.at(pattern->text);
    if (bound_.empty() || pattern->parts.empty()) return pattern;
    std::vector<const Type*> parts = pattern->parts;
    for (const Type*& part : parts) part = apply(part);
    if (pattern->is(Kind::Optional) && parts[0]->is(Kind::Optional)) return parts[0];
    return types_.get(pattern->kind, std::move(parts), pattern->names, pattern->bound);
  }

 private:
  Types& types_;
  std::map<std::string, const Type*> bound_;
};

struct Match {
  const Function* function = nullptr;
  const Type* result = nullptr;
  std::vector<ExpressionPtr> arguments;
  /// The least wins: fewer conversions, then the program's own function, then fewer variables.
  std::tuple<int, bool, int> cost;
};

std::optional<Match> match(const Function& function, const std::vector<ExpressionPtr>& arguments,
                           const Scope& scope) {
  if (function.parameters.size() != arguments.size()) return std::nullopt;
  Bindings bindings(scope.types());
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    bindings.learn(function.parameters[i]->type, arguments[i]->type, true);
  }
  if (scope.assigned != nullptr) bindings.learn(function.result, scope.assigned, true);
  if (!bindings.meet(function.typeVariables)) return std::nullopt;

  Match result{&function, bindings.apply(function.result)};
  auto& [conversions, isBuiltin, generality] = result.cost;
  isBuiltin = function.position.source->toolkitFolder.empty();
  for (const auto& variable : function.typeVariables)
    generality += variable.constraint == "any" ? 2 : 1;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const Variable& parameter = *function.parameters[i];
    const Type *wanted = bindings.apply(parameter.type), *given = arguments[i]->type;
    generality += parameter.type->is(Kind::Variable) ? 2 : 0;
    const bool sameButBound =
        wanted->bound == 0 && wanted == scope.types().get(given->kind, given->parts, given->names);
    conversions += wanted != given && !sameButBound;
    if (wanted == given || sameButBound) {
      result.arguments.push_back(arguments[i]);
      continue;
    }
    if (parameter.isMutable) return std::nullopt;
    result.arguments.push_back(tryConvert(arguments[i], wanted, Conversion::Implicit, scope));
    if (result.arguments.back() == nullptr) return std::nullopt;
  }
  return result;
}

std::optional<Match> bestMatch(const std::vector<const Function*>& candidates,
                               const std::vector<ExpressionPtr>& arguments, const Scope& scope) {
  std::optional<Match> best;
  for (const Function* candidate : candidates) {
    std::optional<Match> each = match(*candidate, arguments, scope);
    if (each && (!best || each->cost < best->cost)) best = std::move(each);
  }
  return best;
}

std::string signatureText(const Function& function) {
  std::string text;
  for (const auto& parameter : function.parameters) {
    text += (text.empty() ? "" : ", ") + std::string(parameter->isMutable ? "mutable " : "") +
            parameter->type->text;
  }
  text = '(' + text + ')';
  for (const auto& [constraint, name] : function.typeVariables) {
    if (constraint != "any") text += " with " + constraint + ' ' + name;
  }
  return text;
}

/// The fix, if the name is what other languages call one of SPL's functions.
std::string splNameFor(const syntax::Name& name, const Scope& scope) {
  std::string folded = name.text;
  std::transform(folded.begin(), folded.end(), folded.begin(),
                 [](unsigned char c) { return std::tolower(c); });
  if (folded == "len") return "write size for a collection, and length for a string";
  if (scope.outputFunctions == nullptr || folded.empty()) return {};
  if (folded == "avg" || folded == "mean") folded = "average";
  folded[0] = static_cast<char>(std::toupper(folded[0]));
  for (const Function* function : *scope.outputFunctions) {
    if (function->name == folded && folded != name.text)
      return "did you mean " + quote(folded) + "?";
  }
  return {};
}

ExpressionPtr reportMismatch(const syntax::Name& name,
                             const std::vector<const Function*>& candidates,
                             const std::vector<ExpressionPtr>& arguments, const Scope& scope) {
  constexpr std::size_t shownMax = 6;
  std::string given;
  for (const ExpressionPtr& argument : arguments)
    given += (given.empty() ? "" : ", ") + argument->type->text;
  std::vector<std::string> forms;
  for (const bool sameCount : {true, false}) {
    for (const Function* candidate : candidates) {
      if ((candidate->parameters.size() == arguments.size()) == sameCount &&
          forms.size() < shownMax) {
        forms.push_back(signatureText(*candidate));
      }
    }
  }
  const std::string meant = splNameFor(name, scope);
  return scope.wrong(name.position, quote(name.text) + " does not take (" + given + ")",
                     meant.empty() ? "it takes " + listOf(forms) : meant);
}

bool isUpper(char c) { return c >= 'A' && c <= 'Z'; }

ExpressionPtr reportUnknown(const syntax::Name& name, const Scope& scope) {
  if (const std::string* what = findUnsupported(name, scope)) {
    return scope.wrong(name.position,
                       quote(name.text) + " is " + *what + ", which is not supported");
  }
  std::vector<std::string> others = intrinsicNames();
  if (scope.outputFunctions != nullptr) {
    for (const Function* function : *scope.outputFunctions) others.push_back(function->name);
  }
  constexpr const char* misplaced =
      "an output function belongs in its own operator's output clause, outside any other";
  const bool isMisplaced =
      scope.invocation != nullptr &&
      scope.invocation->spec->outputFunctions.find(' ' + name.text + '(') != std::string::npos;
  std::string fix = isMisplaced ? misplaced : splNameFor(name, scope);
  if (fix.empty()) fix = scope.library().advice(Category::Function, name, *scope.file, others);
  if (fix.empty() && scope.invocation != nullptr && scope.outputFunctions != nullptr &&
      !scope.outputFunctions->empty() && isUpper(name.text[0])) {
    std::set<std::string> own;
    for (const Function* function : *scope.outputFunctions) own.insert(function->name);
    fix = "the output functions of " + scope.invocation->spec->name + " are " +
          join({own.begin(), own.end()});
  }
  if (fix.empty()) {
    fix = isUpper(name.text[0]) ? misplaced : "if it belongs to a toolkit, give its folder with -t";
  }
  return scope.wrong(name.position, "there is no function " + quote(name.full()), fix);
}

void noteSubmissionValue(const Match& call, const Scope& scope) {
  const std::string& callee = call.function->name;
  if (call.function->space != "spl.utility" || !callee.starts_with("getSubmissionTime")) return;
  const auto name = call.arguments[0]->string();
  if (!name) return;
  std::vector<SubmissionValue>& values = scope.environment->program.submissionValues;
  auto known = std::find_if(values.begin(), values.end(),
                            [&](const auto& value) { return value.name == *name; });
  if (known == values.end()) known = values.insert(known, {*name});
  known->required |= call.arguments.size() == 1;
}

std::vector<ExpressionPtr> checkArguments(const Expr& call, const Scope& scope) {
  std::vector<ExpressionPtr> arguments;
  for (std::size_t i = 1; i < call.operands.size(); ++i)
    arguments.push_back(checkLoosely(call.operands[i], scope));
  return arguments;
}

ExpressionPtr makeCall(Expression::Kind kind, Match call, const Position& position,
                       const Scope& scope) {
  for (std::size_t i = 0; i < call.arguments.size(); ++i) {
    if (isWrong(call.arguments[i])) return scope.wrong();
    if (call.function->parameters[i]->isMutable && !checkMutable(*call.arguments[i], scope))
      return scope.wrong();
  }
  noteSubmissionValue(call, scope);
  auto result = std::make_shared<Expression>(kind, call.result, position, call.function->name,
                                             std::move(call.arguments));
  result->function = call.function;
  return result;
}

}  // namespace

ExpressionPtr checkCall(const Expr& expr, const Scope& scope) {
  if (expr.operands[0].kind != Expr::Kind::Name) {
    return scope.wrong(expr.operands[0].position, "this is not a function",
                       "SPL has no methods: write f(x) for x.f()");
  }
  const auto [name, there] = followName(expr.operands[0].name(), scope);
  const std::vector<Definition> definitions =
      scope.library().find(Category::Function, name, *there.file);
  const bool isOwn =
      !definitions.empty() && (definitions[0].function->body || definitions[0].native);
  if (!isOwn && (name.space.empty() || name.space.starts_with("spl.") || name.space == "weir")) {
    if (ExpressionPtr intrinsic = checkIntrinsic(name.text, expr, scope)) return intrinsic;
  }

  std::vector<const Function*> outputFunctions, functions;
  if (scope.outputFunctions != nullptr && name.space.empty()) {
    std::copy_if(scope.outputFunctions->begin(), scope.outputFunctions->end(),
                 std::back_inserter(outputFunctions),
                 [&text = name.text](const Function* function) { return function->name == text; });
  }
  for (const Definition& definition : definitions)
    functions.push_back(&signatureOf(definition, *scope.environment));

  Scope within = scope.inner();
  if (!outputFunctions.empty() && !scope.invocation->spec->primitive)
    within.outputFunctions = nullptr;
  const std::vector<ExpressionPtr> arguments = checkArguments(expr, within);
  if (functions.empty() && outputFunctions.empty()) return reportUnknown(name, there);
  if (std::any_of(arguments.begin(), arguments.end(), isWrong)) return scope.wrong();

  if (auto best = bestMatch(outputFunctions, arguments, scope)) {
    return makeCall(Expression::Kind::OutputFunction, std::move(*best), expr.position, scope);
  }
  auto best = bestMatch(functions, arguments, scope);
  if (!best)
    return reportMismatch(name, outputFunctions.empty() ? functions : outputFunctions, arguments,
                          scope);
  const Definition& chosen =
      definitions[std::find(functions.begin(), functions.end(), best->function) -
                  functions.begin()];
  if (chosen.function->body) scope.environment->called.push_back(chosen);
  // A native function with no header exists only where an operator's templates define it.
  const bool isTemplates = chosen.native && chosen.native->set->header.empty() &&
                           scope.part == Scope::Part::Tuples && scope.invocation->spec->primitive;
  return makeCall(isTemplates ? Expression::Kind::OutputFunction : Expression::Kind::Call,
                  std::move(*best), expr.position, scope);
}

}  // namespace weir::compiler
