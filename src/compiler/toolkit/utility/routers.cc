// Operators that look at one tuple at a time: Functor, Filter, Split and Punctor.

#include "compiler/toolkit/utility/utility.h"

namespace weir::compiler::toolkit::utility {
namespace {

const Signature& oneTuple() {
  static const Signature signature{.inputs = {0}};
  return signature;
}

std::string declareFilter(const Invocation& op, OperatorCode& code) {
  return declare(
      code, "keep",
      op.has("filter") ? code.function(op.value("filter"), oneTuple()) : "weir::detail::Always()");
}

void emitFunctor(const Invocation& op, OperatorCode& code) {
  const std::string in = code.type(op.inputs[0].type), keep = declareFilter(op, code);
  std::vector<std::string> outs, assigners;
  for (std::size_t port = 0; port < op.outputs.size(); ++port) {
    outs.push_back(code.type(op.outputs[port].type));
    assigners.push_back(code.assigner(port, oneTuple()));
  }
  const bool forks = outs.size() > 1;
  const std::string assign = declare(code, "assign", forks ? tupleOf(assigners) : assigners[0]);
  code.add(forks ? classOf("ForkingFunctor", {in, classOf("Outputs", outs), assign, keep})
                 : classOf("Functor", {in, outs[0], assign, keep}),
           {"assign", "keep"});
}

void emitFilter(const Invocation& op, OperatorCode& code) {
  const std::string in = code.type(op.inputs[0].type), keep = declareFilter(op, code);
  if (op.outputs.size() == 1) return code.add(classOf("Filter", {in, keep}), {"keep"});
  code.add(classOf("Split", {in, keep, "weir::SplitBy::Truth"}), {"2U", "keep"});
}

void checkSplit(const Invocation& op, Diagnostics& diagnostics) {
  checkSameTuples(op, diagnostics);
  checkExclusive(op, diagnostics, {"index", "file"});
  checkTogether(op, diagnostics, "file", "key");
  if (const ExpressionPtr index = op.value("index")) {
    const Type* type = index->type->is(Type::Kind::List) ? index->type->parts[0] : index->type;
    if (type->isInteger()) return;
    diagnostics.error(index->position,
                      "\"index\" takes an integer or a list of integers, not " + index->type->text,
                      "to spread tuples by a value, write hashCode(value)");
  } else if (!op.has("file") && !op.has("key")) {
    diagnostics.error(op.position, R"(Split needs the parameter "index", or "file" and "key")");
  }
}

void emitSplit(const Invocation& op, OperatorCode& code) {
  std::string choose;
  if (op.has("index")) {
    choose = code.function(op.value("index"), oneTuple());
  } else {
    choose = "weir::spl::splitByFile<" + code.type(op.value("key")->type) + ">(cx.resolve(" +
             code.value(op.value("file")) + "), " + code.function(op.value("key"), oneTuple()) +
             ')';
  }
  code.add(classOf("Split", {code.type(op.inputs[0].type), declare(code, "choose", choose),
                             "weir::SplitBy::Index"}),
           {std::to_string(op.outputs.size()) + 'U', "std::move(choose)"});
}

void emitPunctor(const Invocation& op, OperatorCode& code) {
  const std::string marks =
      declare(code, "marks", code.function(op.value("punctuate"), oneTuple()));
  const std::string assign = declare(code, "assign", code.assigner(0, oneTuple()));
  const bool before = op.word("position", "") == "before";
  code.add(
      classOf("Punctor",
              {code.type(op.inputs[0].type), marks, code.type(op.outputs[0].type), assign}),
      {"marks", before ? "weir::MarkerPosition::Before" : "weir::MarkerPosition::After", "assign"});
}

}  // namespace

void addRouters(Specs& specs) {
  const ParameterSpec filter{"filter", "boolean", Mode::Expression};
  specs.push_back({.space = "spl.relational",
                   .name = "Functor",
                   .inputs = {1, 1},
                   .outputs = {1, unlimited},
                   .parameters = {filter},
                   .assignments = {Assignments::Complete},
                   .model = member(OutputPunctuation::Preserving),
                   .emit = emitFunctor,
                   .ignoresMarkers = always});
  specs.push_back({.space = "spl.relational",
                   .name = "Filter",
                   .inputs = {1, 1},
                   .outputs = {1, 2},
                   .parameters = {filter},
                   .model = member(OutputPunctuation::Preserving),
                   .check = [](const Invocation& op, Diagnostics& to) { checkSameTuples(op, to); },
                   .emit = emitFilter,
                   .ignoresMarkers = always});
  specs.push_back({.space = "spl.utility",
                   .name = "Split",
                   .inputs = {1, 1},
                   .outputs = {1, unlimited},
                   .parameters = {{"index", "", Mode::Expression},
                                  {"file", "rstring"},
                                  {"key", "", Mode::Expression}},
                   .model = member(OutputPunctuation::Preserving),
                   .check = checkSplit,
                   .emit = emitSplit,
                   .ignoresMarkers = always});
  specs.push_back({.space = "spl.relational",
                   .name = "Punctor",
                   .inputs = {1, 1},
                   .outputs = {1, 1},
                   .parameters = {{"punctuate", "boolean", Mode::Expression, true},
                                  {"position", "", Mode::Word, true, 1, {"before", "after"}}},
                   .assignments = {Assignments::Complete},
                   .model = member(OutputPunctuation::Generating),
                   .emit = emitPunctor});
}

}  // namespace weir::compiler::toolkit::utility
