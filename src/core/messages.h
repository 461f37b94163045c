#pragma once

// Messages about a program's text, as SPL and SQL give them.

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

namespace weir::detail {

/// The stretch of a program that a message is about. With no path, it is about none.
struct Marked {
  std::string_view path, text;
  std::size_t offset = 0, length = 0;
  /// From 1.
  std::size_t line = 0;
};

/// The place and the message, the source line with a caret, and the fix if there is one.
std::string renderMessage(std::string_view message, std::string_view fix,
                          const Marked& marked = {});

/// With blanks for its control characters, which must not reach a terminal.
std::string printable(std::string_view text);

/// In double quotes, as messages show a name.
std::string quote(std::string_view name);

/// "a, b or c"
std::string listOf(std::span<const std::string> words, std::string_view conjunction = "or");

/// `did you mean "x"?` if one of the candidates is close to `name`, and otherwise empty.
std::string didYouMean(std::string_view name, std::span<const std::string> candidates);

}  // namespace weir::detail
