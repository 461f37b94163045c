#pragma once

// The typed shell of Sort and Join. Their workings know no tuple types, and are compiled once.

#include <cstddef>
#include <memory>
#include <string>
#include <utility>

#include "weir/runtime/operator.h"

namespace weir::detail {

struct StoredType {
  const TupleType* tuple;
  void (*save)(Checkpoint& checkpoint, const void* tuple);
  void (*load)(Checkpoint& checkpoint, void* tuple);
};

template <class T>
inline constexpr StoredType storedType{
    &tupleType<T>,
    [](Checkpoint& checkpoint, const void* tuple) {
      save(checkpoint, *static_cast<const T*>(tuple));
    },
    [](Checkpoint& checkpoint, void* tuple) { load(checkpoint, *static_cast<T*>(tuple)); }};

/// What the workings may ask of their operator.
class StoringHost {
 public:
  /// Sort gives one tuple, and Join either or both of its two.
  virtual void emit(const void* first, const void* second, Timestamp time) = 0;
  virtual void emitMarker() = 0;
  virtual void emitWatermark(Timestamp watermark) = 0;
  virtual Counter& counterNamed(const char* name) = 0;
  /// These two are in the operator's running time.
  virtual Timestamp clockTime() const = 0;
  virtual void wakeAt(Timestamp time) = 0;

 protected:
  ~StoringHost() = default;
};

class StoringCore : public StateHandler {
 public:
  virtual void insert(const void* tuple, std::size_t port, Timestamp time, Timestamp watermark) = 0;
  virtual void process(Punctuation punctuation, std::size_t port, Timestamp time) = 0;
  virtual void advanceWatermark(Timestamp /*watermark*/) {}
  /// Runs the ticks and evictions that are due, and sets the timer for the next.
  virtual void advanceClock(Timestamp time) = 0;
};

template <class In, class Out>
class StoringOperator : public Operator<In, Out>, protected StoringHost {
 public:
  using StoringOperator::Operator::Operator;
  using StoringOperator::Operator::process;

  void allPortsReady() final { core_->advanceClock(this->eventTime()); }
  void onTimer(Timestamp /*now*/) final { core_->advanceClock(this->eventTime()); }
  void process(Punctuation punctuation, std::size_t port) final {
    core_->process(punctuation, port, this->eventTime());
  }

 protected:
  void start(std::unique_ptr<StoringCore> core) {
    core_ = std::move(core);
    this->declareState(*core_);
  }

  void insert(const void* tuple, std::size_t port) {
    core_->insert(tuple, port, this->eventTime(), this->watermark());
  }

 private:
  void onWatermark(Timestamp watermark) final { core_->advanceWatermark(watermark); }

  void emitMarker() final { this->submit(Punctuation::WindowMarker); }
  void emitWatermark(Timestamp watermark) final { this->submitWatermark(watermark); }
  Counter& counterNamed(const char* name) final { return this->counter(name); }
  Timestamp clockTime() const final { return this->runningTime(); }
  void wakeAt(Timestamp time) final { this->setRunningTimer(time); }

  std::unique_ptr<StoringCore> core_;
};

}  // namespace weir::detail
