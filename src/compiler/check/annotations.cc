#include "compiler/check/annotations.h"

#include <algorithm>

#include "compiler/check/conversions.h"
#include "compiler/check/expressions.h"
#include "compiler/check/types.h"

namespace weir::compiler {
namespace {

using Kind = Type::Kind;
using syntax::Expr;
using Words = std::vector<std::string>;

bool isAmong(const Words& words, const std::string& word) {
  return std::find(words.begin(), words.end(), word) != words.end();
}

std::string choose(const std::string& word, const Words& words) {
  const std::string near = didYouMean(word, words);
  return near.empty() ? "there are " + listOf(words, "and") : near;
}

/// The keys of one annotation.
class Keys {
 public:
  Keys(const syntax::Annotation& annotation, const Scope& scope, const Words& known,
       const Words& required)
      : annotation_(annotation), scope_(scope) {
    const std::string owner = '@' + annotation.name.text;
    for (const syntax::Setting& setting : annotation.settings) {
      const auto& [key, position, space] = setting.name;
      if (!isAmong(known, key)) {
        scope.error(position, owner + " has no key " + quote(key),
                    known.empty() ? "" : choose(key, known));
      } else if (find(key) != setting.values.data()) {
        scope.error(position, quote(key) + " is given twice");
      }
    }
    for (const std::string& key : required) {
      if (!find(key)) scope.error(annotation.name.position, owner + " needs the key " + quote(key));
    }
  }

  const Expr* find(const std::string& key) const {
    for (const syntax::Setting& setting : annotation_.settings) {
      if (setting.name.text == key) return setting.values.data();
    }
    return nullptr;
  }

  ExpressionPtr seconds(const std::string& key) const {
    return find(key) ? checkSeconds(*find(key), "the " + key, scope_) : nullptr;
  }
  ExpressionPtr count(const std::string& key) const {
    return find(key) ? checkCount(*find(key), "the " + key, scope_) : nullptr;
  }

  /// A bare name, or a string, that must be one of `words` if there are any.
  std::string word(const std::string& key, const Words& words) const {
    std::string found;
    if (!find(key)) return found;
    forEachSubstituted({*find(key)}, scope_, [&](const Expr& value, const Scope&) {
      const bool isNested = value.kind == Expr::Kind::Member;
      if ((value.kind != Expr::Kind::Name && value.kind != Expr::Kind::String) ||
          value.text.empty()) {
        return scope_.error(value.position, "the " + key + " must be a plain name",
                            isNested ? "copy a nested attribute into one of its own" : "");
      }
      found = value.text;
      if (words.empty() || isAmong(words, found)) return;
      scope_.error(value.position, "the " + key + " must be " + listOf(words));
    });
    return found;
  }

 private:
  const syntax::Annotation& annotation_;
  const Scope& scope_;
};

void readConsistent(const syntax::Annotation& annotation, const Scope& scope, Annotations& into) {
  const Keys keys(
      annotation, scope,
      {"trigger", "period", "drainTimeout", "resetTimeout", "maxConsecutiveResetAttempts"},
      {"trigger"});
  const std::string trigger = keys.word("trigger", {"periodic", "operatorDriven"});
  into.consistent = {trigger == "operatorDriven", keys.seconds("period"),
                     keys.seconds("drainTimeout"), keys.seconds("resetTimeout"),
                     keys.count("maxConsecutiveResetAttempts")};
  if (trigger == "periodic" && !into.consistent->period) {
    scope.error(annotation.name.position, "a periodic region needs a period", "add period = 1.0");
  }
}

void readEventTime(const syntax::Annotation& annotation, const Scope& scope, Annotations& into) {
  const Keys keys(annotation, scope,
                  {"eventTimeAttribute", "resolution", "lag", "minimumGap", "jumpLimit",
                   "jumpConfirmations", "idleTimeout", "advanceAfter"},
                  {"eventTimeAttribute"});
  const std::string attribute = keys.word("eventTimeAttribute", {});
  if (attribute.empty()) return;
  const std::string unit = keys.word("resolution", {"Milliseconds", "Microseconds", "Nanoseconds"});
  into.eventTime = {attribute,
                    unit == "Nanoseconds"    ? 1
                    : unit == "Microseconds" ? 1'000
                                             : 1'000'000,
                    keys.seconds("lag"),
                    keys.seconds("minimumGap"),
                    keys.seconds("jumpLimit"),
                    keys.seconds("idleTimeout"),
                    keys.seconds("advanceAfter"),
                    keys.count("jumpConfirmations")};
  into.eventTimePosition = keys.find("eventTimeAttribute")->position;
}

std::optional<std::size_t> inputNamedBy(const Expr& name, const Scope& scope) {
  const auto port =
      name.isBareName() ? syntax::findPort(scope.invoke->inputs, name.text) : std::nullopt;
  if (!port) scope.error(name.position, "this is not one of the operator's inputs");
  return port;
}

const std::vector<Expr>& itemsOf(const Expr* list, const std::string& example, const Scope& scope) {
  static const std::vector<Expr> none;
  if (list == nullptr) return none;
  if (list->kind == Expr::Kind::List) return list->operands;
  scope.error(list->position, "a list is wanted here", "write " + example);
  return none;
}

/// As "a" or "a.b". Empty after an error.
std::string attributePath(const Expr& expr, const Type*& type, const Scope& scope) {
  const bool isNested = expr.kind == Expr::Kind::Member;
  const std::string outer = isNested ? attributePath(expr.operands[0], type, scope) + '.' : "";
  if (type->is(Kind::Error)) return "";
  const auto index = type->is(Kind::Tuple) && (isNested || expr.isBareName())
                         ? type->indexOf(expr.text)
                         : std::nullopt;
  type = index ? type->parts[*index]
               : scope
                     .wrong(expr.position, type->text + " has no attribute " + quote(expr.text),
                            didYouMean(expr.text, type->names))
                     ->type;
  return outer + expr.text;
}

void readPartitioning(const Expr& item, const Scope& scope, Annotations& into) {
  const std::string example = "partitionBy = [{port = In, attributes = [a, b]}]";
  const auto member = [&](const std::string& key) -> const Expr* {
    for (const Expr& each : item.operands) {
      if (each.kind == Expr::Kind::Assign && each.operands[0].text == key) return &each.operands[1];
    }
    return nullptr;
  };
  if (item.kind != Expr::Kind::Braces || item.operands.size() != 2 || !member("port") ||
      !member("attributes")) {
    return scope.error(item.position, "a port and its attributes are wanted here",
                       "write " + example);
  }
  const auto port = inputNamedBy(*member("port"), scope);
  if (!port) return;
  forEachSubstituted(
      itemsOf(member("attributes"), example, scope), scope,
      [&](const Expr& attribute, const Scope&) {
        const Type* type = inputType(scope.invoke->inputs[*port], scope);
        into.entrances[*port].attributes.push_back(attributePath(attribute, type, scope));
      });
}

void readParallel(const syntax::Annotation& annotation, const Scope& scope, Annotations& into) {
  if (scope.invoke == nullptr)
    return scope.error(annotation.name.position, "@parallel belongs on an invocation");
  const Keys keys(annotation, scope, {"width", "partitionBy", "broadcast", "replicateHostTags"},
                  {"width"});
  into.width = keys.count("width");
  if (into.width && into.width->integer().value_or(1) < 1)
    scope.error(into.width->position, "the width must be 1 or more");
  into.entrances.assign(scope.invoke->inputs.size(), {});
  for (const Expr& item :
       itemsOf(keys.find("partitionBy"), "[{port = In, attributes = [a]}]", scope)) {
    readPartitioning(item, scope, into);
  }
  for (const Expr& item : itemsOf(keys.find("broadcast"), "broadcast = [In]", scope)) {
    const auto port = inputNamedBy(item, scope);
    if (!port) continue;
    into.entrances[*port].broadcast = true;
    if (!into.entrances[*port].attributes.empty())
      scope.error(item.position, "a port cannot be both partitioned and broadcast");
  }
}

bool isCallOf(const Expr& expr, const std::string& callee, std::size_t arguments) {
  return expr.kind == Expr::Kind::Call && expr.operands[0].text == callee &&
         expr.operands.size() > arguments;
}

void readConfig(const std::string& label, const Expr& value, const Scope& scope,
                Annotations& into) {
  Diagnostics& diagnostics = scope.environment->diagnostics;
  if (label == "checkpoint" && isCallOf(value, "periodic", 1)) {
    into.checkpointPeriod = checkSeconds(value.operands[1], "the period", scope);
  } else if (label == "checkpoint" && value.text == "operatorDriven") {
    diagnostics.warning(value.position, "an operator-driven checkpoint has no effect in Weir",
                        "write periodic(seconds), or use @consistent(trigger = operatorDriven)");
  } else if (label == "checkpoint") {
    scope.error(value.position, "a checkpoint is periodic(seconds) or operatorDriven");
  } else if (label == "threadedPort") {
    if (scope.invoke == nullptr || !isCallOf(value, "queue", 2)) {
      return scope.error(value.position, "an operator's queue is wanted here",
                         "write queue(In, Sys.Wait)");
    }
    if (const auto port = inputNamedBy(value.operands[1], scope))
      into.threadedPorts.push_back(*port);
    if (value.operands[2].text.starts_with("Drop")) {
      diagnostics.warning(value.operands[2].position, "a full queue waits, and drops no tuple",
                          "write Sys.Wait");
    }
  } else if (label == "tracing" || label == "logLevel") {
    const Words levels{"off", "error", "warn", "info", "debug", "trace"};
    if (!isAmong(levels, value.text))
      return scope.error(value.position, "this is no trace level", choose(value.text, levels));
    into.traceLevel = value.text;
  }
}

ExpressionPtr checkNumberAs(const Expr& expr, Kind kind, const std::string& what,
                            const Scope& scope) {
  const ExpressionPtr value = checkValue(expr, scope);
  const Type* type = scope.type(kind);
  const bool widens = type->isFloat() ? value->type->isNumber() : value->type->isInteger();
  return convert(value, type, widens ? Conversion::Cast : Conversion::Implicit, what, scope);
}

}  // namespace

ExpressionPtr checkSeconds(const Expr& expr, const std::string& what, const Scope& scope) {
  return checkNumberAs(expr, Kind::Float64, what, scope);
}

ExpressionPtr checkCount(const Expr& expr, const std::string& what, const Scope& scope) {
  return checkNumberAs(expr, Kind::Int64, what, scope);
}

void readAnnotations(const std::vector<syntax::Annotation>& annotations, const Scope& scope,
                     Annotations& into) {
  const Words ignored{"view",     "threading",    "service", "endpoint",
                      "spl_name", "spl_category", "spl_note"};
  for (const syntax::Annotation& annotation : annotations) {
    const auto& [name, position, space] = annotation.name;
    if (name == "consistent") {
      readConsistent(annotation, scope, into);
    } else if (name == "autonomous") {
      const Keys none(annotation, scope, {}, {});
      into.autonomous = true;
    } else if (name == "eventTime") {
      readEventTime(annotation, scope, into);
    } else if (name == "parallel") {
      readParallel(annotation, scope, into);
    } else if (name == "catch") {
      into.catches =
          Keys(annotation, scope, {"exception", "tupleTrace", "stackTrace"}, {"exception"})
              .word("exception", {"none", "streams", "std", "all"});
    } else if (!isAmong(ignored, name)) {
      scope.error(position, "there is no annotation @" + name,
                  choose(name, {"consistent", "autonomous", "eventTime", "parallel", "catch"}));
    }
  }
}

void readConfigs(const std::vector<syntax::Setting>& configs, const Scope& scope,
                 Annotations& into) {
  const Words labels{"checkpoint",     "threadedPort",     "tracing",         "logLevel",
                     "placement",      "hostPool",         "defaultPoolSize", "restartable",
                     "relocatable",    "applicationScope", "wrapper",         "streamViewability",
                     "inputTransport", "outputTransport"};
  for (const syntax::Setting& config : configs) {
    const auto& [label, position, space] = config.name;
    if (!isAmong(labels, label))
      scope.error(position, "there is no setting " + quote(label), didYouMean(label, labels));
    for (const Expr& value : config.values) readConfig(config.name.text, value, scope, into);
  }
}

}  // namespace weir::compiler
