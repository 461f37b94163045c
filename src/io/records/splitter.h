#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace weir::detail {

/// Finds the rows of JSON that has not one on each line: an array of them, or objects that are
/// pretty-printed or follow each other. It looks only at brackets and strings.
class JsonSplitter {
 public:
  /// `path` leads to the rows, as "data.items" does, or is empty. `nesting` is from `nesting()`.
  JsonSplitter(std::string_view path, std::string nesting);

  /// Whether text that starts so needs splitting. Empty if that takes more of it, and `more` says
  /// that there is.
  static std::optional<bool> isNeeded(std::string_view start, bool more);

  /// The path to the longest array of objects in the object that `text` starts with, which may be
  /// cut short. Empty if it has none.
  static std::string likelyPath(std::string_view text);

  /// Takes `text` up to the end of its next row, and returns that row. Empty if it has no whole
  /// one, and then it takes nothing, unless there is no `more`.
  std::string_view next(std::string_view& text, bool more);

  /// The brackets and braces that are open.
  const std::string& nesting() const { return nesting_; }

 private:
  std::vector<std::string> keys_;
  std::string nesting_;
};

}  // namespace weir::detail
