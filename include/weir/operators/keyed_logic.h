#pragma once

// Logic for each key, without types. `KeyedProcess` puts types on it. Joins, ranks and the other
// operators that are compiled once for all tuples are written on it directly.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "weir/operators/process_options.h"
#include "weir/runtime/operator_context.h"
#include "weir/state/packed_key.h"
#include "weir/state/packed_row.h"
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
  /// The number of the tuple in hand among all of the operator's.
  std::uint64_t arrival() const { return arrival_; }
  /// Of the tuple in hand. It is `Insert` on a stream without changes.
  ChangeKind kind() const { return kind_; }
  /// Whether the tuple in hand is part of an update that has more for this key, so that a result
  /// may as well wait for that.
  bool updateGoesOn() const { return updateGoesOn_; }
  /// Of the first output.
  ChangeDemand demand() const { return demand_; }
  /// If a step that makes the first input's changes forgets keys, and so never takes some rows
  /// back.
  std::optional<Duration> inputExpiry() const { return inputExpiry_; }
  bool hasEventTime() const { return hasEventTime_; }
  bool expiresByEventTime() const { return expiresByEventTime_; }
  /// In `onTimer`: no tuple of that input is at or before this any more. It is `time()`, unless
  /// an input runs ahead or all have ended.
  virtual Timestamp watermarkOf(std::size_t port) const = 0;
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
  /// `State` is the type that the definition's `state` was made of.
  template <class State>
  State& state() const {
    return *static_cast<State*>(state_);
  }
  void* rawState() const { return state_; }
  /// For the `PackedRow`s of the state.
  RowCodec& rows() const { return *rows_; }
  /// For the hook to use as it likes.
  std::string& scratch() { return scratch_; }

  /// Adds a result, which the caller then assigns. The object holds some earlier result.
  virtual void* addResult(std::size_t port, Timestamp time) = 0;
  /// Adds a result to the first output, which `assign(result)` fills in. If that output carries
  /// changes, it has this kind.
  void submit(Timestamp time, ChangeKind kind, const auto& assign) {
    void* const result = addResult(0, time);
    assign(result);
    if (setKind_ != nullptr) setKind_(result, kind);
  }

  /// Counts the tuple in hand as the retraction of a row that the key does not have.
  virtual void noteLostRetraction() = 0;

 protected:
  ~KeyContext() = default;

  void* state_ = nullptr;
  Timestamp time_, watermark_ = minTime;
  std::size_t port_ = 0;
  std::uint64_t arrival_ = 0;
  ChangeKind kind_ = ChangeKind::Insert;
  bool inputEnded_ = false, updateGoesOn_ = false, hasEventTime_ = false,
       expiresByEventTime_ = false;
  ChangeDemand demand_ = ChangeDemand::Changes;
  std::optional<Duration> inputExpiry_;
  RowCodec* rows_ = nullptr;
  std::string scratch_;
  detail::Hook<void(void* result, ChangeKind kind)> setKind_;
};

/// What to do for each key. The hooks run on several threads at once, for different keys.
class KeyedLogic {
 public:
  virtual ~KeyedLogic() = default;

  virtual void onTuple(const void* tuple, KeyContext& key) const = 0;
  virtual void onTimer(KeyContext& /*key*/) const {}
  virtual void onClockTimer(KeyContext& /*key*/) const {}
  /// Just before the key is forgotten.
  virtual void onExpiry(KeyContext& /*key*/) const {}
  /// When all inputs have ended, ahead of the last timers. See `KeyedDefinition::atEnd`.
  virtual void onEnd(KeyContext& /*key*/) const {}

  /// A tuple of this time is late once the watermark has reached the result, which is no less.
  virtual Timestamp lateAt(Timestamp time) const { return time; }
};

/// Finds the key of a tuple of any input.
struct KeySelector {
  /// As `describeSaved` gives it.
  std::string type;
  /// As `packKey`. It runs on several threads at once.
  std::function<PackedKey(const void* tuple, std::size_t port, std::string& scratch)> of;
};

/// All that makes a keyed operator, but for the types of its ports.
struct KeyedDefinition {
  enum class AtEnd : std::uint8_t {
    Nothing,
    /// `onEnd` is called for each key that has state, oldest first.
    EachKey,
    /// It is called for `NoKey`, even if there has been no tuple.
    NoKey,
  };

  std::shared_ptr<const KeyedLogic> logic;
  KeySelector keys;
  StateType state;
  ProcessOptions options;

  /// What the state is for. A job does not resume if this has changed.
  std::string description;
  std::vector<InputModel> inputs;
  InputOrder inputOrder = InputOrder::Always;
  /// Late tuples are kept from the logic in order of arrival too.
  bool dropsLate = false;
  /// With `dropsLate`, they are only counted.
  bool takesLate = false;
  /// In a large batch, `updateGoesOn` holds for all but the last tuple of each key.
  bool mergesChanges = false;
  /// Keys expire by the clock even where there is event time.
  bool expiresByClock = false;
  /// A result's time may be this far behind the tuple or timer that gives it.
  Duration holdBack{};
  AtEnd atEnd = AtEnd::Nothing;
  /// For the job's status: what a timer in event time stands for.
  std::string_view timerSubject = "timer";
};

/// The operator's ports are `outputs`, and then one for the late tuples of each input.
struct KeyedPorts {
  std::vector<const detail::TupleType*> inputs, outputs;
  std::vector<detail::SavedType> savedInputs;
};

/// Runs a `KeyedLogic` for an operator, which passes its hooks on and declares this as its state.
class KeyedRunner : public StateHandler {
 public:
  /// For the operator's constructor.
  static OperatorModel modelOf(const KeyedDefinition& definition, const KeyedPorts& ports);
  static std::unique_ptr<KeyedRunner> of(OperatorContext& op, KeyedDefinition definition,
                                         KeyedPorts ports);

  virtual void allPortsReady() = 0;
  virtual void process(std::span<const detail::PortRun> runs) = 0;
  /// Returns the limit for `holdWatermark`.
  virtual Timestamp onWatermark(Timestamp watermark) = 0;
  /// Fires the timers up to this watermark of the input that `mayRunAhead`.
  virtual Timestamp onInputAhead(Timestamp watermark) = 0;
  virtual void onTimer() = 0;
  /// At each input's final marker.
  virtual void closeInput() = 0;
  virtual OpenWindows openKeys() const = 0;
};

}  // namespace weir
