#include "compiler/check/changes.h"

#include <algorithm>
#include <set>
#include <utility>

#include "compiler/operator_spec.h"
#include "compiler/topology.h"

namespace weir::compiler {
namespace {

/// Where the expression reads the kind of that input's tuple, or the whole tuple. Null if nowhere.
const Expression* findKindRead(const Expression& value, std::size_t port) {
  using enum Expression::Kind;
  if (value.kind == Input) return value.port == port ? &value : nullptr;
  if (value.kind == OutputFunction && value.text == "hasRow") return nullptr;
  if (value.kind == Attribute && value.operands[0]->kind == Input)
    return value.operands[0]->port == port && value.type->isChangeKind() ? &value : nullptr;
  for (const ExpressionPtr& operand : value.operands) {
    if (const Expression* found = operand ? findKindRead(*operand, port) : nullptr) return found;
  }
  return nullptr;
}

std::size_t kindIndexOf(const Type& tuple) {
  return static_cast<std::size_t>(std::ranges::find_if(tuple.parts, &Type::isChangeKind) -
                                  tuple.parts.begin());
}

std::string kindNameOf(const Type& tuple) { return tuple.names[kindIndexOf(tuple)]; }

class ChangeChecker {
 public:
  ChangeChecker(const Program& program, const std::vector<bool>& sound, Diagnostics& diagnostics)
      : program_(program), sound_(sound), diagnostics_(diagnostics) {}

  void run() {
    findApplied();
    for (std::size_t index = 0; index < sound_.size(); ++index) {
      if (!sound_[index]) continue;
      const Invocation& op = program_.invocations[index];
      for (const OutputPort& output : op.outputs) checkOneKind(output);
      for (std::size_t port = 0; port < op.inputs.size(); ++port) {
        if (op.inputs[port].type->changes()) checkInput({index, port});
      }
    }
  }

 private:
  InputChanges treatmentAt(const Endpoint& input) const {
    return modelOf(program_.invocations[input.invocation]).inputs[input.port].changes;
  }

  /// Logic and a toolkit's C++ do as they like with changes.
  static bool hasOwnWay(const Invocation& op) {
    return op.isCustom() || op.isKeyed() || op.spec->primitive != nullptr;
  }

  bool leadsToTable(const Endpoint& input) const {
    const Invocation& op = program_.invocations[input.invocation];
    if (!sound_[input.invocation] || !op.inputs[input.port].type->changes()) return false;
    if (treatmentAt(input) == InputChanges::Applied) return true;
    const auto next = applied_.lower_bound({input.invocation, 0});
    return !hasOwnWay(op) && next != applied_.end() && next->invocation == input.invocation;
  }

  void findApplied() {
    for (bool changed = true; std::exchange(changed, false);) {
      for (const Connection& connection : program_.connections) {
        if (leadsToTable(connection.to)) changed |= applied_.insert(connection.from).second;
      }
    }
  }

  void checkOneKind(const OutputPort& output) const {
    if (std::ranges::count_if(output.type->parts, &Type::isChangeKind) < 2) return;
    diagnostics_.error(output.position,
                       quote(output.name) + " has several attributes of the type Change",
                       "keep one, which says what each tuple does, and cast the others to rstring");
  }

  void checkInput(const Endpoint& end) const {
    const Invocation& op = program_.invocations[end.invocation];
    const InputPort& input = op.inputs[end.port];
    const InputChanges treatment = treatmentAt(end);
    if (treatment == InputChanges::Refused) {
      const std::string subject =
          op.inputs.size() > 1 ? "this port of " + op.spec->name : "this " + op.spec->name;
      diagnostics_.error(
          input.position,
          subject + " cannot take back a row, but " + quote(input.name) +
              " has changes, as its attribute " + quote(kindNameOf(*input.type)) + " says",
          std::string("use GroupBy, TopN or TableJoin, or put a FinalTable between them, with no "
                      "Change in its output") +
              (modelOf(op).inputs[end.port].needsEventTime ? " and an @eventTime of its own" : ""));
    } else if (treatment == InputChanges::Applied) {
      op.forEachClauseExpression(
          [&](const ExpressionPtr& value) { checkKindUnread(*value, op, end.port); });
    } else if (!hasOwnWay(op)) {
      for (std::size_t port = 0; port < op.outputs.size(); ++port) {
        if (applied_.contains({end.invocation, port})) checkPassedOn(op, end.port, port);
        if (!op.outputs[port].type->changes()) checkKindKept(op, end.port, op.outputs[port]);
      }
    }
  }

  void checkKindUnread(const Expression& value, const Invocation& op, std::size_t port) const {
    const Expression* read = findKindRead(value, port);
    if (read == nullptr) return;
    diagnostics_.error(read->position,
                       "this reads " + quote(kindNameOf(*op.inputs[port].type)) +
                           ", so a row would not be taken back as it was added",
                       read->kind == Expression::Kind::Input
                           ? "name the attributes that are wanted, and not the whole tuple"
                           : "read the kind only where changes end, as on the way to a sink");
  }

  /// What the operator does with a row, it must do with the retraction of that row.
  void checkPassedOn(const Invocation& op, std::size_t input, std::size_t outputPort) const {
    const auto checkValue = [&](const Expression& value) {
      checkKindUnread(value, op, input);
      if (value.isPure()) return;
      diagnostics_.error(value.position, "this may give another value when its row is taken back",
                         "work it out before the stream has changes, or after a FinalTable");
    };
    for (const auto& [name, parameter] : op.parameters) {
      if (op.spec->findParameter(name)->mode != ParameterSpec::Mode::Expression) continue;
      for (const ExpressionPtr& value : parameter.values) checkValue(*value);
    }
    for (const ExpressionPtr& value : op.outputs[outputPort].assignments) {
      if (!value) continue;
      if (!value->type->isChangeKind()) {
        checkValue(*value);
      } else if (findKindRead(*value, input) != value.get()) {
        diagnostics_.error(value->position,
                           "with another kind, rows would be added that are to be taken back",
                           "assign " + kindNameOf(*op.inputs[input].type) + " as it is");
      }
    }
  }

  void checkKindKept(const Invocation& op, std::size_t port, const OutputPort& output) const {
    const InputPort& input = op.inputs[port];
    const bool copiesRows =
        op.spec->name == "Union" || std::ranges::any_of(output.assignments, [&](const auto& value) {
          return value && value->readsInput(port);
        });
    bool isRead = input.onTuple && input.onTuple->any([](const Expression& part) {
      return part.type->isChangeKind();
    });
    op.forEachClauseExpression([&](const ExpressionPtr& value) {
      const bool servesAnother = std::ranges::any_of(op.outputs, [&](const OutputPort& other) {
        return &other != &output && std::ranges::count(other.assignments, value) > 0;
      });
      isRead |= !servesAnother && findKindRead(*value, port) != nullptr;
    });
    if (!copiesRows || isRead) return;
    const std::string kind = kindNameOf(*input.type);
    diagnostics_.error(output.position,
                       quote(output.name) + " drops " + quote(kind) + ", so the rows that " +
                           quote(input.name) + " takes back would look like new ones",
                       "give it the attribute Change " + kind + ", or put a FinalTable before it");
  }

  const Program& program_;
  const std::vector<bool>& sound_;
  Diagnostics& diagnostics_;
  /// The outputs whose changes an operator downstream applies to a table.
  std::set<Endpoint> applied_;
};

}  // namespace

void checkChanges(const Program& program, const std::vector<bool>& sound,
                  Diagnostics& diagnostics) {
  ChangeChecker(program, sound, diagnostics).run();
}

}  // namespace weir::compiler
