#pragma once

// Finds a member's column, or key, among names as people write them.

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace weir {

/// From worst to best.
enum class Likeness { None, SameLetters, OtherCase, Exact };

/// `name` in lower case, without spaces, underscores, hyphens, dots and a leading `#`.
std::string foldName(std::string_view name);

Likeness likeness(std::string_view wanted, std::string_view found);

struct NameMatch {
  /// The name that is most like the wanted one, if any is.
  std::optional<std::size_t> index;
  /// A later name that is just as like it. The caller reports that as an error.
  std::optional<std::size_t> rival;
};

NameMatch matchName(std::string_view wanted, std::span<const std::string> names);

}  // namespace weir
