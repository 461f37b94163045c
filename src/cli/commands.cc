// The commands that compile a program.

#include "cli/commands.h"

#include <unistd.h>

#include <cstdio>
#include <cstring>
#include <memory>

#include "cli/cache.h"
#include "cli/sql/commands.h"
#include "compiler/emit.h"
#include "io/text/ascii.h"
#include "spl/main/console.h"
#include "spl/main/options.h"
#include "weir/io/detail/files.h"
#include "weir/spl/detail/functions/surroundings.h"

namespace weir::cli {
namespace {

using spl::say;

constexpr int wrongProgram = 2;

/// A request with its words sorted out, and checked as far as that needs no program.
struct Arguments {
  explicit Arguments(const JobRequest& request)
      : application(request.application), forJob(request.jobFlags) {
    if (namesScript(request))
      throw UsageError("a SQL script needs no building, and runs in one process: use weir run");
    if (request.sql != SqlOptions()) throw UsageError("--mode, --format and --output are for SQL");
    bool named = false;
    for (const std::string& word : request.words) {
      const bool isPath = (word.ends_with(".spl") && isFile(word)) || isFolder(word);
      if (spl::isValue(word) && (named || !isPath)) {
        forJob.push_back("--value=" + word);
      } else if (!std::exchange(named, true)) {
        application.path = word;
      } else {
        throw UsageError("the job is " + excerpt(application.path) + ", so " + excerpt(word) +
                         " must be an option or of the form name=value");
      }
    }
    options = spl::parseJobOptions(forJob);
  }

  ApplicationName application;
  std::vector<std::string> forJob;
  spl::JobOptions options;
};

/// Both at compile time and at submission. They point into the program.
std::vector<spl::SubmissionValue> valuesWantedBy(const compiler::Program& program) {
  std::vector<spl::SubmissionValue> wanted;
  wanted.reserve(program.submissionValues.size() + program.compileTimeValues.size());
  for (const auto& value : program.submissionValues) {
    wanted.push_back({value.name.c_str(), value.required});
  }
  for (const std::string& name : program.compileTimeValues) wanted.push_back({name.c_str(), false});
  return wanted;
}

/// Each value under its own name, and under every name that it may stand for.
spl::Values underAllNames(const spl::Values& given) {
  spl::Values all = given;
  for (const auto& [name, value] : given) {
    for (auto dot = name.find('.'); dot != std::string::npos; dot = name.find('.', dot + 1))
      all.emplace(name.substr(dot + 1), value);
  }
  return all;
}

std::unique_ptr<compiler::Compilation> compileWith(const Application& application,
                                                   const spl::Values& values) {
  compiler::CompileOptions options = application.options;
  for (const auto& [name, value] : values)
    options.values[name] = {value, spl::fn::splitListValue(value)};
  return std::make_unique<compiler::Compilation>(application.sources, std::move(options));
}

/// Shows the errors and warnings. Null if there was an error.
std::unique_ptr<compiler::Compilation> compile(const Arguments& arguments) {
  constexpr std::size_t omissionsShownMax = 5;
  Application application = load(arguments.application);
  // What a name with dots stands for depends on the names that the program asks for, and only
  // compiling it tells those.
  const spl::Values guessed = underAllNames(arguments.options.values);
  auto compilation = compileWith(application, guessed);
  if (const auto& program = compilation->program();
      program && !program->compileTimeValues.empty()) {
    const spl::Values matched =
        spl::matchValues(valuesWantedBy(*program), arguments.options.values).values;
    if (matched != guessed) compilation = compileWith(application, matched);
  }
  const std::string report = compilation->diagnostics().render();
  std::fwrite(report.data(), 1, report.size(), stderr);
  if (compilation->program()) return compilation;
  application.omissions.resize(std::min(application.omissions.size(), omissionsShownMax));
  for (const std::string& omission : application.omissions) say("note: " + omission);
  return nullptr;
}

/// An executable keeps only the values that the compiler has used.
void warnOfLostValues(const compiler::Program& program, const spl::Values& given) {
  const spl::BoundValues bound = spl::matchValues(valuesWantedBy(program), given);
  for (const std::string& warning : bound.warnings) say("warning: " + warning);
  for (const auto& value : program.submissionValues) {
    if (!bound.values.contains(value.name) || program.compileTimeValues.contains(value.name))
      continue;
    say("warning: " + excerpt(value.name) +
        " is a submission value, which is not built in: give it to the executable");
  }
}

/// `sc` takes -t for a toolkit path, and a standalone program for the trace level.
void takeTraceLevels(JobRequest& request) {
  std::erase_if(request.application.toolkitPaths, [&](const std::string& word) {
    const bool isLevel = spl::levelNamed(word) && !isFolder(word);
    if (isLevel) request.jobFlags.push_back("--trace-level=" + word);
    return isLevel;
  });
}

fs::path pathOf(const Destination& destination, const std::string& main) {
  if (!destination.file.empty()) return destination.file;
  if (!destination.folder.empty()) return fs::path(destination.folder) / "bin/standalone";
  return main.substr(main.rfind(':') + 1);
}

/// A slip such as `-o job.spl` must not cost a file.
void checkReplaceable(const fs::path& path) {
  if (!fs::exists(path)) return;
  std::string start(4, '\0');
  if (isFile(path) && (openFile(path)->read(start) == 0 || start == "\177ELF")) return;
  throw UsageError(path.string() + " exists and is no executable: name another file with -o");
}

/// Returns only if it fails.
void become(const fs::path& program, Words command) {
  std::vector<char*> words;
  for (std::string& word : command) words.push_back(word.data());
  words.push_back(nullptr);
  execv(program.c_str(), words.data());
}

}  // namespace

int reportFailure(const std::exception_ptr& failure) {
  try {
    std::rethrow_exception(failure);
  } catch (const sql::Mistake& mistake) {
    say(mistake.what());
    return wrongProgram;
  } catch (...) {
    return spl::reportFailure(failure);
  }
}

int run(JobRequest request) {
  if (namesScript(request)) return runSql(request);
  takeTraceLevels(request);
  Arguments arguments(request);
  const auto compilation = compile(arguments);
  if (!compilation) return wrongProgram;
  compiler::Program program = *compilation->program();
  spl::bindValues(valuesWantedBy(program), arguments.options.values);
  // The job is given every value, and must not take those that the compiler used for slips.
  for (const std::string& name : program.compileTimeValues) {
    program.submissionValues.push_back({name});
  }

  const fs::path executable = cachedExecutable(compiler::emit(program), request.build);
  arguments.forJob.insert(arguments.forJob.begin(), "weir");
  become(executable, std::move(arguments.forJob));
  throw IoError("cannot run " + executable.string() + ": " + std::strerror(errno) +
                "; remove it, or name another folder in WEIR_CACHE");
}

int check(const JobRequest& request) {
  if (namesScript(request)) return checkSql(request);
  return compile(Arguments(request)) ? 0 : wrongProgram;
}

int build(JobRequest request, const Destination& destination) {
  const Arguments arguments(request);
  const auto compilation = compile(arguments);
  if (!compilation) return wrongProgram;
  compiler::Program program = *compilation->program();
  const fs::path path = fs::absolute(pathOf(destination, program.name));
  checkReplaceable(path);
  if (destination.clean) {
    fs::remove(path);
    return 0;
  }
  warnOfLostValues(program, arguments.options.values);
  if (!destination.dataDirectory.empty()) {
    program.dataDirectory = fs::absolute(destination.dataDirectory).lexically_normal();
    // It need only be there where the job runs.
    if (!isFolder(program.dataDirectory)) {
      say("warning: the data directory " + program.dataDirectory +
          " is no folder: make it before the job runs");
    }
  }
  fs::create_directories(path.parent_path());
  request.build.product = Product::Standalone;
  const fs::path executable = cachedExecutable(compiler::emit(program), request.build);
  // By a rename, since an earlier build may be running.
  const spl::ScratchFolder scratch(path.parent_path() / ".weir-");
  fs::copy_file(executable, scratch.path() + "/job");
  fs::rename(scratch.path() + "/job", path);
  return 0;
}

int flink(JobRequest request, const std::string& jar) {
  const Arguments arguments(request);
  const auto compilation = compile(arguments);
  if (!compilation) return wrongProgram;
  const compiler::Program& program = *compilation->program();
  request.build.product = Product::FlinkLibrary;
  const fs::path host = Toolchain(request.build).libraries() / "flink/weir-flink.jar";
  if (!isFile(host))
    throw Error(host.string() + " is missing: Weir was built without WEIR_WITH_FLINK");
  const fs::path java = findProgram("java");
  if (java.empty()) throw Error("making a jar needs Java: install default-jre-headless");

  Words command{java,
                "-cp",
                host,
                "weir.flink.Packer",
                cachedExecutable(compiler::emit(program, compiler::Host::Flink), request.build),
                jar.empty() ? pathOf({}, program.name).string() + ".jar" : jar,
                program.name};
  for (const auto& [name, value] : arguments.options.values) command.push_back(name + '=' + value);
  become(java, std::move(command));
  throw IoError("cannot run " + java.string() + ": " + std::strerror(errno));
}

int graph(const JobRequest& request, DrawingFormat format) {
  if (namesScript(request)) return graphSql(request, format);
  const auto compilation = compile(Arguments(request));
  if (!compilation) return wrongProgram;
  writeFile("-", draw(*compilation->program(), format));
  return 0;
}

}  // namespace weir::cli
