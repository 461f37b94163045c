// The C++ around the output of an operator's templates: its base class, and what adds it to a job.

#include "compiler/emit/text.h"
#include "compiler/native/instance_model.h"
#include "compiler/native/models.h"
#include "compiler/native/native_units.h"

namespace weir::compiler {
namespace {

template <class Number>
std::string bracedList(const std::vector<Number>& numbers) {
  std::vector<std::string> texts;
  texts.reserve(numbers.size());
  for (const Number number : numbers) texts.push_back(std::to_string(number));
  return '{' + join(texts) + '}';
}

std::string cppFlag(bool value) { return value ? "true" : "false"; }

void addModel(const OperatorModel& model, OperatorCode& code) {
  for (const InputModel& input : model.inputs) {
    code.line("facts.model.inputs.push_back({weir::InputPunctuation(" +
              std::to_string(static_cast<int>(input.punctuation)) + "), " +
              cppFlag(input.punctuationWindow) + ", " + cppFlag(input.control) + "});");
  }
  for (const OutputModel& output : model.outputs) {
    const auto& preserved = output.windowPunctuationInputPort;
    const auto& scope = output.finalPunctuationPortScope;
    code.line("facts.model.outputs.push_back({weir::OutputPunctuation(" +
              std::to_string(static_cast<int>(output.punctuation)) + "), " +
              (preserved ? std::to_string(*preserved) : "{}") + ", " +
              (scope ? "std::vector<std::size_t>" + bracedList(*scope) : "{}") + "});");
  }
}

/// Returns the type of the host.
std::string addPorts(const Invocation& op, OperatorCode& code, IbmTypes& types) {
  std::vector<std::string> inputs, outputs;
  const auto describe = [&](const auto& port, std::size_t index) {
    return std::to_string(index) + ", " + cppString(port.name) + ", weir::compat::newTuple<" +
           types.type(port.type) + '>';
  };
  for (const InputPort& input : op.inputs) {
    const PrimitiveOperator::Inputs& set = op.spec->primitive->input(inputs.size());
    code.line("facts.inputs.emplace_back(" + describe(input, inputs.size()) + ", " +
              cppFlag(set.model.control) + ");");
    code.line("facts.mutatingInputs.push_back(" + cppFlag(set.mutating) + ");");
    inputs.push_back("weir::compat::Port<" + types.type(input.type) + '>');
  }
  for (const OutputPort& output : op.outputs) {
    code.line("facts.outputs.emplace_back(" + describe(output, outputs.size()) + ");");
    const std::string fit = types.definitions().fitter(output.type);
    outputs.push_back("weir::compat::Port<" + types.type(output.type) +
                      (fit.empty() ? "" : ", " + fit) + '>');
  }
  return "weir::compat::HostOf<weir::Inputs<" + join(inputs) + ">, weir::Outputs<" + join(outputs) +
         ">>";
}

void addSurroundings(const Program& program, const Invocation& op,
                     const std::optional<RegionPlace>& region, OperatorCode& code) {
  const PrimitiveOperator& primitive = *op.spec->primitive;
  for (const auto& [name, folder] : program.toolkits)
    code.line("facts.toolkits.emplace_back(" + cppString(name) + ", " + cppString(folder) + ");");
  for (const auto& [name, kind] : primitive.metrics)
    code.line("facts.metrics.emplace_back(" + cppString(name) + ", SPL::Metric::" + kind + ");");
  // Tuples that other threads may submit have no event time, and most models never say that none
  // do.
  if (primitive.mayUseThreads && !op.inputEventTime) code.line("facts.mayUseThreads = true;");
  if (op.checkpointPeriod)
    code.line("facts.checkpointPeriod = " + code.value(op.checkpointPeriod) + ';');
  if (!region) return;
  code.line("facts.region = SPL::ConsistentRegionContext::Place{" +
            join({std::to_string(region->index), cppFlag(region->isStart), cppFlag(region->isEnd),
                  cppFlag(region->isTrigger), bracedList(region->consistentInputs)}) +
            "};");
}

std::string baseClassOf(const Invocation& op, const std::string& name, const std::string& space,
                        TemplateExpressions& expressions, IbmTypes& types) {
  std::string text, constructor;
  for (std::size_t i = 0; i < op.inputs.size(); ++i)
    text += "  typedef " + types.type(op.inputs[i].type) + " IPort" + std::to_string(i) + "Type;\n";
  for (std::size_t i = 0; i < op.outputs.size(); ++i)
    text +=
        "  typedef " + types.type(op.outputs[i].type) + " OPort" + std::to_string(i) + "Type;\n";
  for (const auto& [parameter, given] : op.parameters) {
    for (const ExpressionPtr& value : given.values) {
      const std::string member =
          TemplateExpressions::isFixed(*value) ? expressions.member(value) : "";
      constructor += "    addParameter$(" + cLiteral(parameter) +
                     (member.empty() ? "" : ", " + member) + ");\n";
      if (!member.empty() && &value == &given.values.front())
        text += "  const auto& getParameter_" + parameter + "() const { return " + member + "; }\n";
    }
  }
  return "class " + name + " : public ::SPL::Operator {\n  const " + space +
         "::Expressions& expressions$ = *static_cast<const " + space +
         "::Expressions*>(host$().facts().expressions.get());\n public:\n" + expressions.members() +
         text + "  " + name + "() {\n" + constructor + "  }\n};\n";
}

}  // namespace

GeneratedCode::NativeUnit writePrimitive(const Program& program, const Topology& topology,
                                         std::size_t invocation, OperatorCode& code,
                                         IbmTypes& types) {
  const Invocation& op = program.invocations[invocation];
  const PrimitiveOperator& primitive = *op.spec->primitive;
  const std::string number = std::to_string(invocation), scope = "Op" + number,
                    space = "::job::op" + number, home = "SPL::_Operator::" + scope,
                    own = primitive.name + "$OP", base = primitive.name + "$Base";
  const std::optional<RegionPlace> region = regionPlaceOf(program, topology, invocation);
  TemplateExpressions expressions(op, code, types, space);

  GeneratedCode::NativeUnit unit{"the operator " + primitive.kind(), primitive.code};
  unit.model = instanceModelOf(program, op, scope, region, expressions, types);
  const std::string baseClass = baseClassOf(op, base, space, expressions, types);
  unit.text =
      "namespace " + space.substr(2) + " {\n" + expressions.outside() +
      "extern const weir::compat::Threads threads;\nSPL::Operator* create();\n}\nnamespace " +
      home + " {\n" + expressions.functions() + baseClass +
      "}\nusing namespace Distillery;\n#define MY_OPERATOR " + own + "\n#define MY_BASE_OPERATOR " +
      base + "\n#define MY_OPERATOR_SCOPE " + home + '\n';
  unit.tail = "const weir::compat::Threads job::op" + number +
              "::threads = weir::compat::Threads::WEIR_COMPAT_THREADS;\nSPL::Operator* job::op" +
              number + "::create() { return weir::compat::newOperator<" + home + "::" + own +
              ">(); }\n";

  code.line("weir::compat::Facts facts{.kind = " + cppString(primitive.kind()) +
            ", .toolkitFolder = " + cppString(primitive.code.toolkitFolder) + ", .index = " +
            number + ", .threads = " + space + "::threads, .create = " + space + "::create};");
  code.line("facts.expressions.reset(new " + expressions.initializer() + ");");
  addModel(topology.models[invocation], code);
  addSurroundings(program, op, region, code);
  code.add(addPorts(op, code, types), {"cx", "facts"});
  return unit;
}

}  // namespace weir::compiler
