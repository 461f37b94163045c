// Operators that choose which rows to pass on, when and in what form: FirstRow, LastRow, Upserts,
// FinalTable and TimeSort.

#include <algorithm>

#include "compiler/toolkit/relational/relational.h"
#include "weir/operators/relational/rows_by_key.h"

namespace weir::compiler::toolkit::relational {
namespace {

bool isUpsertKind(const Type& type) {
  return type.is(Type::Kind::Enum) && std::ranges::equal(type.names, weirEnumerators(UpsertKind()));
}

bool goesByEventTime(const Invocation& op) { return op.word("order", "arrival") == "eventTime"; }

void checkInputChanges(const Invocation& op, Diagnostics& diagnostics, const std::string& fix) {
  const InputPort& input = op.inputs[0];
  if (input.type->changes()) return;
  diagnostics.error(input.position,
                    op.spec->name + " takes changes, but " + quote(input.name) +
                        " has no attribute of the type Change",
                    fix);
}

void checkFirstRow(const Invocation& op, Diagnostics& diagnostics) {
  checkCommon(op, diagnostics);
  if (!goesByEventTime(op)) checkNoneLate(op, diagnostics, "add order : eventTime");
}

void checkLastRow(const Invocation& op, Diagnostics& diagnostics) {
  checkCommon(op, diagnostics);
  checkOutputChanges(op, diagnostics);
}

void checkUpserts(const Invocation& op, Diagnostics& diagnostics) {
  checkCommon(op, diagnostics);
  checkInputChanges(op, diagnostics, "put a LastRow before it");
  checkOutputRepeats(op, diagnostics);
  const OutputPort& output = op.outputs[0];
  const auto saysWhich = [](const Type* part) { return isUpsertKind(*part); };
  if (std::ranges::any_of(output.type->parts, saysWhich) && !output.type->changes()) return;
  diagnostics.error(output.position,
                    quote(output.name) + " must say whether each tuple sets its row or deletes it",
                    "give it an attribute of the type Upsert, and none of the type Change");
}

void checkFinalTable(const Invocation& op, Diagnostics& diagnostics) {
  checkCommon(op, diagnostics);
  checkInputChanges(op, diagnostics, "remove the FinalTable: these rows are final already");
}

/// Which tuples the operator keeps, as its function in rows_by_key.h says.
enum class Keeps { Nothing, Inputs, Results };

void emitRows(const Invocation& op, OperatorCode& code, const std::string& function, Keeps keeps) {
  OutputPort output = op.outputs[0];
  for (ExpressionPtr& value : output.assignments) {
    if (op.spec->name != "Upserts" || !isUpsertKind(*value->type)) continue;
    value =
        std::make_shared<Expression>(Expression::Kind::OutputFunction, value->type, op.position);
  }
  const Signature signature{.inputs = {0},
                            .extra = {"weir::UpsertKind kind"},
                            .outputFunction = [&](const Expression& kind) {
                              return "static_cast<" + code.type(kind.type) + ">(kind)";
                            }};
  std::vector<std::string> types{code.type(op.inputs[0].type), code.type(output.type)};
  if (keeps != Keeps::Nothing)
    types.push_back(code.type(keeps == Keeps::Inputs ? op.inputs[0].type : output.type));
  std::string arguments =
      classOf("spl::rowSpecOf", types) + '(' +
      join({keySelectorOf(op, code), code.assigner(output, signature), expiryOf(op, code)}) + ')';
  if (op.spec->findParameter("order") != nullptr)
    arguments +=
        goesByEventTime(op) ? ", weir::RowOrder::ByEventTime" : ", weir::RowOrder::ByArrival";
  addKeyed(op, code, "weir::" + function + '(' + arguments + ')');
  code.costs(2);
}

void addRowSpec(Specs& specs, const std::string& function, Keeps keeps, OperatorSpec spec) {
  spec.inputs = {1, 1};
  spec.emit = [=](const Invocation& op, OperatorCode& code) {
    emitRows(op, code, function, keeps);
  };
  spec.header = "weir/spl/detail/rows_by_key.h";
  addSpec(specs, std::move(spec));
}

}  // namespace

void addRowOperators(Specs& specs) {
  ParameterSpec key = windows::keyParameter("partitionBy");
  key.required = true;
  const ParameterSpec order = oneOf("order", {"arrival", "eventTime"});
  const auto choosing = [](const Invocation& op) {
    return modelWith(op, {appendOnly(goesByEventTime(op))});
  };
  const auto applying = [](const Invocation& op) { return modelWith(op, {table()}); };
  addRowSpec(specs, "defineFirst", Keeps::Nothing,
             {.name = "FirstRow",
              .outputs = {1, 2},
              .parameters = {key, order, expiryParameter()},
              .model = choosing,
              .check = checkFirstRow});
  addRowSpec(specs, "defineLast", Keeps::Results,
             {.name = "LastRow",
              .outputs = {1, 1},
              .parameters = {key, order, expiryParameter()},
              .model = choosing,
              .check = checkLastRow,
              .outputFeedsState = always});
  addRowSpec(specs, "defineUpserts", Keeps::Inputs,
             {.name = "Upserts",
              .outputs = {1, 1},
              .parameters = {key, expiryParameter()},
              .model = applying,
              .check = checkUpserts,
              .fillsIn = isUpsertKind,
              .outputFeedsState = always});
  addRowSpec(
      specs, "defineFinalTable", Keeps::Inputs,
      {.name = "FinalTable", .outputs = {1, 1}, .model = applying, .check = checkFinalTable});
  addRowSpec(specs, "defineTimeSort", Keeps::Nothing,
             {.name = "TimeSort",
              .outputs = {1, 2},
              .model = [](const Invocation& op) { return modelWith(op, {appendOnly(true)}); },
              .check = checkCommon});
}

}  // namespace weir::compiler::toolkit::relational
