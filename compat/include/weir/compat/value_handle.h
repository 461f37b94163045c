#pragma once

// References to a value whose type is known only at run time.

#include <cstddef>
#include <ostream>
#include <string>
#include <type_traits>
#include <typeinfo>

#include "weir/compat/byte_buffer.h"
#include "weir/compat/conversion.h"
#include "weir/compat/exceptions.h"

namespace SPL {

class Tuple;
class List;
class BList;
class Set;
class BSet;
class Map;
class BMap;
class Enum;
class Optional;
class ValueHandle;

namespace Meta {

class BaseType;

class Type {
 public:
  /// A bounded value has the type of an unbounded one.
  enum Value {
    // clang-format off
    INVALID = -1, BOOLEAN, ENUM, INT8, INT16, INT32, INT64, UINT8, UINT16, UINT32, UINT64, FLOAT32,
    FLOAT64, DECIMAL32, DECIMAL64, DECIMAL128, COMPLEX32, COMPLEX64, TIMESTAMP, RSTRING, BSTRING,
    USTRING, BLOB, LIST, BLIST, SET, BSET, MAP, BMAP, TUPLE, XML, OPTIONAL
    // clang-format on
  };

  constexpr Type(Value value = INVALID) : value_(value) {}
  constexpr operator Value() const { return value_; }
  Value getValue() const { return value_; }
  std::string toString() const;

  template <class T>
  static constexpr Type typeOf() {
    return firstOf<T, boolean, Enum, int8, int16, int32, int64, uint8, uint16, uint32, uint64,
                   float32, float64, decimal32, decimal64, decimal128, complex32, complex64,
                   timestamp, rstring, void, ustring, blob, List, void, Set, void, Map, void, Tuple,
                   xml, Optional>();
  }

 private:
  template <class T, class... ByValue>
  static constexpr Value firstOf() {
    int index = 0;
    const bool found =
        ((std::is_same_v<ByValue, T> || std::is_base_of_v<ByValue, T> || (++index, false)) || ...);
    return found ? static_cast<Value>(index) : INVALID;
  }

  Value value_;
};

inline std::ostream& operator<<(std::ostream& out, const Type& type) {
  return out << type.toString();
}
inline std::ostream& operator<<(std::ostream& out, Type::Value type) { return out << Type(type); }

}  // namespace Meta
}  // namespace SPL

namespace weir::compat {

template <class T>
concept Value = SPL::Meta::Type::typeOf<T>() != SPL::Meta::Type::INVALID;

/// The class through which a composite value is reached.
template <class T, class... Bases>
struct FirstBase {
  using Type = T;
};
template <class T, class Base, class... Bases>
struct FirstBase<T, Base, Bases...>
    : std::conditional_t<std::is_base_of_v<Base, T>, FirstBase<Base>, FirstBase<T, Bases...>> {};

template <class T>
using Handled = typename FirstBase<T, SPL::rstring, SPL::Tuple, SPL::List, SPL::Set, SPL::Map,
                                   SPL::Enum, SPL::Optional>::Type;

/// What can be done with a `Handled<T>` of one meta type.
struct ValueKind {
  SPL::Meta::Type type;
  const std::type_info& (*typeId)(const void*);
  void* (*clone)(const void*);
  void (*destroy)(const void*);
  void (*assign)(void*, const void*);
  bool (*equals)(const void*, const void*);
  std::size_t (*hash)(const void*);
  void (*print)(std::ostream&, const void*);
  void (*printPrecisely)(std::ostream&, const void*);
  void (*scan)(std::istream&, void*);
  void (*save)(SPL::VirtualByteBuffer&, const void*);
  void (*load)(SPL::VirtualByteBuffer&, void*);
};

/// Throws for a type that no tuple can have.
const ValueKind& kindOf(SPL::Meta::Type type);

}  // namespace weir::compat

// clang-format off
#define WEIR_COMPAT_HANDLED(each)                                                                 \
  each(boolean) each(int8) each(int16) each(int32) each(int64) each(uint8) each(uint16)           \
  each(uint32) each(uint64) each(float32) each(float64) each(decimal32) each(decimal64)           \
  each(decimal128) each(complex32) each(complex64) each(timestamp) each(rstring) each(BString)    \
  each(ustring) each(blob) each(List) each(BList) each(Set) each(BSet) each(Map) each(BMap)       \
  each(Tuple) each(Enum) each(xml) each(Optional)
// clang-format on

namespace SPL {

/// It converts to its value's own type, and throws `SPLRuntimeTypeMismatchException` for any other.
class ConstValueHandle {
 public:
  ConstValueHandle() = default;
  template <weir::compat::Value T>
  ConstValueHandle(const T& value)
      : value_(const_cast<weir::compat::Handled<T>*>(
            static_cast<const weir::compat::Handled<T>*>(&value))),
        type_(Meta::Type::typeOf<T>()) {}

#define WEIR_COMPAT_READ(Type) operator const Type&() const;
  WEIR_COMPAT_HANDLED(WEIR_COMPAT_READ)

  Meta::Type getMetaType() const { return type_; }
  const std::type_info& getTypeId() const { return kind().typeId(value_); }
  const void* getValuePointer() const { return value_; }
  /// A copy, until its `deleteValue`.
  ValueHandle newValue() const;
  void deleteValue() const { kind().destroy(value_); }
  bool equals(const ConstValueHandle& other) const;
  size_t hashCode() const { return kind().hash(value_); }
  std::string toString() const;
  size_t getSerializedSize() const;
  void serialize(std::ostream& out) const { kind().print(out, value_); }
  void serializeWithPrecision(std::ostream& out) const { kind().printPrecisely(out, value_); }
  void serialize(VirtualByteBuffer& out) const { kind().save(out, value_); }

 private:
  friend class ValueHandle;
  const weir::compat::ValueKind& kind() const { return weir::compat::kindOf(type_); }
  void* checked(Meta::Type wanted) const;

  void* value_ = nullptr;
  Meta::Type type_;
};

class ValueHandle {
 public:
  ValueHandle() = default;
  template <weir::compat::Value T>
    requires(!std::is_const_v<T>)
  ValueHandle(T& value) : to_(value) {}

  operator ConstValueHandle() const { return to_; }
#define WEIR_COMPAT_WRITE(Type) operator Type&();  // NOLINT(bugprone-macro-parentheses)
  WEIR_COMPAT_HANDLED(WEIR_COMPAT_READ)
  WEIR_COMPAT_HANDLED(WEIR_COMPAT_WRITE)
#undef WEIR_COMPAT_READ
#undef WEIR_COMPAT_WRITE

  Meta::Type getMetaType() const { return to_.type_; }
  const std::type_info& getTypeId() const { return to_.getTypeId(); }
  void* getValuePointer() const { return to_.value_; }
  ValueHandle newValue() const { return to_.newValue(); }
  void deleteValue() const { to_.deleteValue(); }
  bool equals(const ConstValueHandle& other) const { return to_.equals(other); }
  size_t hashCode() const { return to_.hashCode(); }
  std::string toString() const { return to_.toString(); }
  size_t getSerializedSize() const { return to_.getSerializedSize(); }
  void serialize(std::ostream& out) const { to_.serialize(out); }
  void serializeWithPrecision(std::ostream& out) const { to_.serializeWithPrecision(out); }
  void serialize(VirtualByteBuffer& out) const { to_.serialize(out); }

  /// Each is false, and does nothing, if the types differ.
  bool assignFrom(const ConstValueHandle& other) const;
  bool swapWith(const ValueHandle& other) const;
  void fromString(const std::string& text) const;
  void deserialize(std::istream& in, bool /*withSuffix*/ = false) const {
    to_.kind().scan(in, to_.value_);
  }
  void deserialize(VirtualByteBuffer& in) const { to_.kind().load(in, to_.value_); }

 private:
  friend class ConstValueHandle;
  ConstValueHandle to_;
};

template <weir::detail::OneOf<ValueHandle, ConstValueHandle> Handle>
std::ostream& operator<<(std::ostream& out, const Handle& handle) {
  handle.serialize(out);
  return out;
}

template <weir::detail::OneOf<ValueHandle, ConstValueHandle> A,
          weir::detail::OneOf<ValueHandle, ConstValueHandle> B>
bool operator==(const A& a, const B& b) {
  return a.equals(b);
}

}  // namespace SPL

namespace weir::compat {

[[noreturn]] void throwMismatch(const std::string& found, const std::string& wanted);

/// The value, as exactly this type.
template <class T>
const T& valueOf(const SPL::ConstValueHandle& handle) {
  const Handled<T>& value = handle;
  if constexpr (std::is_polymorphic_v<T>) {
    if (const auto* exact = dynamic_cast<const T*>(&value)) return *exact;
    throwMismatch(handle.toString(), "a " + SPL::Meta::Type::typeOf<T>().toString() + " of others");
  } else {
    return static_cast<const T&>(value);
  }
}

}  // namespace weir::compat
