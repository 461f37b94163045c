#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace weir::compiler {

/// An SPL type. Types are structural and each exists once, so pointers to them compare as they do.
struct Type {
  enum class Kind {
    /// Of what has already been reported as wrong. It fits anywhere.
    Error,
    Void,
    Boolean,
    Int8,
    Int16,
    Int32,
    Int64,
    Uint8,
    Uint16,
    Uint32,
    Uint64,
    Float32,
    Float64,
    Rstring,
    Ustring,
    Timestamp,
    Blob,
    Enum,
    List,
    Set,
    Map,
    Tuple,
    Optional,
    /// What `[]`, `{}` and `null` are until their context gives them a type.
    EmptyList,
    EmptyBraces,
    Null,
    /// The `T` of a prototype. Its name is the only one of `names`.
    Variable,
  };

  Kind kind = Kind::Error;
  /// The element; a map's key and value; or a tuple's attributes.
  std::vector<const Type*> parts;
  /// Of the attributes or enumerators.
  std::vector<std::string> names;
  /// Of a bounded string or collection, and otherwise 0.
  std::uint32_t bound = 0;

  /// As SPL spells it.
  std::string text;
  /// How deeply types nest in it.
  int depth = 0;

  bool is(Kind other) const { return kind == other; }
  bool isSigned() const { return kind >= Kind::Int8 && kind <= Kind::Int64; }
  bool isInteger() const { return kind >= Kind::Int8 && kind <= Kind::Uint64; }
  bool isFloat() const { return is(Kind::Float32) || is(Kind::Float64); }
  bool isNumber() const { return isInteger() || isFloat(); }
  bool isString() const { return is(Kind::Rstring) || is(Kind::Ustring); }
  bool isPrimitive() const { return kind >= Kind::Boolean && kind <= Kind::Enum; }
  bool isOrdered() const { return isPrimitive(); }
  bool isCollection() const { return kind >= Kind::List && kind <= Kind::Map; }
  /// Of a number.
  int bits() const;
  /// Whether it is `weir::Change`, and whether it is a tuple with an attribute of that type.
  bool isChangeKind() const;
  bool changes() const;

  /// The place of an attribute or enumerator.
  std::optional<std::size_t> indexOf(std::string_view name) const;
  /// Whether it or any type within it is such.
  bool contains(bool (*test)(const Type&)) const;
  bool hasBounds() const {
    return contains([](const Type& part) { return part.bound > 0; });
  }
};

/// Owns the types of one compilation.
class Types {
 public:
  const Type* get(Type::Kind kind, std::vector<const Type*> parts = {},
                  std::vector<std::string> names = {}, std::uint32_t bound = 0);

  /// The type that a keyword such as "int32" names, or null.
  const Type* primitive(std::string_view keyword);

  /// The same type with no bounds anywhere.
  const Type* unbounded(const Type* type);

 private:
  std::map<std::string, std::unique_ptr<Type>> types_;
};

}  // namespace weir::compiler
