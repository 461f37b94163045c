#pragma once

// A host program's tuples and functions without their types.

#include <cstddef>
#include <functional>
#include <string>
#include <tuple>
#include <type_traits>

#include "weir/core/key.h"
#include "weir/io/schema.h"
#include "weir/runtime/detail/tuple_buffer.h"
#include "weir/window/aggregate.h"

namespace weir::detail {

struct HostRows {
  const TupleType* type;
  /// Of the row, which lies `offset` bytes into a tuple.
  const Schema* schema;
  std::size_t offset;
};

template <class T>
HostRows hostRowsOf() {
  const T tuple{};
  return {&tupleType<T>, &schemaOf<RowOf<T>>(),
          static_cast<std::size_t>(reinterpret_cast<const char*>(&rowOf(tuple)) -
                                   reinterpret_cast<const char*>(&tuple))};
}

/// Fills in an object of the schema that goes with it, or returns false. The second reads one.
using FillObject = std::function<bool(void* object)>;
using ReadObject = std::function<void(const void* object)>;

struct HostFunction {
  /// The first is of a `std::tuple`.
  const Schema *parameters, *result;
  std::function<void(const FillObject& arguments, const ReadObject& result)> call;
};

template <class Result, class... Parameters>
HostFunction hostFunctionOf(std::function<Result(Parameters...)> function) {
  using Arguments = std::tuple<Stored<Parameters>...>;
  return {&schemaOf<Arguments>(), &schemaOf<Stored<Result>>(),
          [function = std::move(function)](const FillObject& fill, const ReadObject& read) {
            Arguments arguments;
            if (!fill(&arguments)) return;
            const Stored<Result> result(std::apply(function, arguments));
            read(&result);
          }};
}

/// Its state is saved bytes, which are empty at first.
struct HostAggregate {
  const Schema *parameter, *result;
  std::function<void(std::string& state, const FillObject& value, Arrival arrival)> add;
  std::function<void(std::string& state, const std::string& other)> merge;
  std::function<void(const std::string& state, const ReadObject& result)> finish;
  /// Of its state, as a checkpoint names it.
  std::string stateType;
};

template <class T, class A>
HostAggregate hostAggregateOf(A aggregate) {
  using State = typename A::State;
  static_assert(Aggregate<A, T> && Mergeable<A> && Checkpointable<State>,
                "an aggregate for SQL needs add(State&, const T&), merge and result, and a State "
                "with a WEIR_FIELDS list");
  static constexpr auto load = [](const std::string& bytes) {
    State state{};
    Checkpoint scratch;
    if (!bytes.empty()) Bare::read(scratch, bytes, state);
    return state;
  };
  static constexpr auto update = [](std::string& bytes, const auto& change) {
    State state = load(bytes);
    change(state);
    Checkpoint scratch;
    bytes = Bare::write(scratch, state);
  };
  return {&schemaOf<T>(),
          &schemaOf<ResultOf<A>>(),
          [aggregate](std::string& bytes, const FillObject& fill, Arrival arrival) {
            if (T value{}; fill(&value))
              update(bytes, [&](State& state) { addTo(aggregate, state, value, arrival); });
          },
          [aggregate](std::string& bytes, const std::string& other) {
            update(bytes, [&](State& state) { aggregate.merge(state, load(other)); });
          },
          [aggregate](const std::string& bytes, const ReadObject& read) {
            State state = load(bytes);
            const ResultOf<A> result = aggregate.result(state);
            read(&result);
          },
          describeSaved<State>()};
}

}  // namespace weir::detail
