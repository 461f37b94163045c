// The functions that the compiler provides itself, because they speak of the program's own text,
// ports or types.

#include <algorithm>

#include "compiler/check/annotations.h"
#include "compiler/check/conversions.h"
#include "compiler/check/expressions.h"
#include "compiler/check/types.h"

namespace weir::compiler {
namespace {

using Kind = Type::Kind;
using syntax::Expr;

struct Call {
  const std::string& name;
  const Expr& expr;
  const Scope& scope;

  std::size_t count() const { return expr.operands.size() - 1; }
  const Expr& argument(std::size_t index) const { return expr.operands[index + 1]; }
  ExpressionPtr wrong(const std::string& message, std::string fix = {}) const {
    return scope.wrong(expr.position, name + ' ' + message, std::move(fix));
  }
  ExpressionPtr text(std::string value) const {
    return makeLiteral(scope.type(Kind::Rstring), expr.position, std::move(value));
  }
  ExpressionPtr number(std::size_t value) const {
    return makeLiteral(scope.type(Kind::Int32), expr.position, static_cast<std::int64_t>(value));
  }
  ExpressionPtr intrinsic(const Type* type, std::vector<ExpressionPtr> operands = {}) const {
    return make(Expression::Kind::Intrinsic, type, expr.position, name, std::move(operands));
  }
  bool inHandler() const {
    return scope.invocation != nullptr && scope.part >= Scope::Part::OnTuple;
  }
  bool inKeyedHandler() const { return inHandler() && scope.invocation->isKeyed(); }
  bool inCustomHandler() const {
    return inKeyedHandler() || (inHandler() && scope.invocation->isCustom());
  }
};

/// Its last operand is the port's number.
ExpressionPtr submit(const Call& call) {
  const Scope& scope = call.scope;
  if (!call.inCustomHandler() || scope.isArgument)
    return call.wrong("belongs in the logic of a Custom operator");
  const std::vector<OutputPort>& outputs = scope.invocation->outputs;
  if (outputs.empty()) return call.wrong("needs an output, and this operator has none");
  const ExpressionPtr item = checkLoosely(call.argument(0), scope);
  const Expr& target = call.argument(1);
  const auto named =
      target.isBareName() ? syntax::findPort(scope.invoke->outputs, target.text) : std::nullopt;
  if (!named && target.isBareName() &&
      (syntax::findPort(scope.invoke->inputs, target.text) || !findValue(target, scope))) {
    std::vector<std::string> names;
    names.reserve(outputs.size());
    for (const OutputPort& output : outputs) names.push_back(output.name);
    return scope.wrong(target.position, "this operator has no output " + quote(target.text),
                       "it has " + listOf(names, "and"));
  }
  ExpressionPtr port = named ? call.number(*named) : checkValue(target, scope);
  if (isWrong(port)) return port;
  const auto index = port->integer();
  if (!port->type->isInteger() || (index && (*index < 0 || *index >= std::ssize(outputs)))) {
    return scope.wrong(target.position, "this is not one of the operator's outputs",
                       "give its name, or a number below " + std::to_string(outputs.size()));
  }
  if (index && static_cast<std::size_t>(*index) >= scope.invocation->resultPorts())
    return scope.wrong(target.position, "this output is for late tuples alone", "add another");
  const Type* none = scope.type(Kind::Void);
  if (ExpressionPtr marker =
          tryConvert(item, systemType("Punctuation", scope), Conversion::Implicit, scope)) {
    if (call.inKeyedHandler() && !isWrong(marker)) {
      return scope.wrong(item->position, "a marker belongs to no key",
                         "put a Punctor after this operator");
    }
    return call.intrinsic(none, {marker, port});
  }
  for (std::size_t i = 0; !index && i < outputs.size(); ++i) {
    if (ExpressionPtr tuple = tryConvert(item, outputs[i].type, Conversion::Implicit, scope))
      return call.intrinsic(none, {tuple, port});
  }
  const OutputPort& output = outputs[index.value_or(0)];
  return call.intrinsic(none, {convert(item, output.type, Conversion::Implicit,
                                       "a tuple of " + quote(output.name), scope),
                               port});
}

ExpressionPtr currentPunct(const Call& call) {
  if (call.scope.part != Scope::Part::OnPunct) return call.wrong("belongs in onPunct");
  return call.intrinsic(systemType("Punctuation", call.scope));
}

ExpressionPtr portNumber(const Call& call) {
  const syntax::Invoke* invoke = call.scope.invoke;
  const bool isInput = call.name == "inputPort";
  const auto port =
      invoke != nullptr && call.argument(0).isBareName()
          ? syntax::findPort(isInput ? invoke->inputs : invoke->outputs, call.argument(0).text)
          : std::nullopt;
  return port ? call.number(*port)
              : call.wrong(std::string("takes the name of one of the operator's ") +
                           (isInput ? "inputs" : "outputs"));
}

ExpressionPtr assignFrom(const Call& call) {
  std::vector<ExpressionPtr> tuples{checkValue(call.argument(0), call.scope),
                                    checkValue(call.argument(1), call.scope)};
  for (const ExpressionPtr& tuple : tuples) {
    if (!isWrong(tuple) && !tuple->type->is(Kind::Tuple))
      return call.wrong("takes two tuples, not " + tuple->type->text);
  }
  if (!checkMutable(*tuples[0], call.scope)) return call.scope.wrong();
  return call.intrinsic(call.scope.type(Kind::Void), std::move(tuples));
}

ExpressionPtr listOfTexts(const Call& call, const std::vector<std::string>& texts) {
  std::vector<ExpressionPtr> items;
  items.reserve(texts.size());
  for (const std::string& text : texts) items.push_back(call.text(text));
  const Type* type = call.scope.types().get(Kind::List, {call.scope.type(Kind::Rstring)});
  return make(Expression::Kind::Elements, type, call.expr.position, {}, std::move(items));
}

ExpressionPtr compileTimeValue(const Call& call) {
  const Scope& scope = call.scope;
  const bool isList = call.name == "getCompileTimeListValue";
  const Type* text = scope.type(Kind::Rstring);
  const ExpressionPtr key = checkAs(call.argument(0), text, "the name", scope);
  ExpressionPtr fallback =
      call.count() == 1
          ? nullptr
          : checkAs(call.argument(1), isList ? scope.types().get(Kind::List, {text}) : text,
                    "the default", scope);
  const auto name = key->string();
  if (!name) return isWrong(key) ? key : call.wrong("takes a name that is known at compile time");
  scope.environment->program.compileTimeValues.insert(*name);
  const auto& values = scope.environment->options.values;
  if (values.contains(*name))
    return isList ? listOfTexts(call, values.at(*name).elements) : call.text(values.at(*name).text);
  if (fallback) return fallback;
  return scope.wrong(key->position,
                     "the compile-time value " + quote(*name) + " has not been given",
                     "add " + *name + "=VALUE to the command");
}

ExpressionPtr sourcePlace(const Call& call) {
  const Source& source = *call.expr.position.source;
  const std::string& path = source.absolutePath.empty() ? source.path : source.absolutePath;
  const std::size_t slash = path.find_last_of('/');
  if (call.name == "getThisLine") return call.number(call.expr.position.line);
  if (call.name == "getThisToolkitDir") return call.text(source.toolkitFolder);
  if (call.name == "getThisFileName") return call.text(path.substr(slash + 1));
  if (call.name == "getThisFilePath") return call.text(path);
  return call.text(slash == std::string::npos ? "." : path.substr(0, slash));
}

ExpressionPtr instanceName(const Call& call) {
  const Instance* instance = call.scope.instance;
  if (instance == nullptr) return call.wrong("belongs in a composite");
  const std::string& prefix = instance->prefix;
  return call.text(prefix.empty() ? instance->composite->name.text
                                  : prefix.substr(0, prefix.size() - 1));
}

ExpressionPtr toolkitDirectory(const Call& call) {
  ExpressionPtr name =
      checkAs(call.argument(0), call.scope.type(Kind::Rstring), "the name", call.scope);
  if (isWrong(name)) return name;
  const auto& toolkits = call.scope.environment->options.toolkits;
  if (const auto found = toolkits.find(name->string().value_or("")); found != toolkits.end())
    return call.text(found->second);
  for (const Source& source : call.scope.environment->sources) {
    if (name->string() && source.toolkitFolder.ends_with('/' + *name->string()))
      return call.text(source.toolkitFolder);
  }
  return call.wrong("takes the name of a toolkit or its folder, known at compile time",
                    "add the toolkit with -t");
}

ExpressionPtr optionalOperator(const Call& call) {
  std::vector<ExpressionPtr> operands;
  operands.reserve(call.count());
  for (std::size_t i = 0; i < call.count(); ++i)
    operands.push_back(checkLoosely(call.argument(i), call.scope));
  const char* op = call.name == "isPresent" ? "??" : call.name == "unwrap" ? "!" : "?:";
  return checkOptional(op, call.expr.position, std::move(operands), call.scope);
}

/// For an integer attribute, its last operand is the nanoseconds in a unit.
ExpressionPtr eventTime(const Call& call) {
  const Scope& scope = call.scope;
  ExpressionPtr tuple = checkValue(call.argument(0), scope);
  if (isWrong(tuple)) return tuple;
  if (scope.invocation == nullptr || !scope.invocation->inputEventTime) {
    return call.wrong("needs event time", "put @eventTime on an operator upstream");
  }
  const EventTimeAnnotation& annotation = *scope.invocation->inputEventTime;
  const auto index =
      tuple->type->is(Kind::Tuple) ? tuple->type->indexOf(annotation.attribute) : std::nullopt;
  if (!index || !canBeEventTime(*tuple->type->parts[*index]))
    return call.wrong("takes a tuple with the time " + quote(annotation.attribute));
  ExpressionPtr time = attributeOf(tuple, *index, call.expr.position);
  if (time->type->is(Kind::Timestamp)) return time;
  return call.intrinsic(scope.type(Kind::Timestamp),
                        {time, call.number(annotation.unitNanoseconds)});
}

ExpressionPtr watermark(const Call& call) {
  if (!call.inCustomHandler()) return call.wrong("belongs in the logic of a Custom operator");
  return call.intrinsic(call.scope.type(Kind::Timestamp));
}

ExpressionPtr currentKey(const Call& call) {
  const Type* type = call.scope.invocation->keyType;
  return type != nullptr ? call.intrinsic(type) : call.scope.wrong();
}

ExpressionPtr keyCommand(const Call& call) { return call.intrinsic(call.scope.type(Kind::Void)); }

ExpressionPtr clockTimer(const Call& call) {
  return call.intrinsic(call.scope.type(Kind::Void),
                        {checkSeconds(call.argument(0), "the delay", call.scope)});
}

/// These read the key's event time, or change its timers in that.
ExpressionPtr inEventTime(const Call& call) {
  const Scope& scope = call.scope;
  if (!scope.invocation->inputEventTime) {
    return call.wrong("needs event time",
                      "put @eventTime on an operator upstream, or go by the clock, with "
                      "setClockTimer and getTimestamp");
  }
  const Type* time = scope.type(Kind::Timestamp);
  if (call.name == "currentTime") return call.intrinsic(time);
  if (call.count() == 0) return keyCommand(call);
  const ExpressionPtr value = checkValue(call.argument(0), scope);
  if (!isWrong(value) && value->type != time) {
    return scope.wrong(value->position,
                       "a timer's time is a timestamp, but this is " + value->type->text,
                       "for a minute from now, write add(currentTime(), 60.0)");
  }
  return call.intrinsic(scope.type(Kind::Void), {value});
}

/// These say why `onProcess` runs.
ExpressionPtr aboutAlarm(const Call& call) {
  if (call.scope.part != Scope::Part::OnProcess)
    return call.wrong("belongs in onProcess", "that handler runs when a timer fires");
  return call.intrinsic(call.scope.type(Kind::Boolean));
}

struct Intrinsic {
  std::string_view name;
  std::size_t least, most;
  ExpressionPtr (*check)(const Call&);
  bool needsKey = false;
};

constexpr Intrinsic intrinsics[] = {
    {"submit", 2, 2, submit},
    {"currentPunct", 0, 0, currentPunct},
    {"inputPort", 1, 1, portNumber},
    {"outputPort", 1, 1, portNumber},
    {"assignFrom", 2, 2, assignFrom},
    {"getCompileTimeValue", 1, 2, compileTimeValue},
    {"getCompileTimeListValue", 1, 2, compileTimeValue},
    {"getThisLine", 0, 0, sourcePlace},
    {"getThisFileName", 0, 0, sourcePlace},
    {"getThisFilePath", 0, 0, sourcePlace},
    {"getThisFileDir", 0, 0, sourcePlace},
    {"getThisToolkitDir", 0, 0, sourcePlace},
    {"getThisCompositeInstanceName", 0, 0, instanceName},
    {"getToolkitDirectory", 1, 1, toolkitDirectory},
    {"isPresent", 1, 1, optionalOperator},
    {"unwrap", 1, 1, optionalOperator},
    {"unwrapOrElse", 2, 2, optionalOperator},
    {"getEventTime", 1, 1, eventTime},
    {"getWatermark", 0, 0, watermark},
    {"currentKey", 0, 0, currentKey, true},
    {"clearKey", 0, 0, keyCommand, true},
    {"currentTime", 0, 0, inEventTime, true},
    {"setTimer", 1, 1, inEventTime, true},
    {"cancelTimer", 1, 1, inEventTime, true},
    {"cancelTimers", 0, 0, inEventTime, true},
    {"setClockTimer", 1, 1, clockTimer, true},
    {"cancelClockTimers", 0, 0, keyCommand, true},
    {"inputEnded", 0, 0, aboutAlarm, true},
    {"isClockTimer", 0, 0, aboutAlarm, true},
    {"isExpiry", 0, 0, aboutAlarm, true},
};

}  // namespace

ExpressionPtr checkIntrinsic(const std::string& name, const Expr& expr, const Scope& scope) {
  for (const Intrinsic& intrinsic : intrinsics) {
    if (intrinsic.name != name) continue;
    const Call call{name, expr, scope};
    if (intrinsic.needsKey && !call.inKeyedHandler()) {
      return call.wrong("belongs in a handler of a KeyedCustom operator",
                        "call it in that operator's onTuple or onProcess");
    }
    if (call.count() >= intrinsic.least && call.count() <= intrinsic.most)
      return intrinsic.check(call);
    return call.wrong("takes " + countText({intrinsic.least, intrinsic.most}, "argument") +
                      ", not " + std::to_string(call.count()));
  }
  return nullptr;
}

std::vector<std::string> intrinsicNames() {
  std::vector<std::string> names;
  for (const Intrinsic& intrinsic : intrinsics) names.emplace_back(intrinsic.name);
  return names;
}

}  // namespace weir::compiler
