#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <utility>

#include "weir/operators/any_policy_window.h"
#include "weir/operators/detail/storing_operator.h"
#include "weir/operators/selectors.h"

namespace weir {

/// One input of a `Join`.
template <class T>
struct JoinSide {
  /// A sliding window. One of `Count(0)` holds nothing, so its tuples only look into the other.
  AnyPolicyWindow<T> window;
  /// Tuples meet only if these equal the other side's, which a hash table finds.
  Selectors<T> equality;
  /// Gives each key a window of its own. The other side's tuples meet those of all partitions.
  Selectors<T> partitionBy;
  /// Drops whole partitions. Their tuples that `outer` would have given are counted as "evicted".
  PartitionEviction eviction;
  /// A tuple that leaves the window and has never matched is given too.
  bool outer = false;
  /// What such a tuple of the other side is combined with. Without it, that leaves by its own port.
  std::optional<T> standIn;
};

/// The settings of a `Join` that concern neither side alone.
struct JoinOptions {
  /// Sends a window marker after what one tuple has caused on the first port, if anything.
  bool punctuate = false;
  /// At the end of both streams, gives the tuples of an outer side that have never matched.
  /// Otherwise they are counted as "unflushed".
  bool flushOnFinal = false;
  /// Hears of an exception from combining a tuple that has never matched. If it returns true, that
  /// tuple is dropped and the join goes on.
  std::function<bool(const std::exception&)> survives;
};

namespace detail {

/// Chains the tuples of one side that have the same equality key, oldest first.
struct JoinLink {
  static constexpr std::size_t none = SIZE_MAX;
  std::size_t previous = none, next = none;
  bool matched = false;
};

struct UntypedJoinSide {
  /// The first of `tuples` in the chain from `slot` that matches the other side's `tuple`, or none.
  using Scan = std::function<std::size_t(const void* tuple, const void* tuples,
                                         const JoinLink* links, std::size_t slot)>;

  const StoredType& type;
  const WindowShape& window;
  const TupleKey &equality, &partitionBy;
  const PartitionEviction& eviction;
  bool outer;
  /// Its tuples that never match leave by the first port.
  bool combinesUnmatched;
  Scan scan;
};

OperatorModel joinModel(bool punctuate, const WindowShape& left, const WindowShape& right);
std::unique_ptr<StoringCore> makeJoin(StoringHost& host, const UntypedJoinSide& left,
                                      const UntypedJoinSide& right, const JoinOptions& options);

struct MatchAll {
  bool operator()(const auto& /*left*/, const auto& /*right*/) const { return true; }
};

}  // namespace detail

/// Each tuple meets those in the other side's window, in order of their arrival, and then enters
/// its own. For each pair for which `match(left, right)` is true, `combine(out, left, right)` fills
/// in a result, which has the event time of the tuple in hand. The second and third ports are for
/// the left and right tuples that an outer join does not combine.
template <class Left, class Right, class Out>
// Taking one side in batches gives it a handler of its own, even if the types are the same.
class Join final
    : public detail::StoringOperator<Inputs<Batch<Left>, Right>, Outputs<Out, Left, Right>> {
 public:
  using Combine = std::function<void(Out& out, const Left& left, const Right& right)>;

  template <class Match = detail::MatchAll>
  Join(const JoinSide<Left>& left, const JoinSide<Right>& right, Combine combine,
       const JoinOptions& options = {}, const Match& match = {})
      : Join::StoringOperator(detail::joinModel(options.punctuate, left.window, right.window)),
        combine_(std::move(combine)),
        leftStandIn_(left.standIn),
        rightStandIn_(right.standIn) {
    const auto turned = [match](const Right& b, const Left& a) { return match(a, b); };
    this->start(detail::makeJoin(*this, untyped(left, right, match), untyped(right, left, turned),
                                 options));
  }

  using Join::StoringOperator::process;
  void process(const Batch<Left>& batch, std::size_t port) override {
    for (std::size_t i = 0; i < batch.size(); ++i) {
      this->insert(std::addressof(this->select(batch, i)), port);
    }
  }
  void process(const Right& tuple, std::size_t port) override {
    this->insert(std::addressof(tuple), port);
  }

 private:
  template <class Own, class Other>
  static detail::UntypedJoinSide untyped(const JoinSide<Own>& side, const JoinSide<Other>& other,
                                         const auto& match) {
    const auto scan = [match](const void* tuple, const void* tuples, const detail::JoinLink* links,
                              std::size_t slot) {
      while (slot != detail::JoinLink::none &&
             !match(static_cast<const Own*>(tuples)[slot], *static_cast<const Other*>(tuple))) {
        slot = links[slot].next;
      }
      return slot;
    };
    return {detail::storedType<Own>,   side.window,   side.equality,
            side.partitionBy,          side.eviction, side.outer,
            other.standIn.has_value(), scan};
  }

  void emit(const void* first, const void* second, Timestamp time) override {
    const auto* left = static_cast<const Left*>(first);
    const auto* right = static_cast<const Right*>(second);
    if (right == nullptr && !rightStandIn_) return this->template submitAt<1>(time, *left);
    if (left == nullptr && !leftStandIn_) return this->template submitAt<2>(time, *right);
    Out out{};
    combine_(out, left != nullptr ? *left : *leftStandIn_,
             right != nullptr ? *right : *rightStandIn_);
    this->submitAt(time, std::move(out));
  }

  Combine combine_;
  std::optional<Left> leftStandIn_;
  std::optional<Right> rightStandIn_;
};

}  // namespace weir
