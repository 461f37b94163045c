#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/source.h"
#include "core/messages.h"

namespace weir::compiler {

struct Diagnostic {
  bool isError = true;
  Position position;
  /// What was found, and the likely fix.
  std::string message, fix;
};

class Diagnostics {
 public:
  /// One that has been reported before, as from another instance of a composite, is dropped.
  void error(const Position& position, std::string message, std::string fix = {});
  void warning(const Position& position, std::string message, std::string fix = {});

  /// Counts repeats too, so that a step can tell whether it has failed.
  std::size_t errorCount() const { return errorCount_; }
  const std::vector<Diagnostic>& all() const { return all_; }

  /// In order of position, each with its source line and a caret.
  std::string render() const;

 private:
  void add(Diagnostic diagnostic);

  std::vector<Diagnostic> all_;
  std::size_t errorCount_ = 0;
  bool overflowed_ = false;
};

using detail::didYouMean;
using detail::listOf;
using detail::quote;

}  // namespace weir::compiler
