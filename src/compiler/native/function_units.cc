#include <map>

#include "compiler/emit/text.h"
#include "compiler/native/models.h"
#include "compiler/native/native_units.h"

namespace weir::compiler {
namespace {

std::string wrapperOf(const Definitions::NativeCall& call, IbmTypes& types) {
  std::string before, after;
  std::vector<std::string> arguments;
  for (const Type* type : call.arguments) {
    const std::string index = std::to_string(arguments.size());
    before +=
        "  auto b" + index + " = weir::compat::asIbm<" + types.type(type) + ">(a" + index + ");\n";
    if (call.function->parameters[arguments.size()]->isMutable)
      after += "  weir::compat::toWeir(b" + index + ", a" + index + ");\n";
    arguments.push_back('b' + index);
  }
  std::string invoke = call.function->native->cppName + '(' + join(arguments) + ");\n";
  if (!call.result->is(Type::Kind::Void)) {
    invoke.insert(0, "const " + types.type(call.result) + " given = ");
    after += "  auto result = weir::compat::asWeir(given);\n";
    if (const std::string fit = types.definitions().fitter(call.result); !fit.empty())
      after += "  " + fit + "(result);\n";
    after += "  return result;\n";
  }
  // A call that does not fit the header is the prototype's fault.
  const Position& place = call.function->position;
  return call.head + " {\n  const weir::compat::InContext context(cx);\n" + before + "#line " +
         std::to_string(place.line) + ' ' + cLiteral(place.source->path) + "\n  " + invoke + after +
         "}\n";
}

}  // namespace

std::vector<GeneratedCode::NativeUnit> writeNativeFunctions(IbmTypes& types) {
  std::map<std::pair<const FunctionSet*, std::size_t>, std::size_t> indexes;
  std::vector<GeneratedCode::NativeUnit> units;
  for (const Definitions::NativeCall& call : types.definitions().nativeCalls()) {
    const FunctionSet* set = call.function->native->set.get();
    const auto [known, isNew] = indexes.try_emplace({set, call.caller}, units.size());
    if (isNew) {
      units.push_back({"the native function " + call.function->name, set->code,
                       set->header.empty() ? "" : "#include \"" + set->header + "\"\n"});
    }
    units[known->second].text += "namespace job {\n" + wrapperOf(call, types) + "}\n";
  }
  return units;
}

}  // namespace weir::compiler
