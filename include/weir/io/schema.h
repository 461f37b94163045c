#pragma once

// A run-time description of a tuple type. Formats are compiled once, into the library, and reach
// a tuple's members through it, so a job's compile time does not pay for a parser.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <type_traits>
#include <vector>

#include "weir/core/fields.h"
#include "weir/core/time.h"

namespace weir {

/// A member of this type is no column: a reader sets it to the record's line in its file, from 1.
/// A writer prints it as a number.
struct LineNumber {
  std::uint64_t value = 0;
  auto operator<=>(const LineNumber&) const = default;
};

struct Schema {
  enum class Kind {
    Bool,
    Signed,    ///< An integer of `size` bytes.
    Unsigned,  ///< Likewise.
    Float,     ///< `float` or `double`, by `size`.
    String,
    Time,
    Line,
    Optional,
    List,
    Struct,
  };
  struct Field;

  /// An `Optional` or a `List` as a sequence; an `Optional` has no element or one.
  struct Sequence {
    std::size_t (*length)(const void* sequence) = nullptr;
    /// The first of `length` adjacent elements.
    const void* (*data)(const void* sequence) = nullptr;
    /// Sets the length and returns the first element. Those that stay keep their values.
    void* (*resize)(void* sequence, std::size_t length) = nullptr;
  };

  Kind kind = Kind::Struct;
  std::size_t size = 0;
  /// Of a `Struct`.
  std::vector<Field> fields;
  /// Of an `Optional` or a `List`.
  std::shared_ptr<const Schema> element;
  Sequence sequence;
};

struct Schema::Field {
  std::string name;
  std::size_t offset = 0;
  Schema schema;
};

template <class T>
Schema schemaOf();

namespace detail {

/// Describes `member`, which lies within `object`.
template <class Object, class Member>
Schema::Field fieldOf(std::string_view name, const Object& object, const Member& member) {
  const auto offset =
      reinterpret_cast<const char*>(&member) - reinterpret_cast<const char*>(&object);
  return {std::string(name), static_cast<std::size_t>(offset), schemaOf<Member>()};
}

template <Optional T>
Schema::Sequence sequenceOf() {
  return {[](const void* self) -> std::size_t { return static_cast<const T*>(self)->has_value(); },
          [](const void* self) -> const void* {
            const T& value = *static_cast<const T*>(self);
            return value ? &*value : nullptr;
          },
          [](void* self, std::size_t length) -> void* {
            T& value = *static_cast<T*>(self);
            if (length == 0) {
              value.reset();
              return nullptr;
            }
            return value ? &*value : &value.emplace();
          }};
}

template <Vector T>
Schema::Sequence sequenceOf() {
  static_assert(!std::is_same_v<typename T::value_type, bool>,
                "std::vector<bool> has no addressable elements: use std::vector<std::uint8_t>");
  return {[](const void* self) { return static_cast<const T*>(self)->size(); },
          [](const void* self) -> const void* { return static_cast<const T*>(self)->data(); },
          [](void* self, std::size_t length) -> void* {
            static_cast<T*>(self)->resize(length);
            return static_cast<T*>(self)->data();
          }};
}

template <class T>
constexpr Schema::Kind kindOf() {
  using Kind = Schema::Kind;
  if constexpr (std::is_same_v<T, bool>) {
    return Kind::Bool;
  } else if constexpr (std::is_enum_v<T>) {
    return kindOf<std::underlying_type_t<T>>();
  } else if constexpr (std::is_integral_v<T>) {
    return std::is_signed_v<T> ? Kind::Signed : Kind::Unsigned;
  } else if constexpr (std::is_same_v<T, float> || std::is_same_v<T, double>) {
    return Kind::Float;
  } else if constexpr (std::is_same_v<T, std::string>) {
    return Kind::String;
  } else if constexpr (std::is_same_v<T, Timestamp>) {
    return Kind::Time;
  } else if constexpr (std::is_same_v<T, LineNumber>) {
    return Kind::Line;
  } else if constexpr (Optional<T>) {
    return Kind::Optional;
  } else if constexpr (Vector<T>) {
    return Kind::List;
  } else {
    static_assert(HasFields<T> || TupleLike<T>,
                  "a file holds numbers, enums, std::string and weir::Timestamp, and optionals, "
                  "vectors, tuples and WEIR_FIELDS structs of those: list this type's fields, or "
                  "map it to one of them (a duration to its count, a date to a Timestamp)");
    return Kind::Struct;
  }
}

}  // namespace detail

/// Describes `T`. The members of a `std::tuple` or `std::pair` are named "1", "2" and so on.
template <class T>
Schema schemaOf() {
  Schema schema{.kind = detail::kindOf<T>(), .size = sizeof(T)};
  if constexpr (detail::Optional<T> || detail::Vector<T>) {
    schema.element = std::make_shared<const Schema>(schemaOf<typename T::value_type>());
    schema.sequence = detail::sequenceOf<T>();
  } else if constexpr (HasFields<T>) {
    const T object{};
    forEachField<T>([&](std::string_view name, auto member) {
      schema.fields.push_back(detail::fieldOf(name, object, object.*member));
    });
  } else if constexpr (detail::TupleLike<T>) {
    const T object{};
    const auto add = [&](const auto& member) {
      const std::string name = std::to_string(schema.fields.size() + 1);
      schema.fields.push_back(detail::fieldOf(name, object, member));
    };
    std::apply([&](const auto&... members) { (add(members), ...); }, object);
  }
  return schema;
}

}  // namespace weir
