#include "runtime/region/region.h"

#include <algorithm>
#include <utility>

#include "runtime/execution.h"
#include "runtime/region/archive.h"

namespace weir::detail {
namespace {

/// Whether a replay would only meet the same error again.
bool isIncurable(const std::exception_ptr& cause) {
  try {
    std::rethrow_exception(cause);
  } catch (const DataError&) {
    return true;
  } catch (const UsageError&) {
    return true;
  } catch (const StateError&) {
    return true;
  } catch (...) {
    return false;
  }
}

}  // namespace

Region::Region(const RegionPlan& plan, std::size_t index, Execution& execution, Archive& archive)
    : options_(plan.options),
      index_(index),
      nodes_(plan.members),
      shape_(shapeOf(nodes_)),
      execution_(execution),
      archive_(archive),
      period_(plan.firstPeriod) {
  for (Node* node : nodes_) node->member = &members_.emplace_back(*node, *this);
}

FileSystem& Region::fileSystem() const { return archive_.fileSystem(); }

RegionStatus Region::status() const {
  const std::lock_guard lock(mutex_);
  return status_;
}

void Region::post(std::function<void()> task) {
  execution_.firstLane().mailbox().post(std::move(task));
}

void Region::enter(Phase phase, Duration limit) {
  phase_ = phase;
  deadline_ = saturatingAdd(execution_.clock().now(), limit);
}

void Region::start(std::int64_t cut) {
  durable_ = current_ = lastId_ = cut;
  started_ = true;
  // What `allPortsReady` submitted is safe only once it is in a checkpoint.
  requested_ = cut == 0 && std::any_of(members_.begin(), members_.end(), [](const Member& member) {
                 return member.submittedEarly();
               });
  publish(0);
  std::for_each(members_.rbegin(), members_.rend(), [](Member& member) { member.start(); });
}

bool Region::changed() const {
  return std::any_of(members_.begin(), members_.end(),
                     [](const Member& member) { return member.changed(); });
}

Timestamp Region::nextTime() const {
  if (phase_ == Phase::BackingOff && stopping_) return minTime;
  if (phase_ != Phase::Idle) return deadline_;
  if (requested_) return minTime;
  const bool over = stopping_ || (finished_.size() == members_.size() && !changed());
  return over || options_.trigger != RegionTrigger::Periodic ? maxTime : deadline_;
}

void Region::poll(Timestamp now) {
  if (now < nextTime()) return;
  if (phase_ == Phase::Idle) return beginCut();
  phase_ == Phase::BackingOff ? load() : timeOut();
}

bool Region::finish() {
  if (atRest() && changed()) requested_ = true;
  return atRest();
}

void Region::stop() {
  stopping_ = true;
  if (options_.trigger == RegionTrigger::Periodic) requested_ = true;
}

void Region::requestCut(std::int64_t lastReset) {
  post([this, lastReset] { requested_ = requested_ || (lastReset == resetId_ && !stopping_); });
}

void Region::noteFinished(const Member& member) {
  post([this, &member, lastReset = member.lastReset()] {
    if (lastReset != resetId_ || !finished_.insert(&member).second) return;
    if (finished_.size() == members_.size()) requested_ = true;
  });
}

void Region::send(const CheckpointBarrier& barrier) {
  awaited_ = members_.size();
  for (Member& member : members_) {
    if (!member.isStartOfRegion()) continue;
    member.node().lane->mailbox().post([&member, barrier] { member.begin(barrier); });
  }
}

void Region::pauseStarts(std::int64_t barrier) {
  if (!std::exchange(paused_, barrier != Member::never) && !paused_) return;
  for (Member& member : members_) {
    if (!member.isStartOfRegion()) continue;
    member.node().lane->mailbox().post([&member, barrier] { member.pauseAfter(barrier); });
  }
}

void Region::throttle(std::int64_t barrier) {
  post([this, barrier] {
    if (phase_ == Phase::Cutting && barrier == current_) pauseStarts(barrier);
  });
}

void Region::beginCut() {
  {
    const std::lock_guard lock(mutex_);
    if (resetId_ != resetBegun_) return;
    sequenceId_ = current_ = ++lastId_;
  }
  requested_ = false;
  cutBegun_ = execution_.clock().now();
  enter(Phase::Cutting, options_.drainTimeout);
  if (stopping_) pauseStarts(current_);
  send({current_});
}

void Region::passed(std::int64_t barrier, std::shared_ptr<Snapshot> snapshot) {
  post([this, barrier, snapshot = std::move(snapshot)] {
    if (barrier != current_) return;
    if (snapshot) snapshots_.push_back(std::move(*snapshot));
    if (--awaited_ > 0) return;
    if (phase_ == Phase::Cutting) {
      write();
    } else {
      publish(0);
    }
    if (!stopping_ || requested_) pauseStarts(Member::never);
  });
}

void Region::write() {
  phase_ = Phase::Writing;
  archive_.commit(std::exchange(snapshots_, {}), [this, cut = current_] {
    const std::int64_t retired = std::exchange(durable_, cut);
    {
      const Timestamp now = execution_.clock().now();
      const std::lock_guard lock(mutex_);
      status_ = {status_.cuts + 1, status_.resets, now, now - cutBegun_};
    }
    period_ += std::min(period_, options_.period - period_);
    if (cut != current_) return;
    attempts_ = 0;
    publish(retired);
  });
}

/// Tells every member of the durable cut, and goes idle when all have heard.
void Region::publish(std::int64_t retired) {
  sequenceId_ = current_ + 1;
  if (durable_ == 0) return enter(Phase::Idle, period_);
  phase_ = Phase::Publishing;
  deadline_ = maxTime;
  awaited_ = members_.size();
  for (Member& member : members_) {
    member.node().lane->mailbox().post([=, this, &member, cut = durable_, barrier = current_] {
      member.publish(cut, retired);
      post([this, barrier] {
        if (barrier == current_ && --awaited_ == 0) enter(Phase::Idle, period_);
      });
    });
  }
}

void Region::fail(const std::string& operatorName, std::exception_ptr cause,
                  std::int64_t lastReset) {
  const bool fatal = cause && (!started_ || isIncurable(cause));
  if (fatal) execution_.fail(operatorName, cause);
  std::unique_lock lock(mutex_);
  if (lastReset == resetId_ && !execution_.stopping()) {
    culprit_ = operatorName;
    cause_ = std::move(cause);
    warned_ = false;
    resetId_ = ++lastId_;
    return post([this, id = lastId_] { beginReset(id); });
  }
  if (cause_ || !cause) return;
  culprit_ = operatorName;
  cause_ = std::move(cause);
  if (gaveUpWith_) return execution_.amendFailure(gaveUpWith_, refusal());
  if (!warned_ || execution_.stopping()) return;
  lock.unlock();
  warnOfReset();
}

void Region::timeOut() {
  const bool resetting = phase_ == Phase::Resetting;
  const std::string what = resetting ? "a reset of its region took longer than the resetTimeout of "
                                     : "a cut of its region took longer than the drainTimeout of ";
  const Duration limit = resetting ? options_.resetTimeout : options_.drainTimeout;
  deadline_ = maxTime;
  fail(nodes_.front()->name, std::make_exception_ptr(Error(what + toString(limit))), resetBegun_);
}

std::exception_ptr Region::lastCause() const {
  return cause_ ? cause_ : std::make_exception_ptr(Error("it asked for a reset"));
}

std::exception_ptr Region::refusal() const {
  return std::make_exception_ptr(
      OperatorError(culprit_, lastCause(), " (the region is not reset, since " + whyGaveUp_ + ")"));
}

void Region::giveUp(const std::string& why) {
  const std::lock_guard lock(mutex_);
  if (gaveUpWith_) return;
  whyGaveUp_ = why;
  gaveUpWith_ = refusal();
  execution_.fail(gaveUpWith_);
}

void Region::warnOfReset(Duration wait) {
  std::unique_lock lock(mutex_);
  warned_ = true;
  const std::string when = wait > Duration{} ? "is reset again in " + toString(wait) : "was reset";
  const std::string text =
      culprit_ + ": its region " + when + ", because: " + messageOf(lastCause());
  lock.unlock();
  execution_.warn(text);
}

void Region::beginReset(std::int64_t id) {
  current_ = resetBegun_ = id;
  for (const Node* node : nodes_) {
    if (node->isSource() && !caveatOf(*node).empty()) {
      return giveUp('"' + node->name + "\" cannot replay");
    }
  }
  if (attempts_ == options_.maxConsecutiveResetAttempts) {
    return giveUp(std::to_string(attempts_) + " resets in a row have not helped");
  }
  ++attempts_;
  {
    const std::lock_guard lock(mutex_);
    ++status_.resets;
  }
  snapshots_.clear();
  finished_.clear();
  const Duration wait = backoff();
  if (wait <= Duration{}) return load();
  enter(Phase::BackingOff, wait);
  warnOfReset(wait);
}

/// A failure that one reset has not cured is likely an outage, which takes time to pass.
Duration Region::backoff() const {
  if (attempts_ < 2) return {};
  constexpr std::int64_t growthsMax = 3, factorMax = 1 << 2 * growthsMax;
  return std::min(options_.backoff, Duration::max() / factorMax) *
         (1 << 2 * std::min(attempts_ - 2, growthsMax));
}

void Region::load() {
  requested_ = stopping_ && options_.trigger == RegionTrigger::Periodic;
  enter(Phase::Resetting, options_.resetTimeout);
  // This waits for a cut that is being written, which is then the one to return to.
  archive_.load(nodes_,
                [this, id = current_](const std::shared_ptr<const Restoration>& restoration) {
                  if (id == current_) sendReset(restoration);
                });
}

void Region::sendReset(const std::shared_ptr<const Restoration>& restoration) {
  for (const Member& member : members_) {
    if (durable_ == 0 && member.submittedEarly()) {
      return giveUp("what \"" + member.node().name + "\" submitted at its start would be lost");
    }
  }
  warnOfReset();
  sequenceId_ = durable_;
  pauseStarts(current_);
  send({current_, restoration, attempts_ - 1});
}

}  // namespace weir::detail
