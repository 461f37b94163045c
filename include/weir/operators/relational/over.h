#pragma once

// For each row, aggregates of the rows of its key that lead up to it.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>

#include "weir/operators/detail/divided.h"
#include "weir/operators/keyed_operator.h"
#include "weir/window/detail/key_of.h"
#include "weir/window/detail/two_stacks.h"
#include "weir/window/policy/detail/queue.h"

namespace weir {

/// The rows that a row's aggregates take in. It is `Bounded` if rows ever leave it.
template <bool Bounded>
struct Frame {
  /// One of these is set if it is bounded.
  std::optional<std::int64_t> rows;
  std::optional<Duration> interval;
  /// Rows of the same event time that arrive later count too.
  bool includesTies = false;
};

/// The row itself and those before it, up to `count` in all.
Frame<true> lastRows(std::int64_t count);
/// The rows from `interval` before the row's event time up to that time. Both ends count.
Frame<true> lastInterval(Duration interval);
/// The row itself and all before it.
inline Frame<false> allRows() { return {}; }
/// All rows up to the row's event time.
inline Frame<false> allTime() { return {.includesTies = true}; }

/// A row, and the result of an aggregate over its frame or a `std::tuple` of several.
template <class Row, class Value>
struct OverResult {
  Row row{};
  Value value{};

  bool operator==(const OverResult&) const = default;
  friend WEIR_FIELDS(OverResult, row, value);
};

namespace detail {

/// What `selector` picks from an earlier row. It takes an aggregate's place, but has no state.
template <class T, class Selector>
struct BoundLag : Elsewhere {
  using Value = std::optional<Present<Selected<Selector, T>>>;
  Selector selector;
  std::size_t distance = 1;
  std::string name;

  static Value result(const State& state);
  Value of(const T* earlier) const {
    return earlier != nullptr ? Value(std::invoke(selector, *earlier)) : std::nullopt;
  }
};

template <class Selector>
struct UnboundLag {
  Selector selector;
  std::size_t distance;
  std::string name;

  /// Names the result's column.
  UnboundLag as(std::string column) const { return {selector, distance, std::move(column)}; }

  template <class T>
  BoundLag<T, Selector> bindLag() const {
    return {{}, selector, distance, columnName<T>(name, "lag", selector)};
  }
};

template <class T, class Part>
auto bindOverPart(const Part& part) {
  if constexpr (isInstance<Part, UnboundLag>) {
    return part.template bindLag<T>();
  } else {
    return bindAggregate<T>(part);
  }
}

struct FrameRow {
  /// Its number, or its time if the frame is an interval.
  std::int64_t position = 0;
  PackedRow<0> row;
};
WEIR_FIELDS(FrameRow, position, row);

/// What a key has beside the states of its aggregates.
struct FrameRows {
  /// The latest, as far as any is needed again.
  policy::Queue<FrameRow> rows;
  /// So many of those wait for ties, and so many are yet to be retracted.
  std::uint64_t waiting = 0, inFrame = 0;
  std::int64_t count = 0;
};
WEIR_FIELDS(FrameRows, rows, waiting, inFrame, count);

/// A key's aggregates without types. `state` is the key's.
class FrameAggregates {
 public:
  virtual ~FrameAggregates() = default;

  virtual FrameRows& rowsOf(void* state) const = 0;
  virtual void add(void* state, const void* tuple, std::int64_t position,
                   Arrival arrival) const = 0;
  /// Rows leave some aggregates one by one, and the others by position.
  virtual void retract(void* state, const void* tuple) const = 0;
  virtual void dropBefore(void* state, std::int64_t position) const = 0;
  /// The row has `before` of the key's `rows` ahead of it.
  virtual void makeResult(void* result, const void* tuple, std::size_t before,
                          KeyContext& key) const = 0;

  bool retracts = false;
  std::size_t lagMax = 0;

 protected:
  /// Null if there is no such row.
  const void* earlier(KeyContext& key, std::size_t before, std::size_t distance) const;
};

KeyedDefinition defineOver(std::shared_ptr<const FrameAggregates> aggregates, KeySelector keys,
                           StateType state, const Frame<true>& frame, const ProcessOptions& options,
                           const std::string& description);

/// `Direct` follows each row, and `Stacked` is kept in two stacks.
template <class In, class Result, bool Bounded, class Make, class Direct, class Stacked, class Lags>
class TypedFrameAggregates final : public FrameAggregates {
 public:
  struct State {
    FrameRows frame;
    typename Direct::State folded{};
    std::conditional_t<hasAny<Stacked>, TwoStacks<std::int64_t, Stacked>, NoKey> stacks;
    friend WEIR_FIELDS(State, frame, folded, stacks);
  };

  TypedFrameAggregates(Make make, Direct direct, Stacked stacked, Lags lags)
      : make_(std::move(make)),
        direct_(std::move(direct)),
        stacked_(std::move(stacked)),
        lags_(std::move(lags)) {
    retracts = Bounded && hasAny<Direct>;
    const auto note = [this]([[maybe_unused]] const auto& lag) {
      if constexpr (!IsElsewhere<decltype(lag)>) lagMax = std::max(lagMax, lag.distance);
    };
    std::apply([&](const auto&... each) { (note(each), ...); }, lags_);
  }

 private:
  FrameRows& rowsOf(void* state) const override { return static_cast<State*>(state)->frame; }

  void add(void* raw, const void* tuple, [[maybe_unused]] std::int64_t position,
           Arrival arrival) const override {
    State& state = *static_cast<State*>(raw);
    direct_.add(state.folded, rowAt<In>(tuple), arrival);
    if constexpr (hasAny<Stacked>) {
      typename Stacked::State own{};
      stacked_.add(own, rowAt<In>(tuple), arrival);
      state.stacks.insert(stacked_, position, std::move(own));
    }
  }

  void retract([[maybe_unused]] void* state, [[maybe_unused]] const void* tuple) const override {
    if constexpr (Bounded)
      retractFrom(direct_, static_cast<State*>(state)->folded, rowAt<In>(tuple));
  }

  void dropBefore([[maybe_unused]] void* state,
                  [[maybe_unused]] std::int64_t position) const override {
    if constexpr (hasAny<Stacked>)
      static_cast<State*>(state)->stacks.dropBefore(stacked_, position);
  }

  void makeResult(void* result, const void* tuple, std::size_t before,
                  KeyContext& key) const override {
    auto& state = key.state<State>();
    typename Stacked::State total{};
    if constexpr (hasAny<Stacked>) total = state.stacks.total(stacked_);
    auto value = resultsOf<std::tuple_size_v<Lags>>([&](auto i) {
      if constexpr (!IsElsewhere<decltype(get<i>(lags_))>) {
        const auto& lag = get<i>(lags_);
        return lag.of(static_cast<const In*>(earlier(key, before, lag.distance)));
      } else if constexpr (IsElsewhere<decltype(get<i>(direct_.parts))>) {
        return get<i>(stacked_.parts).result(get<i>(total));
      } else {
        return get<i>(direct_.parts).result(get<i>(state.folded));
      }
    });
    rowAt<Result>(result) = make_(rowAt<In>(tuple), value);
  }

  Make make_;
  Direct direct_;
  Stacked stacked_;
  Lags lags_;
};

/// In a bounded frame, only what two stacks would make slow or cannot hold.
template <class In, bool Bounded, class Part>
auto framePartOf(const Part& part) {
  if constexpr (isInstance<Part, BoundLag>) {
    return Elsewhere();
  } else if constexpr (!Bounded) {
    return running(part);
  } else {
    constexpr bool retracts = Retracts<decltype(retracting(part)), In>;
    static_assert(retracts || Mergeable<Part>, "an aggregate over a frame needs merge or retract");
    return keptIf < retracts && (Grows<Part> || !Mergeable<Part>) > (retracting(part));
  }
}

template <class In, bool Bounded, class Part>
auto stackedPartOf(const Part& part) {
  return keptIf < !isInstance<Part, BoundLag> &&
         IsElsewhere < decltype(framePartOf<In, Bounded>(part)) >> (part);
}

}  // namespace detail

/// For `over`: what `selector` picks from the row `distance` before each row of a key, whatever the
/// frame. It is missing if there is no such row.
template <class Selector = std::identity>
detail::UnboundLag<Selector> lag(Selector selector = {}, std::size_t distance = 1) {
  if (distance == 0) throw UsageError("a lag must go back by 1 row at least");
  return {std::move(selector), distance};
}

/// Defines a `KeyedOperator<Inputs<In>, Outputs<Result>>`. `parts` are aggregates and lags that are
/// bound to `In`. `make(row, value)` returns a result, and may move from the value.
template <class In, class Result, bool Bounded, class KeyOf, class... Parts>
KeyedDefinition overOf(const std::string& description, const Frame<Bounded>& frame,
                       const ProcessOptions& options, KeyOf keyOf, auto make,
                       const Parts&... parts) {
  using namespace detail;
  using Direct = AllOf<decltype(framePartOf<In, Bounded>(parts))...>;
  using Stacked = AllOf<decltype(stackedPartOf<In, Bounded>(parts))...>;
  using Lags = std::tuple<decltype(keptIf<isInstance<Parts, BoundLag>>(parts))...>;
  using Typed = TypedFrameAggregates<In, Result, Bounded, decltype(make), Direct, Stacked, Lags>;
  return defineOver(
      std::make_shared<const Typed>(std::move(make), Direct{{framePartOf<In, Bounded>(parts)...}},
                                    Stacked{{stackedPartOf<In, Bounded>(parts)...}},
                                    Lags(keptIf<isInstance<Parts, BoundLag>>(parts)...)),
      selectKeys<KeyFrom<KeyOf, In>, In>(std::tuple(std::move(keyOf))),
      StateType::of(typename Typed::State(), rowTypes<In>),
      {frame.rows, frame.interval, frame.includesTies}, options, description);
}

}  // namespace weir
