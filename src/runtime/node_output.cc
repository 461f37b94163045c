// The way out of a node: what its operator submits.

#include "runtime/execution.h"
#include "runtime/lane.h"
#include "runtime/node.h"
#include "runtime/region/member.h"

namespace weir::detail {

/// False if the output is to be dropped. A thread that Weir started is unwound instead.
bool Node::maySubmit() const {
  if (execution_->stopping()) {
    if (closing_ && lane->isCurrent()) {
      throw UsageError("close cannot submit: do that in the handler of the final marker");
    }
    if (!execution_->ownsThisThread()) return false;
    throw Stopped{};
  }
  if (!submitsFromThreads_ && !lane->isCurrent()) {
    throw UsageError(
        "submit was called on a thread that does not own the operator: start the thread with "
        "createThreads, or declare Submitters::AnyThread in the operator's model");
  }
  if (member == nullptr) return true;
  if (finalsSubmitted_ < outputs.size()) member->noteChanged();
  return member->maySubmit();
}

/// A region holds back an operator's threads by their permits. Those of one with no state need not
/// know of that, and hold no lock that a checkpoint would want.
ConsistentRegionContext* Node::implicitPermit() const { return stateless_ ? member : nullptr; }

void Node::submit(std::size_t port, const void* tuple, std::optional<Timestamp> time) {
  if (!maySubmit() || outputs[port].finalSubmitted) return;
  if (submitsFromThreads_) {
    if (!outputs[port].timed) return post(port, {tuple, 1});
    if (!time) throw UsageError("an operator with threads gives each tuple its time, by submitAt");
    return post(port, {tuple, 1, {&*time, &minTime}});
  }
  if (outputs[port].timed && !time && op_->timeUnknown_) {
    throw UsageError(
        "a tuple submitted for a batch has no event time: take each input with select(batch, i)");
  }
  auto& [buffer, limit] = op_->ports_[port];
  const Timestamp stamp = time.value_or(op_->time_);
  const std::size_t most = batchSize();
  if (buffer.size == buffer.capacity()) buffer.reserve(std::min<std::size_t>(most, 1024));
  buffer.append({tuple, 1, {&stamp, &op_->outputWatermark_}});
  limit = std::min(most - 1, buffer.capacity());
  if (buffer.size == most) flush(port);
}

void Node::submit(std::size_t port, const RawBatch& batch) {
  if (!maySubmit() || outputs[port].finalSubmitted) return;
  Output& output = outputs[port];
  if (output.timed && batch.timeline.times == nullptr && batch.size > 0) {
    for (std::size_t i = 0; i < batch.size; ++i) {
      submit(port, batch.slice(*output.type, i, i + 1).tuples, std::nullopt);
    }
  } else if (submitsFromThreads_) {
    // In parts, so that the queue's bound holds.
    inParts(batch, *output.type, execution_->batchSize(),
            [&](const RawBatch& part) { post(port, part); });
  } else {
    flush(port);
    RawBatch stamped = batch;
    if (output.stamper) output.stamper->correct(stamped);
    output.receive(stamped, false);
  }
}

void Node::submit(std::size_t port, Punctuation punctuation) {
  if (!maySubmit()) return;
  const bool final = punctuation == Punctuation::FinalMarker;
  // A thread or host that leaves its loop because of a stop has not come to the end of its stream.
  if (final && isSource() && execution_->stopAsked() && !lane->isCurrent()) return;
  const ConsistentRegionPermit permit(submitsFromThreads_ ? implicitPermit() : nullptr);
  Output& output = outputs[port];
  if (final ? output.finalSubmitted.exchange(true) : output.finalSubmitted.load()) return;
  if (submitsFromThreads_) {
    outputLane->mailbox().post(output, punctuation, whenFull());
  } else {
    flush(port);
    output.receive(punctuation);
  }
  if (final) noteFinalSubmitted();
}

void Node::noteFinalSubmitted() {
  if (++finalsSubmitted_ < outputs.size()) return;
  // The lane looks at the operator's timer again.
  lane->mailbox().wake();
  if (model().submitters == Submitters::AnyThread) execution_->end();
}

void Node::submitWatermark(Timestamp watermark) {
  if (!maySubmit()) return;
  // The final marker alone ends a stream's time.
  watermark = std::min(watermark, maxTime - tick);
  if (!submitsFromThreads_) {
    op_->outputWatermark_ = std::max(op_->outputWatermark_, watermark);
    return;
  }
  for (std::size_t port = 0; port < outputs.size(); ++port) {
    if (outputs[port].timed) post(port, {.timeline = {.after = watermark}});
  }
}

void Node::flush() {
  for (std::size_t port = 0; port < outputs.size(); ++port) flush(port);
}

void Node::flush(std::size_t port) {
  if (submitsFromThreads_) return;
  auto& [buffer, limit] = op_->ports_[port];
  Output& output = outputs[port];
  if (buffer.size == 0 && (!output.timed || op_->outputWatermark_ <= output.watermark.load()))
    return;
  buffer.after = op_->outputWatermark_;
  const RawBatch batch = buffer.view();
  buffer.clear();
  limit = 0;
  output.receive(batch, true);
}

Mailbox::WhenFull Node::whenFull() const {
  // A sink's callback may push into an inlet, and must not wait for the lanes that wait for it.
  if (model().submitters == Submitters::AnyThread && execution_->isLane()) {
    return Mailbox::WhenFull::Overfill;
  }
  return outputLane->whenFull();
}

void Node::post(std::size_t port, const RawBatch& batch) {
  backpressure.awaitRoom();
  const ConsistentRegionPermit permit(implicitPermit());
  outputLane->mailbox().post(outputs[port], *outputs[port].type, batch, whenFull());
}

/// From any thread. The mark follows all that has been submitted.
void Node::sendCaughtUp() {
  // A source for which a host reads is not attached.
  if (execution_ == nullptr || !execution_->ordersInputs() || sentCaughtUp_.exchange(true)) return;
  outputLane->mailbox().post([this] {
    for (Output& output : outputs) output.receive(caughtUpMark);
  });
}

void Node::submitIdle() {
  for (std::size_t port = 0; port < outputs.size(); ++port) {
    if (outputs[port].timed) submit(port, idleMark);
  }
}

void Node::announce() {
  afterOutput([this] {
    forEachOutputEdge([&](Edge& edge) {
      const Output& output = outputs[edge.output];
      const Timestamp watermark = output.watermark;
      if (watermark != minTime) edge.send({.timeline = {.after = watermark}}, false);
      if (output.caughtUp) edge.send(caughtUpMark);
      if (output.closed) edge.send(Punctuation::FinalMarker);
    });
  });
}

void Node::afterOutput(std::function<void()> task) {
  if (!submitsFromThreads_) return task();
  outputLane->mailbox().post(std::move(task));
}

}  // namespace weir::detail
