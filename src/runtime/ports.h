#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "runtime/receiver.h"
#include "runtime/time/stamper.h"
#include "weir/runtime/detail/dispatch.h"

namespace weir::detail {

/// Whether the change at `index` belongs with the one before it.
inline bool isWithinUpdate(const RawBatch& batch, const TupleType& type, std::size_t index) {
  const char* const tuple = static_cast<const char*>(batch.tuples) + index * type.size;
  return type.kindOf(tuple - type.size) == ChangeKind::Retract ||
         type.kindOf(tuple) == ChangeKind::Update;
}

/// Calls `take(part)` for each run of up to `size` tuples, or once for an empty batch.
void inParts(const RawBatch& batch, const TupleType& type, std::size_t size, const auto& take) {
  if (batch.size <= size) return take(batch);
  for (std::size_t begin = 0, end = 0; begin < batch.size; begin = end) {
    end = std::min(begin + size, batch.size);
    while (end < batch.size && type.changes() && isWithinUpdate(batch, type, end)) ++end;
    take(batch.slice(type, begin, end));
  }
}

class Lane;
struct CheckpointBarrier;
struct Output;

/// Says that a stream is idle. It travels as a marker does, but no operator sees it.
inline constexpr auto idleMark = static_cast<Punctuation>(2);
/// Likewise, says once that its sources have sent all that they had when the job started.
inline constexpr auto caughtUpMark = static_cast<Punctuation>(3);

/// A stream from an output port to an input port.
struct Edge final : Receiver {
  Edge(Node& producer, std::size_t outputIndex, Node& consumer, std::size_t inputIndex)
      : from(&producer), to(&consumer), output(outputIndex), input(inputIndex) {}

  /// From the producer's side: calls `receive`, or has the consumer's lane call it.
  void send(const RawBatch& batch, bool exclusive);
  void send(Punctuation punctuation);
  void send(const CheckpointBarrier& sent);
  /// Unlike `send`, lets a final marker leave a region.
  void pass(Punctuation punctuation);

  void receive(const RawBatch& batch, bool exclusive) override;
  void receive(Punctuation punctuation) override;

  const Output& source() const;

  Node* from;
  Node* to;
  std::size_t output, input;
  /// It closes a loop. Such an edge is queued without bound, or the loop could wait for itself.
  bool back = false;
  bool queued = false;
  /// If its output has a `queueSize`: that, and how many tuples are on their way.
  std::size_t queueSize = 0;
  std::atomic<std::size_t> inQueue = 0;
  /// Set if the stream has a say in the consumer's watermark.
  std::optional<std::size_t> valveInput;
  /// Set if the consumer's `OrderedInputs` takes the stream.
  std::optional<std::size_t> orderedInput;
  /// It lies within one region, or leads out of one.
  bool consistent = false, leavesRegion = false;

  // The consumer's side.
  /// Its final marker has come, and the operator has had it.
  bool finalArrived = false, ended = false;
  bool idle = false, caughtUp = false;
  /// The last barrier that has come, and how many items a `HeldInput` has from it.
  std::int64_t barrier = 0;
  std::size_t held = 0;
};

/// How many more tuples an input that pushes back wants.
struct Room {
  std::atomic<std::size_t> tuples = SIZE_MAX;
  /// The operators upstream that heed it.
  std::vector<Node*> feeders;
  /// It may stay full until another input of its operator has had more.
  bool awaitsOtherInput = false;
};

struct Input {
  const TupleType* type;
  Dispatch::Deliver deliver;
  std::vector<Edge*> edges;
  bool timed = false;
  std::unique_ptr<Counter> tuples = std::make_unique<Counter>();
  std::unique_ptr<Counter> markers = std::make_unique<Counter>();
  /// Null unless it pushes back.
  std::unique_ptr<Room> room;

  bool closed() const {
    return std::all_of(edges.begin(), edges.end(), [](const Edge* edge) { return edge->ended; });
  }
};

/// Hands what an operator submits on one port to each of its consumers.
struct Output final : Receiver {
  explicit Output(const TupleType& tupleType) : type(&tupleType) {}

  void receive(const RawBatch& batch, bool exclusive) override;
  void receive(Punctuation punctuation) override;

  /// The least that its queue and `rooms` have. From any thread.
  std::size_t room() const;

  const TupleType* type;
  std::vector<std::unique_ptr<Edge>> edges;
  /// Those downstream that it heeds.
  std::vector<const Room*> rooms;
  bool timed = false;
  /// Set if its operator is a stage that assigns event time. Each batch passes it on its way here.
  std::unique_ptr<Stamper> stamper;
  /// Larger batches are cut up.
  std::size_t batchSizeMax = 0;
  Counter tuples, markers;

  /// The final marker has been submitted. It may still be in a queue on its way here.
  std::atomic<bool> finalSubmitted = false;
  bool closed = false, caughtUp = false;
  /// Atomic so that a source's lane can watch it.
  std::atomic<Timestamp> watermark = minTime;
  std::atomic<bool> idle = false;
};

}  // namespace weir::detail
