#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace weir::cli {

/// What an SPL text declares and mentions: enough to tell which files a program needs. It points
/// into the text.
struct Outline {
  enum class Kind { Type, Function, Composite, CompositeWithoutPorts };

  struct Declaration {
    std::string_view name;
    Kind kind;
  };

  /// Its namespace, as "a.b".
  std::string space;
  std::vector<Declaration> declarations;
  /// Every word, with repeats.
  std::vector<std::string_view> words;
  /// Those that stand before a "::".
  std::vector<std::string> spacesMentioned;

  /// Whether it has a composite that could be a main one.
  bool isJob() const;
};

/// Takes any text, right or wrong, and is quick.
Outline outlineOf(std::string_view text);

}  // namespace weir::cli
