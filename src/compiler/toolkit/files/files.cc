#include "compiler/toolkit/files/files.h"

#include <algorithm>
#include <map>

namespace weir::compiler::toolkit {

void addFileOperators(Specs& specs) {
  files::addReaders(specs);
  files::addWriters(specs);
  files::addCodecs(specs);
}

namespace files {
namespace {

using Words = std::vector<std::string>;

bool contains(const Words& words, const std::string& word) {
  return std::find(words.begin(), words.end(), word) != words.end();
}

Words formatsOf(const std::string& parameter) {
  static const std::map<std::string, Words> formats{{"separator", {"csv"}},
                                                    {"defaultTuple", {"csv"}},
                                                    {"hasHeaderLine", {"csv"}},
                                                    {"ignoreExtraCSVValues", {"csv"}},
                                                    {"quoteStrings", {"csv"}},
                                                    {"eolMarker", {"line"}},
                                                    {"blockSize", {"block"}},
                                                    {"readPunctuations", {"bin"}},
                                                    {"writePunctuations", {"csv", "txt", "bin"}},
                                                    {"hasDelayField", {"csv", "txt", "bin"}},
                                                    {"encoding", {"csv", "txt", "line"}}};
  const auto found = formats.find(parameter);
  return found != formats.end() ? found->second : Words();
}

std::string separatorOf(const Expression& value) {
  if (const auto number = value.integer()) return {static_cast<char>(*number)};
  return value.string().value_or("");
}

void checkParameters(const Invocation& op, Diagnostics& diagnostics, const std::string& format) {
  for (const auto& [name, parameter] : op.parameters) {
    const Words formats = formatsOf(name);
    const Expression& value = *parameter.values[0];
    const bool isOff = value.type->is(Type::Kind::Boolean) && value.integer() == 0;
    if (formats.empty() || isOff || contains(formats, format)) continue;
    diagnostics.error(parameter.position,
                      quote(name) + " is for the format " + listOf(formats) + ", not " + format,
                      "remove it, or change the format");
  }
  if (const ExpressionPtr value = op.value("separator")) {
    const std::string separator = separatorOf(*value);
    if (separator.size() != 1 || separator.find_first_of("\"'\r\n") == 0) {
      diagnostics.error(value->position, "a separator is one byte, and no quote or line end",
                        "use one such as \"|\", or 0xc7");
    }
  }
  if (const ExpressionPtr value = op.value("eolMarker"); value && value->string() == "") {
    diagnostics.error(value->position, "\"eolMarker\" cannot be empty");
  }
}

}  // namespace

ParameterSpec compressionParameter() {
  return oneOf("compression", {"gzip", "zlib", "bzip2", "zstd"});
}

std::vector<ParameterSpec> withRecordParameters(std::vector<ParameterSpec> others) {
  others.insert(others.begin(), {oneOf("format", {"csv", "txt", "line", "block", "bin"}),
                                 {"separator", "rstring | uint8 | int8", Mode::Constant},
                                 {"eolMarker", "rstring", Mode::Constant},
                                 flag("hasDelayField")});
  return others;
}

std::string recordFormatOf(const Invocation& op) { return op.word("format", "csv"); }

void checkRecords(const Invocation& op, Diagnostics& diagnostics, const Type& tuple,
                  const Words& omitted, const std::string& howToOmit) {
  const std::string format = recordFormatOf(op);
  checkParameters(op, diagnostics, format);
  const Position position = op.has("format") ? op.value("format")->position : op.position;
  std::vector<const Type*> kept;
  Words shown;
  for (std::size_t i = 0; i < tuple.parts.size(); ++i) {
    if (contains(omitted, tuple.names[i])) continue;
    kept.push_back(tuple.parts[i]);
    shown.push_back(tuple.parts[i]->text + ' ' + tuple.names[i]);
  }
  if (kept.empty()) {
    diagnostics.error(op.position, "no attribute is left for the records of " + op.spec->name);
  } else if (format == "line" || format == "block") {
    const bool line = format == "line";
    if (kept.size() == 1 && (line ? kept[0]->isString() : kept[0]->is(Type::Kind::Blob))) return;
    diagnostics.error(position,
                      "the format " + format + " is for one " + (line ? "rstring" : "blob") +
                          " attribute, but here it has " + join(shown),
                      kept.size() > 1 ? howToOmit : "change the attribute's type, or the format");
  } else if (format == "bin" && tuple.hasBounds()) {
    diagnostics.warning(position,
                        "the format bin holds a bounded value as it does an unbounded one, so "
                        "IBM Streams cannot share this data");
  }
}

bool isJust(const Type& tuple, Type::Kind kind) {
  return tuple.parts.size() == 1 && tuple.parts[0]->is(kind);
}

void checkBytesInput(const Invocation& op, Diagnostics& diagnostics, const std::string& parameter) {
  const InputPort& input = op.inputs[0];
  if (op.has(parameter) || isJust(*input.type, Type::Kind::Blob)) return;
  diagnostics.error(
      input.position,
      op.spec->name + " takes one blob, but " + quote(input.name) + " has " + input.type->text,
      "say which bytes it takes, as in param " + parameter + " : data;");
}

std::string bytesOf(const Invocation& op, OperatorCode& code, const std::string& parameter) {
  if (!op.has(parameter)) return "nullptr";
  declare(code, "blobOf", code.function(op.value(parameter), {.inputs = {0}}));
  return "[blobOf](const " + code.type(op.inputs[0].type) + "& in) { return blobOf(in).bytes; }";
}

void Options::set(const std::string& member, const std::string& value) const {
  code_.line(prefix_ + member + " = " + value + ';');
}

void Options::setValue(const std::string& member, const std::string& parameter) const {
  if (op_.has(parameter)) set(member, code_.value(op_.value(parameter)));
}

void Options::setSeconds(const std::string& member, const std::string& parameter) const {
  if (op_.has(parameter)) set(member, seconds(op_, code_, parameter));
}

void Options::setCount(const std::string& member, const std::string& parameter) const {
  if (op_.has(parameter)) set(member, count(op_, code_, parameter));
}

void Options::setWord(const std::string& member, const std::string& enumeration,
                      const std::string& parameter) const {
  if (!op_.has(parameter)) return;
  std::string word = op_.word(parameter, "");
  word[0] = static_cast<char>(word[0] - 'a' + 'A');
  set(member, "weir::" + enumeration + "::" + word);
}

void Options::setRecords(const Words& omitted) const {
  if (recordFormatOf(op_) != "csv") setWord("records.format", "SplFormat", "format");
  if (op_.has("separator")) {
    set("records.separator", cppString(separatorOf(*op_.value("separator"))) + ".front()");
  }
  setValue("records.eolMarker", "eolMarker");
  setValue("records.hasDelayField", "hasDelayField");
  setValue("records.hasPunctuations", "readPunctuations");
  setValue("records.hasPunctuations", "writePunctuations");
  for (const std::string& name : omitted) {
    code_.line(prefix_ + "records.omit.push_back(" + cppString(name) + ");");
  }
}

void Options::setFiles() const {
  // The directory is kept apart, since no braces in it are to be expanded.
  const std::string path = prefix_ + "path";
  const std::string resolve = op_.spec->name == "FileSource" ? "cx.resolveInput(" : "cx.resolve(";
  set("directory", resolve + path + ") == " + path + " ? \"\" : cx.settings().dataDirectory");
  setWord("compression", "Compression", "compression");
  setValue("encoding", "encoding");
  if (!op_.has("moveFileToDirectory")) return;
  set("moveToDirectory", "cx.resolve(" + code_.value(op_.value("moveFileToDirectory")) + ')');
}

}  // namespace files
}  // namespace weir::compiler::toolkit
