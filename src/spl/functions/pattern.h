#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace weir::spl {

enum class Syntax {
  Posix,        ///< Extended, on bytes. The longest match wins.
  Unicode,      ///< Perl's, on code points.
  Perl,         ///< On bytes. A dot matches a newline, and anchors match at each line.
  PerlUnicode,  ///< Likewise, on code points.
};

/// A compiled regular expression, with the result of its last search.
class Pattern {
 public:
  /// From this thread's cache, and valid until its next call. Throws `RuntimeError`.
  static Pattern& of(const std::string& source, Syntax syntax);

  virtual ~Pattern() = default;

  /// Looks for the first match at or after `from`. `advance` refuses an empty one at `from`.
  virtual bool search(const std::string& text, std::size_t from, bool advance) = 0;

  /// The number of the group with this name, or one that no group has.
  virtual std::size_t groupNamed(const std::string& name) const = 0;

  /// The whole match and then each group. One that took no part has null data.
  const std::vector<std::string_view>& groups() const { return found; }

 protected:
  std::vector<std::string_view> found;
};

}  // namespace weir::spl
