// The `logic` clause of an operator whose state belongs to the key. Its handlers run on any thread,
// and reach all that changes through their parameter `key`.

#include <algorithm>
#include <map>

#include "compiler/emit/operator_writer.h"
#include "compiler/emit/text.h"

namespace weir::compiler {

std::string ExpressionWriter::keyedIntrinsic(const Expression& call, const Operands& operands) {
  static const std::map<std::string, std::string> plain{
      {"cancelTimers", "key.cancelTimers()"},
      {"cancelClockTimers", "key.cancelClockTimers()"},
      {"clearKey", "key.clear()"},
      {"currentKey", "key.key()"},
      {"currentTime", "weir::spl::toInstant(key.time())"},
      {"getWatermark", "weir::spl::toInstant(weir::saturatingAdd(key.watermark(), weir::tick))"},
      {"inputEnded", "key.inputEnded()"},
      {"isClockTimer", "(alarm == weir::spl::Alarm::ClockTimer)"},
      {"isExpiry", "(alarm == weir::spl::Alarm::Expiry)"}};
  const std::string& name = call.text;
  if (operands.empty()) return plain.at(name);
  if (name == "setClockTimer")
    return "key.setClockTimer(weir::spl::clockDelay(" + operands[0] + "))";
  if (name != "submit") return "key." + name + "(weir::spl::toTimestamp(" + operands[0] + "))";
  const auto port = call.operands[1]->integer();
  return '(' +
         (port ? "key.submit<" + std::to_string(*port) + ">(" + operands[0] + ')'
               : "weir::spl::submitTo(key, " + join(operands) + ')') +
         ", this->traits().isStepwise ? key.flush() : void())";
}

/// Its code knows the key's variables by their usual names.
std::string OperatorWriter::keyedHandler(const Statement& body) {
  ExpressionWriter expressions = perTuple();
  expressions.hasKey = true;
  BodyWriter writer(expressions);
  for (const auto& variable : invocation_.keyState) {
    writer.line("auto& " + cppName(*variable) + " = key.state()." + cppMember(variable->name) +
                ';');
  }
  writer.write(body);
  return writer.finish() + '\n';
}

std::string OperatorWriter::initialKeyState() {
  ExpressionWriter expressions(definitions_, "(*this)");
  BodyWriter body(expressions);
  std::vector<std::string> names;
  for (const auto& variable : invocation_.keyState) {
    body.write(Statement{
        .kind = Statement::Kind::Declare, .expression = variable->initial, .variable = variable});
    names.push_back(cppName(*variable));
  }
  body.line("return {" + join(names) + "};");
  return "Process::State initialState() " + body.finish() + '\n';
}

/// A failure in a key has to be caught before the process has the tuple.
bool OperatorWriter::triesKeys() const {
  const auto canFail = [](const ExpressionPtr& part) { return partThatCanFail(*part) != nullptr; };
  return invocation_.catches != "none" &&
         std::ranges::any_of(invocation_.inputs, [&](const InputPort& input) {
           return std::ranges::any_of(input.key, canFail);
         });
}

std::string OperatorWriter::keyTrial() {
  if (!triesKeys()) return {};
  std::string text = "void handleTuple(const void* tuple, std::size_t port) override {\n";
  for (std::size_t port = 0; port < invocation_.inputs.size(); ++port) {
    const InputPort& input = invocation_.inputs[port];
    text += "  if (port == " + std::to_string(port) + ") " + key(input.key, {.inputs = {port}}) +
            "(*static_cast<const " + type(input.type) + "*>(tuple));\n";
  }
  return text + "}\n";
}

std::string OperatorWriter::keyedHandlers() {
  std::vector<std::string> types{name_, type(invocation_.keyType), type(invocation_.keyStateType)};
  for (std::size_t port = 0; port < invocation_.resultPorts(); ++port)
    types.push_back(type(invocation_.outputs[port].type));
  std::string text = "using Process = weir::spl::KeyedCustom<" + join(types) + ">;\n";
  text += initialKeyState();
  text += keyTrial();

  const std::string context = ", Process::Context& key) ";
  std::map<std::string, std::string> casesByType;
  for (std::size_t index = 0; index < invocation_.inputs.size(); ++index) {
    const InputPort& input = invocation_.inputs[index];
    const std::string port = std::to_string(index), tuple = type(input.type);
    std::string& cases = casesByType[tuple];
    if (!input.onTuple) continue;
    text += "void onTuple" + port + '(' + (changesInput() ? tuple : "const " + tuple + '&') +
            " in" + port + context + keyedHandler(*input.onTuple);
    cases += " if (key.port() == " + port + ") onTuple" + port + "(tuple, key);";
  }
  for (const auto& [tuple, cases] : casesByType)
    text += "void onKeyTuple(const " + tuple + "& tuple" + context + '{' + cases + " }\n";
  return text + "void onKeyAlarm(weir::spl::Alarm alarm" + context +
         (invocation_.onProcess ? keyedHandler(*invocation_.onProcess) : "{}\n");
}

/// The engine runs it on one thread if it is attached, and otherwise on all.
std::string OperatorWriter::keyedTraits() const {
  bool isAttached = invocation_.catches != "none";
  const auto noteEffects = [&](const Expression& part) {
    isAttached |= part.kind == Expression::Kind::Call && part.function->isStateful;
  };
  invocation_.forEachHandlerExpression(noteEffects);
  invocation_.forEachClauseExpression(
      [&](const ExpressionPtr& each) { each->forEach(noteEffects); });
  return std::string("{.isAttached = ") + (isAttached ? "true" : "false") +
         ", .hearsTuples = " + (triesKeys() ? "true" : "false") + ", .catches = " + catches() +
         ", .isKeyed = true}";
}

}  // namespace weir::compiler
