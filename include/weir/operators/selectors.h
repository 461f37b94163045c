#pragma once

// Keys and windows whose types are no part of an operator's, so that Sort and Join are compiled
// once. A key becomes bytes that are equal, and in order, as its values are.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "weir/core/detail/saved_type.h"
#include "weir/core/key.h"
#include "weir/window/policy/policies.h"

namespace weir {
namespace detail {

void appendWhole(std::string& bytes, bool negative, std::uint64_t bits);
void appendReal(std::string& bytes, double number);
void appendText(std::string& bytes, std::string_view text);
/// Whatever order they are in.
void appendUnordered(std::string& bytes, std::vector<std::string>& elements);

template <class V>
void appendKey(std::string& bytes, const V& value) {
  if constexpr (std::is_enum_v<V>) {
    appendKey(bytes, static_cast<std::underlying_type_t<V>>(value));
  } else if constexpr (std::is_unsigned_v<V>) {
    appendWhole(bytes, false, value);
  } else if constexpr (std::is_integral_v<V>) {
    appendWhole(bytes, value < 0, static_cast<std::uint64_t>(value));
  } else if constexpr (std::is_floating_point_v<V>) {
    appendReal(bytes, value);
  } else if constexpr (Text<V>) {
    appendText(bytes, value);
  } else if constexpr (isInstance<V, std::chrono::time_point>) {
    appendKey(bytes, value.time_since_epoch());
  } else if constexpr (isInstance<V, std::chrono::duration>) {
    appendKey(bytes, value.count());
  } else if constexpr (Optional<V>) {
    appendKey(bytes, value.has_value());
    if (value) appendKey(bytes, *value);
  } else if constexpr (Vector<V>) {
    for (const auto& element : value) {
      appendKey(bytes, true);
      appendKey(bytes, element);
    }
    appendKey(bytes, false);
  } else if constexpr (requires { typename V::key_type; }) {
    std::vector<std::string> elements;
    for (const auto& element : value) appendKey(elements.emplace_back(), element);
    appendUnordered(bytes, elements);
  } else {
    static_assert(HasFields<V> || TupleLike<V>,
                  "a key is a number, enum, time or string, or an optional, vector, set, map, "
                  "tuple or WEIR_FIELDS struct of those");
    forEachPart(value, [&](std::string_view, const auto& part) { appendKey(bytes, part); });
  }
}

template <class Selector>
struct Descending {
  Selector selector;
};

class TupleKey {
 public:
  using Append = std::function<void(const void* tuple, std::string& bytes)>;

  TupleKey();
  TupleKey(const TupleKey& other);
  TupleKey& operator=(const TupleKey& other);
  ~TupleKey();

  std::size_t size() const { return parts_.size(); }
  /// Replaces `bytes`.
  void write(const void* tuple, std::string& bytes) const;
  /// Such as "ascending, descending".
  std::string describe() const;

 protected:
  void add(Append append, bool descending);

 private:
  std::vector<std::pair<Append, bool>> parts_;
};

/// A policy window whose tuples fire it one by one, if it slides.
struct WindowShape {
  enum class Policy { Count, Time, Punct, WholeDelta, FloatDelta, DoubleDelta, Panes };

  WindowShape();
  WindowShape(const WindowShape& other);
  WindowShape& operator=(const WindowShape& other);
  ~WindowShape();

  void set(weir::Count tuples);
  void set(Time time);
  void set(Punct punct);
  void set(const TimeInterval& interval);
  /// Throws `UsageError` unless the trigger is 1.
  void slideBy(weir::Count trigger);

  Policy policy = Policy::Count;
  bool slides = false;
  /// A count, a time in nanoseconds, or the threshold of a `WholeDelta`.
  std::uint64_t size = 0;
  double threshold = 0;
  /// A delta's attribute.
  std::function<std::int64_t(const void* tuple)> whole;
  std::function<double(const void* tuple)> real;
  std::optional<TimeInterval> panes;
};

}  // namespace detail

/// For `Selectors` to sort by.
template <class Selector>
detail::Descending<Selector> descending(Selector selector) {
  return {std::move(selector)};
}

/// Any number of members or functions of a `T`, which make one key: `{&Trade::venue, &Trade::id}`.
/// Integers compare by value whatever their types, and a NaN is equal to any other and last.
template <class T>
class Selectors : public detail::TupleKey {
 public:
  template <class... Each>
    requires(!std::is_same_v<Each, Selectors> && ...)
  Selectors(const Each&... selectors) {
    (take(selectors), ...);
  }

 private:
  template <class Selector>
  void take(const detail::Descending<Selector>& reversed) {
    take(reversed.selector, true);
  }

  void take(const auto& selector, bool reversed = false) {
    add(
        [selector](const void* tuple, std::string& bytes) {
          detail::appendKey(bytes, std::invoke(selector, *static_cast<const T*>(tuple)));
        },
        reversed);
  }
};

/// What `tumbling`, `sliding` or `timeInterval` gives, over tuples of type `T`. A sliding window
/// must keep the default trigger.
template <class T>
class AnyPolicyWindow : public detail::WindowShape {
 public:
  template <class P>
  AnyPolicyWindow(const Tumbling<P>& window) {
    set(window.policy);
  }

  template <class P>
  AnyPolicyWindow(const Sliding<P, Count>& window) {
    set(window.eviction);
    slideBy(window.trigger);
  }

  AnyPolicyWindow(const TimeInterval& window) { set(window); }

 private:
  using WindowShape::set;

  template <class Selector, class Threshold>
  void set(const Delta<Selector, Threshold>& delta) {
    using Value = std::decay_t<std::invoke_result_t<const Selector&, const T&>>;
    const auto valueOf = [selector = delta.selector](const void* tuple) -> Value {
      return std::invoke(selector, *static_cast<const T*>(tuple));
    };
    if constexpr (std::is_floating_point_v<Value>) {
      policy = std::is_same_v<Value, float> ? Policy::FloatDelta : Policy::DoubleDelta;
      threshold = static_cast<double>(delta.threshold);
      real = valueOf;
    } else {
      static_assert(detail::Chrono<Value> == detail::Chrono<Threshold> &&
                        !std::is_floating_point_v<Threshold>,
                    "a delta's threshold is an integer for an integer, and a duration for a time");
      policy = Policy::WholeDelta;
      size = static_cast<std::uint64_t>(wholeOf(delta.threshold));
      // The upper half of the unsigned range stays above the lower.
      constexpr std::int64_t shift = std::is_unsigned_v<Value> ? INT64_MIN : 0;
      whole = [valueOf](const void* tuple) { return wholeOf(valueOf(tuple)) ^ shift; };
    }
  }

  template <class Value>
  static std::int64_t wholeOf(Value value) {
    if constexpr (detail::isInstance<Value, std::chrono::time_point>) {
      return wholeOf(value.time_since_epoch());
    } else if constexpr (detail::Chrono<Value>) {
      return std::chrono::duration_cast<Duration>(value).count();
    } else {
      return static_cast<std::int64_t>(value);
    }
  }
};

}  // namespace weir
