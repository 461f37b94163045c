#include "compiler/native/models.h"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <pugixml.hpp>
#include <set>

#include "compiler/syntax/parse.h"

namespace weir::compiler {
namespace {

using Node = pugi::xml_node;

/// Ends the reading of a model. Why has been reported.
struct BadModel {};

bool isWordCharacter(unsigned char c) { return std::isalnum(c) != 0 || c == '_'; }

/// False if it has a type or a form, such as a generic bound, that Weir lacks.
bool isUsable(const std::string& prototype) {
  static const std::set<std::string> lacking{"decimal32", "decimal64", "decimal128",
                                             "complex32", "complex64", "xml"};
  const Source source{"", prototype + ';'};
  const syntax::File file = syntax::parsePrototypes(source, "");
  if (file.diagnostics.errorCount() > 0 || file.functions.size() != 1) return false;
  const auto isLacking = [](const syntax::TypeExpr& type, const auto& self) -> bool {
    return lacking.contains(type.name.text) ||
           std::any_of(type.parts.begin(), type.parts.end(),
                       [&](const auto& part) { return self(part, self); });
  };
  const syntax::Function& function = file.functions[0];
  return !isLacking(function.result, isLacking) &&
         std::none_of(function.parameters.begin(), function.parameters.end(),
                      [&](const auto& each) { return isLacking(*each.type, isLacking); });
}

/// Elements are known by their names without a prefix.
class ModelReader {
 public:
  ModelReader(const ModelFile& file, Diagnostics& diagnostics)
      : file_(file), diagnostics_(diagnostics) {
    const std::string& text = file.source.text;
    const pugi::xml_parse_result result =
        document_.load_buffer(text.data(), text.size(), pugi::parse_default, pugi::encoding_utf8);
    if (!result) fail(result.offset, std::string("this is not XML: ") + result.description());
  }

  Node root() const { return document_.document_element(); }

  static std::vector<Node> all(Node parent, std::string_view name) {
    std::vector<Node> found;
    for (const Node child : parent) {
      const std::string_view full = child.name();
      if (full.substr(full.find(':') + 1) == name) found.push_back(child);
    }
    return found;
  }

  static Node one(Node parent, std::string_view name) {
    const std::vector<Node> found = all(parent, name);
    return found.empty() ? Node() : found[0];
  }

  /// Trimmed, and on one line.
  static std::string text(Node node) {
    std::string whole;
    for (const Node part : node) whole += part.value();
    std::replace_if(
        whole.begin(), whole.end(), [](char c) { return c == '\n' || c == '\r' || c == '\t'; },
        ' ');
    whole.erase(whole.find_last_not_of(' ') + 1);
    return whole.erase(0, whole.find_first_not_of(' '));
  }

  static std::vector<std::string> texts(Node parent, std::string_view name) {
    std::vector<std::string> found;
    for (const Node node : all(parent, name)) {
      if (std::string each = text(node); !each.empty()) found.push_back(std::move(each));
    }
    return found;
  }

  /// The index of the element's text among `words`.
  std::size_t choice(Node parent, const char* name, const std::vector<std::string>& words,
                     std::size_t otherwise) const {
    const Node node = one(parent, name);
    if (!node) return otherwise;
    const auto found = std::find(words.begin(), words.end(), text(node));
    if (found == words.end()) fail(node, name + (" must be " + listOf(words)));
    return static_cast<std::size_t>(found - words.begin());
  }

  bool flag(Node parent, const char* name, bool otherwise = false) const {
    const std::string word = text(one(parent, name));
    if (word == "0" || word == "1") return word == "1";
    return choice(parent, name, {"false", "true"}, otherwise) == 1;
  }

  /// Empty if it is absent or negative.
  std::optional<std::size_t> number(Node node) const {
    constexpr int numberMax = 100'000;
    if (!node) return std::nullopt;
    const std::string digits = text(node);
    int value = 0;
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
    if (error != std::errc() || *end != '\0' || value > numberMax)
      fail(node, node.name() + std::string(" must be a small whole number"));
    return value < 0 ? std::nullopt : std::optional<std::size_t>(value);
  }

  std::vector<std::size_t> ports(Node scope) const {
    std::vector<std::size_t> found;
    for (const Node port : all(scope, "port")) {
      if (const auto index = number(port)) found.push_back(*index);
    }
    return found;
  }

  /// For text that becomes a C++ name.
  std::string cppName(Node node, std::string name) const {
    const auto fits = [](unsigned char c) { return isWordCharacter(c) || c == ':'; };
    if (!std::all_of(name.begin(), name.end(), fits)) fail(node, quote(name) + " is no C++ name");
    return name;
  }

  NativeCode code(Node dependencies) const {
    const std::string& path = file_.source.absolutePath;
    NativeCode code{path.substr(0, path.rfind('/')), file_.source.toolkitFolder};
    for (const Node library : all(dependencies, "library")) {
      const Node managed = one(library, "managedLibrary");
      code.libraries.push_back({texts(managed, "lib"), texts(managed, "libPath"),
                                texts(managed, "includePath"), text(one(managed, "command"))});
    }
    return code;
  }

  Position positionOf(std::ptrdiff_t at) const {
    const std::string& text = file_.source.text;
    const auto offset = std::clamp<std::ptrdiff_t>(at, 0, std::ssize(text));
    const auto line = std::count(text.begin(), text.begin() + offset, '\n') + 1;
    return {&file_.source, static_cast<std::uint32_t>(offset), 1, static_cast<std::uint32_t>(line)};
  }

  [[noreturn]] void fail(Node node, const std::string& message) const {
    fail(node.offset_debug(), message);
  }

 private:
  [[noreturn]] void fail(std::ptrdiff_t offset, const std::string& message) const {
    diagnostics_.error(positionOf(offset), message);
    throw BadModel{};
  }

  const ModelFile& file_;
  Diagnostics& diagnostics_;
  pugi::xml_document document_;
};

class OperatorReader : ModelReader {
 public:
  OperatorReader(const ModelFile& file, Diagnostics& diagnostics) : ModelReader(file, diagnostics) {
    op_.space = file.space;
    op_.name = file.name;
  }

  PrimitiveOperator read() {
    const Node model = one(root(), "cppOperatorModel");
    if (!model) fail(root(), "there is no cppOperatorModel here");
    context_ = one(model, "context");
    op_.code = code(one(context_, "libraryDependencies"));
    op_.mayUseThreads = text(one(context_, "providesSingleThreadedContext")) == "Never";
    op_.allowsLogic = flag(context_, "allowCustomLogic", true);
    const Node trees = one(context_, "splExpressionTree");
    op_.parameterTrees = trees.attribute("param").as_bool();
    op_.outputTrees = trees.attribute("output").as_bool();
    op_.treesHaveCpp = trees.attribute("cppCode").as_bool();
    for (const Node metric : all(one(context_, "metrics"), "metric")) {
      const std::vector<std::string> kinds{"Gauge", "Counter", "Time"};
      if (!flag(metric, "dynamic"))
        op_.metrics[text(one(metric, "name"))] = kinds[choice(metric, "kind", kinds, 0)];
    }
    const Node parameters = one(model, "parameters");
    op_.allowsAnyParameter = flag(parameters, "allowAny");
    for (const Node parameter : all(parameters, "parameter")) readParameter(parameter);
    for (const char* set : {"inputPortSet", "inputPortOpenSet"}) {
      for (const Node ports : all(one(model, "inputPorts"), set)) readInputs(ports);
    }
    for (const char* set : {"outputPortSet", "outputPortOpenSet"}) {
      for (const Node ports : all(one(model, "outputPorts"), set)) readOutputs(ports);
    }
    return op_;
  }

 private:
  /// The member of a list in the context that `reference` names.
  Node named(const char* list, const char* member, Node reference) const {
    for (const Node each : all(one(context_, list), member)) {
      if (text(one(each, "name")) == text(reference)) return each;
    }
    fail(reference, "the model has no " + std::string(member) + ' ' + quote(text(reference)));
  }

  void useOutputFunctions(Node reference) {
    if (!usedSets_.insert(text(reference)).second) return;
    const Node set = named("customOutputFunctions", "customOutputFunction", reference);
    for (const Node function : all(set, "function")) {
      const std::string prototype = text(one(function, "prototype"));
      if (isUsable(prototype)) op_.outputFunctions += prototype + ";\n";
    }
  }

  void readParameter(Node node) {
    using Mode = ParameterSpec::Mode;
    // Unlike Weir's own constants, IBM's may be collections.
    constexpr Mode modes[] = {Mode::Attribute, Mode::Setting, Mode::Setting, Mode::Word,
                              Mode::Expression};
    auto& [spec, enumeration, rewriteAllowed] = op_.parameters.emplace_back();
    spec.name = text(one(node, "name"));
    spec.required = !flag(node, "optional", true);
    spec.mode =
        modes[choice(node, "expressionMode",
                     {"Attribute", "AttributeFree", "Constant", "CustomLiteral", "Expression"}, 4)];
    spec.most = number(one(node, "cardinality")).value_or(unlimited);
    rewriteAllowed = flag(node, "rewriteAllowed", true);
    const Node type = one(node, "type");
    (spec.mode == Mode::Word ? enumeration : spec.type) = text(type);
    if (spec.mode == Mode::Word)
      spec.words = texts(named("customLiterals", "enumeration", type ? type : node), "value");
    if (const auto scope = ports(one(node, "portScope")); scope.size() == 1) spec.port = scope[0];
    if (const Node functions = one(node, "customOutputFunction"); !text(functions).empty()) {
      useOutputFunctions(functions);
      spec.callsOutputFunctions = true;
    }
  }

  PrimitiveOperator::Ports portsOf(Node node) const {
    const bool isOpen = std::string_view(node.name()).ends_with("OpenSet");
    return {isOpen ? unlimited : number(one(node, "cardinality")).value_or(1),
            isOpen || flag(node, "optional"), flag(node, "tupleMutationAllowed")};
  }

  void readInputs(Node node) {
    const std::size_t punctuation =
        choice(node, "windowPunctuationInputMode", {"Oblivious", "Expecting", "WindowBound"}, 0);
    op_.inputs.push_back(
        {portsOf(node),
         {.punctuation = static_cast<InputPunctuation>(punctuation),
          .control = flag(node, "controlPort")},
         static_cast<Windowing>(
             choice(node, "windowingMode", {"NonWindowed", "OptionallyWindowed", "Windowed"}, 0))});
  }

  void readOutputs(Node node) {
    PrimitiveOperator::Outputs outputs{portsOf(node)};
    outputs.model.punctuation = static_cast<OutputPunctuation>(
        choice(node, "windowPunctuationOutputMode", {"Free", "Generating", "Preserving"}, 0));
    outputs.model.windowPunctuationInputPort = number(one(node, "windowPunctuationInputPort"));
    if (const Node scope = one(node, "finalPunctuationPortScope"))
      outputs.model.finalPunctuationPortScope = ports(scope);
    const std::vector<std::string> modes{"Nonexistent", "Attribute",     "AttributeFree",
                                         "Constant",    "CustomLiteral", "Expression"};
    outputs.expressionMode = modes[choice(node, "expressionMode", modes, 0)];
    outputs.autoAssignment = flag(node, "autoAssignment");
    outputs.completeAssignment = flag(node, "completeAssignment");
    outputs.rewriteAllowed = flag(node, "rewriteAllowed");
    outputs.nestsOutputFunctions = flag(node, "allowNestedCustomOutputFunctions");
    if (const Node functions = one(node, "outputFunctions");
        !text(one(functions, "type")).empty()) {
      useOutputFunctions(one(functions, "type"));
      outputs.defaultFunction = text(one(functions, "default"));
    }
    op_.outputs.push_back(std::move(outputs));
  }

  PrimitiveOperator op_;
  Node context_;
  std::set<std::string> usedSets_;
};

class FunctionReader : ModelReader {
 public:
  FunctionReader(const ModelFile& file, Diagnostics& diagnostics)
      : ModelReader(file, diagnostics), file_(file) {}

  std::vector<NativePrototype> read() {
    for (const Node set : all(root(), "functionSet")) readSet(set);
    return std::move(prototypes_);
  }

 private:
  std::string namespaceOf(Node set) const {
    std::string space = text(one(set, "cppNamespaceName"));
    if (space.empty()) {
      for (const char c : file_.space) space += c == '.' ? "::" : std::string(1, c);
    }
    if (space.starts_with("::")) space.erase(0, 2);
    return "::" + cppName(set, space) + (space.empty() ? "" : "::");
  }

  void readSet(Node node) {
    const Node header = one(node, "headerFileName");
    if (text(header).find('"') != std::string::npos) fail(header, "a header's name has no quotes");
    const auto set = std::make_shared<const FunctionSet>(
        FunctionSet{text(header), code(one(node, "dependencies"))});
    const std::string space = namespaceOf(node);
    for (const Node function : all(one(node, "functions"), "function")) {
      const Node prototype = one(function, "prototype");
      if (!isUsable(text(prototype))) continue;
      const Source& xml = file_.source;
      // A wrong name must not spoil the toolkit's other functions, so the C++ compiler judges it.
      const std::string above(positionOf(prototype.offset_debug()).line - 1, '\n'),
          name = prototype.attribute("cppName").value();
      prototypes_.push_back(
          {{xml.path, above + text(prototype) + ';', xml.toolkitFolder, xml.absolutePath},
           {space + name, set},
           !name.empty()});
    }
  }

  const ModelFile& file_;
  std::vector<NativePrototype> prototypes_;
};

}  // namespace

std::shared_ptr<const PrimitiveOperator> readOperatorModel(const ModelFile& file,
                                                           Diagnostics& diagnostics) {
  try {
    return std::make_shared<const PrimitiveOperator>(OperatorReader(file, diagnostics).read());
  } catch (const BadModel&) {
    return nullptr;
  }
}

std::vector<NativePrototype> readFunctionModel(const ModelFile& file, Diagnostics& diagnostics) {
  try {
    return FunctionReader(file, diagnostics).read();
  } catch (const BadModel&) {
    return {};
  }
}

}  // namespace weir::compiler
