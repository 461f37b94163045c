// DeDuplicate and DynamicFilter.

#include <array>

#include "compiler/toolkit/utility/utility.h"

namespace weir::compiler::toolkit::utility {
namespace {

using Kind = Type::Kind;

bool measures(const Type& delta, const Type& attribute) {
  if (attribute.isInteger()) return delta.isInteger();
  if (attribute.isFloat()) return delta.isNumber();
  return &delta == &attribute || (attribute.is(Kind::Timestamp) && delta.isFloat());
}

void checkDeDuplicate(const Invocation& op, Diagnostics& diagnostics) {
  checkSameTuples(op, diagnostics, 1);
  checkExclusive(op, diagnostics, {"timeOut", "count", "deltaAttribute"});
  checkTogether(op, diagnostics, "deltaAttribute", "delta");
  checkNotNegative(op, diagnostics, {"timeOut", "count", "delta"});
  const ExpressionPtr attribute = op.value("deltaAttribute"), delta = op.value("delta");
  if (!attribute || !delta) return;
  const Type& type = *attribute->type;
  if (!type.isNumber() && !type.is(Kind::Timestamp) && !type.is(Kind::Enum)) {
    diagnostics.error(attribute->position,
                      "\"deltaAttribute\" takes a number, timestamp or enum, not " + type.text);
  } else if (!measures(*delta->type, type)) {
    diagnostics.error(delta->position,
                      "\"delta\" is " + delta->type->text + ", but its attribute is " + type.text,
                      type.is(Kind::Timestamp) ? "give it in float64 seconds"
                                               : "cast it: (" + type.text + ")value");
  }
}

std::string deltaPolicy(const Invocation& op, OperatorCode& code) {
  const ExpressionPtr attribute = op.value("deltaAttribute"), delta = op.value("delta");
  const bool isTime = attribute->type->is(Kind::Timestamp);
  const std::string convert = isTime                            ? "weir::spl::toTimestamp"
                              : attribute->type->is(Kind::Enum) ? "std::uint32_t"
                                                                : "";
  std::string threshold = convert + '(' + code.value(delta) + ')';
  if (isTime) {
    threshold =
        delta->type->isFloat() ? seconds(op, code, "delta") : threshold + ".time_since_epoch()";
  }
  return "weir::Delta([attribute = " + code.function(attribute, {.inputs = {0}}) + "](const " +
         code.type(op.inputs[0].type) + "& tuple) { return " + convert + "(attribute(tuple)); }, " +
         threshold + ')';
}

std::string policyOf(const Invocation& op, OperatorCode& code) {
  if (op.has("delta")) return deltaPolicy(op, code);
  if (op.has("count")) {
    return "weir::Count(std::min<std::uint64_t>(INT64_MAX, " + count(op, code, "count") + "))";
  }
  return "weir::Time(std::max<weir::Duration>(weir::tick, " +
         seconds(op, code, "timeOut", "std::chrono::minutes(10)") + "))";
}

void emitDeDuplicate(const Invocation& op, OperatorCode& code) {
  const Signature signature{.inputs = {0}};
  const std::string within = declare(code, "within", policyOf(op, code));
  const std::string key = declare(
      code, "key", op.has("key") ? code.key(op.values("key"), signature) : "weir::Unchanged()");
  const std::string assign = declare(code, "assign", code.assigner(0, signature));
  const std::string options = "weir::DeDuplicateOptions{" +
                              boolean(op.flag("resetOnDuplicate", true)) + ", " +
                              boolean(op.flag("flushOnPunctuation")) + '}';
  code.add(classOf("DeDuplicate",
                   {code.type(op.inputs[0].type), within, key, code.type(op.outputs[0].type),
                    assign, boolean(op.outputs.size() == 2)}),
           {"within", "key", options, "assign"});
}

OperatorModel deDuplicateModel(const Invocation& op) {
  OperatorModel model = member(OutputPunctuation::Preserving)(op);
  model.inputs.resize(1);
  model.inputs[0].changes = InputChanges::Refused;
  return model;
}

constexpr std::array keyParameters{"key", "addKey", "removeKey"};

void checkDynamicFilter(const Invocation& op, Diagnostics& diagnostics) {
  checkSameTuples(op, diagnostics);
  checkSameKey(op, diagnostics, "addKey", "key");
  if (op.has("removeKey")) {
    checkSameKey(op, diagnostics, "removeKey", "key");
  } else if (op.inputs.size() == 3) {
    diagnostics.error(op.inputs[2].position, "a third input needs the parameter \"removeKey\"");
  }
}

void emitDynamicFilter(const Invocation& op, OperatorCode& code) {
  std::vector<std::string> keys;
  keys.reserve(op.inputs.size());
  for (std::size_t port = 0; port < op.inputs.size(); ++port) {
    keys.push_back(code.key(op.values(keyParameters[port]), {.inputs = {port}}));
  }
  code.add(classOf("DynamicFilter", {inputTypes(op, code), declare(code, "keys", tupleOf(keys))}),
           {"keys", boolean(op.outputs.size() == 2)});
}

}  // namespace

void addKeyFilters(Specs& specs) {
  specs.push_back(
      {.space = "spl.utility",
       .name = "DeDuplicate",
       .inputs = {1, 1},
       .outputs = {1, 2},
       .parameters = {withRole(Role::Key, {"key", "", Mode::Expression, false, unlimited}),
                      {"timeOut", "float64"},
                      {"count", "uint64 | int64 | uint32 | int32"},
                      withRole(Role::FeedsState, {"deltaAttribute", "", Mode::Attribute}),
                      {"delta"},
                      {"resetOnDuplicate", "boolean", Mode::Constant},
                      {"flushOnPunctuation", "boolean", Mode::Constant}},
       .assignments = {Assignments::Complete, Assignments::None},
       .model = deDuplicateModel,
       .check = checkDeDuplicate,
       .emit = emitDeDuplicate});
  const auto key = [](std::size_t port) {
    return ParameterSpec{keyParameters[port], "", Mode::Expression, port < 2, unlimited, {}, port};
  };
  specs.push_back({.space = "spl.utility",
                   .name = "DynamicFilter",
                   .inputs = {2, 3},
                   .outputs = {1, 2},
                   .parameters = {key(0), withRole(Role::FeedsState, key(1)), key(2)},
                   .model = member(OutputPunctuation::Preserving),
                   .check = checkDynamicFilter,
                   .emit = emitDynamicFilter});
}

}  // namespace weir::compiler::toolkit::utility
