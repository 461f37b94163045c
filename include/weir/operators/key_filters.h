#pragma once

// Filters that remember keys. Each may have a second output, for the tuples that it rejects.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>

#include "weir/core/key_table.h"
#include "weir/operators/detail/by_port.h"
#include "weir/operators/detail/functions.h"
#include "weir/operators/detail/models.h"
#include "weir/operators/detail/seen_keys.h"
#include "weir/runtime/operator.h"
#include "weir/window/detail/key_of.h"
#include "weir/window/policy/policies.h"

namespace weir {

/// What, other than time, makes a `DeDuplicate` keep or forget a key.
struct DeDuplicateOptions {
  /// A duplicate starts its key's time again.
  bool resetOnDuplicate = true;
  /// A window marker makes it forget every key.
  bool flushOnPunctuation = false;
};

/// Drops a tuple whose key it has seen within a `Count` of tuples, a `Time` or a `Delta`, and turns
/// the others into an `Out`. A key that is not `==` itself, as with a NaN, is never a duplicate.
template <class T, class Policy, class KeyOf = Unchanged, class Out = T, class Make = Unchanged,
          bool SubmitsDuplicates = false>
class DeDuplicate final
    : public Operator<Inputs<T>,
                      std::conditional_t<SubmitsDuplicates, Outputs<Out, T>, Outputs<Out>>>,
      public StateHandler {
  using Key = detail::KeyFrom<KeyOf, T>;

 public:
  explicit DeDuplicate(Policy within, KeyOf keyOf = {}, const DeDuplicateOptions& options = {},
                       Make make = {})
      : DeDuplicate::Operator(
            detail::memberModel(1, SubmitsDuplicates ? 2 : 1, OutputPunctuation::Preserving)),
        seen_(std::move(within), options.resetOnDuplicate),
        keyOf_(std::move(keyOf)),
        options_(options),
        make_(std::move(make)) {}

  void process(const T& tuple, std::size_t) override {
    if (isNew(std::invoke(std::as_const(keyOf_), tuple), tuple)) {
      this->submit(detail::build<Out>(make_, tuple));
    } else if constexpr (SubmitsDuplicates) {
      this->template submit<1>(tuple);
    }
  }

  void process(Punctuation punctuation, std::size_t) override {
    if (options_.flushOnPunctuation) seen_.clear();
    this->forwardWindowPunctuation(punctuation);
  }

  std::string describeState() const override { return seen_.describe(); }
  void checkpoint(Checkpoint& checkpoint) override { seen_.save(checkpoint, tuples_); }
  void reset(Checkpoint& checkpoint) override { seen_.load(checkpoint, tuples_); }
  void resetToInitialState() override {
    seen_.clear();
    tuples_ = 0;
  }

 private:
  bool isNew(const Key& key, const T& tuple) {
    const std::uint64_t number = tuples_++;
    if constexpr (requires { key == key; }) {
      if (!std::equal_to<>()(key, key)) return true;
    }
    return seen_.isNew(key, tuple, number, [this] { return this->runningTime(); });
  }

  detail::SeenKeys<T, Key, Policy> seen_;
  KeyOf keyOf_;
  DeDuplicateOptions options_;
  Make make_;
  std::uint64_t tuples_ = 0;
};

template <class In, class Keys = Unchanged>
class DynamicFilter;

/// Passes the tuples of its first input whose keys the second has added, and the third, if any, has
/// not since removed. `Keys` is a function for all inputs, or a `std::tuple` with one for each.
template <class T, class... Changes, class Keys>
class DynamicFilter<Inputs<T, Changes...>, Keys> final
    : public detail::ByPort<DynamicFilter<Inputs<T, Changes...>, Keys>,
                            Operator<Inputs<T, Changes...>, Outputs<T>>, 0, T, Changes...>,
      public StateHandler {
  static_assert(sizeof...(Changes) == 1 || sizeof...(Changes) == 2, "it has two or three inputs");
  using Key = detail::KeyFrom<detail::ForPort<0, Keys>, T>;

 public:
  explicit DynamicFilter(Keys keys = {}, bool submitsRejects = false)
      : DynamicFilter::ByPort(detail::lookupModel(1 + sizeof...(Changes), submitsRejects ? 2 : 1)),
        keys_(std::move(keys)) {}

  template <std::size_t Port>
  void take(const auto& tuple) {
    const Key& key = std::invoke(detail::forPort<Port>(keys_), tuple);
    if constexpr (Port == 1) {
      valid_[key] = true;
    } else if constexpr (Port == 2) {
      valid_.erase(key);
    } else if (valid_.find(key) != nullptr) {
      this->submit(tuple);
    } else if (this->model().outputs.size() == 2) {
      this->submit(tuple, 1);
    }
  }

  using DynamicFilter::ByPort::process;
  void process(Punctuation punctuation, std::size_t port) override {
    if (port == 0) this->forwardWindowPunctuation(punctuation);
  }

  std::string describeState() const override { return "a set of " + detail::describeSaved<Key>(); }
  void checkpoint(Checkpoint& checkpoint) override { checkpoint << valid_; }
  void reset(Checkpoint& checkpoint) override { checkpoint >> valid_; }
  void resetToInitialState() override { valid_ = {}; }

 private:
  Keys keys_;
  KeyTable<Key, bool> valid_;
};

}  // namespace weir
