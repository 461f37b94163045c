#include "compiler/emit.h"

#include <algorithm>
#include <cctype>

#include "compiler/branches.h"
#include "compiler/emit/operator_writer.h"
#include "compiler/emit/text.h"
#include "compiler/emit/time_source.h"
#include "compiler/native/native_units.h"
#include "compiler/parallel_routing.h"
#include "compiler/topology.h"

namespace weir::compiler {
namespace {

std::string inNamespace(const std::string& text) { return "namespace job {\n" + text + "}\n"; }

std::string numberOf(std::optional<std::size_t> region) {
  return region ? std::to_string(*region) : "weir::spl::Plan::none";
}

std::string headOf(const Function& function, Definitions& definitions) {
  std::vector<std::string> parameters{"weir::spl::Context& cx"};
  for (const auto& parameter : function.parameters) {
    parameters.push_back((parameter->isMutable ? "" : "const ") +
                         definitions.type(parameter->type) + "& " + cppName(*parameter));
  }
  return "inline " + definitions.type(function.result) + ' ' + cppName(function) + '(' +
         join(parameters) + ')';
}

std::string functionsOf(const Program& program, Definitions& definitions) {
  std::string declarations, bodies;
  std::set<const Function*> earlier;
  for (const Function* function : program.functions) {
    ExpressionWriter expressions(definitions, "cx");
    BodyWriter body(expressions);
    // Every cycle of calls has one that leads back.
    earlier.insert(function);
    if (function->body->any(
            [&](const Expression& part) { return earlier.contains(part.function); })) {
      body.line("weir::spl::op::checkStack(" + placeOf(function->position) + ");");
    }
    body.write(*function->body);
    if (!function->result->is(Type::Kind::Void)) {
      body.line("weir::spl::op::failToReturn(" + placeOf(function->position) + ");");
    }
    declarations += headOf(*function, definitions) + ";\n";
    bodies += headOf(*function, definitions) + ' ' + body.finish() + '\n';
  }
  return declarations + bodies;
}

std::string entranceOf(const Routing& routing, const Type* type, Definitions& definitions) {
  const std::string tuple = definitions.type(type);
  std::string hash = "nullptr";
  if (routing.keys) {
    ExpressionWriter expressions(definitions, "cx");
    BodyWriter body(expressions);
    body.line("std::uint64_t hash = 0;");
    for (const ExpressionPtr& key : *routing.keys)
      body.write("hash = weir::spl::op::hashWith(hash, ", *key, ");");
    body.line("return hash;");
    // The operator whose key it is meets the same failure, and may catch it.
    hash = "[&cx](const " + tuple + "& in0) -> std::uint64_t { try " + body.finish() +
           " catch (const weir::spl::RuntimeError&) { return 0; } }";
  } else if (!routing.attributes.empty()) {
    hash = "[](const " + tuple + "& tuple) { std::uint64_t hash = 0; ";
    for (const std::string& path : routing.attributes) {
      hash += "hash = weir::spl::op::hashWith(hash, tuple";
      for (std::size_t begin = 0; begin < path.size();) {
        const std::size_t end = std::min(path.find('.', begin), path.size());
        hash += '.' + cppMember(path.substr(begin, end - begin));
        begin = end + 1;
      }
      hash += "); ";
    }
    hash += "return hash; }";
  }
  const std::string splitter = "weir::Distribute<" + tuple + '>';
  return '{' + std::to_string(routing.region) + ", " + std::to_string(routing.port) +
         ", [](weir::Graph& graph, weir::spl::Context& cx, std::size_t channels, bool markers) -> "
         "weir::OperatorId {\n    return graph.add<" +
         splitter + ">(cx.name(), " + splitter + "::Options{channels, " +
         (routing.broadcast ? "true, " : "false, ") + hash + ", markers, " +
         (routing.keys ? "true" : "false") + "}); }}";
}

std::string descriptionOf(const Program& program, const std::vector<bool>& stepwise,
                          Definitions& definitions) {
  std::string makers, text = "static void describe(weir::spl::Plan& plan) {\n";
  for (const ParallelRegion& region : program.parallelRegions) {
    ExpressionWriter expressions(definitions, "cx");
    BodyWriter body(expressions);
    body.write("return ", *region.width);
    text += "  plan.addParallelRegion(" + cLiteral(region.name) + ", " + numberOf(region.parent) +
            ", [](weir::spl::Context& cx) -> std::int64_t " + body.finish() + ");\n";
  }
  for (std::size_t i = 0; i < program.invocations.size(); ++i) {
    const Invocation& invocation = program.invocations[i];
    makers += "std::unique_ptr<weir::spl::Logic> make" + std::to_string(i) + "();\n";
    text += "  plan.addOperator(" + cLiteral(invocation.name) + ", " +
            numberOf(invocation.parallel) + (stepwise[i] ? ", true" : ", false") + ", make" +
            std::to_string(i) + ");\n";
  }
  const auto portOf = [](const Endpoint& end) {
    return '{' + std::to_string(end.invocation) + ", " + std::to_string(end.port) + '}';
  };
  for (const auto& [from, to, enters] : program.connections) {
    std::vector<std::string> entrances;
    entrances.reserve(enters.size());
    for (const Routing& routing : enters) {
      entrances.push_back(entranceOf(
          routing, program.invocations[to.invocation].inputs[to.port].type, definitions));
    }
    text +=
        "  plan.connect(" + portOf(from) + ", " + portOf(to) + ", {" + join(entrances) + "});\n";
  }
  return makers + text + "}\n";
}

bool calls(const Program& program, const std::string& builtIn) {
  const auto isCall = [&](const Expression& part) {
    return part.function != nullptr && !part.function->body && part.function->name == builtIn;
  };
  bool found = std::ranges::any_of(program.functions,
                                   [&](const Function* each) { return each->body->any(isCall); });
  for (const Invocation& op : program.invocations) {
    op.forEachClauseExpression([&](const ExpressionPtr& each) { found |= each->any(isCall); });
    found |= op.onProcess && op.onProcess->any(isCall);
    for (const InputPort& input : op.inputs) {
      found |= (input.onTuple && input.onTuple->any(isCall)) ||
               (input.onPunct && input.onPunct->any(isCall));
    }
  }
  return found;
}

/// What the sources cannot tell: logic may run until it is stopped, or read the job's own files.
std::string inputKindOf(const Program& program) {
  if (calls(program, "isShutdown") || calls(program, "blockUntilShutdown")) return "Live";
  const auto readsAnyFile = [](const Invocation& op) {
    return op.spec->primitive || (op.spec->name == "FileSource" && !op.inputs.empty());
  };
  return calls(program, "fopen") || std::ranges::any_of(program.invocations, readsAnyFile)
             ? "Paced"
             : "Stored";
}

std::string entryOf(const Program& program, Host host) {
  std::string values;
  for (const auto& [name, required] : program.submissionValues)
    values += '{' + cLiteral(name) + (required ? ", true}, " : ", false}, ");
  const bool recovers =
      std::any_of(program.invocations.begin(), program.invocations.end(),
                  [](const Invocation& each) { return each.consistent || each.checkpointPeriod; });
  std::string level = program.traceLevel.empty() ? "error" : program.traceLevel;
  level[0] = static_cast<char>(std::toupper(level[0]));
  const std::string constants =
      "  static const weir::spl::SubmissionValue values[] = {" + values + "{}};\n" +
      "  static const weir::spl::Program program{" +
      join({cLiteral(program.name), cLiteral(program.applicationFolder),
            "{values, " + std::to_string(program.submissionValues.size()) + '}',
            recovers ? "true" : "false", "weir::spl::Level::" + level, "job::describe",
            cLiteral(program.dataDirectory), "weir::InputKind::" + inputKindOf(program)}) +
      "};\n";
  if (host == Host::Flink) {
    return "#include \"weir/flink/detail/graph.h\"\n"
           "std::shared_ptr<weir::Graph> weir::detail::graphForFlink(const flink::Values& given, "
           "const FileChoice& choice) {\n" +
           constants + "  return graphForFlink(program, given, choice);\n}\n";
  }
  return "int main(int argc, char** argv) {\n" + constants +
         "  return weir::spl::main(argc, argv, program);\n}\n";
}

}  // namespace

GeneratedCode emit(const Program& program, Host host) {
  Definitions definitions;
  GeneratedCode code;
  IbmTypes ibmTypes(definitions);
  const Topology topology = topologyOf(program);
  std::vector<bool> prints;
  std::set<std::string> ownHeaders;
  for (std::size_t index = 0; index < program.invocations.size(); ++index) {
    const Invocation& invocation = program.invocations[index];
    const std::string number = std::to_string(index);
    OperatorWriter writer(invocation, "Operator" + number, definitions);
    writer.routing = describeRouting(program, index);
    writer.isRoutedUnasked = isRoutedUnasked(program, index);
    writer.likelyTime = likelyEventTime(program, index);
    const bool isNative = invocation.spec->primitive != nullptr;
    if (isNative)
      code.nativeUnits.push_back(writePrimitive(program, topology, index, writer, ibmTypes));
    const std::string text = inNamespace(
        "namespace {\n" + writer.write() + "}\nstd::unique_ptr<weir::spl::Logic> make" + number +
        "() { return std::unique_ptr<weir::spl::Logic>(new Operator" + number + "); }\n");
    if (isNative) {
      code.nativeUnits.back().text += text;
    } else {
      code.pieces.push_back({text, writer.cost()});
    }
    definitions.nextCaller();
    prints.push_back(writer.prints());
    code.needsKafka |= invocation.spec->needsKafka;
    if (!invocation.spec->header.empty()) ownHeaders.insert(invocation.spec->header);
    code.headers.insert(writer.headers().begin(), writer.headers().end());
  }
  const std::string functions = functionsOf(program, definitions);
  for (auto& unit : writeNativeFunctions(ibmTypes)) code.nativeUnits.push_back(std::move(unit));
  // A toolkit's C++ may print too.
  if (!code.nativeUnits.empty() && std::ranges::count(prints, true) > 0)
    prints.assign(prints.size(), true);
  const std::string description = descriptionOf(program, findForks(program, prints), definitions);
  code.pieces.push_back(
      {inNamespace(definitions.storage() + description) + entryOf(program, host)});
  code.prelude = "#include \"weir/spl/detail/job.h\"\n";
  if (code.needsKafka) code.prelude += "#include \"weir/spl/detail/kafka.h\"\n";
  for (const std::string& header : ownHeaders) code.prelude += "#include \"" + header + "\"\n";
  for (const std::string& header : code.headers) code.prelude += "#include \"" + header + "\"\n";
  code.prelude += inNamespace(definitions.text() + functions);
  for (auto& unit : code.nativeUnits) unit.text.insert(0, code.prelude + ibmTypes.text());
  return code;
}

}  // namespace weir::compiler
