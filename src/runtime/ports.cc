#include "runtime/ports.h"

#include <utility>

#include "runtime/lane.h"
#include "runtime/node.h"
#include "runtime/region/member.h"

namespace weir::detail {
namespace {

Mailbox::WhenFull whenFull(const Edge& edge) {
  return edge.back ? Mailbox::WhenFull::Overfill : edge.to->lane->whenFull();
}

}  // namespace

const Output& Edge::source() const { return from->outputs[output]; }

void Edge::send(const RawBatch& batch, bool exclusive) {
  if (!queued) return receive(batch, exclusive);
  if (queueSize > 0) inQueue += batch.size;
  // A queue of the operator's own size is the operator's to keep short.
  to->lane->mailbox().post(*this, *to->inputs[input].type, batch,
                           queueSize > 0 ? Mailbox::WhenFull::Overfill : whenFull(*this));
}

void Edge::send(Punctuation punctuation) {
  // A reset may yet undo it. `Member::publish` passes it on once it is in a durable cut.
  if (!leavesRegion || punctuation != Punctuation::FinalMarker) pass(punctuation);
}

void Edge::send(const CheckpointBarrier& sent) {
  if (!queued) return to->member->receive(*this, sent);
  to->lane->mailbox().post([this, sent] { to->member->receive(*this, sent); });
}

void Edge::pass(Punctuation punctuation) {
  if (!queued) return receive(punctuation);
  to->lane->mailbox().post(*this, punctuation, whenFull(*this));
}

void Edge::receive(const RawBatch& batch, bool exclusive) {
  inParts(batch, *to->inputs[input].type, to->stepwise() ? 1 : SIZE_MAX, [&](const RawBatch& part) {
    if (to->member == nullptr || to->member->admit(*this, part))
      to->receive(*this, part, exclusive);
  });
  if (queueSize > 0 && inQueue.fetch_sub(batch.size) >= queueSize) from->backpressure.noteRoom();
}

void Edge::receive(Punctuation punctuation) {
  if (to->member == nullptr || to->member->admit(*this, punctuation))
    to->receive(*this, punctuation);
}

std::size_t Output::room() const {
  std::size_t least = SIZE_MAX;
  for (const auto& edge : edges) {
    const std::size_t size = edge->queueSize;
    if (size > 0) least = std::min(least, size - std::min(size, edge->inQueue.load()));
  }
  for (const Room* each : rooms) least = std::min(least, each->tuples.load());
  return least;
}

void Output::receive(const RawBatch& batch, bool exclusive) {
  if (closed) return;
  RawBatch whole = batch;
  const Timestamp before = watermark;
  if (timed) {
    whole.timeline.floor = std::max(whole.timeline.floor, before);
    whole.timeline.after = std::max(whole.timeline.after, whole.timeline.floor);
  } else {
    whole.timeline = {};
  }
  if (whole.size == 0 && whole.timeline.after == before) return;
  watermark.store(whole.timeline.after, std::memory_order_relaxed);
  idle.store(false, std::memory_order_relaxed);
  tuples.add(static_cast<std::int64_t>(whole.size));

  inParts(whole, *type, batchSizeMax, [&](const RawBatch& part) {
    for (const auto& edge : edges) edge->send(part, exclusive && edge == edges.back());
  });
}

void Output::receive(Punctuation punctuation) {
  if (closed || (punctuation == idleMark && idle.exchange(true))) return;
  if (punctuation == caughtUpMark && std::exchange(caughtUp, true)) return;
  if (punctuation != idleMark && punctuation != caughtUpMark) markers.add();
  closed = punctuation == Punctuation::FinalMarker;
  for (const auto& edge : edges) edge->send(punctuation);
}

}  // namespace weir::detail
