// The sources and sinks of CSV, JSON and logs: files whose columns match attributes by name.

#include "compiler/toolkit/tables.h"

#include <algorithm>
#include <cctype>
#include <map>

#include "compiler/toolkit/common.h"
#include "io/text/calendar_text.h"

namespace weir::compiler::toolkit {
namespace {

using Kind = Expression::Kind;
using Parameters = std::vector<ParameterSpec>;

bool isCsv(const Invocation& op) { return op.spec->name.starts_with("Csv"); }

/// Of a source: "Csv", "Json" or "Log", as in the library's names.
std::string tableFormatOf(const Invocation& op) {
  return op.spec->name.substr(0, op.spec->name.find("Source"));
}

/// The attributes that a stream of bad rows may have, with their types.
const std::map<std::string, std::string>& badRowAttributes() {
  static const std::map<std::string, std::string> all{{"file", "rstring"},   {"line", "uint64"},
                                                      {"column", "rstring"}, {"text", "rstring"},
                                                      {"reason", "rstring"}, {"record", "rstring"}};
  return all;
}

bool isLineNumber(const Expression& value) {
  const bool widened = value.kind == Kind::Cast && value.type->is(Type::Kind::Int64);
  return (widened ? *value.operands[0] : value).kind == Kind::OutputFunction;
}

/// Adds "name" and "name.inner" for each attribute that `columns` may list.
void addPaths(const Type& type, const std::string& prefix, std::vector<std::string>& paths) {
  for (std::size_t i = 0; i < type.parts.size(); ++i) {
    if (!type.is(Type::Kind::Tuple)) {
      addPaths(*type.parts[i], prefix, paths);
      continue;
    }
    paths.push_back(prefix + type.names[i]);
    addPaths(*type.parts[i], paths.back() + '.', paths);
  }
}

void checkColumns(const Invocation& op, Diagnostics& diagnostics) {
  const ExpressionPtr columns = op.value("columns");
  if (!columns || columns->kind != Kind::Elements) return;
  std::vector<std::string> paths;
  addPaths(*op.outputs[0].type, "", paths);
  for (std::size_t i = 0; i < columns->operands.size(); i += 2) {
    const std::optional<std::string> name = columns->operands[i]->string();
    if (!name || std::count(paths.begin(), paths.end(), *name) > 0) continue;
    const std::string near = didYouMean(*name, paths);
    diagnostics.error(columns->operands[i]->position,
                      quote(op.outputs[0].name) + " has no attribute " + quote(*name),
                      near.empty() ? R"(write {"attribute" : "column"})" : near);
  }
}

void checkCharacter(const Invocation& op, Diagnostics& diagnostics, const std::string& name,
                    std::size_t least) {
  const ExpressionPtr value = op.value(name);
  const std::size_t size = value ? value->string().value_or(",").size() : 1;
  if (size >= least && size <= 1) return;
  diagnostics.error(value->position, quote(name) + " must be one ASCII character");
}

bool hasOptionalTuple(const Type& type) {
  if (type.is(Type::Kind::Optional)) return type.parts[0]->is(Type::Kind::Tuple);
  return type.is(Type::Kind::Tuple) &&
         std::any_of(type.parts.begin(), type.parts.end(),
                     [](auto* part) { return hasOptionalTuple(*part); });
}

void checkSource(const Invocation& op, Diagnostics& diagnostics) {
  const OutputPort& port = op.outputs[0];
  for (const std::size_t index : port.written) {
    if (isLineNumber(*port.assignments[index])) continue;
    diagnostics.error(port.assignments[index]->position,
                      op.spec->name + " can assign only LineNumber()",
                      "name a column with the parameter \"columns\", or compute this in a Functor");
  }
  if (port.written.size() == port.type->parts.size()) {
    diagnostics.error(port.position, quote(port.name) + " has no attribute to read from the file");
  }
  if (isCsv(op) && hasOptionalTuple(*port.type)) {
    diagnostics.error(port.position, "an optional tuple cannot be read from the columns of CSV",
                      "make its attributes optional instead");
  }
  checkColumns(op, diagnostics);
  // A reader takes an offset too.
  if (!op.has("timeZone") || !offsetOf(op.value("timeZone")->string().value_or("")))
    checkTimeZone(op, diagnostics);
  checkTimeFormat(op, diagnostics);
  checkExclusive(op, diagnostics, {"follow", "watch"});
  checkCharacter(op, diagnostics, "separator", 1);
  checkCharacter(op, diagnostics, "quote", 0);
  checkCharacter(op, diagnostics, "escape", 1);
  checkExclusive(op, diagnostics, {"format", "pattern"});
  if (tableFormatOf(op) == "Log" && !op.has("format") && !op.has("pattern")) {
    diagnostics.error(port.position, "LogSource needs to know what its lines are like",
                      "give it format : combined or syslog, or a pattern with named groups");
  }
  checkNotNegative(op, diagnostics, {"skipLines", "recordBytesMax"});
  if (op.outputs.size() > 1) checkBadRows(op, diagnostics);
}

bool rolls(const Invocation& op) {
  return op.has("rollRows") || op.has("rollBytes") || op.flag("rollAtWindowMarker");
}

void checkSink(const Invocation& op, Diagnostics& diagnostics) {
  checkCharacter(op, diagnostics, "separator", 1);
  checkNotNegative(op, diagnostics, {"rollRows", "rollBytes"});
  const ExpressionPtr file = op.value("file");
  if (rolls(op) && file->string().value_or("{}").find("{}") == std::string::npos) {
    diagnostics.error(file->position, "the name of rolling files needs a place for their number",
                      "put {} in it, as in \"out-{}.csv\"");
  }
}

/// Sets the members of the C++ variable `options` from those parameters that are given.
class Options {
 public:
  Options(const Invocation& op, OperatorCode& code, const std::string& type)
      : op_(op), code_(code) {
    code.line("weir::" + type + " options;");
  }

  void set(const std::string& member, const std::string& value) const {
    code_.line("options." + member + " = " + value + ';');
  }

  void copy(const std::string& parameter, const std::string& member = {}) const {
    if (!op_.has(parameter)) return;
    set(member.empty() ? parameter : member, code_.value(op_.value(parameter)));
  }

  /// Through a function of `weir::spl` that takes the parameter's name and value.
  void convert(const std::string& parameter, const std::string& function) const {
    if (!op_.has(parameter)) return;
    set(parameter, "weir::spl::" + function + '(' + cppString(parameter) + ", " +
                       code_.value(op_.value(parameter)) + ')');
  }

  /// The words are those of the C++ enum, with a small first letter.
  void choose(const std::string& parameter, const std::string& member,
              const std::string& type) const {
    if (!op_.has(parameter)) return;
    if (op_.value(parameter)->kind != Kind::Word) return copy(parameter, member);
    std::string word = op_.word(parameter, "");
    word[0] = static_cast<char>(std::toupper(word[0]));
    set(member, "weir::" + type + "::" + word);
  }

 private:
  const Invocation& op_;
  OperatorCode& code_;
};

std::string pathOf(const Invocation& op, OperatorCode& code) {
  return "cx.resolve(" + code.value(op.value("file")) + ')';
}

void emitSource(const Invocation& op, OperatorCode& code) {
  const std::string format = tableFormatOf(op);
  emitTableOptions(op, code, format);
  if (format == "Log") {
    code.line("options.pattern = " +
              (op.has("pattern") ? code.value(op.value("pattern"))
                                 : "weir::" + op.word("format", "") + "Pattern()") +
              ';');
  }
  const std::string type = code.type(op.outputs[0].type);
  std::vector<std::string> lines;
  for (const std::size_t index : op.outputs[0].written) lines.push_back(std::to_string(index));
  const std::string schema =
      "weir::spl::withLines(" + classOf("schemaOf", {type}) + "(), {" + join(lines) + "})";
  const bool follows = op.flag("follow"), watches = op.flag("watch");
  if (follows || watches) {
    code.add(classOf("LiveSource", {type}),
             {(follows ? "weir::followFile(" : "weir::watchFiles(") + pathOf(op, code) +
                  ", weir::as" + format + "(options))",
              schema});
  } else {
    code.add(classOf("ChunkSource", {type}),
             {"weir::spl::tableInput(" +
              join({"site.graph()", pathOf(op, code), schema, "options"}) + ')'});
  }
  if (const std::string fit = code.fitter(op.outputs[0].type); !fit.empty()) {
    code.line(classOf("spl::mapOutput", {type}) + "(site, 0, \"bounds\", [fit = " + fit + "](" +
              type + " tuple) { fit(tuple); return tuple; });");
  }
  if (op.outputs.size() > 1) emitBadRows(op, code);
}

void emitSink(const Invocation& op, OperatorCode& code) {
  std::string rolling = "std::nullopt";
  if (rolls(op)) {
    rolling = "weir::Rolling{" +
              join({count(op, code, "rollRows"), count(op, code, "rollBytes"),
                    boolean(op.flag("rollAtWindowMarker"))}) +
              '}';
  }
  std::string file = "weir::spl::jsonOutput(" + pathOf(op, code) + ", " + rolling + ')';
  if (isCsv(op)) {
    const Options options(op, code, "CsvWriteOptions");
    options.copy("header");
    options.convert("separator", "oneByte");
    options.copy("missing");
    options.copy("guardFormulas");
    file = "weir::spl::csvOutput(" + pathOf(op, code) + ", options, " + rolling + ')';
  }
  code.add(classOf("FileSink", {code.type(op.inputs[0].type)}), {file});
  if (isStandardOutput(*op.value("file"))) code.printsTuples();
}

OperatorSpec sourceSpec(const char* name, Parameters parameters) {
  for (ParameterSpec& each : valueParameters()) parameters.push_back(std::move(each));
  parameters.insert(parameters.end(),
                    {{.name = "file", .type = "rstring", .required = true},
                     {.name = "follow", .type = "boolean", .mode = Mode::Constant},
                     {.name = "watch", .type = "boolean", .mode = Mode::Constant},
                     {.name = "recordBytesMax", .type = anyCount},
                     {.name = "encoding",
                      .type = "rstring",
                      .words = {"utf8", "utf16LittleEndian", "utf16BigEndian", "windows1252"}},
                     oneOf("badRows", {"fail", "skip"})});
  return {.space = "weir",
          .name = name,
          .outputs = {1, 2},
          .parameters = std::move(parameters),
          .assignments = {Assignments::Partial, Assignments::None},
          .outputFunctions = "uint64 LineNumber();",
          .model = [](const Invocation&) { return OperatorModel(); },
          .check = checkSource,
          .emit = emitSource};
}

OperatorSpec sinkSpec(const char* name, Parameters parameters) {
  parameters.insert(parameters.end(),
                    {{.name = "file", .type = "rstring", .required = true},
                     {.name = "rollRows", .type = anyCount},
                     {.name = "rollBytes", .type = anyCount},
                     {.name = "rollAtWindowMarker", .type = "boolean", .mode = Mode::Constant}});
  return {.space = "weir",
          .name = name,
          .inputs = {1, 1},
          .parameters = std::move(parameters),
          .model =
              [](const Invocation& op) {
                const auto punctuation = op.flag("rollAtWindowMarker")
                                             ? InputPunctuation::Expecting
                                             : InputPunctuation::Oblivious;
                return OperatorModel{.inputs = {{.punctuation = punctuation}}};
              },
          .check = checkSink,
          .emit = emitSink,
          .ignoresMarkers = [](const Invocation& op) { return !op.flag("rollAtWindowMarker"); }};
}

}  // namespace

std::vector<ParameterSpec> valueParameters() {
  return {{.name = "columns", .type = "map<rstring, rstring> | map<rstring, list<rstring>>"},
          {.name = "timeFormat", .type = "rstring"},
          {.name = "timeZone", .type = "rstring"},
          {.name = "year", .type = "int32"},
          oneOf("dateOrder", {"dayFirst", "monthFirst", "yearFirst"}),
          oneOf("epochUnit", {"seconds", "milliseconds", "microseconds", "nanoseconds"}),
          oneOf("decimalMark", {"point", "comma"})};
}

void emitTableOptions(const Invocation& op, OperatorCode& code, const std::string& format) {
  const Options options(op, code, format + "ReadOptions");
  if (op.has("columns")) {
    options.set("columns", "weir::spl::columnMap(" + code.value(op.value("columns")) + ')');
  }
  options.convert("separator", "oneByte");
  options.convert("quote", "oneByteOrNone");
  options.convert("escape", "oneByte");
  options.copy("trustQuotes");
  options.copy("rows");
  options.copy("header");
  options.convert("skipLines", "countParameter");
  options.choose("decimalMark", "decimalMark", "DecimalMark");
  if (op.has("missing")) {
    std::vector<std::string> words;
    for (const ExpressionPtr& word : op.values("missing")) words.push_back(code.value(word));
    options.set("missing", '{' + join(words) + '}');
  }
  options.copy("timeFormat", "time.format");
  options.copy("timeZone", "time.zone");
  options.copy("year", "time.year");
  options.choose("dateOrder", "time.dateOrder", "DateOrder");
  options.choose("epochUnit", "time.epochUnit", "EpochUnit");
  options.choose("encoding", "encoding", "Encoding");
  options.choose("badRows", "badRows", "BadRows");
  if (op.outputs.size() > 1) options.set("badRows", "weir::BadRows::Skip");
  options.convert("recordBytesMax", "countParameter");
  options.copy("guardFormulas");
}

void checkTimeFormat(const Invocation& op, Diagnostics& diagnostics) {
  // One that is given at submission may be empty, which means none.
  const ExpressionPtr format = op.value("timeFormat");
  if (!format || format->string().value_or("").empty()) return;
  for (const char* other : {"dateOrder", "epochUnit"})
    checkExclusive(op, diagnostics, {"timeFormat", other});
}

void checkBadRows(const Invocation& op, Diagnostics& diagnostics) {
  const OutputPort& port = op.outputs[1];
  for (std::size_t i = 0; i < port.type->names.size(); ++i) {
    const auto found = badRowAttributes().find(port.type->names[i]);
    if (found != badRowAttributes().end() && found->second == port.type->parts[i]->text) continue;
    diagnostics.error(port.position,
                      quote(port.name) + " carries bad rows, which have no attribute " +
                          port.type->parts[i]->text + ' ' + port.type->names[i],
                      "give it any of rstring file, uint64 line, rstring column, rstring text, "
                      "rstring reason and rstring record");
  }
  if (op.word("badRows", "skip") == "skip") return;
  diagnostics.error(op.parameters.at("badRows").position,
                    "a bad row stops the job, so " + quote(port.name) + " would stay empty",
                    "remove \"badRows\", or that output");
}

void emitBadRows(const Invocation& op, OperatorCode& code) {
  std::vector<std::string> members;
  for (const std::string& name : op.outputs[1].type->names) members.push_back("row." + name);
  code.line(
      "weir::spl::mapOutput<weir::BadRow>(site, 1, \"badRows\", [](const weir::BadRow& row) "
      "{ return " +
      code.type(op.outputs[1].type) + '{' + join(members) + "}; });");
}

void addTableOperators(Specs& specs) {
  const ParameterSpec separator{.name = "separator", .type = "rstring"};
  const ParameterSpec header{.name = "header", .type = "boolean"};
  const ParameterSpec guardFormulas{.name = "guardFormulas", .type = "boolean"};
  specs.push_back(
      sourceSpec("CsvSource", {separator,
                               header,
                               {.name = "quote", .type = "rstring"},
                               {.name = "escape", .type = "rstring"},
                               {.name = "trustQuotes", .type = "boolean"},
                               guardFormulas,
                               {.name = "skipLines", .type = anyCount},
                               {.name = "missing", .type = "rstring", .most = unlimited}}));
  specs.push_back(sourceSpec("JsonSource", {{.name = "rows", .type = "rstring"}}));
  specs.push_back(sourceSpec("LogSource", {oneOf("format", {"combined", "syslog"}),
                                           {.name = "pattern", .type = "rstring"}}));
  specs.push_back(sinkSpec(
      "CsvSink", {separator, header, {.name = "missing", .type = "rstring"}, guardFormulas}));
  specs.push_back(sinkSpec("JsonSink", {}));
}

}  // namespace weir::compiler::toolkit
