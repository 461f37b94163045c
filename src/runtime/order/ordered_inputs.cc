#include "runtime/order/ordered_inputs.h"

#include <algorithm>

#include "core/evolution.h"
#include "runtime/execution.h"
#include "runtime/node.h"

namespace weir::detail {

bool OrderedInputs::Input::standsAside() const {
  return edge->ended ||
         (waiting.empty() && (!isAwaited || edge->idle || (untilCaughtUp && edge->caughtUp)));
}

std::string OrderedInputs::Input::name() const {
  return "output " + std::to_string(edge->output) + " of \"" + edge->from->name + "\" to input " +
         std::to_string(edge->input);
}

OrderedInputs::OrderedInputs(Node& node, OrderPlan plan) : node_(node), mayPause_(plan.mayPause) {
  for (const detail::Input& port : node.inputs) joined_.emplace_back(*port.type);
  for (OrderPlan::Stream& stream : plan.streams) {
    stream.edge->orderedInput = inputs_.size();
    WaitingInput waiting(*node.inputs[stream.edge->input].type, stream.lag, stream.delay);
    inputs_.push_back({std::move(stream), std::move(waiting)});
  }
}

void OrderedInputs::receive(const Edge& edge, const RawBatch& batch) {
  Input& input = inputs_[edge.orderedInput.value_or(0)];
  input.edge->idle = false;
  input.waiting.add(batch);
  release();
}

void OrderedInputs::receive(const Edge& edge, Punctuation punctuation) {
  Input& input = inputs_[edge.orderedInput.value_or(0)];
  if (punctuation == idleMark) {
    input.edge->idle = input.lag.has_value();
  } else if (punctuation != caughtUpMark && !input.hasFinalMarker) {
    input.hasFinalMarker = punctuation == Punctuation::FinalMarker;
    input.waiting.add(punctuation);
  }
  release();
}

void OrderedInputs::release(bool outOfTurn) {
  for (Input& input : inputs_) {
    if (outOfTurn || input.edge->idle || (input.untilCaughtUp && input.edge->caughtUp))
      input.waiting.settle();
  }
  while (releaseSome(outOfTurn) || settlesAwaited()) {
  }
  node_.advanceWatermark(watermark());
  if (isTimeToRunAhead()) runAhead();
  node_.forwardIdleness();
  pauseThoseAhead();
}

bool OrderedInputs::releaseSome(bool outOfTurn) {
  order_.clear();
  awaited_.reset();
  // Only idleness lets the watermark pass a stream.
  Timestamp limit = maxTime;
  for (std::size_t i = 0; i < inputs_.size(); ++i) {
    Input& input = inputs_[i];
    if (!input.standsAside() && !(outOfTurn && input.waiting.empty())) {
      order_.add(i, nextTurnOf(input));
    } else if (input.lag && !input.edge->ended && !input.edge->idle) {
      limit = std::min(limit, input.waiting.nextTurn());
    }
  }
  if (order_.empty()) return false;
  Input& first = inputs_[order_.first()];
  if (first.waiting.hasMarkerNext()) {
    deliverMarker(first, limit);
  } else if (first.waiting.ready() > 0) {
    takeRuns(limit);
    deliverRuns();
  } else {
    awaited_ = order_.first();
  }
  return !awaited_;
}

void OrderedInputs::takeRuns(Timestamp limit) {
  runs_.clear();
  for (std::size_t room = node_.execution().batchSize(); room > 0;) {
    Input& input = inputs_[order_.first()];
    WaitingInput& waiting = input.waiting;
    const std::size_t most = std::min(waiting.ready(), room);
    if (most == 0) break;
    std::size_t count = 1;
    while (count < most && order_.staysFirst({input.tier, waiting.turnOf(count)})) ++count;
    runs_.push_back({input.edge->input, waiting.take(count, limit)});
    room -= count;
    order_.moveFirst(nextTurnOf(input));
  }
}

void OrderedInputs::deliverRuns() {
  const std::size_t port = runs_.front().port;
  if (runs_.size() > 1 &&
      std::ranges::all_of(runs_, [&](const PortRun& run) { return run.port == port; })) {
    joined_[port].clear();
    for (const PortRun& run : runs_) joined_[port].append(run.batch);
    runs_ = {{port, joined_[port].view()}};
  }
  node_.take(runs_);
}

void OrderedInputs::deliverMarker(Input& input, Timestamp limit) {
  Timestamp turn = input.lag ? std::min(input.waiting.nextTurn(), limit) : minTime;
  const Punctuation punctuation = input.waiting.takeMarker();
  const auto goesOn = [&](const Input& other) {
    return &other != &input && other.lag && !other.edge->ended;
  };
  if (input.lag && punctuation == Punctuation::FinalMarker && std::ranges::none_of(inputs_, goesOn))
    turn = maxTime;
  node_.advanceWatermark(turn);
  node_.take(*input.edge, punctuation);
}

/// The least that the streams allow. When all are idle, it rises to their greatest.
Timestamp OrderedInputs::watermark() {
  Timestamp least = maxTime, greatest = minTime;
  for (Input& input : inputs_) {
    if (!input.lag) continue;
    const Timestamp turn = input.waiting.nextTurn();
    greatest = std::max(greatest, turn);
    if (!input.edge->ended && !(input.edge->idle && input.waiting.empty()))
      least = std::min(least, turn);
  }
  return std::min(least, greatest);
}

bool OrderedInputs::isTimeToRunAhead() const {
  return awaited_ && inputs_[*awaited_].edge->caughtUp &&
         std::ranges::any_of(node_.model().inputs, &InputModel::mayRunAhead);
}

bool OrderedInputs::settlesAwaited() {
  if (!isTimeToRunAhead() || inputs_[*awaited_].waiting.empty()) return false;
  inputs_[*awaited_].waiting.settle();
  node_.noteRanAhead();
  return true;
}

void OrderedInputs::runAhead() {
  const Timestamp limit = watermark();
  for (;;) {
    const Timestamp ahead = watermarkAhead(), wanted = node_.runAhead(ahead);
    const auto next = std::ranges::find_if(inputs_, [&](Input& input) {
      return mayRunAhead(input) && input.waiting.nextTurn() <= ahead &&
             (input.waiting.hasMarkerNext() || input.waiting.ready() > 0);
    });
    if (ahead >= wanted || next == inputs_.end()) return;
    WaitingInput& waiting = next->waiting;
    if (waiting.hasMarkerNext()) {
      deliverMarker(*next, limit);
      continue;
    }
    // The operator knows a late tuple by the watermark that it has just been told.
    const std::size_t most = std::min(waiting.ready(), node_.execution().batchSize());
    std::size_t count = 1;
    while (count < most && waiting.turnOf(count) < std::min(wanted, waiting.timeOf(count))) ++count;
    runs_ = {{next->edge->input, waiting.take(count, limit)}};
    node_.noteRanAhead();
    deliverRuns();
  }
}

bool OrderedInputs::mayRunAhead(const Input& input) const {
  return input.lag && node_.model().inputs[input.edge->input].mayRunAhead;
}

/// Of the port that `mayRunAhead`, or `minTime`.
Timestamp OrderedInputs::watermarkAhead() {
  std::optional<Timestamp> least, ifIdle;
  for (Input& input : inputs_) {
    if (!mayRunAhead(input)) continue;
    if (input.edge->idle && input.waiting.empty() && !input.edge->ended) {
      // Without a lag, the newest tuple of the others is just after the watermark.
      ifIdle = saturatingAdd(watermark(), tick);
    } else {
      const Timestamp own = input.edge->ended ? maxTime : input.waiting.nextTurn();
      least = std::min(least.value_or(maxTime), own);
    }
  }
  return std::min(least.value_or(ifIdle ? maxTime : minTime), ifIdle.value_or(maxTime));
}

void OrderedInputs::pauseThoseAhead() {
  // More than a source sends at once, and little to save at a cut.
  constexpr std::size_t muchTuples = 8192;
  std::vector<std::size_t> pausing;
  // A job that stops once it has caught up waits for no stream that has.
  const bool pauses = mayPause_ && awaited_ &&
                      !(node_.execution().untilCaughtUp() && inputs_[*awaited_].edge->caughtUp);
  for (std::size_t i = 0; pauses && i < inputs_.size(); ++i) {
    if (inputs_[i].waiting.tupleCount() < muchTuples) continue;
    // A live stream may be quiet for long, which is to hold up only those that need it.
    if (inputs_[i].feedsOthers && inputs_[*awaited_].edge->caughtUp) continue;
    if (pausing.empty()) pausing.push_back(awaited_.value_or(0));
    pausing.push_back(i);
  }
  if (pausing == pausing_) return;
  pausing_ = std::move(pausing);
  Pauses::Request request;
  for (std::size_t i = 0; i < pausing_.size(); ++i) {
    const std::vector<Node*>& feeders = inputs_[pausing_[i]].feeders;
    std::vector<Node*>& nodes = i == 0 ? request.awaited : request.ahead;
    nodes.insert(nodes.end(), feeders.begin(), feeders.end());
  }
  node_.execution().pauses().set(this, std::move(request));
}

std::size_t OrderedInputs::size() const {
  std::size_t count = 0;
  for (const Input& input : inputs_) count += input.waiting.tupleCount();
  return count;
}

bool OrderedInputs::empty() const {
  return std::ranges::all_of(inputs_, [](const Input& input) { return input.waiting.empty(); });
}

const Edge* OrderedInputs::awaited() const {
  return awaited_ && size() > inputs_[*awaited_].waiting.tupleCount() ? inputs_[*awaited_].edge
                                                                      : nullptr;
}

bool OrderedInputs::allIdle() const {
  return empty() && std::ranges::all_of(inputs_, [](const Input& input) {
           return !input.lag || input.edge->idle || input.edge->ended;
         });
}

void OrderedInputs::drain() {
  const auto wouldBeLost = [](const Input& input) {
    return input.waiting.tupleCount() > 0 && !input.waiting.canSave();
  };
  if (std::ranges::none_of(inputs_, wouldBeLost)) return;
  node_.execution().warn(node_.name +
                         ": its tuples cannot be saved, so those that wait at a cut go on out of "
                         "turn; give their type a WEIR_FIELDS list");
  release(true);
}

namespace {

/// The members are part of the state's format.
struct SavedStream {
  std::string name;
  bool hasTuples = false;
  std::string waiting;
};
WEIR_FIELDS(SavedStream, name, hasTuples, waiting);

}  // namespace

std::string OrderedInputs::save() {
  std::vector<SavedStream> streams;
  for (Input& input : inputs_) {
    Checkpoint own;
    input.waiting.save(own);
    streams.push_back({input.name(), input.waiting.tupleCount() > 0, std::move(own).bytes()});
  }
  return (Checkpoint() << streams).bytes();
}

bool OrderedInputs::isSaved(const std::string& bytes) {
  return Checkpoint(bytes).nextIs<std::vector<SavedStream>>();
}

void OrderedInputs::load(OrderedInputs* order, const std::string& bytes) {
  const std::span<Input> inputs = order != nullptr ? std::span(order->inputs_) : std::span<Input>();
  std::vector<bool> isLoaded(inputs.size());
  for (SavedStream& stream : Checkpoint(bytes).take<std::vector<SavedStream>>()) {
    // One output may be connected to a port twice.
    std::size_t i = 0;
    while (i < inputs.size() && (isLoaded[i] || inputs[i].name() != stream.name)) ++i;
    if (i < inputs.size()) {
      isLoaded[i] = true;
      Checkpoint own(std::move(stream.waiting));
      Evolution::of(own).readsInput = true;
      inputs[i].waiting.load(own);
      order->node_.state.warnOfLosses(own);
    } else if (stream.hasTuples) {
      throw StateError("tuples wait that came from " + stream.name +
                       ", and that stream is gone or no longer ordered");
    }
  }
}

void OrderedInputs::clear() {
  for (Input& input : inputs_) {
    input.waiting.clear();
    input.hasFinalMarker = false;
  }
  awaited_.reset();
  pauseThoseAhead();
}

}  // namespace weir::detail
