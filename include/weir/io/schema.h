#pragma once

// A run-time description of a tuple type. Formats are compiled once, into the library, and reach
// a tuple's members through it, so a job's compile time does not pay for a parser.

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "weir/core/detail/hook.h"
#include "weir/core/fields.h"
#include "weir/core/time.h"

namespace weir {

template <int Precision, int Scale>
struct Decimal;
struct TimeOfDay;

/// A member of this type is no column: a reader sets it to the record's line in its file, from 1.
/// A writer prints it as a number.
struct LineNumber {
  std::uint64_t value = 0;
  auto operator<=>(const LineNumber&) const = default;
};
WEIR_FIELDS(LineNumber, value);

/// The shape of a type, as `schemaOf` gives it.
///
/// An enum is a number, unless argument-dependent lookup finds the names of its values 0, 1, 2...
/// as `std::span<const std::string_view> weirEnumerators(E)`. A type that has the layout of a
/// `String`, `Bytes` or `Time` says so likewise, by `void weirDescribe(const T*, Schema&)`.
struct Schema {
  /// Which C++ type a value has.
  enum class Kind {
    Bool,
    Signed,    ///< An integer of `size` bytes.
    Unsigned,  ///< Likewise.
    Float,     ///< `float` or `double`, by `size`.
    String,
    Bytes,      ///< A `std::string` that is no text.
    Time,       ///< `Timestamp` or `SplitTime`, by `size`.
    Enum,       ///< An index into `enumerators`, of `size` bytes.
    Decimal,    ///< A 128-bit integer, which is the number times 10^`scale`.
    Date,       ///< Days since 1970, in `size` bytes.
    TimeOfDay,  ///< Nanoseconds since midnight, in 8 bytes.
    LocalTime,  ///< What a calendar and a clock show, with no zone. It is laid out as a `Time`.
    Line,
    Optional,
    List,
    Set,
    Map,
    Struct,
  };
  struct Field;

  /// The layout of SPL's timestamp. It counts from 1970.
  struct SplitTime {
    std::int64_t seconds;
    std::uint32_t nanoseconds;
    std::int32_t machineId;
  };

  /// An `Optional` as a sequence of no element or one.
  struct Sequence {
    std::size_t (*length)(const void* sequence) = nullptr;
    const void* (*data)(const void* sequence) = nullptr;
    /// Sets the length and returns the element. One that stays keeps its value.
    detail::Hook<void*(void* sequence, std::size_t length)> resize;
    /// Unless it is 0: when the byte at this offset is `tag`, there is an element, and it lies at
    /// the sequence's own address. A loop over many values then makes no calls.
    std::size_t tagOffset = 0;
    std::uint8_t tag = 0;
  };

  /// A `List`, `Set` or `Map`. Only a `Map` has `mapped` values.
  struct Collection {
    using Visit = void(void* context, const void* element, const void* mapped);
    /// Overwrites its arguments with the next entry, or returns false.
    using Next = bool(void* context, void* element, void* mapped);

    std::size_t (*length)(const void* collection) = nullptr;
    void (*forEach)(const void* collection, Visit* visit, void* context) = nullptr;
    /// Replaces the content with what `next` gives.
    void (*fill)(void* collection, Next* next, void* context) = nullptr;
    /// A `Map` with optional keys is an object in JSON all the same.
    bool isObject = false;
  };

  /// True for a `List`, `Set` or `Map`.
  bool isCollection() const { return kind >= Kind::List && kind <= Kind::Map; }

  Kind kind = Kind::Struct;
  /// As `sizeof` gives it.
  std::size_t size = 0;
  /// Of a `Struct`.
  std::vector<Field> fields;
  /// Of an `Optional` or a collection. A `Map`'s elements are its keys.
  std::shared_ptr<const Schema> element, mapped;
  Sequence sequence;
  Collection collection;
  std::span<const std::string_view> enumerators;
  /// Of a `String` that must hold valid UTF-8.
  bool unicode = false;
  /// Of an optional's `String`: a word such as NA is text, and only an empty field is missing.
  bool takesWords = false;
  /// Of `Bytes`, which are otherwise hexadecimal.
  bool base64 = false;
  /// Of a `SplitTime` that is read beyond the range of a `Timestamp` too.
  bool anyYear = false;
  /// Of an integer that must fit fewer bits than it is held in. Otherwise 0.
  int bits = 0;
  /// A `Decimal`'s digits, or those that a time keeps of a second's fraction.
  int precision = 9;
  int scale = 0;
  /// If set, it appends the text of a boolean, number or time in place of the usual one.
  void (*print)(const Schema& schema, const void* value, std::string& text) = nullptr;
};

/// A member of a struct, which lies `offset` bytes into it.
struct Schema::Field {
  std::string name;
  std::size_t offset = 0;
  Schema schema;
};

namespace detail {

// These do the allocating, so that a type's own code is a few calls. Each returns the new part.

/// `member` lies within `object`. Without a name it is called by its number, from 1.
Schema& addField(Schema& schema, std::string_view name, const void* object, const void* member);
Schema& addElement(Schema& schema);
Schema& addMapped(Schema& schema);

template <class T>
concept SetOrMap = requires { typename T::key_type; };
template <class T>
concept MapLike = SetOrMap<T> && requires { typename T::mapped_type; };

/// Both standard libraries put an optional's flag right behind its value.
template <Optional T>
constexpr std::size_t flagOffsetOf() {
#if defined(__GLIBCXX__) || defined(_LIBCPP_VERSION)
  return sizeof(typename T::value_type);
#else
  return 0;
#endif
}

template <Optional T>
constexpr Schema::Sequence sequenceOf() {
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
          },
          flagOffsetOf<T>(), 1};
}

template <class T>
void visitEntries(const void* self, Schema::Collection::Visit* visit, void* context) {
  for (const auto& entry : *static_cast<const T*>(self)) {
    if constexpr (MapLike<T>) {
      visit(context, &entry.first, &entry.second);
    } else {
      visit(context, &entry, nullptr);
    }
  }
}

template <class T>
void fillEntries(void* self, Schema::Collection::Next* next, void* context) {
  T& all = *static_cast<T*>(self);
  all.clear();
  for (;;) {
    if constexpr (MapLike<T>) {
      typename T::key_type key{};
      typename T::mapped_type mapped{};
      if (!next(context, &key, &mapped)) return;
      all[std::move(key)] = std::move(mapped);
    } else {
      typename T::value_type element{};
      if (!next(context, &element, nullptr)) return;
      if constexpr (SetOrMap<T>) {
        all.insert(std::move(element));
      } else {
        all.push_back(std::move(element));
      }
    }
  }
}

template <class T>
constexpr Schema::Kind kindOf() {
  using Kind = Schema::Kind;
  if constexpr (std::is_same_v<T, bool>) {
    return Kind::Bool;
  } else if constexpr (std::is_enum_v<T>) {
    if constexpr (requires { weirEnumerators(T{}); }) return Kind::Enum;
    return kindOf<std::underlying_type_t<T>>();
  } else if constexpr (std::is_integral_v<T>) {
    return std::is_signed_v<T> ? Kind::Signed : Kind::Unsigned;
  } else if constexpr (std::is_same_v<T, float> || std::is_same_v<T, double>) {
    return Kind::Float;
  } else if constexpr (std::is_same_v<T, std::string>) {
    return Kind::String;
  } else if constexpr (std::is_same_v<T, Timestamp>) {
    return Kind::Time;
  } else if constexpr (std::is_same_v<T, std::chrono::sys_days>) {
    return Kind::Date;
  } else if constexpr (std::is_same_v<T, TimeOfDay>) {
    return Kind::TimeOfDay;
  } else if constexpr (std::is_same_v<T, std::chrono::local_time<Duration>>) {
    return Kind::LocalTime;
  } else if constexpr (std::is_same_v<T, LineNumber>) {
    return Kind::Line;
  } else if constexpr (Optional<T>) {
    return Kind::Optional;
  } else if constexpr (Vector<T>) {
    return Kind::List;
  } else if constexpr (SetOrMap<T>) {
    return MapLike<T> ? Kind::Map : Kind::Set;
  } else {
    static_assert(HasFields<T> || TupleLike<T>,
                  "a file holds numbers, enums, std::string and weir::Timestamp, and optionals, "
                  "vectors, sets, maps, tuples and WEIR_FIELDS structs of those: list this type's "
                  "fields, or map it to one of them (a duration to its count, a date to "
                  "std::chrono::sys_days)");
    return Kind::Struct;
  }
}

template <class T>
[[gnu::cold, gnu::noinline]] void describe(Schema& schema);

template <class T>
void describeParts(Schema& schema) {
  using Kind = Schema::Kind;
  constexpr Kind kind = kindOf<T>();
  schema.kind = kind;
  if constexpr (kind == Kind::Enum) {
    schema.enumerators = weirEnumerators(T{});
  } else if constexpr (kind == Kind::Optional) {
    describe<typename T::value_type>(addElement(schema));
    schema.sequence = sequenceOf<T>();
  } else if constexpr (kind >= Kind::List && kind <= Kind::Map) {
    if constexpr (kind == Kind::Map) {
      describe<typename T::key_type>(addElement(schema));
      describe<typename T::mapped_type>(addMapped(schema));
    } else {
      describe<typename T::value_type>(addElement(schema));
    }
    schema.collection = {
        [](const void* self) -> std::size_t { return static_cast<const T*>(self)->size(); },
        visitEntries<T>, fillEntries<T>};
  } else if constexpr (kind == Kind::Struct) {
    const T object{};
    const auto add = [&]<class Member>(std::string_view name, const Member& member) {
      describe<Member>(addField(schema, name, &object, &member));
    };
    if constexpr (HasFields<T>) {
      forEachField<T>([&](std::string_view name, auto member) { add(name, object.*member); });
    } else {
      std::apply([&](const auto&... members) { (add({}, members), ...); }, object);
    }
  }
}

template <class T>
void describe(Schema& schema) {
  schema.size = sizeof(T);
  if constexpr (requires(const T* type) { weirDescribe(type, schema); }) {
    weirDescribe(static_cast<const T*>(nullptr), schema);
  } else {
    describeParts<T>(schema);
  }
}

/// The schema that `describe` makes. Unlike a `Schema`, it takes no time to compile its copies.
std::shared_ptr<const Schema> makeSchema(void (*describe)(Schema&));

}  // namespace detail

template <int Precision, int Scale>
void weirDescribe(const Decimal<Precision, Scale>* /*type*/, Schema& schema) {
  schema.kind = Schema::Kind::Decimal;
  schema.precision = Precision;
  schema.scale = Scale;
}

/// Describes `T`. The members of a `std::tuple` or `std::pair` are named "1", "2" and so on.
template <class T>
const Schema& schemaOf() {
  static const std::shared_ptr<const Schema> schema = detail::makeSchema(detail::describe<T>);
  return *schema;
}

}  // namespace weir
