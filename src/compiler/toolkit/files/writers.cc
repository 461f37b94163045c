// FileSink and Format.

#include <algorithm>

#include "compiler/toolkit/files/files.h"

namespace weir::compiler::toolkit::files {

std::vector<ParameterSpec> withWriteParameters(std::vector<ParameterSpec> others) {
  others.insert(others.end(), {flag("quoteStrings"),
                               flag("writePunctuations"),
                               {.name = "suppress", .mode = Mode::Attribute, .most = unlimited}});
  return withRecordParameters(std::move(others));
}

std::vector<std::string> suppressed(const Invocation& op) {
  std::vector<std::string> names;
  for (const ExpressionPtr& value : op.values("suppress")) {
    if (std::find(names.begin(), names.end(), value->text) == names.end()) {
      names.push_back(value->text);
    }
  }
  return names;
}

void checkSuppressed(const Invocation& op, Diagnostics& diagnostics) {
  for (const ExpressionPtr& value : op.values("suppress")) {
    if (value->operands[0]->kind == Expression::Kind::Input) continue;
    return diagnostics.error(value->position, "only a whole attribute of the input can be left out",
                             "take the nested tuple apart in a Functor");
  }
}

namespace {

void checkWriting(const Invocation& op, Diagnostics& diagnostics) {
  checkSuppressed(op, diagnostics);
  checkRecords(op, diagnostics, *op.inputs[0].type, suppressed(op),
               "leave the others out with \"suppress\"");
}

void checkLimit(const Invocation& op, Diagnostics& diagnostics, const std::string& mode,
                const std::string& parameter) {
  const ExpressionPtr limit = op.value(parameter);
  const bool wanted = op.word("closeMode", "never") == mode;
  if (!limit) {
    if (!wanted) return;
    diagnostics.error(op.parameters.at("closeMode").position,
                      "closeMode " + mode + " needs the parameter " + quote(parameter));
  } else if (!wanted) {
    diagnostics.error(op.parameters.at(parameter).position,
                      quote(parameter) + " is for closeMode " + mode,
                      "add closeMode : " + mode + ";");
  } else if (limit->type->isFloat() ? limit->number() == 0.0 : limit->integer() == 0) {
    diagnostics.error(limit->position, quote(parameter) + " must be more than 0");
  }
}

void checkName(const Invocation& op, Diagnostics& diagnostics) {
  const ExpressionPtr file = op.value("file");
  if (!file->readsInput() || op.word("closeMode", "never") != "never") return;
  diagnostics.error(file->position,
                    "the name comes from the tuple, but the file is never closed, so every tuple "
                    "would go to the first one's file",
                    "add closeMode : dynamic;");
}

void checkFileSink(const Invocation& op, Diagnostics& diagnostics) {
  checkWriting(op, diagnostics);
  checkNotNegative(op, diagnostics, {"tuplesPerFile", "bytesPerFile", "timePerFile"});
  checkLimit(op, diagnostics, "count", "tuplesPerFile");
  checkLimit(op, diagnostics, "size", "bytesPerFile");
  checkLimit(op, diagnostics, "time", "timePerFile");
  checkName(op, diagnostics);
  if (!op.outputs.empty() && !isJust(*op.outputs[0].type, Type::Kind::Rstring)) {
    diagnostics.error(op.outputs[0].position,
                      "the output of FileSink carries the names of the files that it has closed",
                      "declare it as stream<rstring file>");
  }
  if (op.flag("writeStateHandlerCallbacks")) {
    diagnostics.error(op.parameters.at("writeStateHandlerCallbacks").position,
                      "\"writeStateHandlerCallbacks\" is not supported: checkpoints leave no trace "
                      "in a file",
                      "remove it");
  }
}

void setWriteOptions(const Invocation& op, const Options& options) {
  options.setRecords(suppressed(op));
  options.setValue("quoteStrings", "quoteStrings");
}

void emitFileSink(const Invocation& op, OperatorCode& code) {
  code.line("weir::SplFileOutput output;");
  const Options options(op, code, "output");
  const ExpressionPtr file = op.value("file");
  const bool varies =
      file->readsInput() || (op.word("closeMode", "never") != "never" && !file->isPure());
  if (!varies) options.setValue("path", "file");
  options.setFiles();
  options.setValue("append", "append");
  options.setWord("closeMode", "CloseMode", "closeMode");
  options.setCount("limit", "tuplesPerFile");
  options.setCount("limit", "bytesPerFile");
  options.setSeconds("timePerFile", "timePerFile");
  if (op.word("writeFailureAction", "terminate") != "terminate") {
    options.set("ignoreWriteErrors", "true");
  }
  setWriteOptions(op, Options(op, code, "output.write"));
  if (isStandardOutput(*file)) code.printsTuples();

  std::vector<std::string> types{code.type(op.inputs[0].type)};
  if (!op.outputs.empty()) types.push_back(code.type(op.outputs[0].type));
  std::string nameOf = "nullptr";
  if (varies) {
    options.set("directory", "{}");
    declare(code, "nameOf", code.function(file, {.inputs = {0}}));
    nameOf = "[nameOf, &cx](const " + types[0] + "& in) { return cx.resolve(nameOf(in)); }";
  }
  code.add(classOf("SplFileSink", types), {"output", nameOf});
}

void emitFormat(const Invocation& op, OperatorCode& code) {
  code.line("weir::SplWriteOptions options;");
  setWriteOptions(op, Options(op, code, "options"));
  const Signature signature{.inputs = {0},
                            .extra = {"[[maybe_unused]] const std::string& record"},
                            .outputFunction = [&](const Expression& call) -> std::string {
                              if (call.text == "Output") return "weir::spl::Blob{record}";
                              return code.function(call.operands[0], {.inputs = {0}}) + "(in0)";
                            }};
  code.add(classOf("Format", {code.type(op.inputs[0].type), code.type(op.outputs[0].type)}),
           {"options", code.assigner(0, signature)});
}

OperatorModel fileSinkModel(const Invocation& op) {
  return {.outputs = std::vector<OutputModel>(op.outputs.size(), {.time = OutputTime::None}),
          .regionRole = RegionRole::Member};
}

}  // namespace

void addWriters(Specs& specs) {
  specs.push_back({.space = "spl.adapter",
                   .name = "FileSink",
                   .inputs = {1, 1},
                   .outputs = {0, 1},
                   .parameters = withWriteParameters(
                       {{"file", "rstring", Mode::Expression, true},
                        compressionParameter(),
                        {"encoding", "rstring"},
                        {"append", "boolean"},
                        oneOf("closeMode", {"never", "punct", "count", "size", "time", "dynamic"}),
                        {"tuplesPerFile", anyCount},
                        {"bytesPerFile", anyCount},
                        {"timePerFile", "float64"},
                        {"moveFileToDirectory", "rstring"},
                        oneOf("writeFailureAction", {"terminate", "log", "ignore"}),
                        // Nothing is buffered and nothing repeats, and the last may only be false.
                        withRole(Role::Inert, {"flush", anyCount}),
                        withRole(Role::Inert, flag("flushOnPunctuation")),
                        withRole(Role::Inert, {"truncateOnReset", "boolean"}),
                        withRole(Role::Inert, flag("writeStateHandlerCallbacks"))}),
                   .model = fileSinkModel,
                   .check = checkFileSink,
                   .emit = emitFileSink,
                   .ignoresMarkers = [](const Invocation& op) {
                     return !op.has("writePunctuations") && !op.has("closeMode") &&
                            op.outputs.empty();
                   }});
  specs.push_back({.space = "spl.utility",
                   .name = "Format",
                   .inputs = {1, 1},
                   .outputs = {1, 1},
                   .parameters = withWriteParameters({}),
                   .assignments = {Assignments::Complete},
                   .outputFunctions = "blob Output(); <any T> T AsIs(T value);",
                   .model = member(OutputPunctuation::Preserving),
                   .check = checkWriting,
                   .emit = emitFormat});
}

}  // namespace weir::compiler::toolkit::files
