#pragma once

// What tuples, collections, enums and optionals have in common.

#include <cstddef>
#include <cstdint>
#include <istream>
#include <ostream>
#include <typeinfo>

#include "weir/compat/value_handle.h"

namespace weir::compat {

/// The text of a composite value, with each of its parts written to the stream in turn.
void printParts(std::ostream& out, const SPL::ConstValueHandle& whole);

/// `Kind` is `SPL::Tuple`, `SPL::List` and so on.
template <class Kind>
class Reflective {
 public:
  virtual ~Reflective() = default;

  virtual Kind* clone() const = 0;
  /// Throws unless the types are the same.
  virtual void assign(const Kind& other) = 0;
  virtual bool equals(const Kind& other) const = 0;
  virtual std::size_t hashCode() const = 0;
  virtual void serializeWithPrecision(std::ostream& out) const = 0;
  virtual void deserialize(std::istream& in, bool withSuffix = false) = 0;
  virtual void serialize(SPL::VirtualByteBuffer& out) const = 0;
  virtual void deserialize(SPL::VirtualByteBuffer& in) = 0;

  void assignFrom(const Kind& other) { assign(other); }
  /// Its numbers follow the stream's precision and base.
  void serialize(std::ostream& out) const { printParts(out, static_cast<const Kind&>(*this)); }
  void deserializeWithNanAndInfs(std::istream& in, bool /*withSuffix*/ = false) { deserialize(in); }
  const std::type_info& getTypeId() const { return typeid(*this); }
  std::size_t getSerializedSize() const {
    SPL::NativeByteBuffer bytes;
    serialize(bytes);
    return bytes.getContentSize();
  }

  friend std::ostream& operator<<(std::ostream& out, const Kind& value) {
    value.serialize(out);
    return out;
  }
  friend std::istream& operator>>(std::istream& in, Kind& value) {
    value.deserialize(in);
    return in;
  }
};

/// Implements `Reflective` for `Self`, which has `sameAs`, `save` and `load`, and is a `Composite`.
/// One whose elements are no SPL values, as a `list<std::string>`, works but for its text and hash.
template <class Self, class Kind>
class Reflects : public Kind {
 public:
  Kind* clone() const override { return new Self(self()); }
  void assign(const Kind& other) override { self() = valueOf<Self>(other); }
  bool equals(const Kind& other) const override {
    const auto* same = dynamic_cast<const Self*>(&other);
    return same != nullptr && self().sameAs(*same);
  }
  std::size_t hashCode() const override {
    using weir::hashKey;
    if constexpr (Self::holdsValues) return hashKey(asWeir(self()));
    throwMismatch("a C++ object", "an SPL value");
  }
  using Kind::serialize;
  void serializeWithPrecision(std::ostream& out) const override {
    if constexpr (Self::holdsValues) return print(out, self());
    throwMismatch("a C++ object", "an SPL value");
  }
  void deserialize(std::istream& in, bool /*withSuffix*/ = false) override {
    if constexpr (Self::holdsValues) return scan(in, self());
    throwMismatch("a C++ object", "an SPL value");
  }
  void serialize(SPL::VirtualByteBuffer& out) const override {
    if constexpr (Self::holdsValues) return self().save(out);
    throwMismatch("a C++ object", "an SPL value");
  }
  void deserialize(SPL::VirtualByteBuffer& in) override {
    if constexpr (Self::holdsValues) return self().load(in);
    throwMismatch("a C++ object", "an SPL value");
  }

 private:
  Self& self() { return static_cast<Self&>(*this); }
  const Self& self() const { return static_cast<const Self&>(*this); }
};

/// Stands for one of IBM's bounded kinds, which nothing here belongs to.
template <class Unbounded>
class WithBound : public Unbounded {
 public:
  virtual std::int32_t getBound() const = 0;
  std::int32_t getBoundedSize() const { return getBound(); }
};

/// Whether it is an SPL value through and through.
template <class T>
constexpr bool isWhole() {
  if constexpr (requires { T::holdsValues; }) {
    return T::holdsValues;
  } else {
    return (Value<T> && (std::is_arithmetic_v<T> || Printed<T>));
  }
}

/// For the reflective functions of a collection, which are compiled whatever its elements are.
template <class T>
SPL::ValueHandle handleTo(const T& value) {
  if constexpr (isWhole<T>()) return const_cast<T&>(value);
  throwMismatch("a C++ object", "an SPL value");
}

template <class T>
const T& elementIn(const SPL::ConstValueHandle& handle) {
  if constexpr (isWhole<T>()) return valueOf<T>(handle);
  throwMismatch(handle.toString(), "a C++ object");
}

template <class T>
SPL::ValueHandle newElement() {
  if constexpr (isWhole<T>()) return *new T();
  throwMismatch("a C++ object", "an SPL value");
}

/// An iterator over `Owner`'s parts by their number. `At` gives one.
template <class Owner, class Part, Part (*At)(Owner&, std::size_t)>
class IndexIterator {
 public:
  IndexIterator() = default;
  IndexIterator(const Owner& owner, std::size_t index)
      : owner_(const_cast<Owner*>(&owner)), index_(index) {}
  template <class Other, Other (*OtherAt)(Owner&, std::size_t)>
  IndexIterator(const IndexIterator<Owner, Other, OtherAt>& other)
      : IndexIterator(other.owner(), other.index()) {}

  Part operator*() const { return At(*owner_, index_); }
  IndexIterator& operator++() { return *this = *this + 1; }
  IndexIterator operator++(int) { return std::exchange(*this, *this + 1); }
  IndexIterator operator+(std::size_t count) const { return {*owner_, index_ + count}; }
  template <class Other, Other (*OtherAt)(Owner&, std::size_t)>
  bool operator==(const IndexIterator<Owner, Other, OtherAt>& other) const {
    return index_ == other.index();
  }

  Owner& owner() const { return *owner_; }
  std::size_t index() const { return index_; }

 private:
  Owner* owner_ = nullptr;
  std::size_t index_ = 0;
};

}  // namespace weir::compat
