#include "runtime/execution.h"

#include <algorithm>
#include <map>
#include <utility>

namespace weir::detail {

Execution::Execution(std::vector<Node*> order, const RunOptions& options)
    : order_(std::move(order)),
      options_(options),
      clock_(options.clock != nullptr ? options.clock : &systemClock_) {
  assignLanes();
  active_ = lanes_.size();
  for (Node* node : order_) node->attach(*this);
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
  for (Node* node : order_) {
    node->lane = first;
    for (const Input& input : node->inputs) {
      for (const Edge* edge : input.edges) {
        if (!edge->back && numbers[edge->from->outputLane] > numbers[node->lane]) {
          node->lane = edge->from->outputLane;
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
  clock_->watch(this, [this] {
    for (Lane& lane : lanes_) lane.mailbox().wake();
  });
  runToEnd([this] {
    start();
    lanes_.front().run();
  });
  ready_ = true;
  shutDownOperators();
  joinThreads();
  for (Node* node : order_) node->close();
  workers_.reset();
  clock_->unwatch(this);
}

void Execution::start() {
  workers_.emplace(options_.threads);
  for (Lane& lane : lanes_) lane.claim();
  std::for_each(order_.rbegin(), order_.rend(), [](Node* node) { node->allPortsReady(); });
  ready_ = true;
  for (Node* node : order_) node->startThreads();
  for (auto lane = std::next(lanes_.begin()); lane != lanes_.end(); ++lane) {
    lane->disown();
    launch([lane] { lane->run(); });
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
  if (--active_ == 0) halt();
}

void Execution::halt() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  stopped_.notify_all();
  for (Lane& lane : lanes_) lane.mailbox().close();
}

void Execution::requestStop() {
  {
    const std::lock_guard lock(mutex_);
    if (!stopping()) stoppedEarly_ = true;
  }
  halt();
}

void Execution::stop() {
  requestStop();
  shutDownOperators();
}

void Execution::awaitStop() {
  std::unique_lock lock(mutex_);
  stopped_.wait(lock, [this] { return stopping(); });
}

void Execution::shutDownOperators() {
  // While operators are being made ready, it is left to the thread that does that.
  if (!ready_) return;
  std::call_once(shutdown_, [this] {
    for (Node* node : order_) node->prepareToShutdown();
  });
}

void Execution::fail(const std::string& operatorName, std::exception_ptr cause) {
  {
    const std::lock_guard lock(mutex_);
    if (!failure_) failure_ = std::make_exception_ptr(OperatorError(operatorName, cause));
  }
  halt();
}

bool Execution::hasOneThread() const {
  return lanes_.size() == 1 && std::none_of(order_.begin(), order_.end(), [](const Node* node) {
           return node->submitsFromThreads();
         });
}

void Execution::checkpoint(Checkpoint& checkpoint) {
  if (!hasOneThread()) throw UsageError("a job whose operators have threads cannot be restored");
  for (Node* node : order_) {
    node->drain();
    firstLane().settle();
  }
  for (Node* node : order_) node->checkpoint(checkpoint);
}

void Execution::reset(Checkpoint& checkpoint) {
  for (Node* node : order_) node->reset(checkpoint);
}

void Execution::warn(std::string message) {
  const std::lock_guard lock(mutex_);
  warnings_.push_back(std::move(message));
}

void Execution::conclude(Report& report) {
  const std::lock_guard lock(mutex_);
  if (failure_) std::rethrow_exception(failure_);
  report.warnings.insert(report.warnings.end(), warnings_.begin(), warnings_.end());
  report.stopped = stoppedEarly_;
  for (const Node* node : order_) {
    if (stoppedEarly_ || !node->stillWaiting()) continue;
    report.warnings.push_back(node->name +
                              ": no final marker came, so what it holds was never flushed; after a "
                              "loop, narrow the finalPunctuationPortScope of the loop's output");
  }
}

}  // namespace weir::detail
