// An invocation's `logic` clause.

#include <algorithm>

#include "compiler/emit/operator_writer.h"
#include "compiler/emit/text.h"
#include "compiler/operator_spec.h"

namespace weir::compiler {
namespace {

bool hasLoop(const Statement& statement) {
  return statement.kind == Statement::Kind::While || statement.kind == Statement::Kind::For ||
         std::any_of(statement.body.begin(), statement.body.end(), hasLoop);
}

/// Whether `step` itself changes some whole that passes the test, or a part of one.
bool changesAny(const Expression& step, const std::function<bool(const Expression&)>& test) {
  for (std::size_t i = 0; i < step.operands.size(); ++i) {
    if (step.changes(i) && test(step.operands[i]->root())) return true;
  }
  return false;
}

/// Whether the condition of a `while` may hold until the job is stopped: it asks whether that has
/// happened, or nothing in the loop changes it.
bool holdsForEver(const Statement& loop) {
  const Expression& condition = *loop.expression;
  if (condition.constant) return condition.integer() != 0;
  const auto asksForShutdown = [](const Expression& part) {
    return part.function != nullptr && part.function->name == "isShutdown";
  };
  const auto varies = [&](const Expression& part) {
    if (part.function != nullptr && part.function->isStateful) return true;
    return part.kind == Expression::Kind::Variable && loop.any([&](const Expression& step) {
      return changesAny(step,
                        [&](const Expression& root) { return root.variable == part.variable; });
    });
  };
  return condition.any(asksForShutdown) || !condition.any(varies);
}

bool hasEndlessLoop(const Statement& statement) {
  return (statement.kind == Statement::Kind::While && holdsForEver(statement)) ||
         std::ranges::any_of(statement.body, hasEndlessLoop);
}

/// The `while` at whose head the state variables say all that `onProcess` has done, or null.
const Statement* resumePoint(const Statement& process) {
  if (process.kind != Statement::Kind::Block)
    return process.kind == Statement::Kind::While ? &process : nullptr;
  for (const Statement& statement : process.body) {
    if (statement.kind == Statement::Kind::While) return &statement;
    if (statement.kind != Statement::Kind::Declare || statement.variable->isMutable ||
        !statement.expression->isPure())
      break;
  }
  return nullptr;
}

}  // namespace

bool OperatorWriter::changesInput() const {
  const auto changes = [](const Expression& part) {
    return changesAny(part,
                      [](const Expression& root) { return root.kind == Expression::Kind::Input; });
  };
  return std::any_of(
      invocation_.inputs.begin(), invocation_.inputs.end(),
      [&](const InputPort& input) { return input.onTuple && input.onTuple->any(changes); });
}

std::string OperatorWriter::stateMembers() {
  std::string text;
  std::vector<std::string> saved;
  for (const auto& variable : invocation_.state) {
    text += type(variable->type) + ' ' + cppName(*variable) + "{};\n";
    if (variable->isMutable) saved.push_back(cppName(*variable));
  }
  for (std::size_t port = 0; port < invocation_.inputs.size(); ++port) {
    const InputPort& input = invocation_.inputs[port];
    if (input.history == 0) continue;
    saved.push_back("history" + std::to_string(port));
    text += "weir::spl::History<" + type(input.type) + "> " + saved.back() + '{' +
            std::to_string(input.history) + "};\n";
  }
  for (std::size_t i = 0; i < hoisted_.size(); ++i) {
    text +=
        "weir::spl::Hoisted<" + type(hoisted_[i]->type) + "> hoisted" + std::to_string(i) + ";\n";
  }
  if (saved.empty()) return text;
  return text + "void checkpoint(weir::Checkpoint& to) override { to << " + join(saved, " << ") +
         "; }\n" + "void reset(weir::Checkpoint& from) override { from >> " + join(saved, " >> ") +
         "; }\n";
}

std::string OperatorWriter::initializer() {
  if (hoisted_.empty() && invocation_.state.empty()) return {};
  ExpressionWriter expressions(definitions_, "(*this)");
  BodyWriter body(expressions);
  for (std::size_t i = 0; i < hoisted_.size(); ++i) {
    const std::string name = "hoisted" + std::to_string(i);
    body.line("try { " + name + ".value = " + expressions.write(*hoisted_[i]) +
              "; } catch (...) { " + name + ".error = std::current_exception(); }");
  }
  for (const auto& variable : invocation_.state) {
    if (variable->initial) body.write(cppName(*variable) + " = ", *variable->initial);
  }
  return "void initialize() override " + body.finish() + '\n';
}

std::string OperatorWriter::handlers() {
  std::string text = customNode() + tupleHandlers();
  text += markerHandler();
  return text + processHandler();
}

/// Custom's own operator calls its handlers, a batch at a time. For any other the engine does.
std::string OperatorWriter::tupleHandlers() {
  std::string functions, cases;
  for (std::size_t index = 0; index < invocation_.inputs.size(); ++index) {
    const InputPort& input = invocation_.inputs[index];
    const std::string port = std::to_string(index), tuple = type(input.type),
                      given = "(*static_cast<const " + tuple + "*>(tuple)); ";
    if (input.onTuple) {
      functions += "void onTuple" + port + (changesInput() ? "(" : "(const ") + tuple + "& in" +
                   port + ") " + handler(*input.onTuple);
    }
    cases += "  if (port == " + port + ") { ";
    if (input.history > 0) cases += "history" + port + ".push" + given;
    if (input.onTuple && !invocation_.isCustom()) cases += "onTuple" + port + given;
    for (const std::string& trial : trials_[index]) cases += trial + given;
    cases += "}\n";
  }
  if (!hearsTuples()) return functions;
  return functions + "void handleTuple(const void* tuple, std::size_t port) override {\n" +
         (flushes_ ? "  flush();\n" : "") + cases + "}\n";
}

std::string OperatorWriter::markerHandler() {
  std::string cases;
  for (std::size_t port = 0; port < invocation_.inputs.size(); ++port) {
    if (const auto& body = invocation_.inputs[port].onPunct)
      cases += "if (port == " + std::to_string(port) + ") " + handler(*body);
  }
  return cases.empty()
             ? ""
             : "void onPunct(weir::Punctuation punctuation, std::size_t port) override {\n" +
                   cases + "}\n";
}

std::string OperatorWriter::processHandler() {
  if (!invocation_.onProcess) return {};
  ExpressionWriter expressions = perTuple();
  BodyWriter body(expressions);
  body.yieldsAt = [only = resumePoint(*invocation_.onProcess)](const Statement& loop) {
    return only == nullptr || only == &loop;
  };
  body.write(*invocation_.onProcess);
  return "void onProcess() override " + body.finish() + '\n';
}

std::string OperatorWriter::customNode() {
  if (!invocation_.isCustom()) return {};
  const bool changes = changesInput();
  std::vector<std::string> inputs, outputs;
  std::map<std::string, std::string> casesByType;
  for (const InputPort& input : invocation_.inputs) {
    const std::string port = std::to_string(inputs.size());
    std::string& cases = casesByType[type(input.type)];
    if (input.onTuple) cases += " if (port == " + port + ") logic.onTuple" + port + "(tuple);";
    inputs.push_back(type(input.type) + (changes ? "&" : ""));
  }
  for (const OutputPort& output : invocation_.outputs) outputs.push_back(type(output.type));
  std::string text = "struct Node final : weir::spl::Custom<weir::Inputs<" + join(inputs) +
                     ">, weir::Outputs<" + join(outputs) + ">> {\n  " + name_ +
                     "& logic;\n  Node(" + name_ +
                     "& owner, std::initializer_list<bool> control) : Custom(owner, control), "
                     "logic(owner) { owner.node = this; }\n";
  for (const auto& [tuple, cases] : casesByType) {
    text += std::string("  void process(") + (changes ? "" : "const ") + tuple +
            "& tuple, std::size_t port) override {" + cases + " }\n";
  }
  return text + "};\nNode* node = nullptr;\n";
}

bool OperatorWriter::hearsTuples() const {
  return std::any_of(invocation_.inputs.begin(), invocation_.inputs.end(),
                     [&](const InputPort& input) {
                       return input.history > 0 || invocation_.catches != "none" ||
                              (input.onTuple && !invocation_.isCustom());
                     });
}

std::string OperatorWriter::catches() const {
  if (invocation_.catches == "none") return "Catches::Nothing";
  return invocation_.catches == "streams" ? "Catches::ProgramErrors" : "Catches::Everything";
}

std::string OperatorWriter::traits() const {
  std::vector<std::string> state;
  for (const auto& variable : invocation_.state) {
    if (variable->isMutable) state.push_back(variable->type->text + ' ' + variable->name);
  }
  bool isAttached =
      invocation_.isCustom() || invocation_.spec->primitive || hearsTuples() || !state.empty();
  bool hearsPunctuation = false;
  for (const InputPort& input : invocation_.inputs) {
    if (input.history > 0)
      state.push_back(std::to_string(input.history) + " earlier " + input.type->text);
    hearsPunctuation |= input.onPunct.has_value();
  }
  bool hasPureClauses = true;
  invocation_.forEachClauseExpression(
      [&](const ExpressionPtr& expression) { hasPureClauses &= expression->isPure(); });
  isAttached |= hearsPunctuation || !hasPureClauses;

  const auto& process = invocation_.onProcess;
  const auto flag = [](bool value) { return value ? "true" : "false"; };
  return '{' +
         join({flag(isAttached), flag(hearsTuples()), catches(), cLiteral(join(state)),
               flag(process.has_value()),
               flag(process && (!hasLoop(*process) || resumePoint(*process))),
               flag(hearsPunctuation), flag(hasPureClauses),
               flag(process && !hasEndlessLoop(*process))}) +
         '}';
}

}  // namespace weir::compiler
