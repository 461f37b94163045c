#pragma once

// The typed ends of a `KeyedLogic`: its ports, and the functions that find its keys.

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>

#include "weir/operators/keyed_logic.h"
#include "weir/runtime/operator.h"

namespace weir {
namespace detail {

/// Calls `use(tuple, port)` with the tuple's own type, and the port as a constant.
template <std::size_t Port, class T, class... Rest>
auto withTuple(const void* tuple, [[maybe_unused]] std::size_t port, const auto& use) {
  if constexpr (sizeof...(Rest) > 0) {
    if (port != Port) return withTuple<Port + 1, Rest...>(tuple, port, use);
  }
  return use(*static_cast<const T*>(tuple), std::integral_constant<std::size_t, Port>());
}

template <class T>
const RowOf<T>& rowAt(const void* tuple) {
  return rowOf(*static_cast<const T*>(tuple));
}
template <class T>
RowOf<T>& rowAt(void* tuple) {
  return rowOf(*static_cast<T*>(tuple));
}

/// Gives an operator a handler for each type of batch that it takes.
template <class Base, class... In>
class RunsBatches : public Base {
 protected:
  using Base::Base;
  std::unique_ptr<KeyedRunner> runner_;
};

template <class Base, class T, class... Rest>
class RunsBatches<Base, T, Rest...> : public RunsBatches<Base, Rest...> {
 public:
  using RunsBatches<Base, Rest...>::process;
  void process(const Batch<T>& batch, std::size_t port) override {
    const PortRun run{port, RawBatch::of(batch)};
    this->runner_->process({&run, 1});
  }

 protected:
  using RunsBatches<Base, Rest...>::RunsBatches;
};

}  // namespace detail

/// `keyOfs` is a `std::tuple` with a selector for the tuples of each of `In`.
template <class Key, class... In, class KeyOfs>
KeySelector selectKeys(KeyOfs keyOfs) {
  return {detail::describeSaved<Key>(),
          [keyOfs = std::move(keyOfs)](const void* tuple, std::size_t port, std::string& scratch) {
            return detail::withTuple<0, In...>(tuple, port, [&](const auto& typed, auto index) {
              const auto& key = std::invoke(std::get<index>(keyOfs), typed);
              if constexpr (std::is_same_v<detail::Stored<decltype(key)>, Key>) {
                return packKey(key, scratch);
              } else {
                // The braces refuse a conversion that could make two keys one.
                return packKey(Key{key}, scratch);
              }
            });
          }};
}

template <class In, class Out>
class KeyedOperator;

/// Runs a `KeyedDefinition`. Its own outputs come first, and then one for the late tuples of each
/// input. It drops window markers.
template <class... In, class... Results>
class KeyedOperator<Inputs<In...>, Outputs<Results...>>
    : public detail::RunsBatches<Operator<Inputs<Batch<In>...>, Outputs<Results..., In...>>,
                                 In...> {
 public:
  explicit KeyedOperator(KeyedDefinition definition)
      : KeyedOperator(std::move(definition), {{&detail::tupleType<In>...},
                                              {&detail::tupleType<Results>...},
                                              {detail::savedType<In>()...}}) {}

  /// For tuples that are laid out at run time. `ports` stand in for the types that are listed.
  KeyedOperator(KeyedDefinition definition, const KeyedPorts& ports)
      : KeyedOperator::RunsBatches(KeyedRunner::modelOf(definition, ports)) {
    this->runner_ = KeyedRunner::of(this->operatorContext(), std::move(definition), ports);
    this->declareState(*this->runner_);
  }

  void allPortsReady() override { this->runner_->allPortsReady(); }
  void onTimer(Timestamp /*now*/) override { this->runner_->onTimer(); }
  std::optional<OpenWindows> openWindows() override { return this->runner_->openKeys(); }

  using KeyedOperator::RunsBatches::process;
  void process(Punctuation punctuation, std::size_t /*port*/) override {
    if (punctuation == Punctuation::FinalMarker) this->runner_->closeInput();
  }

 private:
  void processInterleaved(std::span<const detail::PortRun> runs) override {
    this->runner_->process(runs);
  }
  void onWatermark(Timestamp watermark) override {
    this->holdWatermark(this->runner_->onWatermark(watermark));
  }
  Timestamp onInputAhead(Timestamp watermark) override {
    return this->runner_->onInputAhead(watermark);
  }
};

}  // namespace weir
