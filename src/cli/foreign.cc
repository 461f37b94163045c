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

}  // namespace

std::map<std::string, std::string> foreignNamesIn(const Listing& listing) {
  std::map<std::string, std::string> names;
  const auto addFunctions = [&](const fs::path& path, const char* what) {
    const pugi::xml_document model = modelAt(path);
    for (const pugi::xpath_node& prototype : elementsNamed(model, "prototype")) {
      for (const auto& function : outlineOf(prototype.node().text().get()).declarations) {
        names.emplace(function.name, what);
      }
    }
  };
  for (const fs::path& folder : listing.folders) {
    const std::string name = folder.filename();
    if (name == "native.function") {
      addFunctions(folder / "function.xml", "a native C++ function");
      addFunctions(folder / "javaFunction.xml", "a Java function");
    } else if (const auto model = modelAt(folder / (name + ".xml")); model.first_child()) {
      if (!elementsNamed(model, "javaOperatorModel").empty()) names[name] = "a Java operator";
      if (!elementsNamed(model, "cppOperatorModel").empty())
        names[name] = "a C++ primitive operator";
    }
  }
  return names;
}

}  // namespace weir::cli
