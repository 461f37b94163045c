#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>

#include "weir/operators/keyed_logic.h"
#include "weir/runtime/operator.h"

namespace weir {

/// A `KeyContext` with types: the key that a hook of a `KeyedProcess` is called for.
template <class Key, class State, class... Results>
class Keyed {
  template <std::size_t Port>
  using Result = typename detail::PortType<Port, Results...>::Type;

 public:
  explicit Keyed(KeyContext& context) : context_(context) {}

  Key key() const {
    Key key{};
    Checkpoint scratch;
    detail::Bare::read(scratch, context_.keyBytes(), key);
    return key;
  }
  State& state() const { return *static_cast<State*>(context_.rawState()); }

  /// The result has the event time of the tuple or timer in hand.
  template <std::size_t Port = 0>
  void submit(Result<Port> result) const {
    submitAt<Port>(time(), std::move(result));
  }
  template <std::size_t Port = 0>
  void submitAt(Timestamp time, Result<Port> result) const {
    static_assert(Port < sizeof...(Results), "the process lists no such output");
    *static_cast<Result<Port>*>(context_.addResult(Port, time)) = std::move(result);
  }

  // `KeyContext` describes these.
  Timestamp time() const { return context_.time(); }
  Timestamp watermark() const { return context_.watermark(); }
  std::size_t port() const { return context_.port(); }
  bool inputEnded() const { return context_.inputEnded(); }
  void setTimer(Timestamp time) const { context_.setTimer(time); }
  void cancelTimer(Timestamp time) const { context_.cancelTimer(time); }
  void cancelTimers() const { context_.cancelTimers(); }
  void setClockTimer(Duration delay) const { context_.setClockTimer(delay); }
  void cancelClockTimers() const { context_.cancelClockTimers(); }
  void clear() const { context_.clear(); }
  void flush() const { context_.flush(); }

 private:
  KeyContext& context_;
};

/// The base of logic that keeps a `State` for each key, and has an output for each of `Results`.
///
///     struct Numbered : weir::KeyedProcess<std::string, int, Line> {
///       void onTuple(const Click& click, Context& key) const { key.submit({click, ++key.state()});
///       }
///     };
///
/// It needs an `onTuple` for the type of each input, and may hide the other hooks. All are const,
/// since they run on several threads at once: keep what changes in the state.
template <class OwnKey, class OwnState, class... Results>
struct KeyedProcess {
  static_assert(Checkpointable<OwnState>,
                "a key's state must be one that can be saved: give each struct a WEIR_FIELDS list");
  using Key = OwnKey;
  using State = OwnState;
  using Context = const Keyed<Key, State, Results...>;
  using OutputPorts = Outputs<Results...>;

  State initialState() const { return {}; }
  void onTimer(Context& /*key*/) const {}
  void onClockTimer(Context& /*key*/) const {}
  /// Just before the key is forgotten.
  void onExpiry(Context& /*key*/) const {}
};

template <class Process, class In, class KeyOfs, class Out = typename Process::OutputPorts>
class ProcessOperator;

namespace detail {

/// Calls a `KeyedProcess` for untyped tuples.
template <class Process, class KeyOfs, class... In>
class TypedLogic final : public KeyedLogic {
 public:
  TypedLogic(Process process, KeyOfs keyOfs)
      : process_(std::move(process)), keyOfs_(std::move(keyOfs)) {}

  typename Process::State initialState() const { return process_.initialState(); }

 private:
  using Key = typename Process::Key;
  using Context = typename Process::Context;

  template <std::size_t Port = 0>
  static auto withTuple(const void* tuple, std::size_t port, const auto& use) {
    if constexpr (Port + 1 < sizeof...(In)) {
      if (port != Port) return withTuple<Port + 1>(tuple, port, use);
    }
    using T = std::tuple_element_t<Port, std::tuple<In...>>;
    return use(*static_cast<const T*>(tuple), std::integral_constant<std::size_t, Port>());
  }

  PackedKey keyOf(const void* tuple, std::size_t port, std::string& scratch) const final {
    return withTuple(tuple, port, [&](const auto& typed, auto index) {
      const auto& key = std::invoke(std::get<index>(keyOfs_), typed);
      if constexpr (std::is_same_v<Stored<decltype(key)>, Key>) {
        return packKey(key, scratch);
      } else {
        // The braces refuse a conversion that could make two keys one.
        return packKey(Key{key}, scratch);
      }
    });
  }

  void onTuple(const void* tuple, KeyContext& key) const final {
    withTuple(tuple, key.port(),
              [&](const auto& typed, auto) { process_.onTuple(typed, Context(key)); });
  }
  void onTimer(KeyContext& key) const final { process_.onTimer(Context(key)); }
  void onClockTimer(KeyContext& key) const final { process_.onClockTimer(Context(key)); }
  void onExpiry(KeyContext& key) const final { process_.onExpiry(Context(key)); }

  Process process_;
  KeyOfs keyOfs_;
};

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

/// Runs a `KeyedProcess`. `KeyOfs` is a `std::tuple` with a selector for each input. The process's
/// outputs come first, and then one for the late tuples of each input. It drops window markers.
template <class Process, class... In, class KeyOfs, class... Results>
class ProcessOperator<Process, Inputs<In...>, KeyOfs, Outputs<Results...>> final
    : public detail::RunsBatches<Operator<Inputs<Batch<In>...>, Outputs<Results..., In...>>,
                                 In...> {
 public:
  ProcessOperator(Process process, KeyOfs keyOfs, const ProcessOptions& options = {})
      : ProcessOperator(std::make_shared<const Logic>(std::move(process), std::move(keyOfs)),
                        options) {}

  void allPortsReady() override { this->runner_->allPortsReady(); }
  void onTimer(Timestamp /*now*/) override { this->runner_->onTimer(); }
  std::optional<OpenWindows> openWindows() override { return this->runner_->openKeys(); }

  using ProcessOperator::RunsBatches::process;
  void process(Punctuation punctuation, std::size_t /*port*/) override {
    if (punctuation == Punctuation::FinalMarker) this->runner_->closeInput();
  }

 private:
  using Logic = detail::TypedLogic<Process, KeyOfs, In...>;

  ProcessOperator(const std::shared_ptr<const Logic>& logic, const ProcessOptions& options)
      : ProcessOperator::RunsBatches(
            KeyedRunner::modelOf(logic, sizeof...(In), sizeof...(Results))) {
    this->runner_ = KeyedRunner::of(this->operatorContext(), logic,
                                    {detail::describeSaved<typename Process::Key>(),
                                     StateType::of(logic->initialState()),
                                     {&detail::tupleType<In>...},
                                     {&detail::tupleType<Results>...},
                                     {detail::savedType<In>()...}},
                                    options);
    this->declareState(*this->runner_);
  }

  void processInterleaved(std::span<const detail::PortRun> runs) override {
    this->runner_->process(runs);
  }
  void onWatermark(Timestamp watermark) override { this->runner_->onWatermark(watermark); }
};

}  // namespace weir
