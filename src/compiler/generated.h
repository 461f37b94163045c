#pragma once

// What the compiler makes.

#include <set>
#include <string>
#include <vector>

namespace weir::compiler {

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

}  // namespace weir::compiler
