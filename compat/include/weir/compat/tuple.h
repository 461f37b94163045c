#pragma once

// The bases of the tuple and enum classes that the compiler writes.

#include <cstddef>
#include <cstdint>
#include <string>
#include <unordered_map>
#include <vector>

#include "weir/compat/composite.h"

namespace weir::compat {

/// The names of a tuple's attributes, or of an enum's values.
struct Names {
  explicit Names(std::vector<std::string> all);
  /// Where there is none, each throws the class that IBM's does.
  std::uint32_t indexOfAttribute(const std::string& name) const;
  std::uint32_t indexOfValue(const std::string& name) const;

  std::vector<std::string> inOrder;
  std::unordered_map<std::string, std::uint32_t> indexes;
};

template <class Handle>
class Attribute {
 public:
  Attribute(const std::string& name, std::uint32_t index, SPL::ValueHandle value)
      : name_(&name), index_(index), value_(value) {}
  template <class Other>
  Attribute(const Attribute<Other>& other)
      : name_(&other.getName()), index_(other.getIndex()), value_(other.getValue()) {}

  const std::string& getName() const { return *name_; }
  std::uint32_t getIndex() const { return index_; }
  Handle getValue() const { return value_; }
  operator Handle() const { return value_; }

 private:
  const std::string* name_;
  std::uint32_t index_;
  Handle value_;
};

template <class Handle>
Attribute<Handle> attributeAt(SPL::Tuple& tuple, std::size_t index);

}  // namespace weir::compat

namespace SPL {

using TupleAttribute = weir::compat::Attribute<ValueHandle>;
using ConstTupleAttribute = weir::compat::Attribute<ConstValueHandle>;
using TupleIterator =
    weir::compat::IndexIterator<Tuple, TupleAttribute, weir::compat::attributeAt<ValueHandle>>;
using ConstTupleIterator = weir::compat::IndexIterator<Tuple, ConstTupleAttribute,
                                                       weir::compat::attributeAt<ConstValueHandle>>;

class Tuple : public weir::compat::Reflective<Tuple> {
 public:
  Tuple() = default;
  Tuple(const Tuple&) = default;
  /// Through this class it assigns the attributes.
  Tuple& operator=(const Tuple& other) {
    assignFrom(other);
    return *this;
  }

  virtual void reset() = 0;
  Tuple& clear() {
    reset();
    return *this;
  }
  /// Takes the attributes of the same name and type. If `typesafe`, the two must have the same
  /// ones; if not, an `optional<T>` also takes a `T`, and a nested tuple what it can of another.
  void assignFrom(const Tuple& other, bool typesafe = true);
  void swapWith(Tuple& other, bool typesafe = true);

  uint32_t getNumberOfAttributes() const { return static_cast<uint32_t>(names().inOrder.size()); }
  const std::string& getAttributeName(uint32_t index) const;
  const std::unordered_map<std::string, uint32_t>& getAttributeNames() const {
    return names().indexes;
  }

  ValueHandle getAttributeValue(uint32_t index);
  ValueHandle getAttributeValue(const std::string& name) {
    return valueAt(names().indexOfAttribute(name));
  }
  TupleAttribute getAttribute(uint32_t index) { return *TupleIterator(*this, index); }
  TupleIterator getBeginIterator() { return {*this, 0}; }
  TupleIterator getEndIterator() { return {*this, getNumberOfAttributes()}; }
  TupleIterator findAttribute(const std::string& name);

  ConstValueHandle getAttributeValue(uint32_t index) const {
    return own().getAttributeValue(index);
  }
  ConstValueHandle getAttributeValue(const std::string& name) const {
    return own().getAttributeValue(name);
  }
  ConstTupleAttribute getAttribute(uint32_t index) const { return own().getAttribute(index); }
  ConstTupleIterator getBeginIterator() const { return own().getBeginIterator(); }
  ConstTupleIterator getEndIterator() const { return own().getEndIterator(); }
  ConstTupleIterator findAttribute(const std::string& name) const {
    return own().findAttribute(name);
  }

  bool isFacade() const { return false; }
  void normalizeBoundedSetsAndMaps() {}
  bool operator==(const Tuple& other) const { return equals(other); }

 protected:
  virtual const weir::compat::Names& names() const = 0;
  virtual ValueHandle valueAt(uint32_t index) = 0;

 private:
  Tuple& own() const { return const_cast<Tuple&>(*this); }
};

class Enum : public weir::compat::Reflective<Enum> {
 public:
  const std::string& getValue() const { return names().inOrder[index_]; }
  operator const std::string&() const { return getValue(); }
  uint32_t getIndex() const { return index_; }
  const std::vector<std::string>& getValidValues() const { return names().inOrder; }
  bool isValidValue(const std::string& value) const { return names().indexes.count(value) > 0; }
  void clear() { index_ = 0; }
  Enum& operator=(const std::string& value) {
    index_ = names().indexOfValue(value);
    return *this;
  }

  bool operator==(const Enum& other) const { return index_ == other.index_; }
  auto operator<=>(const Enum& other) const { return index_ <=> other.index_; }

 protected:
  virtual const weir::compat::Names& names() const = 0;
  void setIndex(uint32_t index);

 private:
  uint32_t index_ = 0;
};

}  // namespace SPL

namespace weir::compat {

template <class Handle>
Attribute<Handle> attributeAt(SPL::Tuple& tuple, std::size_t index) {
  const auto number = static_cast<std::uint32_t>(index);
  return {tuple.getAttributeName(number), number, tuple.getAttributeValue(number)};
}

/// `Self::forEach(visit)` calls `visit(name, &Self::member, &WeirTuple::member)` for each
/// attribute.
template <class Self, class WeirTuple>
class TupleOf : public Reflects<Self, SPL::Tuple> {
 public:
  using Weir = WeirTuple;
  static constexpr bool holdsValues = true;

  TupleOf() = default;
  TupleOf(const TupleOf&) = default;
  /// `Self` assigns the attributes.
  TupleOf& operator=(const TupleOf& /*other*/) { return *this; }  // NOLINT(*-use-equals-default)

  void reset() override { self() = Self(); }
  void swap(Self& other) noexcept { std::swap(self(), other); }

  void toWeir(Weir& to) const {
    Self::forEach([&](auto, auto own, auto its) { compat::toWeir(self().*own, to.*its); });
  }
  void fromWeir(const Weir& from) {
    Self::forEach([&](auto, auto own, auto its) { compat::fromWeir(from.*its, self().*own); });
  }
  bool sameAs(const Self& other) const {
    bool same = true;
    Self::forEach([&](auto, auto own, auto) { same = same && self().*own == other.*own; });
    return same;
  }
  void save(SPL::VirtualByteBuffer& out) const {
    Self::forEach([&](auto, auto own, auto) { out << self().*own; });
  }
  void load(SPL::VirtualByteBuffer& in) {
    Self::forEach([&](auto, auto own, auto) { in >> self().*own; });
  }

 private:
  const Names& names() const override {
    static const Names all([] {
      std::vector<std::string> found;
      Self::forEach([&](const char* name, auto, auto) { found.emplace_back(name); });
      return found;
    }());
    return all;
  }
  SPL::ValueHandle valueAt(std::uint32_t index) override {
    SPL::ValueHandle found;
    Self::forEach([&](auto, auto own, auto) {
      if (index-- == 0) found = SPL::ValueHandle(self().*own);
    });
    return found;
  }

  Self& self() { return static_cast<Self&>(*this); }
  const Self& self() const { return static_cast<const Self&>(*this); }
};

template <class Self, class WeirEnum>
class EnumOf : public Reflects<Self, SPL::Enum> {
 public:
  using Weir = WeirEnum;
  static constexpr bool holdsValues = true;

  EnumOf() = default;
  EnumOf(std::uint32_t index) { this->setIndex(index); }
  EnumOf(const std::string& value) { this->setIndex(EnumOf::names().indexOfValue(value)); }
  EnumOf(const SPL::Enum& value) : EnumOf(valueOf<Self>(value)) {}
  EnumOf(const SPL::ConstValueHandle& value) : EnumOf(valueOf<Self>(value)) {}

  void toWeir(Weir& to) const { to = static_cast<Weir>(this->getIndex()); }
  void fromWeir(Weir from) { this->setIndex(static_cast<std::uint32_t>(from)); }
  bool sameAs(const Self& other) const { return *this == other; }
  void save(SPL::VirtualByteBuffer& out) const { out << this->getIndex(); }
  void load(SPL::VirtualByteBuffer& in) { this->setIndex(in.getUInt32()); }

 private:
  const Names& names() const final {
    const auto values = weirEnumerators(Weir{});
    static const Names all({values.begin(), values.end()});
    return all;
  }
};

template <class Self, std::uint32_t Index>
const Self& enumValue() {
  static const Self value(Index);
  return value;
}

}  // namespace weir::compat
