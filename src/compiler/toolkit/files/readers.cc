// FileSource and Parse.

#include "compiler/toolkit/files/files.h"

namespace weir::compiler::toolkit::files {

std::vector<ParameterSpec> withReadParameters(std::vector<ParameterSpec> others) {
  others.insert(others.end(), {oneOf("parsing", {"strict", "permissive", "fast"}),
                               {.name = "defaultTuple",
                                .typeIn = [](const Invocation& op) { return op.outputs[0].type; }},
                               {"hasHeaderLine", "boolean | uint32"},
                               flag("ignoreExtraCSVValues"),
                               {"blockSize", anyCount},
                               flag("readPunctuations")});
  return withRecordParameters(std::move(others));
}

std::vector<std::string> assigned(const OutputPort& output) {
  std::vector<std::string> names;
  names.reserve(output.written.size());
  for (const std::size_t index : output.written) names.push_back(output.type->names[index]);
  return names;
}

void setReadOptions(const Invocation& op, const Options& options,
                    const std::vector<std::string>& omitted) {
  options.setRecords(omitted);
  if (op.word("parsing", "strict") == "permissive") options.set("badRows", "weir::BadRows::Skip");
  if (op.word("parsing", "strict") == "fast") options.set("joinsAtCr", "true");
  options.setValue("headerLines", "hasHeaderLine");
  options.setValue("ignoreExtraValues", "ignoreExtraCSVValues");
  options.setCount("blockSize", "blockSize");
}

std::string completerOf(const Invocation& op, OperatorCode& code, const Signature& signature) {
  const OutputPort& output = op.outputs[0];
  const std::string fitter = code.fitter(output.type);
  if (fitter.empty()) return output.written.empty() ? "nullptr" : code.assigner(0, signature);
  declare(code, "fit", fitter);
  declare(code, "assign", code.assigner(0, signature));
  return "[fit, assign](" + code.type(output.type) +
         "& out, const auto& origin) { assign(out, origin); fit(out); }";
}

namespace {

constexpr const char* outputFunctions = "int64 TupleNumber(); <any T> T AsIs(T value);";

/// The records come later than the input that led to them, so they cannot end with it.
OperatorModel modelOf(const Invocation& op) {
  OperatorModel model;
  OutputModel output{.punctuation = OutputPunctuation::Generating};
  if (!op.inputs.empty()) {
    model = {.inputs = {{.pushesBack = true}}, .regionRole = RegionRole::Member};
    output.finalPunctuationPortScope.emplace();
    output.endsWithInputs = true;
    output.time = OutputTime::None;
  }
  model.outputs.assign(op.outputs.size(), output);
  return model;
}

void checkReading(const Invocation& op, Diagnostics& diagnostics) {
  const OutputPort& output = op.outputs[0];
  checkRecords(op, diagnostics, *output.type, assigned(output),
               "assign the others in an output clause");
  checkNotNegative(op, diagnostics, {"blockSize", "initDelay"});
  if (const ExpressionPtr size = op.value("blockSize"); size && size->integer() == 0) {
    diagnostics.error(size->position, "\"blockSize\" must be more than 0",
                      "leave it out to read all the input as one block");
  }
  for (const std::size_t index : output.written) {
    if (!output.assignments[index]->readsInput()) continue;
    diagnostics.error(output.assignments[index]->position,
                      "a record belongs to no one input tuple, so this cannot read the input",
                      op.spec->name == "FileSource" ? "use FileName() for the file's name" : "");
  }
}

void checkWhichFiles(const Invocation& op, Diagnostics& diagnostics) {
  if (op.inputs.empty()) {
    if (op.has("file")) return;
    diagnostics.error(op.position, "FileSource needs the parameter \"file\", or an input of names",
                      "add param file : \"data.csv\";");
  } else if (op.has("file")) {
    diagnostics.error(op.parameters.at("file").position,
                      "this FileSource reads the files that its input names", "remove \"file\"");
  } else if (!isJust(*op.inputs[0].type, Type::Kind::Rstring)) {
    diagnostics.error(op.inputs[0].position,
                      "the input of FileSource must be one rstring, a file's name, but it has " +
                          op.inputs[0].type->text);
  }
}

void checkStatusPort(const OutputPort& port, Diagnostics& diagnostics) {
  const std::vector<const Type*>& parts = port.type->parts;
  const auto are = [&](std::size_t name, std::size_t code) {
    return parts[name]->text == "rstring" && parts[code]->is(Type::Kind::Int32);
  };
  if (parts.size() == 2 && (are(0, 1) || are(1, 0))) return;
  diagnostics.error(port.position, "the second output of FileSource has an rstring and an int32",
                    "declare it as stream<rstring file, int32 error>");
}

void checkFileSource(const Invocation& op, Diagnostics& diagnostics) {
  checkReading(op, diagnostics);
  checkWhichFiles(op, diagnostics);
  if (op.outputs.size() > 1) checkStatusPort(op.outputs[1], diagnostics);
  std::vector<std::string> fates;
  if (op.flag("deleteFile")) fates.emplace_back("deleteFile");
  if (op.has("moveFileToDirectory")) fates.emplace_back("moveFileToDirectory");
  if (op.consistent && !fates.empty()) {
    diagnostics.error(op.parameters.at(fates[0]).position,
                      "a consistent region may have to read its file again",
                      "remove " + quote(fates[0]));
  }
  if (op.flag("hotFile")) fates.emplace_back("hotFile");
  checkExclusive(op, diagnostics, fates);
  if (op.flag("hotFile") && op.word("format", "csv") == "block" && !op.has("blockSize")) {
    diagnostics.error(op.parameters.at("hotFile").position,
                      "a hot file has no end, so it cannot be one block", "add \"blockSize\"");
  }
}

void checkParse(const Invocation& op, Diagnostics& diagnostics) {
  checkReading(op, diagnostics);
  checkBytesInput(op, diagnostics, "parseInput");
}

/// The last two arguments of each operator: a `CompleteTuple` and the defaults.
std::string tupleArguments(const Invocation& op, OperatorCode& code) {
  const Signature signature{.extra = {"[[maybe_unused]] const weir::RecordPlace& origin"},
                            .outputFunction = [&](const Expression& call) -> std::string {
                              if (call.text == "AsIs") return code.value(call.operands[0]);
                              return call.text == "FileName" ? "origin.file" : "origin.number";
                            }};
  return join({completerOf(op, code, signature), op.has("defaultTuple")
                                                     ? code.value(op.value("defaultTuple"))
                                                     : code.type(op.outputs[0].type) + "{}"});
}

void emitFileSource(const Invocation& op, OperatorCode& code) {
  code.line("weir::SplFileInput input;");
  const Options options(op, code, "input");
  options.setValue("path", "file");
  options.setFiles();
  options.setSeconds("initDelay", "initDelay");
  options.setValue("hot", "hotFile");
  options.setValue("ignoreOpenErrors", "ignoreOpenErrors");
  options.setValue("deleteFile", "deleteFile");
  setReadOptions(op, Options(op, code, "input.read"), assigned(op.outputs[0]));

  std::vector<std::string> types;
  if (!op.inputs.empty()) types.push_back(code.type(op.inputs[0].type));
  for (const OutputPort& output : op.outputs) types.push_back(code.type(output.type));
  code.add(classOf(op.inputs.empty() ? "SplFileSource" : "SplFileReader", types),
           {"input", tupleArguments(op, code)});
}

void emitParse(const Invocation& op, OperatorCode& code) {
  code.line("weir::SplReadOptions options;");
  setReadOptions(op, Options(op, code, "options"), assigned(op.outputs[0]));
  code.add(classOf("Parse", {code.type(op.inputs[0].type), code.type(op.outputs[0].type)}),
           {"options", bytesOf(op, code, "parseInput"), tupleArguments(op, code)});
}

}  // namespace

void addReaders(Specs& specs) {
  specs.push_back({.space = "spl.adapter",
                   .name = "FileSource",
                   .inputs = {0, 1},
                   .outputs = {1, 2},
                   .parameters = withReadParameters({{"file", "rstring"},
                                                     compressionParameter(),
                                                     {"encoding", "rstring"},
                                                     {"initDelay", "float64"},
                                                     flag("hotFile"),
                                                     {"ignoreOpenErrors", "boolean"},
                                                     flag("deleteFile"),
                                                     {"moveFileToDirectory", "rstring"}}),
                   .assignments = {Assignments::Partial, Assignments::None},
                   .outputFunctions = std::string("rstring FileName(); ") + outputFunctions,
                   .model = modelOf,
                   .check = checkFileSource,
                   .emit = emitFileSource});
  specs.push_back({.space = "spl.utility",
                   .name = "Parse",
                   .inputs = {1, 1},
                   .outputs = {1, 1},
                   .parameters = withReadParameters({{"parseInput", "blob", Mode::Expression}}),
                   .assignments = {Assignments::Partial},
                   .outputFunctions = outputFunctions,
                   .model = modelOf,
                   .check = checkParse,
                   .emit = emitParse});
}

}  // namespace weir::compiler::toolkit::files
