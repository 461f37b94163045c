#pragma once

// Aggregates of all the rows that each key has had, or that changes have left it.

#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <utility>

#include "weir/operators/detail/divided.h"
#include "weir/operators/detail/row_tree.h"
#include "weir/operators/keyed_operator.h"
#include "weir/window/detail/key_of.h"

namespace weir {

/// What running aggregates have to say about one key.
template <class Key, class Value>
struct GroupResult {
  /// `NoKey` on a stream without one.
  [[no_unique_address]] Key key{};
  /// The aggregate's result, or a `std::tuple` of several.
  Value value{};

  bool operator==(const GroupResult&) const = default;
  friend WEIR_FIELDS(GroupResult, key, value);
};

namespace detail {

/// What a key has beside the states of its aggregates.
struct GroupRows {
  /// Empty unless the input changes.
  RowTree rows;
  std::optional<PackedRow<1>> shown;
  bool isStale = false;
};
WEIR_FIELDS(GroupRows, rows, shown, isStale);

/// A key's aggregates without types. `state` is the key's.
class GroupAggregates : public Refolding {
 public:
  virtual GroupRows& rowsOf(void* state) const = 0;
  virtual void add(void* state, const void* tuple, Arrival arrival) const = 0;
  virtual void retract(void* state, const void* tuple) const = 0;
  virtual void makeResult(void* result, KeyContext& key) const = 0;
};

struct GroupOptions {
  bool inputChanges = false, hasKey = true;
  std::optional<Duration> expiry;
  std::string description;
};

KeyedDefinition defineRunningAggregate(std::shared_ptr<const GroupAggregates> aggregates,
                                       KeySelector keys, StateType state,
                                       const GroupOptions& options);

/// `Direct` follows each tuple, and `Refolded` is worked out from the rows.
template <class In, class Result, class Key, class Make, class Direct, class Refolded>
class TypedGroupAggregates final : public GroupAggregates {
 public:
  using Partials = typename Refolded::State;
  struct State {
    GroupRows group;
    typename Direct::State folded{};
    friend WEIR_FIELDS(State, group, folded);
  };

  TypedGroupAggregates(Make make, Direct direct, Refolded refolded, bool isOrderFree)
      : make_(std::move(make)), direct_(std::move(direct)), refolded_(std::move(refolded)) {
    merges = Mergeable<Refolded>;
    ignoresOrder = isOrderFree;
  }

 private:
  static constexpr std::size_t parts = std::tuple_size_v<Partials>;

  GroupRows& rowsOf(void* state) const override { return static_cast<State*>(state)->group; }

  void add(void* state, const void* tuple, Arrival arrival) const override {
    direct_.add(static_cast<State*>(state)->folded, rowAt<In>(tuple), arrival);
  }

  void retract([[maybe_unused]] void* state, [[maybe_unused]] const void* tuple) const override {
    if constexpr (Changing<In>)
      retractFrom(direct_, static_cast<State*>(state)->folded, rowAt<In>(tuple));
  }

  void makeResult(void* result, KeyContext& context) const override {
    auto& state = context.state<State>();
    Partials total{};
    if constexpr (hasAny<Refolded>) state.group.rows.fold(*this, context.rows(), &total);
    auto value = resultsOf<parts>([&](auto i) {
      if constexpr (IsElsewhere<decltype(get<i>(direct_.parts))>) {
        return get<i>(refolded_.parts).result(get<i>(total));
      } else {
        return get<i>(direct_.parts).result(get<i>(state.folded));
      }
    });
    Key key{};
    context.rows().read(context.keyBytes(), key);
    rowAt<Result>(result) = make_(key, value);
  }

  Partial newPartial() const override {
    return {new Partials(), [](void* partial) { delete static_cast<Partials*>(partial); }};
  }
  void clearPartial(void* partial) const override { *static_cast<Partials*>(partial) = Partials(); }
  void addToPartial(void* partial, const void* tuple, Arrival arrival) const override {
    refolded_.add(*static_cast<Partials*>(partial), rowAt<In>(tuple), arrival);
  }
  void mergePartial([[maybe_unused]] void* partial,
                    [[maybe_unused]] const void* other) const override {
    if constexpr (Mergeable<Refolded>)
      refolded_.merge(*static_cast<Partials*>(partial), *static_cast<const Partials*>(other));
  }

  Make make_;
  Direct direct_;
  Refolded refolded_;
};

/// If rows are ever taken back, a part that can do that, if any can.
template <class In, class Part>
auto directPartOf(const Part& part) {
  if constexpr (Changing<In>) {
    return keptIf<Retracts<decltype(retracting(part)), RowOf<In>>>(retracting(part));
  } else {
    return running(part);
  }
}

}  // namespace detail

/// Defines a `KeyedOperator<Inputs<In>, Outputs<Result>>` whose results change. `keyOf` takes a
/// tuple. `parts` are aggregates that are bound to its row, and may be empty if there is no key.
/// `make(key, value)` returns a result's row, and may move from both.
template <class In, class Result, class KeyOf, class... Parts>
KeyedDefinition runningAggregateOf(std::string description, std::optional<Duration> expiry,
                                   KeyOf keyOf, auto make, const Parts&... parts) {
  using namespace detail;
  using Key = KeyFrom<KeyOf, In>;
  using Direct = AllOf<decltype(directPartOf<In>(parts))...>;
  using Refolded =
      AllOf<decltype(keptIf<IsElsewhere<decltype(directPartOf<In>(parts))>>(parts))...>;
  using Typed = TypedGroupAggregates<In, Result, Key, decltype(make), Direct, Refolded>;
  static_assert(
      Checkpointable<typename Direct::State>,
      "a running aggregate's State must be one that can be saved: give it a WEIR_FIELDS list");
  return defineRunningAggregate(
      std::make_shared<const Typed>(
          std::move(make), Direct{{directPartOf<In>(parts)...}},
          Refolded{{keptIf<IsElsewhere<decltype(directPartOf<In>(parts))>>(parts)...}},
          (IgnoresOrder<Parts, RowOf<In>> && ...)),
      selectKeys<Key, In>(std::tuple(std::move(keyOf))),
      StateType::of(typename Typed::State(),
                    rowTypes<std::conditional_t<Changing<In>, In, NoKey>, Result>),
      {Changing<In>, !std::is_same_v<Key, NoKey>, expiry, std::move(description)});
}

}  // namespace weir
