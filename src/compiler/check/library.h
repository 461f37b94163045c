#pragma once

#include <deque>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "compiler/code.h"
#include "compiler/diagnostics.h"
#include "compiler/options.h"
#include "compiler/syntax/tree.h"

namespace weir::compiler {

/// Ends the check. Why has been reported.
struct Abandoned {};

/// A composite, type or function at the top of a file.
struct Definition {
  const syntax::File* file = nullptr;
  const syntax::Composite* composite = nullptr;
  const syntax::TypeDefinition* type = nullptr;
  const syntax::Function* function = nullptr;
  std::shared_ptr<const NativeFunction> native;

  const syntax::Name& name() const;
};

enum class Category { Composite, Type, Function };

/// Everything that the sources and the standard toolkit define. A file's syntax errors are
/// reported, and end the check, only once something in that file is wanted.
class Library {
 public:
  /// Adds the prototypes of native functions to the sources.
  Library(std::deque<Source>& sources, const std::vector<ModelFile>& models,
          Diagnostics& diagnostics);

  /// The program's own.
  std::vector<const syntax::File*> files() const;
  /// Where `Sys` is defined.
  static const syntax::File& system();

  /// The namespaces in which a name that stands in `file` is sought, nearest first.
  std::vector<std::string> spacesFor(const syntax::Name& name, const syntax::File& file) const;

  /// The definitions in the nearest namespace that has any; of a function, in all of them.
  std::vector<Definition> find(Category category, const syntax::Name& name,
                               const syntax::File& file) const;

  /// The one composite or type, or none.
  Definition findOne(Category category, const syntax::Name& name, const syntax::File& file) const;

  /// All that a bare name in `file` could mean.
  std::vector<Definition> visible(Category category, const syntax::File& file) const;

  /// For a name that was not found: a `use` that would find it, or a near name, or nothing. If a
  /// file with syntax errors may define it, those are reported instead.
  std::string advice(Category category, const syntax::Name& name, const syntax::File& file,
                     std::vector<std::string> others = {}) const;

  /// Reports the syntax errors of those files, and ends the check if there are any.
  void require(const std::vector<const syntax::File*>& wanted) const;

 private:
  void add(const syntax::File& file);
  void addNativeFunctions(const ModelFile& model, std::deque<Source>& sources);

  Diagnostics& diagnostics_;
  std::deque<syntax::File> files_, prototypes_;

  /// By name without its namespace.
  std::multimap<std::string_view, Definition> definitions_;
};

}  // namespace weir::compiler
