#include "compiler/toolkit/live/live.h"

#include <algorithm>

#include "compiler/toolkit/tables.h"

namespace weir::compiler::toolkit {

void addLiveOperators(Specs& specs) {
  live::addSockets(specs);
  live::addKafka(specs);
}

namespace live {
namespace {

bool isTable(const std::string& format) { return format == "json" || format == "rfcCsv"; }

Parameters withFormats(Parameters all) {
  for (ParameterSpec& each : all) {
    if (each.name == "format") each.words.insert(each.words.end(), {"json", "rfcCsv"});
  }
  std::erase_if(all, [](const ParameterSpec& each) {
    return each.name == "hasDelayField" || each.name == "hasHeaderLine";
  });
  all.push_back({"header", "boolean"});
  return all;
}

/// Of the parameters that only some formats have, those that this one has. SPL's are checked apart.
Names parametersOf(const std::string& format) {
  Names names;
  if (format != "bytes") names.insert(names.end(), {"badRows", "parsing", "suppress"});
  if (isTable(format)) {
    for (const ParameterSpec& each : valueParameters()) names.push_back(each.name);
  }
  if (format == "rfcCsv") names.insert(names.end(), {"header", "separator"});
  if (format == "csv")
    names.insert(names.end(),
                 {"separator", "defaultTuple", "ignoreExtraCSVValues", "quoteStrings"});
  if (!isTable(format) && format != "bytes")
    names.insert(names.end(), {"eolMarker", "blockSize", "readPunctuations", "writePunctuations"});
  return names;
}

void checkSecondOutput(const Invocation& op, Diagnostics& diagnostics) {
  checkBadRows(op, diagnostics);
  const OutputPort& port = op.outputs[1];
  const std::string empty = "a bad row stops the job, so " + quote(port.name) + " would stay empty";
  if (formatOf(op) == "bytes") {
    diagnostics.error(port.position, "with no format " + empty,
                      "remove that output, or give a format");
  } else if (op.word("parsing", "permissive") != "permissive") {
    diagnostics.error(op.parameters.at("parsing").position, empty,
                      "remove \"parsing\", or that output");
  }
}

}  // namespace

Parameters withSourceFormats(Parameters others) {
  for (ParameterSpec& each : valueParameters()) others.push_back(std::move(each));
  others.push_back(oneOf("badRows", {"fail", "skip"}));
  return withFormats(files::withReadParameters(std::move(others)));
}

Parameters withSinkFormats(Parameters others) {
  return withFormats(files::withWriteParameters(std::move(others)));
}

std::string formatOf(const Invocation& op) {
  return op.spec->needsKafka ? op.word("format", "bytes") : files::recordFormatOf(op);
}

void checkFormat(const Invocation& op, Diagnostics& diagnostics, const Names& omitted) {
  const std::string format = formatOf(op);
  const Names own = parametersOf(format), csv = parametersOf("csv"), table = parametersOf("rfcCsv");
  for (const auto& [name, parameter] : op.parameters) {
    if (std::ranges::count(own, name) > 0 ||
        std::ranges::count(csv, name) + std::ranges::count(table, name) == 0)
      continue;
    return diagnostics.error(parameter.position, quote(name) + " is not for the format " + format,
                             "remove it, or change the format");
  }
  if (const ExpressionPtr separator = op.value("separator");
      isTable(format) && separator && !separator->string())
    return diagnostics.error(separator->position, "here a separator is a string, such as \";\"");
  const bool reads = op.inputs.empty();
  checkExclusive(op, diagnostics, {"badRows", "parsing"});
  if (reads) checkTimeFormat(op, diagnostics);
  if (reads && op.outputs.size() > 1) checkSecondOutput(op, diagnostics);
  if (!reads) files::checkSuppressed(op, diagnostics);
  if (isTable(format) || format == "bytes") return;
  const char* howToOmit = "leave the others out with \"suppress\"";
  if (reads) {
    howToOmit =
        op.spec->needsKafka
            ? "have the others stand for parts of the message, as outputKeyAttributeName does"
            : "assign the others in an output clause";
  }
  files::checkRecords(op, diagnostics, *(reads ? op.outputs[0].type : op.inputs[0].type), omitted,
                      howToOmit);
}

void emitFormat(const Invocation& op, OperatorCode& code, const Names& omitted,
                const std::string& message) {
  const std::string format = formatOf(op);
  std::string made = "weir::asBytes(" + cppString(message) + ')';
  if (isTable(format)) {
    emitTableOptions(op, code, format == "rfcCsv" ? "Csv" : "Json");
    made = format == "json" ? "weir::asJson(options)" : "weir::asCsv(options)";
  } else if (format != "bytes") {
    code.line("weir::SplReadOptions options;");
    files::setReadOptions(op, Options(op, code, "options"), {});
    const ExpressionPtr quotes = op.value("quoteStrings"), defaults = op.value("defaultTuple");
    made = "weir::asSpl(options, " + (quotes ? code.value(quotes) : "true") + ", " +
           (defaults ? "std::make_shared<" + code.type(defaults->type) + ">(" +
                           code.value(defaults) + ')'
                     : "nullptr") +
           ')';
  }
  const bool skips = op.word("badRows", "") == "skip" || op.word("parsing", "") == "permissive" ||
                     op.outputs.size() > 1;
  if (format != "bytes" && skips) code.line("options.badRows = weir::BadRows::Skip;");
  code.line("weir::RecordFormat format = " + made + ';');
  for (const std::string& name : omitted)
    code.line("format.omit.push_back(" + cppString(name) + ");");
}

void addLiveSource(const Invocation& op, OperatorCode& code, const std::string& origin) {
  const std::string type = code.type(op.outputs[0].type);
  const Signature signature{.extra = {"[[maybe_unused]] const weir::Delivery& origin"},
                            .outputFunction = [&](const Expression& call) -> std::string {
                              if (call.text == "AsIs") return code.value(call.operands[0]);
                              if (call.text == "RemoteIP") return "origin.remoteAddress";
                              if (call.text == "RemotePort") return "origin.remotePort";
                              return call.text == "TupleNumber" ? "origin.number"
                                                                : "origin.localPort";
                            }};
  code.add(classOf("LiveSource", {type}),
           {origin, classOf("schemaOf", {type}) + "()", files::completerOf(op, code, signature)});
  if (op.outputs.size() > 1) emitBadRows(op, code);
}

}  // namespace live
}  // namespace weir::compiler::toolkit
