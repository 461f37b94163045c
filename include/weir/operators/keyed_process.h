#pragma once

#include <cstddef>
#include <memory>
#include <utility>

#include "weir/operators/keyed_operator.h"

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
    context_.rows().read(context_.keyBytes(), key);
    return key;
  }
  State& state() const { return context_.state<State>(); }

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
template <class Process, class... In>
class TypedLogic final : public KeyedLogic {
 public:
  explicit TypedLogic(Process process) : process_(std::move(process)) {}

 private:
  using Context = typename Process::Context;

  void onTuple(const void* tuple, KeyContext& key) const final {
    withTuple<0, In...>(tuple, key.port(),
                        [&](const auto& typed, auto) { process_.onTuple(typed, Context(key)); });
  }
  void onTimer(KeyContext& key) const final { process_.onTimer(Context(key)); }
  void onClockTimer(KeyContext& key) const final { process_.onClockTimer(Context(key)); }
  void onExpiry(KeyContext& key) const final { process_.onExpiry(Context(key)); }

  Process process_;
};

}  // namespace detail

/// Runs a `KeyedProcess`. `KeyOfs` is a `std::tuple` with a selector for each input.
template <class Process, class... In, class KeyOfs, class... Results>
class ProcessOperator<Process, Inputs<In...>, KeyOfs, Outputs<Results...>> final
    : public KeyedOperator<Inputs<In...>, Outputs<Results...>> {
 public:
  ProcessOperator(Process process, KeyOfs keyOfs, const ProcessOptions& options = {})
      : ProcessOperator::KeyedOperator(define(std::move(process), std::move(keyOfs), options)) {}

 private:
  static KeyedDefinition define(Process process, KeyOfs keyOfs, const ProcessOptions& options) {
    StateType state = StateType::of<typename Process::State>(process.initialState());
    return {std::make_shared<const detail::TypedLogic<Process, In...>>(std::move(process)),
            selectKeys<typename Process::Key, In...>(std::move(keyOfs)), std::move(state), options};
  }
};

}  // namespace weir
