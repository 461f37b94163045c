#include "cli/toolchain.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "io/text/ascii.h"
#include "spl/main/console.h"

namespace weir::cli {
namespace {

constexpr const char* sharedRuntime = "libweir-job.so";

fs::path findCompiler() {
  if (const char* chosen = std::getenv("WEIR_CXX"); chosen != nullptr && *chosen != '\0') {
    if (fs::path program = findProgram(chosen); !program.empty()) return program;
    throw Error("WEIR_CXX is " + excerpt(chosen) + ", which is no program");
  }
  for (const char* name : {WEIR_COMPILER, "g++"}) {
    if (fs::path program = findProgram(name); !program.empty()) return program;
  }
  throw Error("running SPL needs a C++ compiler: install g++, or name one in WEIR_CXX");
}

void addStamps(const fs::path& folder, std::string& stamps) {
  const Listing listing = listFolder(folder);
  for (const fs::path& file : listing.files) stamps += stampOf(file);
  for (const fs::path& inner : listing.folders) addStamps(inner, stamps);
}

/// The texts of up to `most` translation units, of about equal cost.
Words unitsOf(const compiler::GeneratedCode& code, std::size_t most) {
  // Each unit compiles the prelude and the templates that it shares with the others again.
  constexpr int costWorthAUnit = 2;
  std::vector<const compiler::GeneratedCode::Piece*> pieces;
  int total = 0;
  for (const auto& piece : code.pieces) {
    pieces.push_back(&piece);
    total += piece.cost;
  }
  std::stable_sort(pieces.begin(), pieces.end(),
                   [](auto* a, auto* b) { return a->cost > b->cost; });
  const std::size_t count = std::clamp<std::size_t>(total / costWorthAUnit, 1, most);
  Words units(std::min(count, std::max<std::size_t>(pieces.size(), 1)), code.prelude);
  std::vector<int> costs(units.size());
  for (const auto* piece : pieces) {
    const auto lightest = std::min_element(costs.begin(), costs.end());
    *lightest += piece->cost;
    units[lightest - costs.begin()] += piece->text;
  }
  return units;
}

bool mentions(const std::string& log, std::initializer_list<const char*> phrases) {
  return std::any_of(phrases.begin(), phrases.end(),
                     [&](const char* phrase) { return log.find(phrase) != std::string::npos; });
}

/// `culprit` is the user's code that failed, if it is not generated code alone.
[[noreturn]] void refuse(const std::string& log, const std::string& culprit) {
  // The machine or the user's flags may be at fault, which have no place in a source.
  if (mentions(log, {"No space left", "Disk quota", "File too large", "Killed signal",
                     "out of memory", "memory exhausted", "command-line option"}) ||
      !mentions(log, {" error: ", "undefined reference", "multiple definition"})) {
    throw Error("the C++ compiler failed:\n" + log);
  }
  if (culprit.empty()) throw GeneratedCodeError(log);
  throw UsageError(culprit + ":\n" + firstLines(log) +
                   (mentions(log, {"boost/"}) && mentions(log, {"No such file"})
                        ? "\nIt needs Boost: install libboost-dev"
                        : ""));
}

/// g++ has long let C++03 end a function without its value, and now such a function runs on into
/// the next. Nothing else that it warns of is worth the user's time.
void showMissingReturns(const std::string& log) {
  Words lines;
  addWords(lines, log, '\n');
  for (const std::string& line : lines) {
    if (line.ends_with("[-Wreturn-type]")) spl::say(line + ": the job crashes if it gets there");
  }
}

/// Adds the absolute paths of the rule that `-MMD` wrote.
void addPrerequisites(const std::string& rule, std::set<std::string>& paths) {
  std::string path;
  for (std::size_t at = 0; at < rule.size(); ++at) {
    const bool escapes = (rule[at] == '\\' && (rule[at + 1] == ' ' || rule[at + 1] == '#')) ||
                         (rule[at] == '$' && rule[at + 1] == '$');
    if (escapes || (rule[at] != ' ' && rule[at] != '\n')) {
      path += rule[at += escapes ? 1 : 0];
    } else if (std::string whole = std::exchange(path, {}); whole.starts_with('/')) {
      paths.insert(std::move(whole));
    }
  }
}

/// Makes local what the object defines outside the job's own namespaces and outside inline code.
void hideSymbols(const std::string& object, const Runner& runner) {
  const auto call = [&](const char* tool, Words arguments) {
    const fs::path program = findProgram(tool);
    if (program.empty()) throw Error(std::string(tool) + " is missing: install binutils");
    arguments.insert(arguments.begin(), program);
    const Exit outcome = runner.run({arguments}).front();
    if (outcome.failed) throw Error(std::string(tool) + " failed: " + outcome.log);
    return outcome.log;
  };
  Words lines;
  addWords(lines, call("nm", {"-gP", "--defined-only", object}), '\n');
  std::string symbols;
  for (const std::string& line : lines) {
    const std::size_t end = line.find(' ');
    if (!line.starts_with("_ZN3job") &&
        std::string_view("TDBR").find(line[end + 1]) != std::string_view::npos)
      symbols += line.substr(0, end) + '\n';
  }
  if (symbols.empty()) return;
  writeFile(runner.folder.path() + "/symbols", symbols);
  call("objcopy", {"--localize-symbols=symbols", object});
}

}  // namespace

std::string firstLines(const std::string& text) {
  constexpr std::size_t bytesMax = 4000;
  return text.size() <= bytesMax ? text : text.substr(0, bytesMax) + "...";
}

Toolchain::Toolchain(BuildOptions options)
    : options_(std::move(options)), compiler_(findCompiler()) {
  const fs::path prefix = fs::read_symlink("/proc/self/exe").parent_path().parent_path();
  headers_ = prefix / "include";
  libraries_ = prefix / "lib/weir";
  compat_ = prefix / "lib/weir-compat";
  for (const fs::path& file : {headers_ / "weir/spl/detail/job.h", libraries_ / sharedRuntime}) {
    if (!isFile(file)) {
      throw Error(file.string() +
                  " is missing: weir needs the include and lib folders beside its own");
    }
  }
  addWords(flags_, WEIR_JOB_FLAGS);
  if (options_.product == Product::FlinkLibrary)
    addWords(flags_, "-fPIC -fno-semantic-interposition");
  for (const std::string& flags : options_.compilerFlags) addWords(flags_, flags);
}

std::string Toolchain::identity() const {
  std::string text =
      stampOf(compiler_) + joined(compileCommand("", true)) + joined(linkCommand({}, {}));
  addStamps(headers_ / "weir", text);
  addStamps(libraries_, text);
  return text;
}

Runner Toolchain::runnerIn(const spl::ScratchFolder& folder) const {
  return {folder, options_.processes, options_.verbose};
}

Toolchain::Built Toolchain::build(const compiler::GeneratedCode& code, const NativeBuild& native,
                                  const spl::ScratchFolder& folder) const {
  const fs::path path = folder.path();
  const Runner runner = runnerIn(folder);
  // These take longest, so they start first.
  std::vector<Unit> units = native.units;
  const std::string culprit = code.headers.empty()
                                  ? ""
                                  : "the job does not compile with " + *code.headers.begin() +
                                        ": check the class's name, arguments and hooks";
  for (std::string& text : unitsOf(code, runner.processes()))
    units.push_back({culprit, std::move(text)});
  Words names;
  for (const Unit& unit : units) {
    names.push_back("job" + std::to_string(names.size() + 1));
    writeFile(path / (names.back() + ".cc"), unit.text);
  }
  const auto compile = [&](bool precompiled) {
    std::vector<Words> commands;
    for (std::size_t i = 0; i < units.size(); ++i) {
      Words& command = commands.emplace_back(compileCommand(names[i], precompiled));
      command.insert(command.end(), units[i].flags.begin(), units[i].flags.end());
    }
    return runner.run(commands);
  };
  std::vector<Exit> outcomes = compile(options_.product != Product::FlinkLibrary);
  // g++ passes over a precompiled header that does not suit it, but fails on a damaged one.
  const auto blamesHeader = [](const Exit& each) {
    return each.failed &&
           mentions(each.log, {"PCH", "precompiled header", "internal compiler error"});
  };
  if (std::any_of(outcomes.begin(), outcomes.end(), blamesHeader)) outcomes = compile(false);
  for (std::size_t i = 0; i < units.size(); ++i) {
    if (outcomes[i].failed) refuse(outcomes[i].log, units[i].culprit);
  }

  Built built{path / "job", native.inputs};
  for (std::size_t i = 0; i < units.size(); ++i) {
    if (units[i].culprit.empty()) continue;
    showMissingReturns(outcomes[i].log);
    addPrerequisites(readBytes(path / (names[i] + ".d")), built.inputs);
    if (units[i].isPrivate) hideSymbols(names[i] + ".o", runner);
  }
  Words libraries = native.linkFlags;
  if (code.needsKafka) {
    // The librdkafka that Weir brings has no folder in its name, and lies with Weir's libraries.
    Words files{"libweir_kafka.a"};
    addWords(files, WEIR_KAFKA_LIBRARIES);
    for (const std::string& file : files) libraries.push_back(libraries_ / file);
    libraries.insert(libraries.end(), {"-Xlinker", "-rpath", "-Xlinker", libraries_});
  }
  const Exit linked = runner.run({linkCommand(names, libraries)}).front();
  if (linked.failed)
    refuse(linked.log, native.units.empty() ? culprit : "the toolkits' C++ does not link");
  return built;
}

Words Toolchain::compileCommand(const std::string& unit, bool precompiled) const {
  Words command{compiler_, "-pipe", "-Winvalid-pch", "-fmax-errors=3", "-MMD"};
  command.insert(command.end(), flags_.begin(), flags_.end());
  if (precompiled) command.insert(command.end(), {"-I", libraries_ / "precompiled"});
  command.insert(command.end(), {"-I", headers_, "-c", unit + ".cc"});
  return command;
}

Words Toolchain::linkCommand(const Words& units, const Words& libraries) const {
  Words command{compiler_, "-o", "job", "-Wl,--as-needed"};
  command.insert(command.end(), flags_.begin(), flags_.end());
  for (const std::string& unit : units) command.push_back(unit + ".o");
  if (options_.product != Product::Light) command.insert(command.end(), {"-L", libraries_});
  if (options_.product == Product::FlinkLibrary) {
    addWords(command, "-shared " WEIR_FLINK_LINK_FLAGS " -lweir_flink_jni -lweir_flink");
    command.insert(command.end(),
                   {"-Xlinker", "--version-script", "-Xlinker", libraries_ / "flink/exports.map"});
  }
  command.insert(command.end(), libraries.begin(), libraries.end());
  if (options_.product != Product::Light) {
    addWords(command, WEIR_JOB_LIBRARIES);
  } else {
    command.push_back(libraries_ / sharedRuntime);
  }
  for (const std::string& flags : options_.linkerFlags) addWords(command, flags);
  return command;
}

}  // namespace weir::cli
