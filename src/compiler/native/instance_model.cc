#include "compiler/native/instance_model.h"

#include <algorithm>

#include "compiler/native/expression_tree.h"
#include "compiler/native/json.h"
#include "compiler/native/models.h"

namespace weir::compiler {
namespace {

Json locationOf(const Position& position) {
  if (position.source == nullptr) return Json::object({{"file", ""}, {"line", 0}, {"column", 0}});
  const std::size_t lineStart = position.source->text.rfind('\n', position.offset) + 1;
  return Json::object({{"file", position.source->path},
                       {"line", position.line},
                       {"column", position.offset + 1 - lineStart}});
}

const char* modeOf(const Expression& value) {
  if (value.kind == Expression::Kind::Word) return "CustomLiteral";
  if (value.constant) return "Constant";
  if (!value.readsInput()) return "AttributeFree";
  const Expression* part = &value;
  while (part->kind == Expression::Kind::Attribute) part = part->operands[0].get();
  return part->kind == Expression::Kind::Input ? "Attribute" : "Expression";
}

class InstanceWriter {
 public:
  InstanceWriter(const Invocation& op, TemplateExpressions& expressions, IbmTypes& types)
      : op_(op), primitive_(*op.spec->primitive), expressions_(expressions), types_(types) {}

  Json parameters() {
    std::vector<std::pair<std::uint32_t, Json>> byPlace;
    for (const auto& [name, parameter] : op_.parameters) {
      PrimitiveOperator::Parameter declared;
      for (const auto& each : primitive_.parameters) {
        if (each.spec.name == name) declared = each;
      }
      std::vector<Json> values;
      values.reserve(parameter.values.size());
      for (const ExpressionPtr& value : parameter.values)
        values.push_back(expression(value, {.rewriteAllowed = declared.rewriteAllowed,
                                            .hasTree = primitive_.parameterTrees,
                                            .enumeration = declared.enumeration}));
      byPlace.emplace_back(
          parameter.position.offset,
          Json::object(
              {{"name", name}, {"location", locationOf(parameter.position)}, {"values", values}}));
    }
    std::sort(byPlace.begin(), byPlace.end(),
              [](const auto& a, const auto& b) { return a.first < b.first; });
    std::vector<Json> all;
    all.reserve(byPlace.size());
    for (const auto& each : byPlace) all.push_back(each.second);
    return all;
  }

  Json inputs() {
    std::vector<Json> all;
    for (const InputPort& input : op_.inputs) {
      const PrimitiveOperator::Inputs& set = primitive_.input(all.size());
      std::vector<Json> attributes;
      attributes.reserve(input.type->parts.size());
      for (std::size_t i = 0; i < input.type->parts.size(); ++i)
        attributes.push_back(typed(input.type->parts[i], {{"name", input.type->names[i]}}));
      all.push_back(typed(input.type, {{"location", locationOf(input.position)},
                                       {"mutable", set.mutating},
                                       {"control", set.model.control},
                                       {"hasTupleLogic", input.onTuple.has_value()},
                                       {"hasPunctLogic", input.onPunct.has_value()},
                                       {"history", input.history},
                                       {"attributes", attributes},
                                       {"window", input.window ? window(*input.window) : Json()}}));
    }
    return all;
  }

  Json outputs() {
    std::vector<Json> all;
    for (const OutputPort& output : op_.outputs) {
      const PrimitiveOperator::Outputs& set = primitive_.output(all.size());
      std::vector<Json> attributes;
      for (const ExpressionPtr& value : output.assignments) {
        const std::size_t i = attributes.size();
        attributes.push_back(typed(output.type->parts[i],
                                   {{"name", output.type->names[i]},
                                    {"assignment", value ? assignment(value, set) : Json()}}));
      }
      const auto& scope = set.model.finalPunctuationPortScope;
      all.push_back(typed(output.type, {{"location", locationOf(output.position)},
                                        {"mutable", set.mutating},
                                        {"finalScope", scope ? Json(*scope) : Json()},
                                        {"attributes", attributes}}));
    }
    return all;
  }

 private:
  Json typed(const Type* type, Json::Members members) {
    members.insert(members.end(), {{"cppType", types_.type(type)}, {"splType", ibmSpelling(type)}});
    return Json::object(members);
  }

  struct Use {
    bool rewriteAllowed = false, hasTree = false;
    /// A window's sizes have no suffix.
    bool isSize = false;
    /// The type of a custom literal.
    std::string enumeration{};
  };

  Json expression(const ExpressionPtr& value, const Use& use) {
    if (!value) return {};
    const auto& [rewriteAllowed, hasTree, isSize, enumeration] = use;
    const auto has = [&](bool (*test)(const Expression&)) { return value->any(test); };
    Json::Members members{
        {"cpp", expressions_.write(value, rewriteAllowed)},
        {"spl", isSize && value->constant ? plainValue(*value) : ibmSpelling(*value)},
        {"location", locationOf(value->position)},
        {"mode", modeOf(*value)},
        {"hasFunctions", has([](const Expression& part) { return part.function != nullptr; })},
        {"hasSideEffects", has([](const Expression& part) { return part.hasEffect(); })},
        {"readsState", has([](const Expression& part) { return part.variable != nullptr; })},
        {"hasStreamAttributes", value->readsInput()},
        {"hasNestedCustomOutputFunction", has(isCustomOutputFunction)}};
    if (value->constant)
      members.emplace_back("constant", value->string() ? *value->string() : plainValue(*value));
    if (hasTree) {
      TemplateExpressions* cpp = primitive_.treesHaveCpp ? &expressions_ : nullptr;
      members.emplace_back("tree", expressionTreeOf(value, op_, enumeration, cpp));
    }
    if (value->kind != Expression::Kind::Word) return typed(value->type, members);
    members.insert(members.end(), {{"cppType", enumeration}, {"splType", enumeration}});
    return Json::object(members);
  }

  Json assignment(const ExpressionPtr& whole, const PrimitiveOperator::Outputs& set) {
    const bool isConverted = whole->kind == Expression::Kind::Cast && !set.nestsOutputFunctions;
    const Expression& call = isConverted ? *whole->operands[0] : *whole;
    const bool isCall = isCustomOutputFunction(call);
    std::vector<Json> values;
    for (const ExpressionPtr& value : isCall ? call.operands : std::vector{whole})
      values.push_back(expression(
          value, {.rewriteAllowed = set.rewriteAllowed, .hasTree = primitive_.outputTrees}));
    const std::string& function = isCall ? call.text : set.defaultFunction;
    return Json::object({{"location", locationOf(whole->position)},
                         {"function", function.empty() ? Json() : Json(function)},
                         {"isDefault", !isCall && !function.empty()},
                         {"values", values}});
  }

  Json policy(const WindowPolicy& policy) {
    constexpr const char* kinds[] = {"count", "delta", "time", "punct"};
    return Json::object({{"kind", kinds[static_cast<int>(policy.kind)]},
                         {"size", expression(policy.size, {.isSize = true})},
                         {"attribute", expression(policy.attribute, {})}});
  }

  Json window(const WindowClause& window) {
    const bool slides = window.kind == WindowClause::Kind::Sliding;
    Json::Members settings;
    for (const auto& [name, value] : window.settings)
      settings.emplace_back(name, expression(value, {.isSize = true}));
    return Json::object({{"location", locationOf(window.position)},
                         {"kind", slides ? "sliding" : "tumbling"},
                         {"partitioned", window.partitioned},
                         {"eviction", policy(window.eviction)},
                         {"trigger", slides ? policy(window.trigger) : Json()},
                         {"settings", Json::object(settings)}});
  }

  const Invocation& op_;
  const PrimitiveOperator& primitive_;
  TemplateExpressions& expressions_;
  IbmTypes& types_;
};

}  // namespace

std::optional<RegionPlace> regionPlaceOf(const Program& program, const Topology& topology,
                                         std::size_t invocation) {
  const std::optional<std::size_t> region = topology.regions[invocation];
  if (!region) return std::nullopt;
  const Invocation& op = program.invocations[invocation];
  RegionPlace place{.index = *region,
                    .isStart = op.consistent.has_value(),
                    .isTrigger = op.consistent && op.consistent->operatorDriven,
                    .consistentInputs = std::vector<bool>(op.inputs.size())};
  for (const auto& [from, to, enters] : program.connections) {
    if (topology.regions[from.invocation] != topology.regions[to.invocation]) continue;
    if (from.invocation == invocation) place.isEnd = false;
    if (to.invocation == invocation) place.consistentInputs[to.port] = true;
  }
  return place;
}

std::string instanceModelOf(const Program& program, const Invocation& op, const std::string& scope,
                            const std::optional<RegionPlace>& region,
                            TemplateExpressions& expressions, IbmTypes& types) {
  const PrimitiveOperator& primitive = *op.spec->primitive;
  const Json context =
      Json::object({{"kind", primitive.kind()},
                    {"name", primitive.name},
                    {"location", locationOf(op.position)},
                    {"operatorDirectory", primitive.code.folder},
                    {"toolkitDirectory", primitive.code.toolkitFolder},
                    {"applicationDirectory", program.applicationFolder},
                    {"dataDirectory", program.dataDirectory},
                    {"checkpointingKind", op.checkpointPeriod ? "periodic" : "none"},
                    {"catches", op.catches},
                    {"stateVariables", op.state.size()},
                    {"hasEventTime", op.eventTime || op.inputEventTime},
                    {"consistentRegion",
                     !region ? Json()
                             : Json::object({{"start", region->isStart},
                                             {"end", region->isEnd},
                                             {"trigger", region->isTrigger},
                                             {"consistentInputs", region->consistentInputs}})}});
  InstanceWriter writer(op, expressions, types);
  return Json::object({{"scope", scope},
                       {"context", context},
                       {"parameters", writer.parameters()},
                       {"inputs", writer.inputs()},
                       {"outputs", writer.outputs()}})
      .text;
}

}  // namespace weir::compiler
