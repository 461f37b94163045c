// Weir's joins by key: IntervalJoin, WindowJoin, AsOfJoin, LookupJoin and TableJoin.

#include "weir/operators/relational/joins.h"

#include <algorithm>
#include <array>
#include <cctype>

#include "compiler/toolkit/relational/missing_rows.h"
#include "compiler/toolkit/relational/relational.h"

namespace weir::compiler::toolkit::relational {
namespace {

/// In the order of `JoinKind`, and of `JoinScope`.
constexpr std::array joinKinds{"inner", "left", "right", "full", "semi", "anti"};
constexpr std::array joinScopes{"Interval", "Window", "AsOf", "Lookup", "AnyTime"};

JoinKind joinKindOf(const Invocation& op) {
  return static_cast<JoinKind>(std::ranges::find(joinKinds, op.word("kind", "inner")) -
                               joinKinds.begin());
}

std::array<bool, 2> sidesThatMayLack(const Invocation& op) {
  using enum JoinKind;
  const JoinKind kind = joinKindOf(op);
  return {kind == Right || kind == Full, kind == Left || kind == Full};
}

bool tableJoinChanges(const Invocation& op) {
  return joinChanges(joinKindOf(op), JoinScope::AnyTime,
                     op.inputs[0].type->changes() || op.inputs[1].type->changes());
}

void checkJoinedRows(const Invocation& op, Diagnostics& diagnostics) {
  const std::size_t errors = diagnostics.errorCount();
  const bool filters = joinKindOf(op) == JoinKind::Semi || joinKindOf(op) == JoinKind::Anti;
  const auto checkPart = [&](const Expression& part) {
    if (part.kind == Expression::Kind::OutputFunction &&
        part.operands[0]->kind != Expression::Kind::Input) {
      diagnostics.error(part.operands[0]->position, "hasRow takes one of the join's inputs",
                        "write hasRow(" + op.inputs[1].name + ')');
    } else if (filters && part.kind == Expression::Kind::Input && part.port == 1) {
      diagnostics.error(part.position,
                        "the results of this join are rows of " + quote(op.inputs[0].name) +
                            " alone, but this reads " + quote(op.inputs[1].name),
                        "leave it out, or use kind : inner or left");
    }
  };
  for (const ExpressionPtr& value : op.outputs[0].assignments) value->forEach(checkPart);
  if (diagnostics.errorCount() == errors) guardMissingRows(op, sidesThatMayLack(op), diagnostics);
}

void checkInterval(const Invocation& op, Diagnostics& diagnostics) {
  if (!op.has("lower") && !op.has("upper")) {
    return diagnostics.error(op.position, R"(IntervalJoin needs "lower" or "upper")",
                             "say how many seconds after a left row its partners may lie");
  }
  std::vector<Duration> bounds;
  for (const char* name : {"lower", "upper"}) {
    if (!op.has(name)) bounds.emplace_back();
    windows::checkSeconds(op.value(name), diagnostics, [&](Duration bound) {
      between(bound, bound);
      bounds.push_back(bound);
    });
  }
  if (bounds.size() < 2) return;
  windows::checkSeconds(op.value(op.has("lower") ? "lower" : "upper"), diagnostics,
                        [&](Duration /*bound*/) { between(bounds[0], bounds[1]); });
}

void checkKeyedJoin(const Invocation& op, JoinScope scope, Diagnostics& diagnostics) {
  checkCommon(op, diagnostics);
  checkJoinedRows(op, diagnostics);
  if (scope == JoinScope::Interval) {
    checkInterval(op, diagnostics);
  } else if (scope == JoinScope::Window) {
    windows::checkTimeWindows(op, diagnostics);
    if (!windows::hasTimeWindows(op)) {
      diagnostics.error(op.position, R"(WindowJoin needs "size", "days" or "months")",
                        "add param size : 60.0; for windows of a minute");
    }
  } else if (scope == JoinScope::AsOf) {
    windows::checkSeconds(op.value("within"), diagnostics, asOf);
  } else if (scope == JoinScope::AnyTime && tableJoinChanges(op)) {
    checkOutputChanges(op, diagnostics);
    checkOutputRepeats(op, diagnostics);
  }
}

std::string joinBoundsOf(const Invocation& op, JoinScope scope, OperatorCode& code) {
  const auto length = [&](const char* name) { return windows::durationOf(op.value(name), code); };
  switch (scope) {
    case JoinScope::Interval:
      return "weir::between(" + join({length("lower"), length("upper")}) + ").bounds";
    case JoinScope::Window:
      return "weir::sameWindow(" + windows::timeWindowsOf(op, code) + ").bounds";
    case JoinScope::AsOf:
      return "weir::asOf(" + (op.has("within") ? length("within") : "") + ").bounds";
    default:
      return "{}";
  }
}

void emitKeyedJoin(const Invocation& op, JoinScope scope, OperatorCode& code) {
  std::string kind = op.word("kind", "inner");
  kind[0] = static_cast<char>(std::toupper(kind[0]));
  const std::string spec =
      join({"weir::JoinKind::" + kind,
            std::string("weir::JoinScope::") + joinScopes[static_cast<std::size_t>(scope)],
            joinBoundsOf(op, scope, code), expiryOf(op, code)});
  const Signature rows{.inputs = {0, 1},
                       .extra = {"bool has0", "bool has1"},
                       .outputFunction = [](const Expression& call) {
                         return "has" + std::to_string(call.operands[0]->port);
                       }};
  Diagnostics none;
  const std::string assign = code.assigner(guardMissingRows(op, sidesThatMayLack(op), none), rows);
  const std::string match = op.has("match") ? code.function(op.value("match"), {.inputs = {0, 1}})
                                            : "weir::detail::Always()";
  addKeyed(op, code,
           withPortTypes("spl::joinOf", op, code) + '(' +
               join({'{' + spec + '}', keySelectorOf(op, code, 0), keySelectorOf(op, code, 1),
                     assign, match},
                    ",\n") +
               ')');
  code.costs(3);
}

OperatorSpec keyedJoinSpec(const std::string& name, JoinScope scope,
                           const std::vector<InputModel>& inputs,
                           std::vector<ParameterSpec> parameters) {
  std::vector<std::string> kinds(joinKinds.begin(), joinKinds.end());
  // Only their left rows look for partners.
  if (scope == JoinScope::AsOf || scope == JoinScope::Lookup)
    std::erase_if(kinds, [](const std::string& kind) { return kind == "right" || kind == "full"; });
  parameters.insert(
      parameters.begin(),
      {{.name = "partitionBy",
        .mode = Mode::Expression,
        .required = true,
        .most = unlimited,
        .role = Role::Key},
       oneOf("kind", std::move(kinds)),
       {.name = "match", .type = "boolean", .mode = Mode::Expression, .role = Role::FeedsState}});
  return {
      .name = name,
      .inputs = {2, 2},
      .outputs = {1, inputs[0].needsEventTime ? 3U : 1U},
      .parameters = std::move(parameters),
      .outputFunctions = "<tuple T> boolean hasRow(T row);",
      .takesInputsInStep = true,
      .model = [inputs](const Invocation& op) { return modelWith(op, inputs); },
      .check = [scope](const Invocation& op, Diagnostics& to) { checkKeyedJoin(op, scope, to); },
      .emit = [scope](const Invocation& op, OperatorCode& code) { emitKeyedJoin(op, scope, code); },
      .joinsByKey = true,
      .outputFeedsState =
          [scope](const Invocation& op) {
            return scope == JoinScope::AnyTime && tableJoinChanges(op);
          },
      .header = "weir/spl/detail/joins.h"};
}

}  // namespace

void addJoins(Specs& specs) {
  const InputModel timed = appendOnly(true);
  const InputModel versions{.needsEventTime = true, .changes = InputChanges::Applied};
  addSpec(specs, keyedJoinSpec("IntervalJoin", JoinScope::Interval, {timed, timed},
                               {{"lower", "float64"}, {"upper", "float64"}}));
  addSpec(specs, keyedJoinSpec("WindowJoin", JoinScope::Window, {timed, timed},
                               windows::withTimeWindows({}, false)));
  addSpec(specs, keyedJoinSpec("AsOfJoin", JoinScope::AsOf, {timed, versions},
                               {{.name = "within", .type = "float64"}}));
  addSpec(specs, keyedJoinSpec("LookupJoin", JoinScope::Lookup, {appendOnly(false), table()}, {}));
  addSpec(specs,
          keyedJoinSpec("TableJoin", JoinScope::AnyTime, {table(), table()}, {expiryParameter()}));
}

}  // namespace weir::compiler::toolkit::relational
