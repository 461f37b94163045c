#pragma once

// The description of a saved type, parsed.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "weir/core/checkpoint.h"

namespace weir::detail {

struct TypeNode {
  enum class Kind {
    Bool,
    Signed,
    Unsigned,
    Float,
    Enum,
    Duration,
    Time,
    String,
    Optional,
    List,
    Struct,
    Recursive,
    Custom,
    /// A type of another language, which can be compared but not read.
    Foreign,
  };

  bool is(Kind other) const { return kind == other; }
  bool isNumber() const { return is(Kind::Signed) || is(Kind::Unsigned) || is(Kind::Float); }
  /// Whether it is a struct, and not a pair, a tuple or an empty struct.
  bool hasNames() const { return is(Kind::Struct) && !parts.empty() && !parts[0].name.empty(); }
  /// Null if it has no such member.
  const TypeNode* find(std::string_view member) const;

  Kind kind = Kind::Foreign;
  std::string text;
  /// What the struct that holds it calls it.
  std::string name;
  /// The members or the element; or the number in an enum, a duration or a time.
  std::vector<TypeNode> parts;
  /// The size of a number.
  std::size_t bytes = 0;
  /// The seconds in a tick of a duration or a time.
  std::int64_t numerator = 1, denominator = 1;
  /// What a foreign type is, apart from its parts.
  std::string label;
  /// It lies in the key of a map or of an operator.
  bool isKey = false;

  // A `TypeTree` sets the rest.
  /// Its bytes mean the same wherever they stand, since nothing in it is custom or recursive.
  bool isPlain = false;
  /// The struct that a recursive type stands for.
  const TypeNode* target = nullptr;
  /// Null unless it is a struct of this program.
  TypeWords::Spell spell = nullptr;
  TypeWords::Blank blank = nullptr;
};

/// Removes a description from the front of `text`, if one is there.
std::optional<TypeNode> takeType(std::string_view& text);

class TypeTree {
 public:
  /// `own` is the type of this program that the description is, or that its last member has.
  /// No struct in `keys` may lose a member. Throws `StateError` if it is no description.
  explicit TypeTree(std::string_view description, const Spelling& own = {},
                    std::span<const TypeWords::Spell> keys = {});
  TypeTree(const TypeTree&) = delete;
  TypeTree& operator=(const TypeTree&) = delete;

  TypeNode& root() { return root_; }
  const TypeNode& root() const { return root_; }

 private:
  TypeNode root_;
};

}  // namespace weir::detail
