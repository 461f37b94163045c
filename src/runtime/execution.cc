#include "runtime/execution.h"

#include <algorithm>
#include <map>
#include <system_error>
#include <utility>

#include "runtime/region/recovery.h"
#include "runtime/topology.h"

namespace weir::detail {

Execution::Execution(std::vector<Node*> order, RunOptions options)
    : order_(std::move(order)),
      options_(std::move(options)),
      clock_(options_.clock != nullptr ? options_.clock : &systemClock_) {
  assignLanes();
  linkRooms(order_);
  active_ = lanes_.size();
  for (Node* node : order_) node->attach(*this);
}

Execution::~Execution() = default;

void Execution::prepareRecovery() {
  const bool durable = !options_.stateDirectory.empty();
  // A mistyped name must not cost the state either.
  if (options_.fresh) checkInputs();
  const std::vector<RegionPlan> plans = planRegions(
      order_, durable ? std::optional(RegionOptions{.period = options_.period}) : std::nullopt);
  const auto savesItself = [](const Node* node) {
    return node->placement.checkpointPeriod.has_value();
  };
  for (const RegionPlan& plan : plans) markEdgesOf(plan.members);
  for (Node* node : order_) ordersInputs_ |= node->orderInputs();
  if (!durable && plans.empty() && std::none_of(order_.begin(), order_.end(), savesItself))
    return checkInputs();
  try {
    recovery_ = std::make_unique<Recovery>(*this, order_, plans, options_);
    checkInputs();
  } catch (...) {
    for (Node* node : order_) node->member = nullptr;
    recovery_.reset();
    throw;
  }
}

/// Sources share the first lane, and an operator joins the latest lane that feeds it. So bounded
/// queues only lead to later lanes, and no two lanes can wait for each other.
void Execution::assignLanes() {
  std::map<const Lane*, std::size_t> numbers;
  const auto newLane = [&] {
    Lane* lane = &lanes_.emplace_back(*this);
    numbers[lane] = lanes_.size();
    return lane;
  };
  Lane* const first = newLane();
  std::map<const Edge*, Lane*> leadsInto;
  for (Node* node : order_) {
    node->lane = first;
    for (const Input& input : node->inputs) {
      for (const Edge* edge : input.edges) {
        if (!edge->back && numbers[leadsInto[edge]] > numbers[node->lane]) {
          node->lane = leadsInto[edge];
        }
      }
    }
    const auto& ports = node->model().inputs;
    if (std::any_of(ports.begin(), ports.end(), [](const auto& port) { return port.threaded; })) {
      node->lane = newLane();
    }
    // A handler may wait for the operator's threads, so another lane must take their output.
    const bool apart = node->submitsFromThreads() && !node->isSource() && !node->outputs.empty();
    node->outputLane = apart ? newLane() : node->lane;
    for (std::size_t port = 0; port < node->outputs.size(); ++port) {
      const std::size_t size = node->model().outputs[port].queueSize;
      Lane* const next = size > 0 ? newLane() : node->outputLane;
      for (const auto& edge : node->outputs[port].edges) {
        edge->queueSize = size;
        leadsInto[edge.get()] = next;
      }
    }
  }
  for (Node* node : order_) {
    for (const Input& input : node->inputs) {
      for (Edge* edge : input.edges) {
        edge->queued = edge->back || edge->from->outputLane != node->lane;
      }
    }
  }
}

void Execution::run() {
  clock_->watch(this, [this] { wakeLanes(); });
  runToEnd([this] {
    start();
    lanes_.front().run();
  });
  finish();
}

void Execution::finish() {
  ready_ = true;
  shutDownOperators();
  joinThreads();
  if (recovery_) recovery_->settle();
  for (Node* node : order_) node->close();
  {
    const std::lock_guard lock(mutex_);
    cutShort_ = cancelled_ && stoppedEarly_ && !keepsState() && inputKind() != InputKind::Live;
    stoppedEarly_ |= leavesStreamsOpen();
  }
  concludeResources();
  if (recovery_) recovery_->close(!failure_ && !stoppedEarly_);
  workers_.reset();
  clock_->unwatch(this);
}

JobResource& Execution::resourceOf(std::type_index type,
                                   const std::function<std::unique_ptr<JobResource>()>& make) {
  const std::lock_guard lock(sharing_);
  std::unique_ptr<JobResource>& held = resources_[type];
  if (!held) held = make();
  return *held;
}

void Execution::concludeResources() {
  for (const auto& [type, resource] : std::exchange(resources_, {})) {
    try {
      resource->conclude(!failure_ && !cutShort_);
    } catch (...) {
      fail(std::current_exception());
    }
  }
}

void Execution::wakeLanes() {
  for (Lane& lane : lanes_) lane.mailbox().wake();
}

bool Execution::caughtUp() const {
  return untilCaughtUp() && leavesStreamsOpen() &&
         std::ranges::all_of(order_, [](const Node* node) {
           return !node->isSource() || node->caughtUp() || node->outputsClosed();
         });
}

bool Execution::leavesStreamsOpen() const { return std::ranges::any_of(order_, &Node::caughtUp); }

InputKind Execution::inputKind() const {
  InputKind kind = untilCaughtUp() ? InputKind::Live : options_.inputKind;
  for (const Node* node : order_) {
    if (node->outputs.empty()) continue;
    if (node->isSource()) kind = std::min(kind, node->model().inputKind);
    // A thread or a loop may go on making tuples for as long as it likes.
    if (!node->isSource() && node->submitsFromThreads()) kind = std::min(kind, InputKind::Paced);
    node->forEachOutputEdge([&](const Edge& edge) {
      if (edge.back) kind = std::min(kind, InputKind::Paced);
    });
  }
  return kind;
}

bool Execution::resumed() const { return recovery_ && recovery_->resumed(); }

void Execution::start() {
  try {
    workers_.emplace(options_.threads);
  } catch (const std::system_error& error) {
    fail(std::make_exception_ptr(IoError(
        "cannot start " + std::to_string(options_.threads) + " threads: " + error.code().message() +
        "; use fewer, or raise the limit on memory or processes")));
    throw Stopped{};
  }
  for (Lane& lane : lanes_) lane.claim();
  if (recovery_ && recovery_->alreadyFinished()) {
    recovery_->checkInput();
    return halt();
  }
  if (recovery_) recovery_->warnOfGaps();
  std::for_each(order_.rbegin(), order_.rend(), [](Node* node) { node->allPortsReady(); });
  if (recovery_) recovery_->start();
  ready_ = true;
  for (Node* node : order_) node->threads.start();
  for (auto lane = std::next(lanes_.begin()); lane != lanes_.end(); ++lane) {
    lane->disown();
    launch([lane] { lane->run(); });
  }
}

/// Input that is gone may have been read to its end before, which its saved position will show.
void Execution::checkInputs() {
  for (const Node* node : order_) {
    if (!node->model().missingInput || (recovery_ && recovery_->resumes(*node))) continue;
    throw OperatorError(node->name, node->model().missingInput);
  }
}

void Execution::spawn(std::function<void()> body) {
  begin();
  launch([this, body = std::move(body)] {
    body();
    end();
  });
}

void Execution::launch(std::function<void()> body) {
  const std::lock_guard lock(mutex_);
  threads_.emplace_back([this, body = std::move(body)] { runToEnd(body); });
}

/// The bottom of every thread's stack. Operators hear of a stop from here, where the thread holds
/// none of their locks.
void Execution::runToEnd(const std::function<void()>& body) {
  const std::thread::id self = std::this_thread::get_id();
  std::unique_lock lock(mutex_);
  running_.push_back(self);
  lock.unlock();
  attempt("the runtime", body);
  lock.lock();
  std::erase(running_, self);
  lock.unlock();
  if (stopping()) shutDownOperators();
}

bool Execution::isLane() const {
  return std::any_of(lanes_.begin(), lanes_.end(),
                     [](const Lane& lane) { return lane.isCurrent(); });
}

bool Execution::ownsThisThread() {
  const std::lock_guard lock(mutex_);
  return std::find(running_.begin(), running_.end(), std::this_thread::get_id()) != running_.end();
}

void Execution::joinThreads() {
  for (;;) {
    std::vector<std::thread> threads;
    {
      const std::lock_guard lock(mutex_);
      threads.swap(threads_);
    }
    if (threads.empty()) return;
    for (std::thread& thread : threads) thread.join();
  }
}

void Execution::end() {
  const std::size_t left = --active_;
  if (left == 0) halt();
  if (left == 1 && recovery_) firstLane().mailbox().wake();
}

void Execution::halt() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  stopped_.notify_all();
  for (Lane& lane : lanes_) lane.mailbox().close();
  if (recovery_) recovery_->abandon();
}

void Execution::stopNow() {
  {
    const std::lock_guard lock(mutex_);
    if (!stopping()) stoppedEarly_ = true;
  }
  halt();
}

void Execution::stopAtCut() {
  if (!recovery_ || !recovery_->isDurable()) return stopNow();
  if (!stopAsked_.exchange(true)) firstLane().mailbox().post([this] { recovery_->stop(); });
}

void Execution::stop(bool atCut) {
  atCut && !stopAsked() ? stopAtCut() : stopNow();
  if (stopping()) shutDownOperators();
}

void Execution::awaitStop() {
  std::unique_lock lock(mutex_);
  stopped_.wait(lock, [this] { return stopping(); });
}

void Execution::awaitRoom(const Node& node) {
  std::unique_lock lock(mutex_);
  stopped_.wait(lock, [&] { return stopping() || node.backpressure.room() > 0; });
}

void Execution::noteRoom() {
  const std::lock_guard lock(mutex_);
  stopped_.notify_all();
}

void Execution::shutDownOperators() {
  // While operators are being made ready, it is left to the thread that does that.
  if (!ready_) return;
  std::call_once(shutdown_, [this] {
    for (Node* node : order_) node->prepareToShutdown();
  });
}

void Execution::fail(std::exception_ptr error) {
  {
    const std::lock_guard lock(mutex_);
    if (!failure_) failure_ = std::move(error);
  }
  halt();
}

void Execution::amendFailure(const std::exception_ptr& error, std::exception_ptr better) {
  const std::lock_guard lock(mutex_);
  if (failure_ == error) failure_ = std::move(better);
}

bool Execution::hasOneThread() const {
  return lanes_.size() == 1 && std::none_of(order_.begin(), order_.end(), [](const Node* node) {
           return node->submitsFromThreads();
         });
}

std::vector<OperatorState> Execution::checkpoint() {
  if (!hasOneThread()) throw UsageError("a job whose operators have threads cannot be restored");
  for (Node* node : order_) {
    node->state.drain();
    firstLane().settle();
  }
  std::vector<OperatorState> states;
  for (Node* node : order_) {
    NodeRecord record;
    node->state.recordOutputs(record);
    node->state.recordOperator(record);
    Snapshot snapshot = node->state.snapshot(record, 1);
    if (!node->state.completeSnapshot(snapshot)) throw Stopped{};
    states.push_back(std::move(snapshot.state));
  }
  return states;
}

void Execution::reset(const std::vector<OperatorState>& states) {
  for (std::size_t i = 0; i < order_.size(); ++i) {
    Node& node = *order_[i];
    const NodeRecord record = recordOf(states.at(i));
    node.state.restoreOutputs(record);
    node.state.restoreOperator(record);
    node.call([&] { node.state.resetHandlers(states[i]); });
  }
  for (Node* node : order_) node->announce();
}

void Execution::warn(const std::string& message) {
  const std::lock_guard lock(telling_);
  if (warnings_.add(message) && options_.onWarning) options_.onWarning(message);
}

void Execution::describe(JobStatus& status) {
  constexpr std::chrono::milliseconds patience(100);
  std::unique_lock lock(mutex_);
  for (Lane& lane : lanes_) {
    if (!inspecting_.insert(&lane).second) continue;
    lock.unlock();
    lane.mailbox().post([this, &lane] {
      for (Node* node : order_) {
        if (node->lane == &lane) node->status.inspect();
      }
      const std::lock_guard done(mutex_);
      inspecting_.erase(&lane);
      stopped_.notify_all();
    });
    lock.lock();
  }
  stopped_.wait_for(lock, patience, [this] { return inspecting_.empty() || stopping(); });
  lock.unlock();
  status.phase = stopping() ? JobStatus::Phase::Ended : JobStatus::Phase::Running;
  status.now = clock_->now();
  if (recovery_) recovery_->describe(status);
  status.warnings = warnings_.list();
}

void Execution::conclude(Report& report) {
  const std::lock_guard lock(mutex_);
  if (failure_) std::rethrow_exception(failure_);
  report.warnings = warnings_.list();
  report.stopped = stoppedEarly_;
  report.cutShort = cutShort_;
  if (recovery_) recovery_->describe(report);
  for (const Node* node : order_) {
    if (stoppedEarly_ || report.alreadyFinished) break;
    if (node->backpressure.full()) {
      report.warnings.push_back(node->name +
                                ": tuples still wait in it, but nothing is left to let them pass");
      // It explains the final markers that never came.
      return;
    }
  }
  for (const Node* node : order_) {
    if (stoppedEarly_ || report.alreadyFinished || !node->stillWaiting()) continue;
    report.warnings.push_back(node->name +
                              ": no final marker came, so what it holds was never flushed; after a "
                              "loop, narrow the finalPunctuationPortScope of the loop's output");
  }
}

}  // namespace weir::detail
