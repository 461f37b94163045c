#include "cli/foreign.h"

#include <pugixml.hpp>

#include "cli/outline.h"

namespace weir::cli {
namespace {

/// Has no nodes if the file is missing or is no XML.
pugi::xml_document modelAt(const fs::path& path) {
  constexpr std::uintmax_t bytesMax = std::uintmax_t{16} << 20;
  pugi::xml_document model;
  std::error_code error;
  if (fs::file_size(path, error) <= bytesMax && !error) model.load_file(path.c_str());
  return model;
}

/// At any depth, and with any prefix.
pugi::xpath_node_set elementsNamed(const pugi::xml_document& model, const std::string& name) {
  return model.select_nodes(("//*[local-name()='" + name + "']").c_str());
}

std::string typesIn(const pugi::xml_document& model) {
  std::string types;
  for (const char* element : {"prototype", "type"}) {
    for (const pugi::xpath_node& each : elementsNamed(model, element))
      types.append(each.node().text().get()).append(";\n");
  }
  return types;
}

std::vector<std::string> functionsIn(const pugi::xml_document& model) {
  std::vector<std::string> names;
  for (const pugi::xpath_node& prototype : elementsNamed(model, "prototype")) {
    for (const auto& function : outlineOf(prototype.node().text().get()).declarations)
      names.emplace_back(function.name);
  }
  return names;
}

}  // namespace

std::vector<ForeignModel> foreignModelsIn(const Listing& listing) {
  std::vector<ForeignModel> models;
  for (const fs::path& folder : listing.folders) {
    const std::string name = folder.filename();
    const bool hasFunctions = name == "native.function";
    const fs::path path = folder / (hasFunctions ? "function.xml" : name + ".xml");
    const pugi::xml_document model = modelAt(path);
    if (hasFunctions) {
      models.push_back({functionsIn(model), "a native function with a type that Weir lacks", path,
                        false, typesIn(model)});
      models.push_back({functionsIn(modelAt(folder / "javaFunction.xml")), "a Java function"});
    } else if (!elementsNamed(model, "javaOperatorModel").empty()) {
      models.push_back({{name}, "a Java operator"});
    } else if (isFile(path) && (isFile(folder / (name + "_cpp.cgt")) ||
                                !elementsNamed(model, "cppOperatorModel").empty())) {
      models.push_back({{name}, {}, path, true, typesIn(model)});
    }
  }
  return models;
}

std::string toolkitNameOf(const fs::path& folder) {
  const pugi::xml_document info = modelAt(folder / "info.xml");
  return info.select_node("//*[local-name()='identity']/*[local-name()='name']")
      .node()
      .text()
      .get();
}

}  // namespace weir::cli
