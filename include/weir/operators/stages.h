#pragma once

// Operators that apply a function to each tuple. A function that can be called when const is taken
// to be pure: it may run on several threads at once. A `mutable` lambda runs in order, on one.

#include <algorithm>
#include <cstddef>
#include <functional>
#include <iterator>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>

#include "weir/core/detail/widest.h"
#include "weir/core/fields.h"
#include "weir/core/key.h"
#include "weir/runtime/stage.h"

namespace weir {
namespace detail {

/// These two wrappers can be called when const whatever they hold.
template <class Function, class T>
inline constexpr bool isPure =
    std::is_invocable_v<const Function&, const T&> && !isInstance<Function, std::function> &&
    !isInstance<Function, std::reference_wrapper>;

template <class Function, class T>
inline constexpr bool isMutable = !std::is_invocable_v<const Function&, const T&>;

template <class Function, class T>
inline constexpr const char* functionCaveat =
    isPure<Function, T> ? "" : "any state that its function keeps is not saved";

template <class In, class Out, class Function>
class FunctionStage : public Stage<In, Out> {
 public:
  explicit FunctionStage(Function function, OutputTime time = OutputTime::Inherited,
                         Duration lag = {})
      : Stage<In, Out>(time, lag), function_(std::move(function)) {}

  bool pure() const override { return isPure<Function, In>; }
  std::string caveat() const override { return functionCaveat<Function, In>; }
  bool forgetsAtResume() const override { return isMutable<Function, In>; }

 protected:
  decltype(auto) call(const In& tuple) const { return std::invoke(function_, tuple); }

 private:
  mutable Function function_;
};

template <class Function, class T>
concept Returns = std::is_invocable_v<Function, const T&> &&
                  !std::is_void_v<std::invoke_result_t<Function, const T&>>;

template <class Function, class T>
using Mapped = Stored<std::invoke_result_t<Function&, const T&>>;

template <class Results>
struct ElementType {
  using Type = std::iter_value_t<decltype(std::begin(std::declval<Results&>()))>;
};
template <class T>
struct ElementType<std::optional<T>> {
  using Type = T;
};

template <class Function, class T>
using FlatMapped =
    Stored<typename ElementType<std::decay_t<std::invoke_result_t<Function&, const T&>>>::Type>;

/// The timeline of tuples picked from a batch into `scratch`.
template <class T>
Timeline pickedTimeline(const Timeline& from, Scratch<T> scratch) {
  if (from.times == nullptr) return from;
  return {scratch.times(), scratch.watermarks(), from.floor, from.after};
}

}  // namespace detail

/// Turns each tuple into what the function returns. A view of text becomes a `std::string`.
template <class In, class Function, class Out = detail::Mapped<Function, In>>
class Map final : public detail::FunctionStage<In, Out, Function> {
 public:
  using Map::FunctionStage::FunctionStage;

  Batch<Out> apply(const Batch<In>& batch, Scratch<Out> scratch) const override {
    scratch.reserve(batch.size());
    const auto loop = [&]() __attribute__((always_inline)) {
      Out* next = scratch.tuples();
      for (const In& tuple : batch) *next++ = this->call(tuple);
    };
    if constexpr (std::is_trivially_destructible_v<In> && std::is_trivially_destructible_v<Out>) {
      detail::runWidest(loop);
    } else {
      loop();
    }
    return {{scratch.tuples(), batch.size()}, batch.timeline};
  }
};

/// Keeps the tuples for which the predicate is true.
template <class T, class Predicate>
class Filter final : public detail::FunctionStage<T, T, Predicate> {
 public:
  using Filter::FunctionStage::FunctionStage;

  Batch<T> apply(const Batch<T>& batch, Scratch<T> scratch) const override {
    scratch.reserve(batch.size());
    const std::size_t count =
        batch.timeline.times != nullptr ? pick<true>(batch, scratch) : pick<false>(batch, scratch);
    return {{scratch.tuples(), count}, detail::pickedTimeline(batch.timeline, scratch)};
  }

 private:
  /// Copying a small tuple that is then overwritten costs less than a mispredicted branch.
  static constexpr bool branchFree = std::is_trivially_copyable_v<T> && sizeof(T) <= 128;

  template <bool Timed>
  std::size_t pick(const Batch<T> batch, Scratch<T> scratch) const {
    T* const tuples = scratch.tuples();
    Timestamp* const times = scratch.times();
    Timestamp* const watermarks = scratch.watermarks();
    std::size_t count = 0;
    for (std::size_t i = 0; i < batch.size(); ++i) {
      const bool keep = static_cast<bool>(this->call(batch[i]));
      if (!branchFree && !keep) continue;
      tuples[count] = batch[i];
      if constexpr (Timed) {
        times[count] = batch.timeline.times[i];
        watermarks[count] = batch.timeline.watermarks[i];
      }
      count += keep;
    }
    return count;
  }
};

/// The function returns a container or a `std::optional`.
template <class In, class Function, class Out = detail::FlatMapped<Function, In>>
class FlatMap final : public detail::FunctionStage<In, Out, Function> {
 public:
  using FlatMap::FunctionStage::FunctionStage;

  Batch<Out> apply(const Batch<In>& batch, Scratch<Out> scratch) const override {
    std::size_t count = 0;
    for (std::size_t i = 0; i < batch.size(); ++i) {
      const auto add = [&](const auto& tuple) {
        scratch.reserve(count + 1, count);
        scratch.tuples()[count] = tuple;
        if (batch.timeline.times != nullptr) {
          scratch.times()[count] = batch.timeline.times[i];
          scratch.watermarks()[count] = batch.timeline.watermarks[i];
        }
        ++count;
      };
      auto&& results = this->call(batch[i]);
      if constexpr (detail::Optional<std::decay_t<decltype(results)>>) {
        if (results) add(*results);
      } else {
        for (const auto& result : results) add(result);
      }
    }
    return {{scratch.tuples(), count}, detail::pickedTimeline(batch.timeline, scratch)};
  }
};

}  // namespace weir
