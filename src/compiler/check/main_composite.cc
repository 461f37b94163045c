#include "compiler/check/main_composite.h"

#include <algorithm>
#include <functional>
#include <set>

namespace weir::compiler {
namespace {

bool isPortless(const syntax::Composite& composite) {
  return composite.inputs.empty() && composite.outputs.empty() && !composite.graph.empty();
}

std::string fullName(const Definition& definition) {
  return syntax::Name{definition.name().text, {}, definition.file->space}.full();
}

std::vector<Definition> mainCandidates(const std::vector<const syntax::File*>& files,
                                       const std::string& name) {
  std::set<std::string> invoked;
  std::vector<Definition> found;
  for (const syntax::File* file : files) {
    for (const syntax::Composite& composite : file->composites) {
      for (const syntax::Invoke& invoke : composite.graph) invoked.insert(invoke.callee.text);
      const Definition definition{file, &composite};
      if (name.empty() ? isPortless(composite)
                       : name == fullName(definition) || name == composite.name.text)
        found.push_back(definition);
    }
  }
  const auto isExact = [&](const Definition& each) { return fullName(each) == name; };
  if (std::any_of(found.begin(), found.end(), isExact)) std::erase_if(found, std::not_fn(isExact));
  if (name.empty() && found.size() > 1) {
    std::erase_if(found,
                  [&](const Definition& each) { return invoked.contains(each.name().text); });
  }
  return found;
}

}  // namespace

Definition findMain(const Environment& environment) {
  const CompileOptions& options = environment.options;
  std::vector<const syntax::File*> named, application, all = environment.library.files();
  for (const syntax::File* file : all) {
    if (file->source->path == options.mainSource) named.push_back(file);
    if (file->source->toolkitFolder == options.applicationFolder) application.push_back(file);
  }
  environment.library.require(named);
  std::vector<Definition> found = mainCandidates(named, options.main);
  if (found.empty() && (named.empty() || !options.main.empty()))
    found = mainCandidates(application, options.main);
  if (found.empty() && !options.main.empty()) found = mainCandidates(all, options.main);
  if (named.empty() && (found.empty() || options.main.empty()))
    environment.library.require(application);

  Diagnostics& diagnostics = environment.diagnostics;
  if (found.size() == 1) {
    environment.library.require({found[0].file});
    if (isPortless(*found[0].composite)) return found[0];
    diagnostics.error(found[0].name().position, "a main composite has a graph, and no ports");
    throw Abandoned{};
  }
  std::vector<std::string> names;
  for (const Definition& each : found.empty() ? mainCandidates(application, "") : found)
    names.push_back(fullName(each));
  const auto unsupported = options.unsupported.find(options.main);
  diagnostics.error(
      {},
      unsupported != options.unsupported.end()
          ? quote(options.main) + " is " + unsupported->second + ", which is not supported"
      : !found.empty()       ? "there are several main composites"
      : options.main.empty() ? "there is no main composite, which is one with a graph and no ports"
                             : "there is no composite " + quote(options.main),
      names.empty() ? "" : "choose " + listOf(names) + " with -M");
  throw Abandoned{};
}

}  // namespace weir::compiler
