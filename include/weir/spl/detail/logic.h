#pragma once

// What the generated class of each SPL operator is made of.

#include <cstddef>
#include <exception>
#include <functional>
#include <initializer_list>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "weir/runtime/operator.h"
#include "weir/spl/detail/context.h"
#include "weir/spl/detail/site.h"

namespace weir::spl {

/// The state variables and handlers of one channel of an operator.
class Logic : public Context, public StateHandler {
 public:
  enum class Catches { Nothing, ProgramErrors, Everything };

  struct Traits {
    /// It has state or effects, so the engine is given it.
    bool isAttached = false;
    bool hearsTuples = false;
    Catches catches = Catches::Nothing;
    /// Its variables' names and types. Empty if it saves nothing.
    const char* state = "";
    bool hasProcess = false;
    /// `onProcess` keeps its place in the state, and so can go on from a checkpoint.
    bool processResumes = false;
    bool hearsPunctuation = false;
    /// Only its handlers have state or effects, and none of its other clauses.
    bool hasPureClauses = false;
    /// `onProcess` has no loop that could go on for ever.
    bool processEnds = false;
    /// Its state belongs to the key, and a keyed process calls its handlers.
    bool isKeyed = false;
    /// Set by `start` if it is keyed, and must take and send a tuple at a time.
    bool isStepwise = false;
  };

  // Not inline, or each generated class would have several copies of them to compile.
  explicit Logic(const Traits& traits);
  ~Logic() override;

  const Traits& traits() const { return traits_; }

  /// Works out the state variables, and adds the operator.
  void start(Site& site);

  /// Calls `onProcess`, and then `finish`, with a permit that only `yield` gives up.
  void runProcess(ConsistentRegionContext* region, const std::function<void()>& finish);

  bool hearsTuples() const final { return traits_.hearsTuples; }
  bool hearsPunctuation() const final { return traits_.hearsPunctuation; }
  bool leavesOperatorPure() const final { return traits_.hasPureClauses; }
  void onTuple(const void* tuple, std::size_t port) final;
  bool survives(const std::exception& error) final;
  /// Whether `@catch` has the job go on after this failure of `what`, as "a tuple".
  bool passesOver(const std::exception& error, const char* what);
  StateHandler* state() final { return *traits_.state != '\0' ? this : nullptr; }

  std::string describeState() const final;
  void checkpoint(Checkpoint& /*checkpoint*/) override {}
  void reset(Checkpoint& /*checkpoint*/) override {}
  void resetToInitialState() final;

 protected:
  virtual void initialize() {}
  virtual void build(Site& site, Context& cx) = 0;
  virtual void onProcess() {}
  virtual void handleTuple(const void* /*tuple*/, std::size_t /*port*/) {}

  /// In `onProcess`: lets the region take or restore the state.
  void yield() {
    if (region_ != nullptr) renewPermit();
  }

 private:
  void renewPermit();

  Traits traits_;
  Checkpoint initial_;
  ConsistentRegionContext* region_ = nullptr;
  std::optional<ConsistentRegionPermit>* permit_ = nullptr;
};

/// The latest tuples of a port. Before there have been enough, it gives default ones.
template <class T>
class History {
 public:
  explicit History(std::size_t back) : tuples_(back + 1) {}

  void push(const T& tuple) { tuples_[latest_ = (latest_ + 1) % tuples_.size()] = tuple; }
  const T& operator[](std::size_t back) const {
    return tuples_[(latest_ + tuples_.size() - back) % tuples_.size()];
  }

  friend WEIR_FIELDS(History, tuples_, latest_);

 private:
  std::vector<T> tuples_;
  std::size_t latest_ = 0;
};

/// An expression that is the same for every tuple, worked out once. If that failed, each use does.
template <class T>
struct Hoisted {
  T value{};
  std::exception_ptr error;

  const T& get() const {
    if (error) std::rethrow_exception(error);
    return value;
  }
};

OperatorModel customModel(const Logic& logic, std::initializer_list<bool> controlPorts,
                          std::size_t outputs);
std::string customCaveat(const Logic& logic);

/// SPL's Custom. A generated subclass hands each tuple to the logic, which submits through it.
template <class In, class Out>
class Custom : public Operator<In, Out> {
 public:
  Custom(Logic& logic, std::initializer_list<bool> controlPorts)
      : Custom::Operator(customModel(logic, controlPorts, Custom::outputTypeCount)), logic_(logic) {
    if (logic.traits().hasProcess) this->createThreads(1);
  }

  using Operator<In, Out>::process;
  using Operator<In, Out>::submit;
  using Operator<In, Out>::watermark;

  void process(std::size_t /*thread*/) override {
    // No cut may fall between the last tuple and the end, or a resumed job would repeat it.
    logic_.runProcess(this->consistentRegion(), [this] {
      for (std::size_t port = 0; port < this->model().outputs.size(); ++port)
        submit(Punctuation::FinalMarker, port);
    });
  }

  std::string caveat() const override { return customCaveat(logic_); }
  bool forgetsAtResume() const override { return !caveat().empty(); }

 private:
  Logic& logic_;
};

}  // namespace weir::spl
