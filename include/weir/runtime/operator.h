#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <tuple>
#include <type_traits>
#include <utility>

#include "weir/core/batch.h"
#include "weir/runtime/operator_base.h"

namespace weir {

/// An operator's input ports. Each entry says what its `process` takes:
///
///     T          process(const T& tuple, std::size_t port)
///     T&         process(T& tuple, std::size_t port)   the tuple is the operator's to change
///     Batch<T>   process(const Batch<T>& batch, std::size_t port)
///
/// Ports of one type share a handler. The reference is valid during the call.
template <class... Ports>
struct Inputs {};

/// The tuple types of an operator's output ports.
template <class... Tuples>
struct Outputs {};

namespace detail {

template <class Port>
struct PortTraits {
  using Tuple = Port;
  using Parameter = const Port&;
};
template <class T>
struct PortTraits<T&> {
  using Tuple = T;
  using Parameter = T&;
};
template <class T>
struct PortTraits<Batch<T>> {
  using Tuple = T;
  using Parameter = const Batch<T>&;
};

/// The last type stands for every further port.
template <std::size_t Index, class... Types>
struct PortType {
  using Type = std::tuple_element_t<std::min(Index, sizeof...(Types) - 1), std::tuple<Types...>>;
};
template <std::size_t Index>
struct PortType<Index> {
  struct Type {};
};

template <class... Ports>
class Handlers : public OperatorBase {
 protected:
  using OperatorBase::OperatorBase;
};

template <class Port, class... Rest>
class Handlers<Port, Rest...> : public Handlers<Rest...> {
 public:
  using Handlers<Rest...>::process;
  // NOLINTNEXTLINE(modernize-use-override): it overrides only if two ports have one type.
  virtual void process(typename PortTraits<Port>::Parameter input, std::size_t port) = 0;

 protected:
  using Handlers<Rest...>::Handlers;
};

}  // namespace detail

template <class In, class Out>
class Operator;

/// A node of the graph, with typed ports.
///
///     class Dedupe : public weir::Operator<weir::Inputs<Trade>, weir::Outputs<Trade>> {
///      public:
///       void process(const Trade& trade, std::size_t) override {
///         if (std::exchange(last_, trade.id) != trade.id) submit(trade);
///       }
///      private:
///       std::int64_t last_ = -1;
///     };
///
/// A public `process` is inlined into the loop over a batch. What an operator submits is collected
/// into batches too, which leave when they are full or the hook returns. Order holds on each port.
template <class... Ports, class... Tuples>
class Operator<Inputs<Ports...>, Outputs<Tuples...>> : public detail::Handlers<Ports...> {
 public:
  using InputPorts = Inputs<Ports...>;
  static constexpr std::size_t outputTypeCount = sizeof...(Tuples);
  /// The tuple type of a port. The last type listed stands for every further port.
  template <std::size_t Index>
  using InputTuple =
      typename detail::PortTraits<typename detail::PortType<Index, Ports...>::Type>::Tuple;
  template <std::size_t Index>
  using OutputTuple = typename detail::PortType<Index, Tuples...>::Type;

  Operator() : Operator(OperatorModel{}) {}
  explicit Operator(OperatorModel model)
      : detail::Handlers<Ports...>(std::move(model), sizeof...(Ports),
                                   {&detail::tupleType<Tuples>...}) {}

 protected:
  using OperatorBase::submit;

  /// Sends a copy of the tuple. Throws `UsageError` before the job runs.
  template <std::size_t Index = 0>
  void submit(const OutputTuple<Index>& tuple) {
    put(checked<Index>(), tuple, std::nullopt);
  }
  template <std::size_t Index = 0>
  void submit(OutputTuple<Index>&& tuple) {
    put(checked<Index>(), std::move(tuple), std::nullopt);
  }

  /// To a port chosen at run time. Throws `UsageError` if there is none of that number and type.
  template <class T>
    requires(std::is_same_v<std::decay_t<T>, Tuples> || ...)
  void submit(T&& tuple, std::size_t port) {
    this->checkType(port, detail::tupleType<std::decay_t<T>>);
    put(port, std::forward<T>(tuple), std::nullopt);
  }

  /// Gives the tuple an event time of its own.
  template <std::size_t Index = 0>
  void submitAt(Timestamp time, const OutputTuple<Index>& tuple) {
    put(checked<Index>(), tuple, time);
  }
  template <std::size_t Index = 0>
  void submitAt(Timestamp time, OutputTuple<Index>&& tuple) {
    put(checked<Index>(), std::move(tuple), time);
  }

  /// Passes a whole batch on, with its timeline, without copying it.
  template <std::size_t Index = 0>
  void submit(const Batch<OutputTuple<Index>>& batch) {
    this->submitBatch(checked<Index>(), detail::RawBatch::of(batch));
  }

 private:
  template <std::size_t Index>
  static constexpr std::size_t checked() {
    static_assert(Index < sizeof...(Tuples), "the operator lists no such output");
    return Index;
  }

  template <class T>
  void put(std::size_t port, T&& tuple, std::optional<Timestamp> time) {
    auto& [buffer, limit] = this->ports_[port];
    const std::size_t size = buffer.size;
    if (size >= limit) [[unlikely]] {
      return this->submitSlowly(port, std::addressof(tuple), time);
    }
    buffer.template tuples<std::decay_t<T>>()[size] = std::forward<T>(tuple);
    buffer.times()[size] = time.value_or(this->time_);
    buffer.watermarks()[size] = this->outputWatermark_;
    buffer.size = size + 1;
  }
};

}  // namespace weir
