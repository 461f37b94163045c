#include "compiler/parallel_routing.h"

#include <algorithm>
#include <map>
#include <set>

#include "compiler/canonical.h"
#include "compiler/check/expressions.h"
#include "compiler/operator_code.h"
#include "compiler/operator_spec.h"
#include "compiler/topology.h"

namespace weir::compiler {
namespace {

/// By the number of a region's input port.
using Entrances = std::map<std::size_t, const Routing*>;
/// One part of a key, as it can be worked out from the tuples at each of a region's input ports.
using KeyPart = std::map<std::size_t, ExpressionPtr>;

const Routing* entranceOf(const Connection& connection, std::size_t region) {
  const auto found = std::ranges::find(connection.enters, region, &Routing::region);
  return found != connection.enters.end() ? &*found : nullptr;
}

bool takesTurns(const Routing& routing) {
  return !routing.broadcast && routing.attributes.empty() && !routing.keys;
}

bool liesIn(const Program& program, const Invocation& op, std::size_t region) {
  std::optional<std::size_t> around = op.parallel;
  while (around && around != region) around = program.parallelRegions[*around].parent;
  return around.has_value();
}

/// The ports of the region from which tuples lead to the invocation.
Entrances entrancesTo(const Program& program, std::size_t invocation, std::size_t region) {
  Entrances entrances;
  std::set<std::size_t> seen{invocation};
  for (std::vector<std::size_t> pending{invocation}; !pending.empty();) {
    const std::size_t consumer = pending.back();
    pending.pop_back();
    for (const Connection& connection : program.connections) {
      if (connection.to.invocation != consumer) continue;
      if (const Routing* entrance = entranceOf(connection, region)) {
        entrances[entrance->port] = entrance;
      } else if (seen.insert(connection.from.invocation).second) {
        pending.push_back(connection.from.invocation);
      }
    }
  }
  return entrances;
}

bool isKeyedByWholeTuple(const Invocation& op) {
  return !op.spec->primitive &&
         (op.spec->name == "FinalTable" || (op.spec->name == "DeDuplicate" && !op.has("key")));
}

/// All the attributes of the first port's tuple but the kind of a change.
std::vector<ExpressionPtr> rowAttributesOf(const Type* type, const Position& position) {
  const ExpressionPtr tuple = make(Expression::Kind::Input, type, position);
  std::vector<ExpressionPtr> attributes;
  for (std::size_t i = 0; i < type->parts.size(); ++i) {
    if (!type->parts[i]->isChangeKind()) attributes.push_back(attributeOf(tuple, i, position));
  }
  return attributes;
}

bool hasKeyForEachInput(const Invocation& op) { return op.isKeyed() || op.spec->joinsByKey; }

bool needsWholeKeys(const Invocation& op) {
  return op.spec->needsWholeKeys || isKeyedByWholeTuple(op);
}

bool hasWindow(const Invocation& op) {
  return std::ranges::any_of(op.inputs,
                             [](const InputPort& input) { return input.window.has_value(); });
}

/// Of an operator that has a key for each input, the first input's.
std::vector<ExpressionPtr> keyOf(const Invocation& op) {
  if (hasKeyForEachInput(op)) return op.inputs[0].key;
  if (isKeyedByWholeTuple(op)) return rowAttributesOf(op.inputs[0].type, op.position);
  std::vector<ExpressionPtr> key;
  for (const auto& [name, parameter] : op.parameters) {
    const ParameterSpec* spec = op.spec->findParameter(name);
    if (spec == nullptr || spec->role != ParameterSpec::Role::Key) continue;
    key.insert(key.end(), parameter.values.begin(), parameter.values.end());
  }
  return key;
}

/// The same expression, over the tuple of the first port.
ExpressionPtr atFirstPort(const ExpressionPtr& value) {
  if (!value || !value->readsInput()) return value;
  auto copy = std::make_shared<Expression>(*value);
  copy->port = 0;
  for (ExpressionPtr& operand : copy->operands) operand = atFirstPort(operand);
  return copy;
}

/// It is optional if that part of any input's key is, so that they hash alike.
ExpressionPtr keyPartOf(const Invocation& op, std::size_t port, std::size_t index) {
  ExpressionPtr part = atFirstPort(op.inputs[port].key[index]);
  for (const InputPort& input : op.inputs) {
    const Type* other = input.key[index]->type;
    if (other->is(Type::Kind::Optional) && !part->type->is(Type::Kind::Optional))
      part = make(Expression::Kind::Cast, other, part->position, {}, {part});
  }
  return part;
}

/// Follows an expression over an operator's input upstream, to where its tuples enter a region.
class KeyTrace {
 public:
  KeyTrace(const Program& program, std::size_t region) : program_(program), region_(region) {}

  /// That part of the invocation's key. Empty if it depends on more than the tuple that enters.
  std::optional<KeyPart> from(std::size_t invocation, std::size_t index) {
    const Invocation& op = program_.invocations[invocation];
    for (std::size_t port = 0; port < op.inputs.size(); ++port) {
      const ExpressionPtr value =
          hasKeyForEachInput(op) ? keyPartOf(op, port, index) : keyOf(op)[index];
      if (!follow({invocation, port}, value)) return std::nullopt;
    }
    return part_;
  }

 private:
  bool follow(const Endpoint& input, const ExpressionPtr& value) {
    const auto needsOperator = [this](const Expression& each) {
      return each.variable != nullptr || each.kind == Expression::Kind::OutputFunction ||
             each.kind == Expression::Kind::Intrinsic || --stepsLeft_ < 0;
    };
    if (!value || value->any(needsOperator) || !value->isPure()) return false;
    return std::ranges::all_of(program_.connections, [&](const Connection& connection) {
      if (connection.to != input) return true;
      if (const Routing* entrance = entranceOf(connection, region_)) {
        const ExpressionPtr& known = part_.try_emplace(entrance->port, value).first->second;
        return CanonicalText().of(*known) == CanonicalText().of(*value);
      }
      const auto [producer, port] = connection.from;
      const Invocation& op = program_.invocations[producer];
      return op.inputs.size() == 1 && follow({producer, 0}, inTermsOfInput(op, port, value));
    });
  }

  /// `value` reads what the operator sends on `port`. Null if that cannot be said.
  static ExpressionPtr inTermsOfInput(const Invocation& op, std::size_t port,
                                      const ExpressionPtr& value) {
    const OutputPort& output = op.outputs[port];
    if (op.spec->primitive) return nullptr;
    if (std::ranges::none_of(output.assignments,
                             [](const auto& each) { return each != nullptr; })) {
      const bool passesOn = modelOf(op).outputs[port].punctuation == OutputPunctuation::Preserving;
      return passesOn && output.type == op.inputs[0].type ? value : nullptr;
    }
    if (value->kind == Expression::Kind::Input) return nullptr;
    if (value->kind == Expression::Kind::Attribute &&
        value->operands[0]->kind == Expression::Kind::Input) {
      return output.assignments[output.type->indexOf(value->text).value()];
    }
    auto copy = std::make_shared<Expression>(*value);
    for (ExpressionPtr& operand : copy->operands) {
      if (!operand) continue;
      operand = inTermsOfInput(op, port, operand);
      if (!operand) return nullptr;
    }
    return copy;
  }

  const Program& program_;
  std::size_t region_;
  KeyPart part_;
  /// It ends a walk round a loop, and bounds an expression that doubles at each step.
  int stepsLeft_ = 2000;
};

/// The parts of an invocation's key that are known where the region begins, by their text.
std::map<std::string, KeyPart> knownKeyParts(const Program& program, std::size_t invocation,
                                             std::size_t region) {
  std::map<std::string, KeyPart> parts;
  for (std::size_t i = 0; i < keyOf(program.invocations[invocation]).size(); ++i) {
    const std::optional<KeyPart> part = KeyTrace(program, region).from(invocation, i);
    if (!part) continue;
    CanonicalText canonical;
    std::set<std::string> texts;
    for (const auto& [port, each] : *part) texts.insert(canonical.of(*each));
    parts[join({texts.begin(), texts.end()}) + canonical.ofFunctions()] = *part;
  }
  return parts;
}

class RegionRouter {
 public:
  RegionRouter(Program& program, std::size_t region, Diagnostics& diagnostics)
      : program_(program), region_(region), diagnostics_(diagnostics) {}

  void route() {
    std::vector<std::size_t> keyed, unkeyed, open;
    for (std::size_t index = 0; index < program_.invocations.size(); ++index) {
      const Invocation& op = program_.invocations[index];
      if (!liesIn(program_, op, region_)) continue;
      if (!needsWholeKeys(op) && keyOf(op).empty()) {
        if (hasWindow(op) && !op.spec->primitive) unkeyed.push_back(index);
        continue;
      }
      keyed.push_back(index);
      const Entrances entrances = entrancesTo(program_, index, region_);
      const auto isOpen = [](const auto& each) { return takesTurns(*each.second); };
      if (needsWholeKeys(op) && !entrances.empty() && std::ranges::all_of(entrances, isOpen))
        open.push_back(index);
    }
    if (!open.empty()) routeFor(open);
    for (const std::size_t index : keyed) {
      if (std::ranges::count(open, index) == 0) warnIfSplit(index);
    }
    for (const std::size_t index : unkeyed) warnIfDealtOut(index);
    routeChanges();
  }

 private:
  /// A retraction follows its row through one channel, and so cannot overtake it.
  void routeChanges() {
    for (Connection& connection : program_.connections) {
      const InputPort& input =
          program_.invocations[connection.to.invocation].inputs[connection.to.port];
      for (Routing& routing : connection.enters) {
        if (routing.region == region_ && takesTurns(routing) && input.type->changes())
          routing.keys = rowAttributesOf(input.type, input.position);
      }
    }
  }

  /// Any parts that all their keys share will do. With none, one channel gets every tuple.
  void routeFor(const std::vector<std::size_t>& invocations) {
    std::map<std::size_t, std::vector<ExpressionPtr>> keys;
    std::vector<std::map<std::string, KeyPart>> known;
    for (const std::size_t index : invocations) {
      known.push_back(knownKeyParts(program_, index, region_));
      for (const auto& [port, routing] : entrancesTo(program_, index, region_)) keys[port];
    }
    for (const auto& [text, first] : known.front()) {
      KeyPart shared;
      const auto agrees = [&, &text = text](const auto& parts) {
        return parts.contains(text) && std::ranges::all_of(parts.at(text), [&](const auto& each) {
                 return CanonicalText().of(*shared.insert(each).first->second) ==
                        CanonicalText().of(*each.second);
               });
      };
      if (!std::ranges::all_of(known, agrees)) continue;
      for (const auto& [port, value] : shared) keys[port].push_back(value);
    }
    for (Connection& connection : program_.connections) {
      for (Routing& routing : connection.enters) {
        if (routing.region == region_ && keys.contains(routing.port))
          routing.keys = keys[routing.port];
      }
    }
    if (!keys.begin()->second.empty()) return;
    const Invocation& op = program_.invocations[invocations.front()];
    diagnostics_.warning(
        op.position,
        "one channel of " + regionName() + " gets every tuple, since no key of this " +
            op.spec->name + " is known where the region begins",
        "put @parallel on a keyed " + op.spec->name + " itself, or give it a partitionBy");
  }

  void warnIfSplit(std::size_t index) const {
    const Invocation& op = program_.invocations[index];
    const Entrances entrances = entrancesTo(program_, index, region_);
    if (std::ranges::any_of(entrances, [](const auto& each) { return each.second->broadcast; }))
      return;
    const auto splits = [&](const auto& each) {
      return takesTurns(*each.second) || (op.inputs.size() == 1 && !isByKey(index, *each.second));
    };
    if (std::ranges::none_of(entrances, splits)) return;
    diagnostics_.warning(op.position,
                         "the tuples of one key of this " + op.spec->name +
                             " may reach several channels of " + regionName() +
                             ", each of which then has a part of the result",
                         "give @parallel the key: partitionBy = [{port = " + op.inputs[0].name +
                             ", attributes = [...]}]");
  }

  /// For a window with no key. A program that names a routing has said what a channel should see.
  void warnIfDealtOut(std::size_t index) const {
    const Entrances entrances = entrancesTo(program_, index, region_);
    const auto isAsked = [](const auto& each) {
      const Routing& routing = *each.second;
      return routing.broadcast || !routing.attributes.empty() ||
             (routing.keys && routing.keys->empty());
    };
    if (entrances.empty() || std::ranges::any_of(entrances, isAsked)) return;
    const Invocation& op = program_.invocations[index];
    diagnostics_.warning(op.position,
                         "each channel of " + regionName() + " has a window of this " +
                             op.spec->name + " with only a part of the tuples",
                         "take it out of the parallel region, or give @parallel a partitionBy");
  }

  /// False only if the invocation's key is known at the entrance, and the routing hashes more.
  bool isByKey(std::size_t index, const Routing& routing) const {
    std::set<std::string> key;
    for (std::size_t i = 0; i < keyOf(program_.invocations[index]).size(); ++i) {
      const std::optional<KeyPart> part = KeyTrace(program_, region_).from(index, i);
      if (!part) return true;
      key.insert(CanonicalText().of(*part->at(routing.port)));
    }
    return std::ranges::all_of(
               routing.attributes,
               [&](const std::string& name) { return key.contains("in0." + name); }) &&
           std::ranges::all_of(
               routing.keys.value_or(std::vector<ExpressionPtr>()),
               [&](const ExpressionPtr& each) { return key.contains(CanonicalText().of(*each)); });
  }

  std::string regionName() const { return quote(program_.parallelRegions[region_].name); }

  Program& program_;
  std::size_t region_;
  Diagnostics& diagnostics_;
};

}  // namespace

void routeByKeys(Program& program, Diagnostics& diagnostics) {
  for (std::size_t region = 0; region < program.parallelRegions.size(); ++region) {
    RegionRouter(program, region, diagnostics).route();
  }
}

bool isRoutedUnasked(const Program& program, std::size_t invocation) {
  const Invocation& op = program.invocations[invocation];
  if (!needsWholeKeys(op)) return false;
  for (auto region = op.parallel; region; region = program.parallelRegions[*region].parent) {
    for (const auto& [port, routing] : entrancesTo(program, invocation, *region)) {
      if (routing->keys) return true;
    }
  }
  return false;
}

std::string describeRouting(const Program& program, std::size_t invocation) {
  std::vector<std::string> parts;
  for (std::optional<std::size_t> region = program.invocations[invocation].parallel; region;
       region = program.parallelRegions[*region].parent) {
    for (const auto& [port, routing] : entrancesTo(program, invocation, *region)) {
      if (routing->broadcast) parts.emplace_back("every tuple in each channel");
      if (!routing->attributes.empty()) parts.push_back("channels by " + join(routing->attributes));
      if (routing->keys)
        parts.push_back("channels by (" + CanonicalText().of(*routing->keys) + ')');
    }
  }
  return join(parts);
}

}  // namespace weir::compiler
