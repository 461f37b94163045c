#pragma once

// `list`, `set`, `map` and `optional`: each is a standard container, and has a reflective base.

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <memory>
#include <optional>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

#include "weir/compat/composite.h"
#include "weir/compat/hash.h"
#include "weir/spl/detail/collections.h"

namespace weir::compat {

template <class Handle>
Handle elementAt(SPL::List& list, std::size_t index);

/// A set or map has no numbers for its entries, so its iterator holds handles to them all.
template <class Entry>
class EntryIterator {
 public:
  using Entries = std::vector<std::pair<SPL::ValueHandle, SPL::ValueHandle>>;

  EntryIterator() = default;
  explicit EntryIterator(Entries entries)
      : entries_(std::make_shared<const Entries>(std::move(entries))) {}
  template <class Other>
  EntryIterator(const EntryIterator<Other>& other)
      : entries_(other.entries_), index_(other.index_) {}

  Entry operator*() const {
    if constexpr (Pair<Entry>) {
      return {(*entries_)[index_].first, (*entries_)[index_].second};
    } else {
      return (*entries_)[index_].first;
    }
  }
  EntryIterator& operator++() {
    ++index_;
    return *this;
  }
  EntryIterator operator++(int) { return std::exchange(*this, ++EntryIterator(*this)); }
  template <class Other>
  bool operator==(const EntryIterator<Other>& other) const {
    return address() == other.address();
  }

 private:
  template <class>
  friend class EntryIterator;

  const void* address() const {
    const bool atEnd = !entries_ || index_ == entries_->size();
    return atEnd ? nullptr : (*entries_)[index_].first.getValuePointer();
  }

  std::shared_ptr<const Entries> entries_;
  std::size_t index_ = 0;
};

}  // namespace weir::compat

namespace SPL {

using ListIterator =
    weir::compat::IndexIterator<List, ValueHandle, weir::compat::elementAt<ValueHandle>>;
using ConstListIterator =
    weir::compat::IndexIterator<List, ConstValueHandle, weir::compat::elementAt<ConstValueHandle>>;
using SetIterator = weir::compat::EntryIterator<ConstValueHandle>;
using ConstSetIterator = SetIterator;
using MapIterator = weir::compat::EntryIterator<std::pair<ConstValueHandle, ValueHandle>>;
using ConstMapIterator = weir::compat::EntryIterator<std::pair<ConstValueHandle, ConstValueHandle>>;

class List : public weir::compat::Reflective<List> {
 public:
  virtual int32_t getSize() const = 0;
  virtual Meta::Type getElementMetaType() const = 0;
  /// It lasts until its `deleteValue`.
  virtual ValueHandle createElement() const = 0;
  virtual void insertElement(const ConstListIterator& before, const ConstValueHandle& value) = 0;
  virtual void removeElement(const ConstListIterator& at) = 0;
  virtual void removeAllElements() = 0;

  ValueHandle getElement(size_t index) { return elementAt(index); }
  ConstValueHandle getElement(size_t index) const { return elementAt(index); }
  ValueHandle getElement(const ConstListIterator& at) { return elementAt(at.index()); }
  ConstValueHandle getElement(const ConstListIterator& at) const { return elementAt(at.index()); }
  void pushBack(const ConstValueHandle& value) { insertElement(getEndIterator(), value); }
  void popBack() { removeElement({*this, static_cast<size_t>(getSize() - 1)}); }
  ListIterator getBeginIterator() { return {*this, 0}; }
  ConstListIterator getBeginIterator() const { return {*this, 0}; }
  ListIterator getEndIterator() { return {*this, static_cast<size_t>(getSize())}; }
  ConstListIterator getEndIterator() const { return {*this, static_cast<size_t>(getSize())}; }

 protected:
  virtual ValueHandle elementAt(size_t index) const = 0;
};

class Set : public weir::compat::Reflective<Set> {
 public:
  virtual int32_t getSize() const = 0;
  virtual Meta::Type getElementMetaType() const = 0;
  virtual ValueHandle createElement() const = 0;
  virtual void insertElement(const ConstValueHandle& value) = 0;
  virtual void removeElement(const ConstValueHandle& value) = 0;
  virtual void removeAllElements() = 0;
  /// What it finds is followed by the end.
  virtual SetIterator findElement(const ConstValueHandle& value) const = 0;
  virtual SetIterator getBeginIterator() const = 0;
  SetIterator getEndIterator() const { return {}; }
};

class Map : public weir::compat::Reflective<Map> {
 public:
  virtual int32_t getSize() const = 0;
  virtual Meta::Type getKeyMetaType() const = 0;
  virtual Meta::Type getValueMetaType() const = 0;
  virtual ValueHandle createKey() const = 0;
  virtual ValueHandle createValue() const = 0;
  virtual void insertElement(const ConstValueHandle& key, const ConstValueHandle& value) = 0;
  virtual void removeElement(const ConstValueHandle& key) = 0;
  virtual void removeAllElements() = 0;
  /// What it finds is followed by the end.
  virtual MapIterator findElement(const ConstValueHandle& key) const = 0;
  virtual MapIterator getBeginIterator() const = 0;
  MapIterator getEndIterator() const { return {}; }

  std::pair<Meta::Type, Meta::Type> getElementMetaType() const {
    return {getKeyMetaType(), getValueMetaType()};
  }
  std::pair<ValueHandle, ValueHandle> createElement() const { return {createKey(), createValue()}; }
};

class Optional : public weir::compat::Reflective<Optional> {
 public:
  virtual bool isPresent() const = 0;
  virtual Meta::Type getValueMetaType() const = 0;
  virtual ValueHandle getValue() const = 0;
  virtual ValueHandle createValue() const = 0;
  virtual void setValue(const ConstValueHandle& value) = 0;
  virtual void setPresentWithDefaultValue() = 0;
  virtual void clear() = 0;
};

// No value has these as its base. They let code compile that has a case for every type.
class BList : public weir::compat::WithBound<List> {};
class BSet : public weir::compat::WithBound<Set> {};
class BMap : public weir::compat::WithBound<Map> {};

}  // namespace SPL

namespace weir::compat {

template <class Handle>
Handle elementAt(SPL::List& list, std::size_t index) {
  return list.getElement(index);
}

template <class Self, class Kind, class Standard>
class CollectionOf : public Reflects<Self, Kind>, public Standard {
 public:
  using Standard::Standard;
  CollectionOf() = default;
  CollectionOf(const Standard& elements) : Standard(elements) {}
  CollectionOf(const SPL::ConstValueHandle& value) : Standard(valueOf<Self>(value)) {}

  std::int32_t getSize() const override { return static_cast<std::int32_t>(this->size()); }
  void removeAllElements() override { this->clear(); }

  bool sameAs(const Self& other) const {
    if constexpr (Self::holdsValues)
      return asWeir(static_cast<const Self&>(*this)) == asWeir(other);
    throwMismatch("a C++ object", "an SPL value");
  }
  void save(SPL::VirtualByteBuffer& out) const { out << static_cast<const Standard&>(*this); }
  void load(SPL::VirtualByteBuffer& in) { in >> static_cast<Standard&>(*this); }
};

}  // namespace weir::compat

namespace SPL {

template <class To, class From>
struct spl_cast;

template <class T>
class list : public weir::compat::CollectionOf<list<T>, List, std::vector<T>> {
 public:
  using Weir = std::vector<weir::compat::WeirType<T>>;
  static constexpr bool holdsValues = weir::compat::isWhole<T>();
  using list::CollectionOf::CollectionOf;
  using list::CollectionOf::Reflects::assign;
  using std::vector<T>::assign;

  list() = default;
  template <class Other>
  explicit list(const list<Other>& other) : list(spl_cast<list, list<Other>>::cast(other)) {}

  T& at(size_t index) { return (*this)[weir::compat::checkedIndex(index, this->size())]; }
  const T& at(size_t index) const { return const_cast<list&>(*this).at(index); }

  list& add(const T& value) {
    this->push_back(value);
    return *this;
  }

  Meta::Type getElementMetaType() const override { return Meta::Type::typeOf<T>(); }
  ValueHandle createElement() const override { return weir::compat::newElement<T>(); }
  void insertElement(const ConstListIterator& before, const ConstValueHandle& value) override {
    this->insert(this->begin() + before.index(), weir::compat::elementIn<T>(value));
  }
  void removeElement(const ConstListIterator& at) override {
    elementAt(at.index());
    this->erase(this->begin() + at.index());
  }

  void toWeir(Weir& to) const {
    if constexpr (std::is_arithmetic_v<T> || weir::compat::Wrapper<T>) {
      to.assign(this->begin(), this->end());
    } else {
      to.resize(this->size());
      for (size_t i = 0; i < to.size(); ++i) weir::compat::toWeir((*this)[i], to[i]);
    }
  }
  void fromWeir(const Weir& from) {
    this->resize(from.size());
    for (size_t i = 0; i < from.size(); ++i) weir::compat::fromWeir(from[i], (*this)[i]);
  }

 private:
  ValueHandle elementAt(size_t index) const override {
    return weir::compat::handleTo<T>(at(index));
  }
};

template <class T>
class set : public weir::compat::CollectionOf<set<T>, Set, std::unordered_set<T>> {
 public:
  using Weir = weir::spl::Set<weir::compat::WeirType<T>>;
  static constexpr bool holdsValues = weir::compat::isWhole<T>();
  using set::CollectionOf::CollectionOf;

  set& add(const T& value) {
    this->insert(value);
    return *this;
  }
  bool operator==(const set& other) const { return this->sameAs(other); }

  Meta::Type getElementMetaType() const override { return Meta::Type::typeOf<T>(); }
  ValueHandle createElement() const override { return weir::compat::newElement<T>(); }
  void insertElement(const ConstValueHandle& value) override {
    add(weir::compat::elementIn<T>(value));
  }
  void removeElement(const ConstValueHandle& value) override {
    this->erase(weir::compat::elementIn<T>(value));
  }
  SetIterator findElement(const ConstValueHandle& value) const override {
    return over(this->equal_range(weir::compat::elementIn<T>(value)));
  }
  SetIterator getBeginIterator() const override {
    return over(std::pair(this->begin(), this->end()));
  }

  void toWeir(Weir& to) const {
    to.clear();
    for (const T& element : *this) to.insert(weir::compat::asWeir(element));
  }
  void fromWeir(const Weir& from) {
    this->clear();
    for (const auto& element : from) add(weir::compat::asIbm<T>(element));
  }

 private:
  static SetIterator over(auto range) {
    SetIterator::Entries entries;
    for (auto at = range.first; at != range.second; ++at)
      entries.emplace_back(weir::compat::handleTo(*at), ValueHandle());
    return SetIterator(std::move(entries));
  }
};

template <class K, class V>
class map : public weir::compat::CollectionOf<map<K, V>, Map, std::unordered_map<K, V>> {
 public:
  using Weir = weir::spl::Map<weir::compat::WeirType<K>, weir::compat::WeirType<V>>;
  static constexpr bool holdsValues = weir::compat::isWhole<K>() && weir::compat::isWhole<V>();
  using map::CollectionOf::CollectionOf;

  map& add(const K& key, const V& value) {
    (*this)[key] = value;
    return *this;
  }
  V& at(const K& key) { return const_cast<V&>(std::as_const(*this).at(key)); }
  const V& at(const K& key) const {
    if (const auto found = this->find(key); found != this->end()) return found->second;
    THROW(SPLRuntimeInvalidIndex, "the map has no such key");
  }
  bool operator==(const map& other) const { return this->sameAs(other); }

  Meta::Type getKeyMetaType() const override { return Meta::Type::typeOf<K>(); }
  Meta::Type getValueMetaType() const override { return Meta::Type::typeOf<V>(); }
  ValueHandle createKey() const override { return weir::compat::newElement<K>(); }
  ValueHandle createValue() const override { return weir::compat::newElement<V>(); }
  void insertElement(const ConstValueHandle& key, const ConstValueHandle& value) override {
    add(weir::compat::elementIn<K>(key), weir::compat::elementIn<V>(value));
  }
  void removeElement(const ConstValueHandle& key) override {
    this->erase(weir::compat::elementIn<K>(key));
  }
  MapIterator findElement(const ConstValueHandle& key) const override {
    return over(this->equal_range(weir::compat::elementIn<K>(key)));
  }
  MapIterator getBeginIterator() const override {
    return over(std::pair(this->begin(), this->end()));
  }

  void toWeir(Weir& to) const {
    to.clear();
    for (const auto& [key, value] : *this)
      weir::compat::toWeir(value, to[weir::compat::asWeir(key)]);
  }
  void fromWeir(const Weir& from) {
    this->clear();
    for (const auto& [key, value] : from)
      weir::compat::fromWeir(value, (*this)[weir::compat::asIbm<K>(key)]);
  }

 private:
  static MapIterator over(auto range) {
    MapIterator::Entries entries;
    for (auto at = range.first; at != range.second; ++at)
      entries.emplace_back(weir::compat::handleTo(at->first), weir::compat::handleTo(at->second));
    return MapIterator(std::move(entries));
  }
};

template <class T>
class optional : public weir::compat::Reflects<optional<T>, Optional> {
 public:
  using value_type = T;
  using Weir = std::optional<weir::compat::WeirType<T>>;
  static constexpr bool holdsValues = weir::compat::isWhole<T>();

  optional() = default;
  explicit optional(const T& value) : value_(value) {}
  optional& operator=(const T& value) {
    value_ = value;
    return *this;
  }

  T& value() { return const_cast<T&>(std::as_const(*this).value()); }
  const T& value() const {
    if (value_) return *value_;
    THROW(SPLRuntimeNullValueAccess, "the optional value is null");
  }
  bool operator==(const optional& other) const { return value_ == other.value_; }

  bool isPresent() const override { return value_.has_value(); }
  Meta::Type getValueMetaType() const override { return Meta::Type::typeOf<T>(); }
  ValueHandle getValue() const override { return weir::compat::handleTo(value()); }
  ValueHandle createValue() const override { return weir::compat::newElement<T>(); }
  void setValue(const ConstValueHandle& value) override {
    if (value.getMetaType() == Meta::Type::OPTIONAL) return this->assign(value);
    value_ = weir::compat::elementIn<T>(value);
  }
  void setPresentWithDefaultValue() override { value_.emplace(); }
  void clear() override { value_.reset(); }

  void toWeir(Weir& to) const { to = value_ ? Weir(weir::compat::asWeir(*value_)) : Weir(); }
  void fromWeir(const Weir& from) {
    clear();
    if (from) weir::compat::fromWeir(*from, value_.emplace());
  }
  bool sameAs(const optional& other) const { return *this == other; }
  void save(VirtualByteBuffer& out) const {
    out << isPresent();
    if (value_) out << *value_;
  }
  void load(VirtualByteBuffer& in) {
    clear();
    if (in.getBool()) in >> value_.emplace();
  }

 private:
  std::optional<T> value_;
};

/// A bounded collection is held as an unbounded one, and checked when its tuple is submitted.
template <class Unbounded, int Bound>
class Bounded : public Unbounded {
 public:
  using Unbounded::Unbounded;
  Bounded() = default;
  Bounded(const Unbounded& elements) : Unbounded(elements) {}

  int32_t getBoundedSize() const { return Bound; }
  int32_t getUsedSize() const { return this->getSize(); }
};

/// Its iterators are pointers, which code passes to C functions. What does not fit is dropped.
template <class T, int Bound>
class blist : public Bounded<list<T>, Bound> {
  using Vector = std::vector<T>;

 public:
  using iterator = T*;
  using const_iterator = const T*;
  using Bounded<list<T>, Bound>::Bounded;

  T* begin() { return this->data(); }
  T* end() { return begin() + this->size(); }
  const T* begin() const { return this->data(); }
  const T* end() const { return begin() + this->size(); }

  /// Writing past the end makes it longer.
  T& at(size_t index) {
    if (weir::compat::checkedIndex(index, Bound) >= this->size()) {
      this->reserve(Bound);
      this->resize(index + 1);
    }
    return begin()[index];
  }
  const T& at(size_t index) const {
    static const T unused{};
    return weir::compat::checkedIndex(index, Bound) < this->size() ? begin()[index] : unused;
  }
  T& operator[](size_t index) { return at(index); }
  const T& operator[](size_t index) const { return at(index); }
  T& front() { return list<T>::at(0); }
  const T& front() const { return list<T>::at(0); }
  T& back() { return list<T>::at(this->size() - 1); }
  const T& back() const { return list<T>::at(this->size() - 1); }

  void push_back(const T& value) { insert(end(), value); }
  blist& add(const T& value) {
    push_back(value);
    return *this;
  }
  T* insert(const T* at, const auto&... what) {
    const auto index = at - begin();
    Vector::insert(place(at), what...);
    applyBound();
    return begin() + index;
  }
  T* erase(const T* at) { return erase(at, at + 1); }
  T* erase(const T* from, const T* to) {
    return std::to_address(Vector::erase(place(from), place(to)));
  }

 private:
  auto place(const T* at) { return Vector::begin() + (at - begin()); }
  bool applyBound() {
    if (this->size() > Bound) erase(begin() + Bound, end());
    return true;
  }

  // Inherited constructors run this.
  bool fitted_ = applyBound();
};

template <class T, int Bound>
using bset = Bounded<set<T>, Bound>;
template <class K, class V, int Bound>
using bmap = Bounded<map<K, V>, Bound>;

}  // namespace SPL
