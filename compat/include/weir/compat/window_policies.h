#pragma once

// IBM's window policies. `policy()` gives Weir's.

#include <cstdint>
#include <type_traits>

#include "weir/compat/byte_buffer.h"
#include "weir/spl/detail/utility.h"
#include "weir/window/policy/policies.h"

namespace SPL {

/// For a window's element, which may be a tuple or a pointer to one.
template <class T>
struct WTDereferencer {
  using deref_type = T;
  static T& deref(T& tuple) { return tuple; }
  static const T& deref(const T& tuple) { return tuple; }
};

template <weir::compat::Pointer T>
struct WTDereferencer<T> {
  using deref_type = std::remove_reference_t<decltype(*std::declval<T>())>;
  static deref_type& deref(const T& tuple) { return *tuple; }
};

template <class T>
struct Referencer : WTDereferencer<T> {
  using dereference_t = typename WTDereferencer<T>::deref_type;
  static decltype(auto) dereference(auto& tuple) { return WTDereferencer<T>::deref(tuple); }
};

template <class T>
struct Creator {
  static T create(const auto& tuple) {
    if constexpr (std::is_pointer_v<std::remove_cvref_t<decltype(tuple)>>) {
      return T(tuple);
    } else if constexpr (weir::compat::Pointer<T>) {
      return T(new typename WTDereferencer<T>::deref_type(tuple));
    } else {
      return tuple;
    }
  }
};

template <class T>
struct Allocator {
  static void deallocate([[maybe_unused]] const T& tuple) {
    if constexpr (std::is_pointer_v<T>) delete tuple;
  }
};

template <class T>
struct ObjectPointerDeleter {
  static void deletePointer(const T& tuple) { Allocator<T>::deallocate(tuple); }
};

class WindowPolicy {
 public:
  enum Type { Count, Delta, Punct, Time, EventTime };

  explicit WindowPolicy(Type type) : type_(type) {}
  virtual ~WindowPolicy() = default;
  Type getType() const { return type_; }

 private:
  Type type_;
};

class CountWindowPolicy : public WindowPolicy {
 public:
  CountWindowPolicy(uint32_t size) : WindowPolicy(Count), size_(size) {}
  uint32_t getSize() const { return size_; }
  weir::Count policy(const auto& /*inHand*/) const { return weir::Count(size_); }

 private:
  uint32_t size_;
};

class TimeWindowPolicy : public WindowPolicy {
 public:
  TimeWindowPolicy(double seconds) : WindowPolicy(Time), seconds_(seconds) {}
  double getSize() const { return seconds_; }
  weir::Time policy(const auto& /*inHand*/) const {
    return weir::Time(weir::spl::secondsParameter("time", seconds_));
  }

 private:
  double seconds_;
};

class PunctWindowPolicy : public WindowPolicy {
 public:
  PunctWindowPolicy() : WindowPolicy(Punct) {}
  weir::Punct policy(const auto& /*inHand*/) const { return {}; }
};

template <class T, class V, const V& (WTDereferencer<T>::deref_type::*Getter)() const>
class DeltaWindowPolicy : public WindowPolicy {
 public:
  DeltaWindowPolicy(V size) : WindowPolicy(Delta), size_(size) {}
  const V& getSize() const { return size_; }

  /// A policy reads an attribute only as its tuple is inserted, which `inHand` then points to.
  auto policy(const T* const& inHand) const {
    const auto attribute = [&inHand](const weir::NoKey& /*token*/) {
      return measure((WTDereferencer<T>::deref(*inHand).*Getter)());
    };
    if constexpr (std::is_same_v<V, timestamp>) {
      return weir::Delta(attribute, measure(size_).time_since_epoch());
    } else {
      return weir::Delta(attribute, measure(size_));
    }
  }

 private:
  static auto measure(const V& value) {
    if constexpr (std::is_same_v<V, timestamp>) {
      return weir::spl::toTimestamp(value.instant());
    } else if constexpr (weir::compat::Wrapper<V>) {
      return typename V::Wrapped(value);
    } else {
      return value;
    }
  }

  V size_;
};

class PartitionEvictionPolicy {
 public:
  enum When { PartitionAge, PartitionCount, TupleCount };
  enum How { LRU, OperatorDefined };

  PartitionEvictionPolicy(When when, How how, const weir::PartitionEviction& policy)
      : when_(when), how_(how), policy_(policy) {}

  When getWhen() const { return when_; }
  How getHow() const { return how_; }
  const weir::PartitionEviction& policy() const { return policy_; }

 private:
  When when_;
  How how_;
  weir::PartitionEviction policy_;
};

struct PartitionAgePartitionEvictionPolicy : PartitionEvictionPolicy {
  PartitionAgePartitionEvictionPolicy(double seconds)
      : PartitionEvictionPolicy(
            PartitionAge, LRU,
            weir::partitionAge(weir::spl::secondsParameter("partitionAge", seconds))) {}
};

struct PartitionCountPartitionEvictionPolicy : PartitionEvictionPolicy {
  PartitionCountPartitionEvictionPolicy(uint32_t count, How how)
      : PartitionEvictionPolicy(PartitionCount, how, weir::partitionCount(count)) {}
};

struct TupleCountPartitionEvictionPolicy : PartitionEvictionPolicy {
  TupleCountPartitionEvictionPolicy(uint32_t count, How how)
      : PartitionEvictionPolicy(TupleCount, how, weir::tupleCount(count)) {}
};

}  // namespace SPL
