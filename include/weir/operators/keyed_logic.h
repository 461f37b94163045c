#pragma once

// Logic for each key, without types. `KeyedProcess` puts types on it, and operators that are
// compiled once for all tuples are written on it directly.

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "weir/operators/process_options.h"
#include "weir/runtime/operator_context.h"
#include "weir/state/packed_key.h"
#include "weir/state/state_type.h"

namespace weir {

/// The key that a hook is called for. It is valid during that call.
class KeyContext {
 public:
  /// The event time of the tuple or timer in hand.
  Timestamp time() const { return time_; }
  /// The watermark as the key sees it: no tuple that is on time is at or before it any more.
  Timestamp watermark() const { return watermark_; }
  /// The input that the tuple in hand came by.
  std::size_t port() const { return port_; }
  /// Whether the input has ended, and no tuple of any key is after `time()`. A timer that always
  /// sets another should stop then.
  bool inputEnded() const { return inputEnded_; }

  /// Has `onTimer` called once the watermark has reached `time`, or the input has ended. A key may
  /// have many timers, but only one for each time.
  virtual void setTimer(Timestamp time) = 0;
  virtual void cancelTimer(Timestamp time) = 0;
  virtual void cancelTimers() = 0;

  /// Has `onClockTimer` called once the job has run for this much longer, or the input has ended.
  virtual void setClockTimer(Duration delay) = 0;
  virtual void cancelClockTimers() = 0;

  /// Returns the state to its initial value and cancels all timers. The key then takes no memory.
  virtual void clear() = 0;

  /// Sends the results so far on at once, if the process runs on one thread.
  virtual void flush() = 0;

  virtual std::string_view keyBytes() const = 0;
  void* rawState() const { return state_; }
  /// Adds a result, which the caller then assigns. The object holds some earlier result.
  virtual void* addResult(std::size_t port, Timestamp time) = 0;

 protected:
  ~KeyContext() = default;

  void* state_ = nullptr;
  Timestamp time_, watermark_ = minTime;
  std::size_t port_ = 0;
  bool inputEnded_ = false;
};

/// What to do for each key. The hooks run on several threads at once, for different keys.
class KeyedLogic {
 public:
  virtual ~KeyedLogic() = default;

  /// As `packKey`.
  virtual PackedKey keyOf(const void* tuple, std::size_t port, std::string& scratch) const = 0;

  virtual void onTuple(const void* tuple, KeyContext& key) const = 0;
  virtual void onTimer(KeyContext& key) const = 0;
  virtual void onClockTimer(KeyContext& key) const = 0;
  virtual void onExpiry(KeyContext& key) const = 0;
};

/// The types that a `KeyedLogic` works with.
struct KeyedTypes {
  /// As `describeSaved` gives it.
  std::string key;
  StateType state;
  /// The operator's ports are `outputs`, and then one for the late tuples of each input.
  std::vector<const detail::TupleType*> inputs, outputs;
  std::vector<detail::SavedType> savedInputs;
};

/// Runs a `KeyedLogic` for an operator, which passes its hooks on and declares this as its state.
class KeyedRunner : public StateHandler {
 public:
  /// For the operator's constructor.
  static OperatorModel modelOf(std::shared_ptr<const KeyedLogic> logic, std::size_t inputs,
                               std::size_t outputs);
  static std::unique_ptr<KeyedRunner> of(OperatorContext& op,
                                         std::shared_ptr<const KeyedLogic> logic, KeyedTypes types,
                                         const ProcessOptions& options);

  virtual void allPortsReady() = 0;
  virtual void process(std::span<const detail::PortRun> runs) = 0;
  virtual void onWatermark(Timestamp watermark) = 0;
  virtual void onTimer() = 0;
  /// At each input's final marker.
  virtual void closeInput() = 0;
  virtual OpenWindows openKeys() const = 0;
};

}  // namespace weir
