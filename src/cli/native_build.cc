#include "cli/native_build.h"

#include <algorithm>
#include <cstdio>
#include <map>

#include "spl/main/console.h"

namespace weir::cli {
namespace {

using compiler::NativeCode;
using NativeUnit = compiler::GeneratedCode::NativeUnit;

/// IBM's own C++ needs these to pass for C++20.
constexpr const char* lenientFlags =
    "-fpermissive -Wno-narrowing -Wno-deprecated-declarations -Wno-register "
    "-Wno-write-strings -Wno-literal-suffix -Wno-volatile -fno-strict-aliasing";

/// IBM links these into every job.
constexpr const char* boostLibraries = "filesystem system regex thread iostreams date_time";

/// Those of its inner folders, if it has none itself.
std::vector<fs::path> sourcesIn(const fs::path& folder) {
  const Listing listing = listFolder(folder);
  std::vector<fs::path> sources = listing.files;
  std::erase_if(sources, [](const fs::path& path) {
    const fs::path ending = path.extension();
    return ending != ".cpp" && ending != ".cc" && ending != ".cxx";
  });
  if (!sources.empty()) return sources;
  for (const fs::path& inner : listing.folders) {
    for (fs::path& source : sourcesIn(inner)) sources.push_back(std::move(source));
  }
  return sources;
}

/// The linker would not notice, since a function's symbol does not name the type of its result.
void warnOfTr1(const fs::path& library) {
  if (readBytes(library).find("St3tr1") == std::string::npos) return;
  spl::say("warning: " + library.string() +
           " was built with another std::tr1, and a job that exchanges such objects with it will "
           "crash: build it with the flags of dst-pe-pkg-config.sh");
}

class Preparation {
 public:
  Preparation(const Toolchain& toolchain, const spl::ScratchFolder& folder)
      : toolchain_(toolchain), runner_(toolchain.runnerIn(folder)) {
    if (!isFile(archive()))
      throw Error(archive().string() + " is missing, and a toolkit's C++ needs it");
    runner_.environment = {"STREAMS_INSTALL=" + toolchain.compat().string()};
  }

  NativeBuild prepare(const std::vector<NativeUnit>& units) {
    const Words texts = runTemplates(units);
    for (std::size_t i = 0; i < units.size(); ++i) {
      const NativeUnit& unit = units[i];
      Words flags = flagsFor(unit.code);
      build_.units.push_back({unit.name + " does not compile", unit.text + texts[i] + unit.tail,
                              std::move(flags), true});
    }
    linkBoost();
    link(archive());
    return std::move(build_);
  }

 private:
  fs::path archive() const { return toolchain_.compat() / "libweir_compat.a"; }

  Words runTemplates(const std::vector<NativeUnit>& units) const {
    const fs::path perl = findProgram("perl"), folder = runner_.folder.path();
    std::vector<Words> commands;
    std::vector<std::size_t> operators;
    for (std::size_t i = 0; i < units.size(); ++i) {
      if (units[i].model.empty()) continue;
      if (perl.empty())
        throw Error(units[i].name + " has templates, which need Perl: install perl");
      const std::string name = "operator" + std::to_string(i);
      writeFile(folder / (name + ".json"), units[i].model);
      commands.push_back(
          {perl, toolchain_.compat() / "perl/generate", name + ".json", name + ".cc"});
      operators.push_back(i);
    }
    const std::vector<Exit> outcomes = runner_.run(commands);
    for (std::size_t i = 0; i < outcomes.size(); ++i) {
      if (!outcomes[i].log.empty() && (outcomes[i].failed || !runner_.verbose))
        std::fprintf(stderr, "%s\n", outcomes[i].log.c_str());
      if (outcomes[i].failed)
        throw UsageError("the templates of " + units[operators[i]].name + " have failed");
    }
    // Headers of message bundles have no lasting path, so their text has to be in the job's key.
    std::string bundles;
    for (const fs::path& file : listFolder(folder).files) {
      if (file.extension() == ".h") bundles += readBytes(file);
    }
    Words texts(units.size());
    for (std::size_t i = 0; i < operators.size(); ++i) {
      texts[operators[i]] = readBytes(folder / commands[i].back()) + "\n// " +
                            std::to_string(std::hash<std::string>()(bundles)) + '\n';
    }
    return texts;
  }

  /// The lines that a library's command prints for `what`.
  Words ask(const fs::path& program, const char* what) const {
    if (!isFile(program))
      throw UsageError("a toolkit's command " + program.string() + " is missing");
    const std::string start = readBytes(program).substr(0, 16);
    // These were written where /bin/sh is Bash, and many have lost their leave to be run.
    const bool isScript = start.starts_with("#!/bin/sh") || start.starts_with("#!/bin/bash");
    const Words command{findProgram("bash"),
                        "-c",
                        std::string("cd \"$1\" && exec ") + (isScript ? "bash " : "") +
                            R"("$2" $3 >"$TMPDIR/said")",
                        "-",
                        program.parent_path(),
                        program,
                        what};
    const Exit outcome = runner_.run({command}).front();
    if (outcome.failed) throw UsageError(program.string() + " has failed:\n" + outcome.log);
    Words lines;
    addWords(lines, readBytes(runner_.folder.path() + "/said"), '\n');
    return lines;
  }

  /// Also adds what its libraries need to the build.
  Words flagsFor(const NativeCode& code) {
    if (const auto known = flags_.find(keyOf(code)); known != flags_.end()) return known->second;
    const fs::path folder = code.folder, toolkit = code.toolkitFolder;
    Words flags, names, libraryPaths;
    addWords(flags, lenientFlags);
    const auto include = [&](const fs::path& path) {
      flags.insert(flags.end(), {"-I", (folder / path).lexically_normal()});
    };
    for (NativeCode::Library library : code.libraries) {
      if (!library.command.empty()) {
        const auto add = [&](Words& list, const char* what) {
          for (std::string& line : ask(folder / library.command, what))
            list.push_back(std::move(line));
        };
        add(library.names, "lib");
        add(library.libraryPaths, "libPath");
        add(library.includePaths, "includePath");
      }
      for (const std::string& name : library.names) addWords(names, name);
      for (const std::string& path : library.libraryPaths)
        libraryPaths.push_back((folder / path).lexically_normal());
      for (const std::string& path : library.includePaths) include(path);
    }
    for (const fs::path& path : {folder, toolkit / "impl/include", toolkit / "impl/nl/include",
                                 toolchain_.compat() / "include"})
      include(path);
    flags.insert(flags.end(), {"-I", ".", "-isystem", toolchain_.compat() / "paths"});
    for (const std::string& name : names) addLibrary(name, libraryPaths, toolkit, flags);
    return flags_[keyOf(code)] = flags;
  }

  static std::string keyOf(const NativeCode& code) {
    std::string key = code.folder;
    for (const auto& [names, libraryPaths, includePaths, command] : code.libraries)
      key += '\0' + joined(names) + '\0' + joined(libraryPaths) + '\0' + joined(includePaths) +
             '\0' + command;
    return key;
  }

  /// Empty if the compiler knows of none.
  fs::path systemLibrary(const std::string& name) const {
    for (const char* ending : {".so", ".a"}) {
      const Words command{toolchain_.compiler(), "-print-file-name=lib" + name + ending};
      if (fs::path found = runner_.run({command}).front().log; found.is_absolute()) return found;
    }
    return {};
  }

  void link(const fs::path& library) {
    if (!build_.inputs.insert(library).second) return;
    build_.linkFlags.push_back(library);
    if (library.extension() == ".so")
      build_.linkFlags.insert(build_.linkFlags.end(),
                              {"-Xlinker", "-rpath", "-Xlinker", library.parent_path()});
  }

  void linkBoost() {
    Words names;
    addWords(names, boostLibraries);
    const fs::path found = systemLibrary("boost_" + names.front());
    if (found.empty()) return;
    for (const std::string& name : names) {
      if (isFile(found.parent_path() / ("libboost_" + name + ".so")))
        build_.linkFlags.push_back("-lboost_" + name);
    }
  }

  /// One that has not been built is compiled into the job, if its source is in a usual place.
  void addLibrary(std::string name, const Words& paths, const fs::path& toolkit, Words flags) {
    // IBM's own runtime, whose place the job's takes.
    if (name.starts_with("streams-spl-") || name.starts_with("streams-stdtk-")) return;
    if (name.starts_with("streams_boost_")) name.erase(0, name.find('_') + 1);
    for (const std::string& path : paths) {
      for (const char* ending : {".so", ".a"}) {
        const fs::path library = fs::path(path) / ("lib" + name + ending);
        if (!isFile(library)) continue;
        if (!build_.inputs.contains(library)) warnOfTr1(library);
        return link(library);
      }
    }
    if (systemLibrary(name).empty()) {
      for (const fs::path& folder : {toolkit / "impl/src", toolkit.parent_path() / name}) {
        const std::vector<fs::path> sources = sourcesIn(folder);
        if (sources.empty()) continue;
        flags.insert(flags.end(), {"-I", folder});
        for (const fs::path& source : sources) compile(source, flags);
        return;
      }
    }
    build_.linkFlags.push_back("-l" + name);
  }

  void compile(const fs::path& source, const Words& flags) {
    if (source.string().find_first_of("\"\n") != std::string::npos)
      throw UsageError("the path of a source cannot hold a quote or a line end: " +
                       source.string());
    if (!build_.inputs.insert(source).second) return;
    build_.units.push_back(
        {source.string() + " does not compile",
         "#include \"weir/spl/detail/job.h\"\n#include \"" + source.string() + "\"\n", flags});
  }

  const Toolchain& toolchain_;
  Runner runner_;
  NativeBuild build_;
  std::map<std::string, Words> flags_;
};

}  // namespace

NativeBuild prepareNativeBuild(const compiler::GeneratedCode& code, const Toolchain& toolchain,
                               const spl::ScratchFolder& folder) {
  return Preparation(toolchain, folder).prepare(code.nativeUnits);
}

}  // namespace weir::cli
