// Compress and Decompress.

#include "compiler/toolkit/files/files.h"

namespace weir::compiler::toolkit::files {
namespace {

void checkCodec(const Invocation& op, Diagnostics& diagnostics, const std::string& input) {
  checkBytesInput(op, diagnostics, input);
  if (!isJust(*op.outputs[0].type, Type::Kind::Blob)) {
    diagnostics.error(op.outputs[0].position, "the output of " + op.spec->name + " is one blob",
                      "declare it as stream<blob data>");
  }
  if (op.flag("flushOnPunct") && op.flag("flushPerTuple")) {
    checkExclusive(op, diagnostics, {"flushOnPunct", "flushPerTuple"});
  }
}

void emitCodec(const Invocation& op, OperatorCode& code, const std::string& input) {
  code.line("weir::CompressOptions options;");
  const Options options(op, code, "options");
  options.setWord("compression", "Compression", "compression");
  if (op.flag("flushOnPunct")) options.set("end", "weir::StreamEnd::WindowMarker");
  if (op.flag("flushPerTuple")) options.set("end", "weir::StreamEnd::Tuple");
  code.add(classOf(op.spec->name, {code.type(op.inputs[0].type), code.type(op.outputs[0].type)}),
           {"options", bytesOf(op, code, input)});
}

OperatorModel codecModel(const Invocation& /*op*/) {
  return {.outputs = {{.punctuation = OutputPunctuation::Generating, .time = OutputTime::None}},
          .regionRole = RegionRole::Member};
}

OperatorSpec codec(const std::string& name, const std::string& input) {
  ParameterSpec compression = compressionParameter();
  compression.required = true;
  return {
      .space = "spl.utility",
      .name = name,
      .inputs = {1, 1},
      .outputs = {1, 1},
      .parameters = {compression,
                     {input, "blob", Mode::Expression},
                     flag("flushOnPunct"),
                     flag("flushPerTuple")},
      .model = codecModel,
      .check = [input](const Invocation& op,
                       Diagnostics& diagnostics) { checkCodec(op, diagnostics, input); },
      .emit = [input](const Invocation& op, OperatorCode& code) { emitCodec(op, code, input); }};
}

}  // namespace

void addCodecs(Specs& specs) {
  specs.push_back(codec("Compress", "compressionInput"));
  specs.push_back(codec("Decompress", "decompressionInput"));
}

}  // namespace weir::compiler::toolkit::files
