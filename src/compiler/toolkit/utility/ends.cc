// Operators at the ends of a graph: Beacon, DirectoryScan, MetricsSink and JobControlPlane.

#include <map>

#include "compiler/syntax/lexer.h"
#include "compiler/toolkit/utility/utility.h"

namespace weir::compiler::toolkit::utility {
namespace {

constexpr const char* asIs = "<any T> T AsIs(T value);";

bool drivesRegion(const Invocation& op) { return op.consistent && op.consistent->operatorDriven; }

void checkBeacon(const Invocation& op, Diagnostics& diagnostics) {
  checkNotNegative(op, diagnostics, {"iterations", "period", "initDelay", "triggerCount"});
  const ExpressionPtr perCut = op.value("triggerCount");
  if (!perCut && drivesRegion(op)) {
    diagnostics.error(op.position,
                      "a Beacon that starts an operator-driven region needs \"triggerCount\"",
                      "say after how many tuples it makes a cut, as in triggerCount : 1000u;");
  } else if (perCut && !drivesRegion(op)) {
    diagnostics.error(op.parameters.at("triggerCount").position,
                      "\"triggerCount\" is only for the start of an operator-driven region",
                      "remove it, or add @consistent(trigger = operatorDriven)");
  } else if (perCut && perCut->integer() == 0) {
    diagnostics.error(perCut->position, "\"triggerCount\" must be more than 0");
  }
}

void emitBeacon(const Invocation& op, OperatorCode& code) {
  const Signature signature{.extra = {"[[maybe_unused]] std::uint64_t iteration"},
                            .outputFunction = [&](const Expression& call) {
                              return call.text == "AsIs" ? code.value(call.operands[0])
                                                         : "iteration";
                            }};
  const std::string options =
      join({count(op, code, "iterations", "std::nullopt"), seconds(op, code, "period"),
            seconds(op, code, "initDelay"), count(op, code, "triggerCount")});
  code.add(classOf("Beacon", {code.type(op.outputs[0].type),
                              declare(code, "assign", code.assigner(0, signature))}),
           {"assign", "weir::BeaconOptions{" + options + '}'});
}

struct FileFunction {
  const char* type;
  /// In terms of `file` and `directories`.
  const char* code;
};

const std::map<std::string, FileFunction>& fileFunctions() {
  static const std::map<std::string, FileFunction> functions{
      {"FileName", {"rstring", "file.name"}},
      {"FullPath", {"rstring", "file.source"}},
      {"FilePath", {"rstring", "weir::spl::pathIn(directories.source, file.name)"}},
      {"Directory", {"rstring", "directories.source"}},
      {"DestinationFullPath", {"rstring", "file.destination"}},
      {"DestinationFilePath", {"rstring", "weir::spl::pathIn(directories.destination, file.name)"}},
      {"DestinationDirectory", {"rstring", "directories.destination"}},
      {"Size", {"uint64", "file.size"}},
      {"Atime", {"uint64", "weir::spl::secondsSinceEpoch(file.accessed)"}},
      {"Ctime", {"uint64", "weir::spl::secondsSinceEpoch(file.changed)"}},
      {"Mtime", {"uint64", "weir::spl::secondsSinceEpoch(file.modified)"}}};
  return functions;
}

void checkDirectoryScan(const Invocation& op, Diagnostics& diagnostics) {
  checkNotNegative(op, diagnostics, {"sleepTime", "initDelay"});
  const OutputPort& output = op.outputs[0];
  for (std::size_t i = 0; i < output.assignments.size(); ++i) {
    const Type& type = *output.type->parts[i];
    if (output.assignments[i] || (type.is(Type::Kind::Rstring) && type.bound == 0)) continue;
    diagnostics.error(output.position,
                      quote(output.type->names[i]) + " is not assigned, so it gets the file's " +
                          "path and must be an rstring, not " + type.text,
                      "assign it in an output clause, as with Size() or FileName()");
  }
}

void emitDirectoryScan(const Invocation& op, OperatorCode& code) {
  const auto setting = [&](const std::string& parameter, const std::string& otherwise) {
    return op.has(parameter) ? code.value(op.value(parameter)) : otherwise;
  };
  code.line("const std::string directory = " + setting("directory", "") + ';');
  code.line("const weir::spl::ScanDirectories folders{directory, " +
            setting("moveToDirectory", "directory") + "};");
  const std::string options =
      join({setting("pattern", "std::string()"),
            seconds(op, code, "sleepTime", "weir::DirectoryScanOptions().sleepTime"),
            seconds(op, code, "initDelay"), boolean(op.word("sortBy", "date") == "name"),
            boolean(op.word("order", "ascending") == "descending"),
            op.has("moveToDirectory") ? "cx.resolve(folders.destination)" : "std::string()",
            setting("ignoreDotFiles", "false"), setting("ignoreExistingFilesAtStartup", "false")});

  const Signature signature{
      .extra = {"[[maybe_unused]] const weir::FoundFile& file",
                "[[maybe_unused]] const weir::spl::ScanDirectories& directories"},
      .outputFunction = [&](const Expression& call) -> std::string {
        return call.text == "AsIs" ? code.value(call.operands[0])
                                   : fileFunctions().at(call.text).code;
      }};
  const OutputPort& output = op.outputs[0];
  const std::string out = code.type(output.type);
  std::string make = "[folders, assign = " + code.assigner(0, signature) + "](" + out +
                     "& out, const weir::FoundFile& file) { assign(out, file, folders);";
  for (std::size_t i = 0; i < output.assignments.size(); ++i) {
    if (!output.assignments[i])
      make += " out." + cppMember(output.type->names[i]) + " = file.path;";
  }
  code.add(classOf("DirectoryScan", {out, declare(code, "make", make + " }")}),
           {"cx.resolve(directory)", "weir::DirectoryScanOptions{" + options + '}', "make"});
}

OperatorSpec directoryScan() {
  std::string prototypes = asIs;
  for (const auto& [name, function] : fileFunctions()) {
    prototypes += function.type + (' ' + name) + "();";
  }
  return {.space = "spl.adapter",
          .name = "DirectoryScan",
          .outputs = {1, 1},
          .parameters = {{"directory", "rstring", Mode::Setting, true},
                         {"pattern", "rstring"},
                         {"sleepTime", "float64"},
                         {"initDelay", "float64"},
                         {"sortBy", "", Mode::Word, false, 1, {"date", "name"}},
                         {"order", "", Mode::Word, false, 1, {"ascending", "descending"}},
                         {"moveToDirectory", "rstring"},
                         {"ignoreDotFiles", "boolean"},
                         {"ignoreExistingFilesAtStartup", "boolean"}},
          .assignments = {Assignments::Partial},
          .outputFunctions = prototypes,
          .model = [](const Invocation&) { return detail::sourceModel(OutputPunctuation::Free); },
          .check = checkDirectoryScan,
          .emit = emitDirectoryScan};
}

void checkMetricsSink(const Invocation& op, Diagnostics& diagnostics) {
  const std::size_t metrics = op.values("metrics").size();
  for (const std::string parameter : {"names", "descriptions", "initialValues"}) {
    const std::size_t given = op.values(parameter).size();
    if (given == 0 || given == metrics) continue;
    diagnostics.error(op.parameters.at(parameter).position,
                      quote(parameter) + " has " + std::to_string(given) +
                          ", but \"metrics\" has " + std::to_string(metrics),
                      "give one value for each metric");
  }
}

/// Each value as the program spells it, or numbered if one spelling stands for several.
std::vector<std::string> spellingsOf(const Parameter& parameter) {
  const Source rest{{}, parameter.position.source->text.substr(parameter.position.offset)};
  Diagnostics ignored;
  const std::vector<syntax::Token> tokens = syntax::lex(rest, ignored);
  std::vector<std::string> texts;
  int depth = 0;
  // The first two are the parameter's name and a colon.
  for (std::size_t first = 2, at = first; at < tokens.size(); ++at) {
    const std::string_view text = tokens[at].text;
    depth +=
        (text == "(" || text == "[" || text == "{") - (text == ")" || text == "]" || text == "}");
    if (depth != 0 || (text != "," && text != ";")) continue;
    const Position &from = tokens[first].position, &to = tokens[at - 1].position;
    texts.push_back(rest.text.substr(from.offset, to.offset + to.length - from.offset));
    first = at + 1;
    if (text == ";") break;
  }
  if (texts.size() == parameter.values.size()) return texts;
  texts.clear();
  while (texts.size() < parameter.values.size())
    texts.push_back("metric" + std::to_string(texts.size()));
  return texts;
}

void emitMetricsSink(const Invocation& op, OperatorCode& code) {
  const std::vector<ExpressionPtr> measures = op.values("metrics"), names = op.values("names"),
                                   initial = op.values("initialValues");
  const std::vector<std::string> texts = spellingsOf(op.parameters.at("metrics"));
  std::vector<std::string> types{code.type(op.inputs[0].type)}, metrics;
  for (std::size_t i = 0; i < measures.size(); ++i) {
    const std::string measure = "measure" + std::to_string(i);
    types.push_back(declare(code, measure, code.function(measures[i], {.inputs = {0}})));
    const std::string name = names.empty() ? cppString(texts[i]) : code.value(names[i]);
    metrics.push_back(classOf("Metric", {types.back()}) + '{' +
                      join({name, measure, initial.empty() ? "0" : code.value(initial[i])}) + '}');
  }
  code.add(classOf("MetricsSink", types), metrics);
}

}  // namespace

void addSourcesAndSinks(Specs& specs) {
  specs.push_back(
      {.space = "spl.utility",
       .name = "Beacon",
       .outputs = {1, 1},
       .parameters = {{"iterations", anyCount},
                      {"period", "float64"},
                      {"initDelay", "float64"},
                      {"triggerCount", anyCount},
                      withRole(Role::Inert, {"permitBatchSize", anyCount})},
       .assignments = {Assignments::Partial},
       .outputFunctions = std::string(asIs) + "uint64 IterationCount();",
       .model =
           [](const Invocation&) { return detail::sourceModel(OutputPunctuation::Generating); },
       .check = checkBeacon,
       .emit = emitBeacon});
  specs.push_back(directoryScan());
  specs.push_back({.space = "spl.adapter",
                   .name = "MetricsSink",
                   .inputs = {1, 1},
                   .parameters = {{"metrics", "int64", Mode::Expression, true, unlimited},
                                  {"names", "rstring", Mode::Setting, false, unlimited},
                                  withRole(Role::Inert, {"descriptions", "rstring", Mode::Setting,
                                                         false, unlimited}),
                                  {"initialValues", "int64", Mode::Setting, false, unlimited}},
                   .model = member(OutputPunctuation::Free),
                   .check = checkMetricsSink,
                   .emit = emitMetricsSink});
  // One process needs no one to lead its regions.
  specs.push_back({.space = "spl.control",
                   .name = "JobControlPlane",
                   .model = [](const Invocation&) { return OperatorModel(); },
                   .emit = [](const Invocation&, OperatorCode&) {}});
}

}  // namespace weir::compiler::toolkit::utility
