#pragma once

// What an operator can ask of its surroundings.

#include <array>
#include <cstdint>
#include <ctime>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "weir/compat/byte_buffer.h"
#include "weir/runtime/region.h"
#include "weir/spl/detail/context.h"

#define CHECKPOINT "Checkpoint"
#define CONSISTENT_REGION "ConsistentRegion"

namespace weir::compat {
class Host;
}

namespace SPL {

class OperatorInputPort;

/// The job's one process.
class ProcessingElement {
 public:
  /// For the operator that runs on this thread.
  static ProcessingElement& pe();

  bool getShutdownRequested() const;
  bool isJobCancelling() const { return getShutdownRequested(); }
  void blockUntilShutdownRequest() const;
  /// Each is true if the time ran out.
  bool blockUntilShutdownRequest(double seconds) const;
  bool blockUntilShutdownRequest(const timespec& time) const;

  bool hasDataDirectory() const { return true; }
  const std::string& getDataDirectory() const { return settings().dataDirectory; }
  const std::string& getApplicationDirectory() const { return settings().applicationDirectory; }
  const std::string& getOutputDirectory() const { return getApplicationDirectory(); }
  std::string getToolkitDirectory() const;
  std::string getToolkitDirectory(const std::string& toolkit) const;
  std::string getApplicationName() const { return settings().jobName; }
  std::string getJobName() const { return settings().jobName; }
  uint32_t getRelaunchCount() const { return settings().relaunchCount; }
  uint64_t getJobId() const { return 0; }
  uint64_t getPEId() const { return 0; }
  std::string getInstanceID() const;
  std::string getDomainID() const;
  bool isStandalone() const { return true; }
  bool isInFusedMode() const { return true; }
  bool isInDebugMode() const { return false; }
  std::string getApplicationScope() const { return "Default"; }
  bool isOptimized() const { return true; }
  bool mustRethrowException() const { return false; }
  /// There is none, so it returns an error.
  int32_t getApplicationConfiguration(const std::string& /*name*/,
                                      std::map<std::string, std::string>& /*properties*/) const {
    return -1;
  }

 private:
  friend class weir::compat::Host;
  weir::spl::Context& context() const;
  const weir::spl::Settings& settings() const { return context().settings(); }

  /// Null for whichever runs on this thread.
  weir::compat::Host* host_ = nullptr;
};

class Metric {
 public:
  enum Kind { Gauge, Counter, Time };

  Metric(std::string name, std::string description, Kind kind, weir::Counter& counter)
      : name_(std::move(name)),
        description_(std::move(description)),
        kind_(kind),
        counter_(counter) {}

  const std::string& getName() const { return name_; }
  const std::string& getDescription() const { return description_; }
  Kind getKind() const { return kind_; }
  int64_t getValue() const { return counter_.value(); }
  void setValue(int64_t value) { counter_.set(value); }
  void incrementValue(int64_t amount = 1) { counter_.add(amount); }
  int64_t getValueNoLock() const { return getValue(); }
  void setValueNoLock(int64_t value) { setValue(value); }
  void incrementValueNoLock(int64_t amount = 1) { incrementValue(amount); }

 private:
  std::string name_, description_;
  Kind kind_;
  weir::Counter& counter_;
};

/// The custom ones are the operator's counters, which its SPL logic shares.
class OperatorMetrics {
 public:
  /// Those of queues and drops are always 0.
  enum InputPortMetricName {
    // clang-format off
    nTuplesProcessed, nTuplesDropped, nTuplesQueued, nWindowPunctsProcessed, nFinalPunctsProcessed,
    nWindowPunctsQueued, nFinalPunctsQueued, queueSize, maxItemsQueued, recentMaxItemsQueued,
    recentMaxItemsQueuedInterval, nEnqueueWaits
    // clang-format on
  };
  enum OutputPortMetricName { nTuplesSubmitted, nWindowPunctsSubmitted, nFinalPunctsSubmitted };

  OperatorMetrics(weir::spl::Context& cx, size_t inputs, size_t outputs)
      : cx_(cx), inputs_(inputs), outputs_(outputs) {}

  Metric& getInputPortMetric(uint32_t port, InputPortMetricName name) {
    return inputs_.at(port).at(name).metric;
  }
  Metric& getOutputPortMetric(uint32_t port, OutputPortMetricName name) {
    return outputs_.at(port).at(name).metric;
  }

  Metric& createCustomMetric(const std::string& name, const std::string& description,
                             Metric::Kind kind);
  Metric& getCustomMetricByName(const std::string& name);
  bool hasCustomMetric(const std::string& name) const;
  std::vector<std::string> getCustomMetricNames() const;

 private:
  struct PortMetric {
    weir::Counter counter;
    Metric metric{"", "", Metric::Counter, counter};
  };

  weir::spl::Context& cx_;
  std::map<std::string, Metric> metrics_;
  std::vector<std::array<PortMetric, nEnqueueWaits + 1>> inputs_;
  std::vector<std::array<PortMetric, nFinalPunctsSubmitted + 1>> outputs_;
};

class StateHandler {
 public:
  virtual ~StateHandler() = default;

  virtual void drain() {}
  virtual void checkpoint(Checkpoint& /*checkpoint*/) {}
  virtual void reset(Checkpoint& /*checkpoint*/) {}
  virtual void resetToInitialState() {}
  virtual void retireCheckpoint(int64_t /*id*/) {}
  virtual void prepareForNonBlockingCheckpoint(int64_t /*id*/) {}
  virtual void regionCheckpointed(int64_t /*id*/) {}
};

class OptionalContext {
 public:
  explicit OptionalContext(const char* name) : name_(name) {}
  virtual ~OptionalContext() = default;

  const std::string& getName() const { return name_; }

 private:
  std::string name_;
};

/// Of `config checkpoint : periodic`.
class CheckpointContext : public OptionalContext {
 public:
  enum Kind { operatorDriven, periodic };

  explicit CheckpointContext(double seconds) : OptionalContext(CHECKPOINT), seconds_(seconds) {}

  Kind getKind() const { return periodic; }
  double getCheckpointingInterval() const { return seconds_; }
  bool isEnabled() const { return true; }
  /// As IBM's does for a periodic one, it makes none.
  bool createCheckpoint() { return false; }

 private:
  double seconds_;
};

class ConsistentRegionContext : public OptionalContext {
 public:
  enum DrainResult { COMPLETED, CHECKPOINT_PENDING, FAILED };

  /// What the compiler knows, since a constructor may ask before the region exists.
  struct Place {
    int32_t index = 0;
    bool isStart = false, isEnd = false, isTrigger = false;
    std::vector<bool> consistentInputs;
  };

  ConsistentRegionContext(weir::compat::Host& host, Place place)
      : OptionalContext(CONSISTENT_REGION), host_(host), place_(std::move(place)) {}

  /// The running job's number for the region. Before the job runs, the compiler's, which may
  /// differ.
  int32_t getIndex() const;
  bool isStartOfRegion() const { return place_.isStart; }
  bool isEndOfRegion() const { return place_.isEnd; }
  bool isTriggerOperator() const { return place_.isTrigger; }
  bool isConsistentInputPort(uint32_t port) const { return place_.consistentInputs.at(port); }
  std::vector<OperatorInputPort*> getInputPorts() const;
  double getDrainTimeout() const;
  double getResetTimeout() const;

  int64_t getSequenceId() const;
  int32_t getResetAttempt() const;
  void acquirePermit();
  void releasePermit();
  void resetRegion() { region().resetRegion(); }
  bool makeConsistent() { return region().makeConsistent(); }
  DrainResult makeConsistentNonBlocking();
  void enableNonBlockingCheckpoint() { nonBlocking_ = true; }

 private:
  friend class weir::compat::Host;
  friend class ConsistentRegionPermit;
  /// Throws before the job runs.
  weir::ConsistentRegionContext& region() const;

  weir::compat::Host& host_;
  Place place_;
  bool nonBlocking_ = false;
};

class ConsistentRegionPermit {
 public:
  ConsistentRegionPermit(ConsistentRegionContext* context);

 private:
  weir::ConsistentRegionPermit permit_;
};

class OperatorContext {
 public:
  explicit OperatorContext(weir::compat::Host& host);

  const std::string& getName() const { return cx_.name(); }
  const std::string& getLogicalName() const { return cx_.logicalName(); }
  const std::string& getClassName() const;
  uint32_t getIndex() const;
  ProcessingElement& getPE();
  OperatorMetrics& getMetrics() { return metrics_; }

  int32_t getChannel() const;
  int32_t getMaxChannels() const;
  int32_t getLocalChannel() const;
  int32_t getLocalMaxChannels() const;
  std::vector<int32_t> getAllChannels() const;
  std::vector<int32_t> getAllMaxChannels() const;

  bool isSingleThreadedOnInputs() const { return true; }
  bool isProfilingOn() const { return false; }
  bool isCheckpointingOn() const { return checkpoints_.has_value(); }
  double getCheckpointingInterval() const;

  /// Null unless the operator has the context of that name.
  OptionalContext* getOptionalContext(const std::string& name) const;
  /// In the constructor.
  void registerStateHandler(StateHandler& handler);
  StateHandler* getStateHandler() { return handler_; }

 private:
  friend class weir::compat::Host;
  weir::compat::Host& host_;
  weir::spl::Context& cx_;
  OperatorMetrics metrics_;
  mutable std::optional<ConsistentRegionContext> region_;
  mutable std::optional<CheckpointContext> checkpoints_;
  StateHandler* handler_ = nullptr;
};

}  // namespace SPL
