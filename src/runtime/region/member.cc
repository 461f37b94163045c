#include "runtime/region/member.h"

#include <algorithm>
#include <utility>

#include "runtime/execution.h"
#include "runtime/region/region.h"

namespace weir::detail {

Member::Member(Node& node, Region& region)
    : node_(node),
      region_(region),
      gate_([this] { node_.lane->mailbox().post([this] { advance(); }); }) {
  node.forEachInputEdge([&](const Edge& edge) { isStart_ &= !edge.consistent || edge.back; });
}

void Member::expectRestoration(std::int64_t cut) {
  frozen_ = true;
  gate_.noteTaken(cut);
}

void Member::noteInitialState() {
  node_.state.recordOutputs(initial_);
  node_.state.recordOperator(initial_);
  record_ = initial_;
}

void Member::restore(const Restoration& restoration) {
  const Restoration::Entry* saved = restoration.find(node_);
  if (saved == nullptr) return;
  attempt_ = 0;
  record_ = saved->record;
  node_.state.restoreOutputs(record_);
  node_.state.restoreOperator(record_);
  node_.state.resetHandlers(saved->state);
}

void Member::start() {
  started_ = true;
  if (frozen_) node_.announce();
  thaw();
}

bool Member::doomed() const { return lastReset_ < region_.resetId(); }

bool Member::superseded() const { return barrier_.id < region_.resetId(); }

bool Member::maySubmit() {
  if (!node_.lane->isCurrent()) return true;
  if (!started_) {
    submittedEarly_ = true;
    return !frozen_;
  }
  if (frozen_ && node_.model().submitters != Submitters::AnyThread) {
    throw UsageError(
        "in a consistent region, an operator cannot submit from checkpoint, from a reset, or for "
        "a tuple that came round a loop");
  }
  return true;
}

Member::Verdict Member::judge(const Edge& edge, std::int64_t barrier, bool isFinal) const {
  if (edge.consistent && barrier < region_.resetId()) return Verdict::Drop;
  // A loop's final marker may cause output. If it misses this checkpoint, a reset repeats it.
  const bool due = edge.consistent ? barrier <= done_ && !(isFinal && frozen_) : running();
  return due && edge.held == 0 ? Verdict::Deliver : Verdict::Hold;
}

bool Member::admit(Edge& edge, const RawBatch& batch) {
  const Verdict verdict = judge(edge, edge.barrier, false);
  if (verdict == Verdict::Hold) {
    auto copy = std::make_unique<TupleBuffer>(*node_.inputs[edge.input].type);
    copy->append(batch);
    hold({&edge, edge.barrier, std::move(copy)});
  }
  return verdict == Verdict::Deliver;
}

bool Member::admit(Edge& edge, Punctuation punctuation) {
  const Verdict verdict = judge(edge, edge.barrier, punctuation == Punctuation::FinalMarker);
  if (verdict == Verdict::Hold) hold({&edge, edge.barrier, nullptr, punctuation});
  return verdict == Verdict::Deliver;
}

void Member::hold(HeldInput::Item item) {
  held_.add(std::move(item));
  if (held_.isMuch() && std::exchange(throttled_, barrier_.id) != barrier_.id) {
    region_.throttle(barrier_.id);
  }
}

void Member::receive(Edge& edge, const CheckpointBarrier& barrier) {
  edge.barrier = barrier.id;
  begin(barrier);
}

void Member::begin(const CheckpointBarrier& barrier) {
  if (barrier.id > barrier_.id) {
    barrier_ = barrier;
    step_ = Step::Aligning;
  }
  advance();
}

bool Member::hasPassed(bool loopsToo) const {
  bool passed = true;
  node_.forEachInputEdge([&](const Edge& edge) {
    passed &= !edge.consistent || (edge.back && !loopsToo) || edge.barrier == barrier_.id;
  });
  return passed;
}

void Member::advance() {
  if (step_ == Step::Aligning && !superseded() && hasPassed(false)) {
    if (!barrier_.restoration) {
      attempt_ = -1;
      node_.state.drain();
    }
    frozen_ = true;
    step_ = Step::AwaitingPermits;
  }
  if (step_ == Step::AwaitingPermits && gate_.close() && !superseded()) forward();
  if (step_ == Step::AwaitingLoops && !superseded() && hasPassed(true)) complete();
}

void Member::forward() {
  step_ = Step::Forwarding;
  const Restoration::Entry* saved =
      barrier_.restoration ? barrier_.restoration->find(node_) : nullptr;
  record_ = saved != nullptr ? saved->record : initial_;
  node_.afterOutput([this, barrier = barrier_, record = record_]() mutable {
    if (barrier.restoration) {
      node_.state.restoreOutputs(record);
    } else {
      node_.state.recordOutputs(record);
    }
    node_.forEachOutputEdge([&](Edge& edge) {
      if (edge.consistent) edge.send(barrier);
    });
    node_.onLane([this, id = barrier.id, outputs = std::move(record.outputs)] {
      if (id != barrier_.id) return;
      record_.outputs = outputs;
      step_ = Step::AwaitingLoops;
      advance();
    });
  });
}

void Member::complete() {
  step_ = Step::Done;
  const CheckpointBarrier barrier = std::exchange(barrier_, {barrier_.id});
  std::shared_ptr<Snapshot> snapshot;
  if (barrier.restoration) {
    attempt_ = barrier.attempt;
    lastReset_ = barrier.id;
    applyReset(*barrier.restoration);
  } else {
    record_.shape = region_.shape();
    node_.state.recordOperator(record_);
    snapshot = std::make_shared<Snapshot>(node_.state.snapshot(record_, barrier.id));
  }
  if (superseded()) return;
  changed_ = !snapshot;
  done_ = barrier.id;
  awaitsCut_ = false;
  if (snapshot) {
    gate_.noteTaken(done_);
  } else {
    gate_.noteReset(done_);
    node_.threads.restart(done_);
    node_.announce();
  }
  region_.passed(done_, std::move(snapshot));
  thaw();
}

void Member::applyReset(const Restoration& restoration) {
  // No one outside the region will send its final marker again.
  node_.forEachInputEdge([&](Edge& edge) {
    if (!edge.consistent && edge.finalArrived) hold({&edge, 0, nullptr, Punctuation::FinalMarker});
  });
  node_.state.restoreOperator(record_);
  const Restoration::Entry* saved = restoration.find(node_);
  node_.call([&] {
    if (saved != nullptr) return node_.state.resetHandlers(saved->state);
    for (StateHandler* handler : node_.stateHandlers()) handler->resetToInitialState();
  });
}

void Member::thaw() {
  frozen_ = false;
  if (done_ < pauseAfter_) gate_.open();
  for (HeldInput::Item& item : held_.takeAll()) {
    const bool isFinal = !item.batch && item.punctuation == Punctuation::FinalMarker;
    const Verdict verdict = judge(*item.edge, item.barrier, isFinal);
    if (verdict == Verdict::Hold) held_.add(std::move(item));
    if (verdict != Verdict::Deliver) continue;
    if (item.batch) {  // NOLINT(bugprone-use-after-move): only what is held again was moved.
      node_.receive(*item.edge, item.batch->view(), true);
    } else {
      node_.receive(*item.edge, item.punctuation);
    }
  }
  node_.endSourceIfSpent();
  node_.noteIfFinished();
}

void Member::pauseAfter(std::int64_t barrier) {
  pauseAfter_ = barrier;
  if (done_ >= pauseAfter_) {
    gate_.close();
  } else if (!frozen_) {
    thaw();
  }
}

void Member::noteFinished() { region_.noteFinished(*this); }

void Member::publish(std::int64_t cut, std::int64_t retired) {
  node_.state.tellDurable(cut, retired);
  if (doomed()) return;
  gate_.noteDurable(cut);
  node_.afterOutput([this, outputs = record_.outputs] {
    node_.forEachOutputEdge([&](Edge& edge) {
      const bool closed = edge.output < outputs.size() && outputs[edge.output].closed;
      if (edge.leavesRegion && closed) edge.pass(Punctuation::FinalMarker);
    });
  });
}

}  // namespace weir::detail
