#include "runtime/region/permit_gate.h"

#include <algorithm>

#include "weir/core/error.h"

namespace weir::detail {

void PermitGate::enter(std::unique_lock<std::mutex>& lock, Holder& holder) {
  changed_.wait(lock, [this] { return !closed_ || abandoned_; });
  ++inside_;
  holder.resetKnown = reset_;
}

void PermitGate::leave() {
  if (--inside_ == 0 && closed_) onVacated_();
}

void PermitGate::acquire() {
  std::unique_lock lock(mutex_);
  Holder& holder = holders_[std::this_thread::get_id()];
  if (holder.permits++ == 0) enter(lock, holder);
}

void PermitGate::release() {
  const std::lock_guard lock(mutex_);
  const auto holder = holders_.find(std::this_thread::get_id());
  if (holder == holders_.end() || holder->second.permits == 0) {
    throw UsageError("releasePermit was called on a thread that holds none");
  }
  if (--holder->second.permits > 0) return;
  if (!holder->second.enlisted) holders_.erase(holder);
  leave();
}

bool PermitGate::holdsPermit() {
  const std::lock_guard lock(mutex_);
  const auto holder = holders_.find(std::this_thread::get_id());
  return holder != holders_.end() && holder->second.permits > 0;
}

CutStatus PermitGate::awaitCut(bool untilDurable, const std::function<void()>& request) {
  std::unique_lock lock(mutex_);
  const std::int64_t before = taken_, reset = reset_;
  const auto failed = [&] { return reset_ != reset || abandoned_; };
  request();
  leave();
  changed_.wait(lock, [&] { return (untilDurable ? durable_ : taken_) > before || failed(); });
  enter(lock, holders_[std::this_thread::get_id()]);
  if (failed()) return CutStatus::Failed;
  return durable_ > before ? CutStatus::Completed : CutStatus::Pending;
}

void PermitGate::enlist() {
  const std::lock_guard lock(mutex_);
  holders_[std::this_thread::get_id()] = {.resetKnown = reset_, .enlisted = true};
}

std::int64_t PermitGate::resetKnown() {
  const std::lock_guard lock(mutex_);
  return holders_[std::this_thread::get_id()].resetKnown;
}

std::int64_t PermitGate::retire() {
  const std::lock_guard lock(mutex_);
  const Holder holder = holders_.extract(std::this_thread::get_id()).mapped();
  if (holder.permits > 0) leave();
  return holder.resetKnown;
}

bool PermitGate::awaitReset(std::int64_t known, Duration limit) {
  std::unique_lock lock(mutex_);
  return changed_.wait_for(lock, std::min<Duration>(limit, std::chrono::days(1)),
                           [&] { return reset_ > known || abandoned_; });
}

bool PermitGate::close() {
  const std::lock_guard lock(mutex_);
  closed_ = true;
  return inside_ == 0;
}

void PermitGate::open() {
  const std::lock_guard lock(mutex_);
  closed_ = false;
  changed_.notify_all();
}

void PermitGate::note(std::int64_t& field, std::int64_t id) {
  const std::lock_guard lock(mutex_);
  field = id;
  changed_.notify_all();
}

void PermitGate::abandon() {
  const std::lock_guard lock(mutex_);
  abandoned_ = true;
  changed_.notify_all();
}

}  // namespace weir::detail
