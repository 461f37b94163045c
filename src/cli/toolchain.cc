#include "cli/toolchain.h"

#include <fcntl.h>
#include <sched.h>
#include <spawn.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <cstring>

#include "io/text/ascii.h"
#include "spl/main/console.h"

namespace weir::cli {
namespace {

using Words = std::vector<std::string>;

constexpr const char* sharedRuntime = "libweir-job.so";

void addWords(Words& words, std::string_view text, char separator = ' ') {
  for (; !text.empty(); consume(text, {&separator, 1})) {
    const std::string_view word = consumeWhile(text, [&](char c) { return c != separator; });
    if (!word.empty()) words.emplace_back(word);
  }
}

std::string joined(const Words& words) {
  std::string text;
  for (const std::string& word : words) text += (text.empty() ? "" : " ") + word;
  return text;
}

/// Empty if there is no such program.
fs::path findProgram(const std::string& name) {
  Words folders;
  const char* path = std::getenv("PATH");
  addWords(folders, name.find('/') == std::string::npos && path != nullptr ? path : ".", ':');
  for (const std::string& folder : folders) {
    const fs::path program = fs::path(folder) / name;
    if (isFile(program) && access(program.c_str(), X_OK) == 0) return fs::absolute(program);
  }
  return {};
}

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

std::string stampOf(const fs::path& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return {};
  return path.string() + " " + std::to_string(status.st_size) + " " +
         std::to_string(status.st_mtim.tv_sec) + "." + std::to_string(status.st_mtim.tv_nsec) +
         "\n";
}

void addStamps(const fs::path& folder, std::string& stamps) {
  const Listing listing = listFolder(folder);
  for (const fs::path& file : listing.files) stamps += stampOf(file);
  for (const fs::path& inner : listing.folders) addStamps(inner, stamps);
}

std::size_t coreCount() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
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

std::vector<char*> pointersTo(Words& words) {
  std::vector<char*> pointers;
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  return pointers;
}

/// Starts a program in the folder and its process group, so that it ends when this process does.
pid_t spawn(Words command, const spl::ScratchFolder& folder, const std::string& log) {
  Words environment{"TMPDIR=" + folder.path(), "LC_ALL=C"};
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view setting = *entry;
    if (!setting.starts_with("TMPDIR=") && !setting.starts_with("LC_ALL=")) {
      environment.emplace_back(setting);
    }
  }
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addchdir_np(&actions, folder.path().c_str());
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, log.c_str(),
                                   O_WRONLY | O_CREAT | O_TRUNC, 0600);
  posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);

  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t none, all;
  sigemptyset(&none);
  sigfillset(&all);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setsigdefault(&attributes, &all);
  posix_spawnattr_setpgroup(&attributes, folder.group());
  posix_spawnattr_setflags(&attributes,
                           POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETPGROUP);

  pid_t child = 0;
  const int error = posix_spawn(&child, command.front().c_str(), &actions, &attributes,
                                pointersTo(command).data(), pointersTo(environment).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw Error("cannot run " + command.front() + ": " + std::strerror(error));
  return child;
}

bool mentions(const std::string& log, std::initializer_list<const char*> phrases) {
  return std::any_of(phrases.begin(), phrases.end(),
                     [&](const char* phrase) { return log.find(phrase) != std::string::npos; });
}

/// The machine or the user's flags may be at fault, which have no place in a source.
[[noreturn]] void refuse(const std::string& log) {
  if (mentions(log, {"No space left", "Disk quota", "File too large", "Killed signal",
                     "out of memory", "memory exhausted", "command-line option"}) ||
      !mentions(log, {" error: ", "undefined reference", "multiple definition"})) {
    throw Error("the C++ compiler failed:\n" + log);
  }
  throw GeneratedCodeError(log);
}

}  // namespace

Toolchain::Toolchain(BuildOptions options)
    : options_(std::move(options)), compiler_(findCompiler()) {
  const fs::path prefix = fs::read_symlink("/proc/self/exe").parent_path().parent_path();
  headers_ = prefix / "include";
  libraries_ = prefix / "lib/weir";
  for (const fs::path& file : {headers_ / "weir/spl/job.h", libraries_ / sharedRuntime}) {
    if (!isFile(file)) {
      throw Error(file.string() +
                  " is missing: weir needs the include and lib folders beside its own");
    }
  }
  addWords(flags_, WEIR_JOB_FLAGS);
  for (const std::string& flags : options_.compilerFlags) addWords(flags_, flags);
}

std::string Toolchain::identity() const {
  std::string text =
      stampOf(compiler_) + joined(compileCommand("", true)) + joined(linkCommand({}));
  addStamps(headers_ / "weir", text);
  addStamps(libraries_, text);
  return text;
}

fs::path Toolchain::build(const compiler::GeneratedCode& code,
                          const spl::ScratchFolder& folder) const {
  // Each compiler takes some 300 MB.
  constexpr std::size_t processesMax = 16;
  const fs::path path = folder.path();
  Words units;
  const std::size_t processes = options_.processes != 0 ? options_.processes : coreCount();
  for (const std::string& text : unitsOf(code, std::min(processes, processesMax))) {
    units.push_back("job" + std::to_string(units.size() + 1));
    writeFile(path / (units.back() + ".cc"), text);
  }
  const auto compile = [&](bool precompiled) {
    std::vector<Command> commands;
    for (const std::string& unit : units) commands.push_back(compileCommand(unit, precompiled));
    return run(commands, folder);
  };
  std::signal(SIGCHLD, SIG_DFL);
  std::string failure = compile(true);
  // g++ passes over a precompiled header that does not suit it, but fails on a damaged one.
  if (mentions(failure, {"PCH", "precompiled header", "internal compiler error"})) {
    failure = compile(false);
  }
  if (failure.empty()) failure = run({linkCommand(units)}, folder);
  if (!failure.empty()) refuse(failure);
  return path / "job";
}

Toolchain::Command Toolchain::compileCommand(const std::string& unit, bool precompiled) const {
  Command command{compiler_, "-pipe", "-Winvalid-pch", "-fmax-errors=3"};
  command.insert(command.end(), flags_.begin(), flags_.end());
  if (precompiled) command.insert(command.end(), {"-I", libraries_ / "precompiled"});
  command.insert(command.end(), {"-I", headers_, "-c", unit + ".cc"});
  return command;
}

Toolchain::Command Toolchain::linkCommand(const Words& units) const {
  Command command{compiler_, "-o", "job", "-Wl,--as-needed"};
  command.insert(command.end(), flags_.begin(), flags_.end());
  for (const std::string& unit : units) command.push_back(unit + ".o");
  if (options_.standalone) {
    command.insert(command.end(), {"-L", libraries_});
    addWords(command, WEIR_JOB_LIBRARIES);
  } else {
    command.push_back(libraries_ / sharedRuntime);
  }
  for (const std::string& flags : options_.linkerFlags) addWords(command, flags);
  return command;
}

std::string Toolchain::run(const std::vector<Command>& commands,
                           const spl::ScratchFolder& folder) const {
  const auto logOf = [&](std::size_t i) { return folder.path() + "/log" + std::to_string(i + 1); };
  std::vector<pid_t> children;
  for (const Command& command : commands) {
    if (options_.verbose) spl::say(joined(command));
    children.push_back(spawn(command, folder, logOf(children.size())));
  }
  std::string failure;
  for (std::size_t i = 0; i < children.size(); ++i) {
    const int status = spl::awaitChild(children[i]);
    std::string log = readText(logOf(i));
    if (log.ends_with('\n')) log.pop_back();
    if (options_.verbose && !log.empty()) spl::say(log);
    if (status != 0 && failure.empty()) failure = log.empty() ? "it gave no reason" : log;
  }
  return failure;
}

}  // namespace weir::cli
