#pragma once

// The Weir operator in which one of IBM's runs. For generated code only.

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "weir/compat/operator.h"
#include "weir/compat/tracing.h"
#include "weir/runtime/operator.h"

namespace weir::compat {

/// What the operator's generated text shows of threads of its own.
enum class Threads { None, Created, Other };

/// What the compiler knows of an invocation.
struct Facts {
  std::string kind, toolkitFolder;
  /// Each toolkit's name and folder.
  std::vector<std::pair<std::string, std::string>> toolkits;
  std::uint32_t index = 0;
  OperatorModel model;
  /// Its model does not promise to submit from its handlers alone.
  bool mayUseThreads = false;
  Threads threads = Threads::None;
  std::vector<SPL::OperatorInputPort> inputs;
  std::vector<SPL::OperatorOutputPort> outputs;
  std::vector<bool> mutatingInputs;
  std::vector<std::pair<std::string, SPL::Metric::Kind>> metrics;
  std::optional<SPL::ConsistentRegionContext::Place> region;
  std::optional<double> checkpointPeriod;
  /// For the base class that the compiler wrote.
  std::shared_ptr<const void> expressions;
  SPL::Operator* (*create)() = nullptr;
};

/// A window with a policy that needs the clock.
class Clocked {
 public:
  virtual void advanceClock(Timestamp now) = 0;
  virtual Timestamp nextTimer() const = 0;

 protected:
  ~Clocked() = default;
};

/// The part of `HostOf` that knows no tuple types.
class Host : protected StateHandler {
 public:
  Host(const Host&) = delete;
  Host& operator=(const Host&) = delete;
  ~Host() override;

  /// The one whose operator is being constructed on this thread, or runs on it. Null if none.
  static Host* current();

  spl::Context& cx() const { return cx_; }
  Facts& facts() { return facts_; }
  SPL::OperatorContext& context() { return context_; }
  SPL::ProcessingElement& pe() { return pe_; }

  void submitTuple(const SPL::Tuple& tuple, std::uint32_t port);
  void submitMarker(const SPL::Punctuation& marker, std::uint32_t port);
  std::uint32_t startThreads(std::uint32_t count);
  /// Null until the job runs.
  ConsistentRegionContext* region() const { return running() ? cx_.consistentRegion() : nullptr; }
  bool running() const { return cx_.running(); }
  /// Since `prepareToShutdown`.
  bool stopped() const { return stopped_; }
  /// Whether a handler that waits could be woken by the operator itself.
  bool hasThreads() const { return facts_.threads != Threads::None || startedThreads_; }

  void addWindow(Clocked& window, std::uint32_t port);
  void removeWindow(Clocked& window);

 protected:
  Host(spl::Context& cx, Facts facts);

  /// The model, with who may submit.
  static OperatorModel modelOf(const Facts& facts);

  /// True if the operator has state for the engine to save.
  bool construct();
  /// While the subclass still exists, since a destructor may call it.
  void destruct();

  void ready();
  void receive(SPL::Tuple& tuple, std::size_t port);
  void receive(Punctuation marker, std::size_t port);
  void runThread(std::size_t index);
  void runTimers();
  void stop();
  std::string lostState() const;

 private:
  class Call;

  /// False if the port carries another type.
  virtual bool send(const SPL::Tuple& tuple, std::size_t port) = 0;
  virtual void send(Punctuation marker, std::size_t port) = 0;
  virtual std::size_t spawn(std::size_t count) = 0;
  virtual Timestamp clockTime() const = 0;
  virtual void wakeAt(Timestamp time) = 0;

  std::string describeState() const final;
  void drain() final;
  void checkpoint(Checkpoint& checkpoint) final;
  void reset(Checkpoint& checkpoint) final;
  void resetToInitialState() final;
  bool prepareForNonBlockingCheckpoint(std::int64_t cut) final;
  void regionCheckpointed(std::int64_t cut) final;
  void retireCheckpoint(std::int64_t cut) final;

  void reopen();
  void advanceClocks();
  void armTimer();

  spl::Context& cx_;
  Facts facts_;
  SPL::ProcessingElement pe_;
  SPL::OperatorContext context_;
  std::vector<std::pair<Clocked*, std::uint32_t>> windows_;
  std::vector<bool> closed_;
  std::atomic<bool> startedThreads_ = false, stopped_ = false;
  std::int64_t cut_ = 0;
  std::unique_ptr<SPL::Operator> op_;
};

/// A port of IBM's type `T`. `Fit` holds a submitted tuple to its bounds.
template <class T, void (*Fit)(typename T::Weir&) = nullptr>
struct Port {
  using Tuple = T;
  using Weir = typename T::Weir;
  static constexpr auto fit = Fit;
};

/// Overrides the handler of each distinct tuple type with a call of `Self::take`.
template <class Self, class Base, class... Tuples>
class Handling : public Base {
 public:
  using Base::Base;
};

template <class Self, class Base, class Tuple, class... Rest>
class Handling<Self, Base, Tuple, Rest...> : public Handling<Self, Base, Rest...> {
 public:
  using Handling<Self, Base, Rest...>::Handling;
  using Handling<Self, Base, Rest...>::process;
  void process(const Tuple& tuple, std::size_t port) override {
    static_cast<Self&>(*this).take(tuple, port);
  }
};

template <class In, class Out>
class HostOf;

template <class... In, class... Out>
class HostOf<Inputs<In...>, Outputs<Out...>> final
    : public Handling<HostOf<Inputs<In...>, Outputs<Out...>>,
                      Operator<Inputs<typename In::Weir...>, Outputs<typename Out::Weir...>>,
                      typename In::Weir...>,
      private Host {
 public:
  HostOf(spl::Context& cx, const Facts& facts) : HostOf::Handling(modelOf(facts)), Host(cx, facts) {
    if (construct()) this->declareState(static_cast<StateHandler&>(*this));
  }
  ~HostOf() override { destruct(); }

  template <class Tuple>
  void take(const Tuple& tuple, std::size_t port) {
    std::size_t index = 0;
    const auto deliver = [&]<class Own>(Own& own) {
      if constexpr (std::is_same_v<typename Own::Weir, Tuple>) {
        if (index == port) {
          own.fromWeir(tuple);
          receive(own, port);
        }
      }
      ++index;
    };
    std::apply([&](auto&... own) { (deliver(own), ...); }, inHand_);
  }

  using HostOf::Handling::process;
  void allPortsReady() override { ready(); }
  void process(std::size_t thread) override { runThread(thread); }
  void process(Punctuation marker, std::size_t port) override { receive(marker, port); }
  void onTimer(Timestamp /*now*/) override { runTimers(); }
  void prepareToShutdown() override { stop(); }
  void close() override { destruct(); }
  std::string caveat() const override { return lostState(); }
  bool forgetsAtResume() const override { return !lostState().empty(); }

 private:
  template <class To>
  bool sendAs(const SPL::Tuple& tuple, std::size_t port) {
    if (typeid(tuple) != typeid(typename To::Tuple)) return false;
    typename To::Weir own = asWeir(static_cast<const typename To::Tuple&>(tuple));
    if constexpr (To::fit != nullptr) To::fit(own);
    this->submit(std::move(own), port);
    return true;
  }

  bool send([[maybe_unused]] const SPL::Tuple& tuple, [[maybe_unused]] std::size_t port) override {
    [[maybe_unused]] std::size_t index = 0;
    return ((index++ == port && sendAs<Out>(tuple, port)) || ...);
  }
  void send(Punctuation marker, std::size_t port) override { this->submit(marker, port); }
  std::size_t spawn(std::size_t count) override { return this->createThreads(count); }
  Timestamp clockTime() const override { return this->runningTime(); }
  void wakeAt(Timestamp time) override { this->setRunningTimer(time); }

  std::tuple<typename In::Tuple...> inHand_;
};

template <class T>
SPL::Tuple* newTuple() {
  return new T;
}

/// The operator, with itself as its `StateHandler` if it is one and has registered no other.
template <class Op>
SPL::Operator* newOperator() {
  auto* op = new Op;
  if constexpr (std::is_convertible_v<Op*, SPL::StateHandler*>) {
    SPL::OperatorContext& context = op->SPL::Operator::getContext();
    if (context.getStateHandler() == nullptr) context.registerStateHandler(*op);
  }
  return op;
}

}  // namespace weir::compat
