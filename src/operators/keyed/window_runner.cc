#include "weir/operators/detail/window_runner.h"

#include <algorithm>
#include <utility>

#include "window/window_tables.h"

namespace weir::detail {
namespace {

KeyedHost::Options hostOptionsFor(const WindowRunner::Plan& plan) {
  return {.startsAlone = !plan.hasKeys || plan.firesInSteps,
          .marksFirings = plan.punctuate,
          .clock = plan.usesClock ? KeyedHost::Clock::Wall : KeyedHost::Clock::None};
}

}  // namespace

WindowShard::~WindowShard() = default;

void WindowShard::late(std::size_t index) { late_.push_back(index); }

Timestamp WindowShard::nextDue() const { return state().nextDue(); }
Timestamp WindowShard::nextTimer() const { return state().nextTimer(); }
std::size_t WindowShard::openCount() const { return state().openCount(); }
std::size_t WindowShard::dueCount() const { return state().dueCount(); }

void WindowShard::save(std::vector<KeyedTable>& tables) { writeWindowTables(state(), tables); }

void WindowShard::load(const std::vector<KeyedTable>& tables, std::size_t group) {
  readWindowTables(state(), tables, group);
}

WindowRunner::WindowRunner(OperatorContext& op, Plan plan)
    : op_(op),
      plan_(std::move(plan)),
      host_(
          op, {plan_.output},
          [this] {
            std::unique_ptr<WindowShard> shard = makeShard(input_);
            shard->state().resumeAt(start_);
            return shard;
          },
          hostOptionsFor(plan_)),
      lateCount_(op.counter("late")) {}

WindowRunner::~WindowRunner() = default;

std::span<const std::size_t> WindowRunner::takeBatch(const RawBatch& batch) {
  takeClock();
  late_.clear();
  insert(batch);
  watermark_ = batch.timeline.after;
  blame_.note(batch.timeline, batch.size, late_);
  if (!late_.empty()) lateCount_.add(std::ssize(late_));
  return late_;
}

void WindowRunner::takeWatermark(Timestamp watermark) {
  if (watermark <= std::exchange(watermark_, watermark)) return;
  takeClock();
  insert({.timeline = {.after = watermark}});
}

void WindowRunner::takeClock() {
  if (!plan_.usesClock) return;
  host_.advanceClock(op_.now());
  collect(0);
}

void WindowRunner::takePunctuation(Punctuation punctuation) {
  if (punctuation == Punctuation::FinalMarker) op_.warn(blame_.warning());
}

void WindowRunner::insert(const RawBatch& batch) {
  if (!plan_.firesInSteps || !plan_.hasKeys) return run(batch);
  if (!host_.hasManyShards()) {
    if (op_.threads() == 1 || !shardAt(0).state().wantsThreads()) return run(batch);
    spread();
  }
  // Results wait to be merged. With one window to a run, they never outnumber the keys.
  const Timeline& timeline = batch.timeline;
  const Timestamp* const column = timeline.watermarks;
  for (std::size_t begin = 0, end = 0; begin < batch.size; begin = end) {
    fireInSteps(timeline.watermarkAt(begin));
    end = std::lower_bound(column + begin + 1, column + batch.size, shardAt(0).state().nextStep()) -
          column;
    RawBatch part = batch.slice(*plan_.input, begin, end);
    part.timeline.after = timeline.watermarkAt(end - 1);
    run(part, begin);
  }
  fireInSteps(timeline.after);
}

void WindowRunner::fireInSteps(Timestamp watermark) {
  for (Timestamp due; (due = host_.nextDue()) <= watermark && due != maxTime;) {
    fireInParts(due);
    if (due == watermark) break;
    run({.timeline = {.after = due}});
  }
  run({.timeline = {.after = watermark}});
}

/// The results of a part are merged while they are in the cache, and take little memory.
void WindowRunner::fireInParts(Timestamp due) {
  constexpr std::size_t partResults = 4096;
  while (host_.hasManyShards()) {
    Arrival limit = UINT64_MAX;
    for (std::size_t i = 0; i < host_.shardCount(); ++i) {
      const WindowState& state = shardAt(i).state();
      if (state.nextDue() == due) limit = std::min(limit, state.birthAfter(partResults));
    }
    if (limit == UINT64_MAX) return;
    host_.runPart([&](std::size_t i, ShardOutput& out) {
      if (shardAt(i).nextDue() == due) shardAt(i).firePart(limit, out);
    });
  }
}

void WindowRunner::run(const RawBatch& part, std::size_t first) {
  input_ = part;
  if (host_.hasManyShards()) {
    if (hashes_.size() < part.size) hashes_.resize(part.size);
    hashKeys(part, hashes_.data());
  }
  host_.process(part.size, hashes_, part.timeline.after);
  collect(first);
}

void WindowRunner::collect(std::size_t first) {
  for (std::size_t i = 0; i < host_.shardCount(); ++i) {
    WindowShard& shard = shardAt(i);
    for (const std::size_t index : shard.late_) late_.push_back(first + index);
    shard.late_.clear();
    if (shard.unflushed_ > 0) op_.counter("unflushed").add(std::exchange(shard.unflushed_, 0));
  }
}

/// The states are moved and not saved, since a job without checkpoints may be unable to save them.
void WindowRunner::spread() {
  start_ = progress();
  const std::unique_ptr<KeyedShard> lone = host_.spread();
  WindowState& whole = static_cast<WindowShard&>(*lone).state();
  whole.forEachEntry([this, hash = whole.types().hash](const WindowEntry& entry) {
    shardAt(KeyShare::ownerOf(hash(entry.key), host_.shardCount())).state().adopt(entry);
  });
  forEachShard(&WindowState::finishAdopting);
}

WindowShard& WindowRunner::shardAt(std::size_t index) const {
  return static_cast<WindowShard&>(host_.shardAt(index));
}

WindowProgress WindowRunner::progress() const {
  WindowProgress all = shardAt(0).state().progress();
  for (std::size_t i = 1; i < host_.shardCount(); ++i)
    all.hasFired |= shardAt(i).state().progress().hasFired;
  return all;
}

void WindowRunner::forEachShard(const std::function<void(WindowState&)>& task) {
  op_.parallelFor(host_.shardCount(), SIZE_MAX, [&](std::size_t i) { task(shardAt(i).state()); });
}

std::string WindowRunner::describeState() const {
  return makeShard(input_)->state().describe() + " " + plan_.contents;
}

std::string WindowRunner::describeOtherForm() const {
  const std::string earlier = makeShard(input_)->state().describeEarlier();
  return earlier.empty() ? earlier : earlier + " " + plan_.contents;
}

void WindowRunner::checkpoint(Checkpoint& checkpoint) {
  host_.save(emptyWindowTables(shardAt(0).state().types()), checkpoint);
  checkpoint << progress();
}

void WindowRunner::reset(Checkpoint& checkpoint) {
  resetToInitialState();
  const SavedWindows saved = takeWindows(checkpoint, shardAt(0).state().types());
  start_ = saved.progress;
  host_.load(saved.keyed);
  forEachShard(&WindowState::finishAdopting);
}

void WindowRunner::resetToInitialState() {
  start_ = {};
  watermark_ = minTime;
  host_.clear();
}

}  // namespace weir::detail
