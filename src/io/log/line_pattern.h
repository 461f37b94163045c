#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "io/text/problem.h"

namespace weir::detail {

/// A regular expression with named groups. One thread at a time uses it.
class LinePattern {
 public:
  /// Throws `UsageError` unless it compiles and has a named group.
  explicit LinePattern(const std::string& pattern);
  ~LinePattern();

  /// In the order of their first groups.
  const std::vector<std::string>& names() const { return names_; }

  Outcome match(std::string_view line);

  /// After a match: the text of the group of that name. Empty if it took no part.
  std::string_view text(std::size_t name) const;

 private:
  struct Compiled;

  std::unique_ptr<Compiled> compiled_;
  std::vector<std::string> names_;
  /// Several groups may share a name.
  std::vector<std::vector<std::size_t>> groups_;
  std::string_view line_;
};

}  // namespace weir::detail
