#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "runtime/order/merge_order.h"
#include "runtime/order/order_plan.h"
#include "runtime/order/waiting_input.h"

namespace weir::detail {

/// Gives an operator the tuples of its streams in an order that does not depend on timing: always
/// from the stream with the least turn, and then the first. It is used on the operator's lane.
class OrderedInputs {
 public:
  OrderedInputs(Node& node, OrderPlan plan);

  void receive(const Edge& edge, const RawBatch& batch);
  void receive(const Edge& edge, Punctuation punctuation);

  /// How many tuples wait, and the stream that they wait for.
  std::size_t size() const;
  const Edge* awaited() const;
  bool empty() const;
  /// Whether every stream with event time has fallen silent or ended, with nothing left to wait.
  bool allIdle() const;

  /// Before a cut. Tuples that cannot be saved go on out of turn.
  void drain();
  std::string save();
  /// Whether `save` has written these.
  static bool isSaved(const std::string& bytes);
  /// `order` is null for an operator that no longer has any.
  static void load(OrderedInputs* order, const std::string& bytes);
  void clear();

 private:
  struct Input : OrderPlan::Stream {
    WaitingInput waiting;
    bool hasFinalMarker = false;

    /// Whether it has nothing, and others may go on without it.
    bool standsAside() const;
    std::string name() const;
  };
  using Turn = std::pair<std::uint32_t, Timestamp>;

  static Turn nextTurnOf(Input& input) {
    return {input.tier, input.yields && input.waiting.empty() ? maxTime : input.waiting.nextTurn()};
  }

  /// Hands on all whose turn has come. With `outOfTurn`, no stream is waited for.
  void release(bool outOfTurn = false);
  /// Up to a batch, or the next marker. False if there is nothing more.
  bool releaseSome(bool outOfTurn);
  void takeRuns(Timestamp limit);
  void deliverRuns();
  void deliverMarker(Input& input, Timestamp limit);
  Timestamp watermark();
  /// Whether the awaited stream is live and quiet, and a port `mayRunAhead`.
  bool isTimeToRunAhead() const;
  /// At such a time, its last tuple does not wait for the next to tell its turn.
  bool settlesAwaited();
  void runAhead();
  bool mayRunAhead(const Input& input) const;
  Timestamp watermarkAhead();
  void pauseThoseAhead();

  Node& node_;
  std::vector<Input> inputs_;
  bool mayPause_;

  MergeOrder<Turn> order_;
  std::vector<PortRun> runs_;
  /// By port, for runs that are too short to be worth a call each.
  std::vector<TupleBuffer> joined_;
  std::optional<std::size_t> awaited_;
  /// Of the last request to pause: the awaited input, and then those that are ahead.
  std::vector<std::size_t> pausing_;
};

}  // namespace weir::detail
