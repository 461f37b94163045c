#pragma once

// The SPL compiler: text in, text out.

#include <deque>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "compiler/diagnostics.h"
#include "compiler/operator_spec.h"
#include "compiler/program.h"
#include "weir/runtime/operator_model.h"

namespace weir::compiler {

/// A toolkit's XML: the model of a C++ primitive operator, or a function.xml.
struct ModelFile {
  /// With its `absolutePath`.
  Source source;
  /// Its namespace, and the operator's name or nothing.
  std::string space, name;
};

struct CompileOptions {
  /// "Main" or "ns::Main". If empty, the one composite without ports that nothing invokes.
  std::string main;
  /// If set, the path of the source in which to look for that composite first.
  std::string mainSource;
  /// For `getCompileTimeValue`.
  std::map<std::string, std::string> values;
  /// Absolute. Sources with this `toolkitFolder` are the application's.
  std::string applicationFolder;
  /// Operators that toolkits declare but that cannot be built, by "ns::Name", each with what it is,
  /// as "a Java operator". Likewise composites in mixed-mode files.
  std::map<std::string, std::string> unsupported;
  std::vector<ModelFile> models;
  /// The folders of the toolkits that have a name.
  std::map<std::string, std::string> toolkits;
};

/// Owns all that a `Program` points to. Only what the main composite uses need be right.
class Compilation {
 public:
  Compilation(std::vector<Source> sources, CompileOptions options);
  Compilation(const Compilation&) = delete;
  Compilation& operator=(const Compilation&) = delete;

  const Diagnostics& diagnostics() const { return diagnostics_; }
  /// Empty if there was an error.
  const std::optional<Program>& program() const { return program_; }

 private:
  CompileOptions options_;
  std::deque<Source> sources_;
  std::deque<OperatorSpec> primitives_;
  Types types_;
  std::deque<Function> functions_;
  Diagnostics diagnostics_;
  std::optional<Program> program_;
};

/// Where a toolkit's C++ lies, and what it needs, as its model says.
struct NativeCode {
  struct Library {
    std::vector<std::string> names, libraryPaths, includePaths;
    /// A program that prints more of each.
    std::string command;
  };

  /// The model's own, from which relative paths start.
  std::string folder, toolkitFolder;
  std::vector<Library> libraries;
};

/// C++ for a program. A translation unit is the prelude followed by any of the pieces, each of
/// which goes into exactly one. The prelude starts by including "weir/spl/detail/job.h".
struct GeneratedCode {
  struct Piece {
    std::string text;
    /// Roughly what it takes to compile, where a plain operator is 1.
    int cost = 1;
  };

  /// A whole translation unit with a toolkit's C++: `text`, and for an operator what its templates
  /// make of `model`, and `tail`.
  struct NativeUnit {
    /// As "the operator ns::Name".
    std::string name;
    NativeCode code;
    std::string text, model, tail;
  };

  std::string prelude;
  std::vector<Piece> pieces;
  std::vector<NativeUnit> nativeUnits;
  /// The user's own, which the prelude includes.
  std::set<std::string> headers;
  bool needsKafka = false;
};

/// What starts the job: its `main`, or Flink's host.
enum class Host { Own, Flink };

GeneratedCode emit(const Program& program, Host host = Host::Own);

/// By invocation: its model with an entry for every port, and the consistent region that it is in.
struct Layout {
  std::vector<OperatorModel> models;
  std::vector<std::optional<std::size_t>> regions;
};

Layout layoutOf(const Program& program);

}  // namespace weir::compiler
