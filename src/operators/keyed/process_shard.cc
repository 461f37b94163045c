#include "operators/keyed/process_shard.h"

#include <algorithm>
#include <array>
#include <ranges>

#include "operators/keyed/time_sorter.h"
#include "state/keyed_store.h"

namespace weir::detail {
namespace {

/// The store's tables precede the sorter's.
constexpr std::size_t storeTables = 2;

std::optional<KeyedStore::Expiry> expiryOf(const ProcessPlan& plan) {
  if (!plan.options.expiry) return std::nullopt;
  return {
      {*plan.options.expiry, plan.expiresByEventTime() ? TimeDomain::Event : TimeDomain::Clock}};
}

/// Calls the logic for its keys' tuples and timers, in order. A timer comes before the first tuple
/// at which the watermark has reached it, and ranks say the same.
class ProcessShard final : public KeyedShard, private KeyContext {
 public:
  explicit ProcessShard(const ProcessPlan& plan)
      : plan_(plan),
        logic_(*plan.logic),
        store_(plan.state, expiryOf(plan)),
        sorter_(plan.keys, plan.ports),
        codec_(plan.state.saved.spell.rows) {
    rows_ = &codec_;
    hasEventTime_ = plan.hasEventTime;
    expiresByEventTime_ = plan.expiresByEventTime();
    demand_ = plan.demand;
    inputExpiry_ = plan.inputExpiry;
    if (!plan.ports.outputs.empty()) setKind_ = plan.ports.outputs.front()->setKind;
  }

  void process(OwnTuples own, Timestamp watermark, ShardOutput& out) override {
    out_ = &out;
    now_ = plan_.now;
    if (plan_.endsKeys) return endKeys(own);
    const auto takeAll = [&](const auto& events) {
      plan_.sorts() ? sortAndDeliver(events, watermark) : deliver(events);
    };
    const auto eventAt = [this](std::uint32_t i) -> const KeyedEvent& {
      return plan_.events.all[i];
    };
    own.areAll() ? takeAll(plan_.events.all)
                 : takeAll(own.indexes | std::views::transform(eventAt));
    ringUpTo(watermark);
  }

  void advanceClock(Timestamp now, ShardOutput& out) override {
    out_ = &out;
    // At the end every timer fires, but none that is set from then on.
    now_ = now;
    while (const auto alarm = store_.takeDue(TimeDomain::Clock, now)) {
      begin(alarm->id, plan_.watermark, {ticksOf(alarm->time), 0, alarm->birth});
      ring(TimeDomain::Clock, alarm->time);
      settle();
    }
  }

  Timestamp nextDue() const override {
    return std::min(store_.nextDue(TimeDomain::Event), sorter_.nextDue());
  }
  Timestamp nextTimer() const override { return store_.nextDue(TimeDomain::Clock); }
  std::size_t openCount() const override { return store_.size() + sorter_.size(); }

  void save(std::vector<KeyedTable>& tables) override {
    store_.save(tables);
    sorter_.save(std::span(tables).subspan(storeTables));
  }

  void load(const std::vector<KeyedTable>& tables, std::size_t group) override {
    store_.load(tables, group, plan_.expiresByEventTime() ? plan_.greatest : plan_.now);
    sorter_.load(std::span(tables).subspan(storeTables), group);
  }

 private:
  /// So many events are prefetched for together.
  static constexpr std::size_t stride = 64;

  static std::int64_t ticksOf(Timestamp time) { return time.time_since_epoch().count(); }

  void sortAndDeliver(const auto& events, Timestamp watermark) {
    sorted_.all.clear();
    for (const KeyedEvent& event : events)
      event.time == minTime ? sorted_.all.push_back(event) : sorter_.add(event);
    do {
      sorted_.findKeys(plan_.keys);
      deliver(sorted_.all);
      sorter_.release(watermark, 4 * stride, sorted_.all);
    } while (!sorted_.all.empty());
  }

  void deliver(const auto& events) {
    for (std::size_t first = 0; first < events.size(); first += stride) {
      const std::size_t end = std::min(first + stride, events.size());
      if (store_.entries().areMany()) prefetch(events, first, end);
      for (std::size_t i = first; i < end; ++i)
        take(events[i], i + 1 < events.size() ? events[i + 1].watermark : minTime);
    }
  }

  void prefetch(const auto& events, std::size_t first, std::size_t end) {
    const KeyEntries& entries = store_.entries();
    for (std::size_t i = first; i < end; ++i) entries.prefetchSlot(events[i].hash);
    std::array<EntryId, stride> ids{};
    std::size_t found = 0;
    for (std::size_t i = first; i < end; ++i) {
      if (const auto id = entries.guess(events[i].hash)) entries.prefetchEntry(ids[found++] = *id);
    }
    for (std::size_t i = 0; i < found; ++i) entries.prefetchState(ids[i]);
  }

  /// `next` is the watermark at the next tuple.
  void take(const KeyedEvent& event, Timestamp next) {
    ringUpTo(event.watermark);
    const EntryId id = store_.entries().findOrAdd(event.key, event.hash, event.arrival);
    // Tuples without event time precede those that are sorted with them.
    const bool isTimed = event.time != minTime;
    const Timestamp turn = isTimed || !plan_.sorts() ? event.watermark : minTime;
    begin(id, event.watermark, {ticksOf(turn), 1, event.arrival});
    mayBeBlank_ = entry_->birth == event.arrival;
    if (isTimed) time_ = event.time;
    port_ = event.port;
    arrival_ = event.arrival;
    kind_ = event.kind;
    updateGoesOn_ = event.updateGoesOn;
    // A key of a table never expires.
    if (plan_.options.expiry)
      store_.touch(id, !expiresByEventTime_ ? now_ : isTimed ? event.time : maxTime);
    logic_.onTuple(event.tuple, *this);
    // A timer that would be the very next to fire needs no alarm.
    const Timestamp time = entry_->timers.first();
    if (time > watermark_ && time <= next && time < store_.nextDue(TimeDomain::Event) &&
        time != maxTime)
      return ringInTurn({time, entry_->birth, id});
    settle();
  }

  /// The input in hand has only keys, which are to be there.
  void endKeys(OwnTuples own) {
    KeyEntries& entries = store_.entries();
    if (own.areAll() || !own.indexes.empty()) {
      for (const KeyedEvent& event : plan_.events.all)
        entries.findOrAdd(event.key, event.hash, event.arrival);
    }
    std::vector<std::pair<std::uint64_t, EntryId>> byBirth;
    byBirth.reserve(entries.size());
    for (EntryId id = 0; id < entries.idLimit(); ++id) {
      if (entries[id].birth != KeyEntry::unborn) byBirth.emplace_back(entries[id].birth, id);
    }
    if (!std::ranges::is_sorted(byBirth)) std::ranges::sort(byBirth);
    for (const auto& [birth, id] : byBirth) {
      begin(id, plan_.watermark, {0, 0, birth});
      inputEnded_ = true;
      logic_.onEnd(*this);
    }
  }

  void ringUpTo(Timestamp watermark) {
    if (watermark < store_.nextDue(TimeDomain::Event)) return;
    while (const auto alarm = store_.takeDue(TimeDomain::Event, watermark)) ringInTurn(*alarm);
  }

  void ringInTurn(const KeyedStore::Alarm& alarm) {
    begin(alarm.id, alarm.time - tick, {ticksOf(alarm.time), 0, alarm.birth});
    ring(TimeDomain::Event, alarm.time);
    watermark_ = alarm.time;
    settle();
  }

  /// Takes a key in hand.
  void begin(EntryId id, Timestamp watermark, const ResultRank& rank) {
    id_ = id;
    entry_ = &store_.entries()[id];
    state_ = store_.entries().stateOf(*entry_);
    out_->begin(rank, saturatingAdd(plan_.ahead ? plan_.watermark : watermark, -plan_.holdBack));
    watermark_ = watermark;
    time_ = watermark + tick;
    inputEnded_ = false;
  }

  /// Fires the key's timer of that time, or has it expire.
  void ring(TimeDomain domain, Timestamp time) {
    KeyTimers& timers = store_.timersOf(id_, domain);
    mayBeBlank_ = true;
    inputEnded_ =
        domain == TimeDomain::Clock ? now_ == maxTime : plan_.isEnding && time >= plan_.greatest;
    if (domain == TimeDomain::Event) time_ = time;
    if (timers.empty()) {
      if (!store_.hasInitialState(*entry_)) logic_.onExpiry(*this);
      return store_.expire(id_);
    }
    timers.remove(time);
    domain == TimeDomain::Event ? logic_.onTimer(*this) : logic_.onClockTimer(*this);
  }

  /// A timer that was set in the past follows straight on from the hook that set it.
  void settle() {
    if (store_.deadlineOf(id_, *entry_, TimeDomain::Event) <= watermark_) [[unlikely]]
      ringOverdue();
    store_.settle(id_, *entry_, mayBeBlank_);
  }

  void ringOverdue() {
    constexpr std::size_t repeatsMax = 1'000'000;
    std::size_t repeats = 0;
    for (Timestamp time, latest = minTime;
         (time = store_.deadlineOf(id_, *entry_, TimeDomain::Event)) <= watermark_;) {
      repeats = time > latest ? 0 : repeats + 1;
      latest = std::max(latest, time);
      if (repeats > repeatsMax)
        throw UsageError(
            "its timers go on setting timers for a time that has come: set later ones");
      isOverdue_ = true;
      ring(TimeDomain::Event, time);
    }
    isOverdue_ = false;
  }

  void noteTimerAfterEnd() {
    constexpr std::size_t anyway = 1'000'000, forEachKey = 100;
    if (timersAfterEnd_++ == 0) timersAfterEndMax_ = anyway + forEachKey * store_.size();
    if (timersAfterEnd_ <= timersAfterEndMax_) return;
    throw UsageError(
        "its timers go on setting timers after the end of the input: set none if inputEnded()");
  }

  Timestamp watermarkOf(std::size_t port) const override {
    if (inputEnded_) return maxTime;
    if (!plan_.ahead) return time_;
    return plan_.inputs[port].mayRunAhead ? *plan_.ahead : plan_.watermark;
  }

  void noteLostRetraction() override { plan_.lostRetractions->add(); }

  void setTimer(Timestamp time) override {
    if (!plan_.hasEventTime)
      throw UsageError("a timer needs event time: add eventTime before it, or set a clock timer");
    if (inputEnded_) noteTimerAfterEnd();
    entry_->timers.add(std::min(time, maxTime - tick));
  }
  void cancelTimer(Timestamp time) override {
    entry_->timers.remove(std::min(time, maxTime - tick));
  }
  void cancelTimers() override { entry_->timers.clear(); }

  void setClockTimer(Duration delay) override {
    if (now_ == maxTime) return;
    const Timestamp time = saturatingAdd(now_, std::max(delay, tick));
    store_.timersOf(id_, TimeDomain::Clock).add(std::min(time, maxTime - tick));
  }
  void cancelClockTimers() override { store_.timersOf(id_, TimeDomain::Clock).clear(); }

  void clear() override {
    store_.clear(id_);
    mayBeBlank_ = true;
  }

  void flush() override { out_->flush(); }

  std::string_view keyBytes() const override { return entry_->key.bytes(); }

  void* addResult(std::size_t port, Timestamp time) override {
    if (port >= plan_.ports.outputs.size())
      throw UsageError("there is no output port " + std::to_string(port));
    // What an overdue timer gives is not to be late for that.
    if (isOverdue_ && time == time_) time = std::max(time, out_->watermark() + tick);
    return out_->add(port, std::clamp(time, minTime + tick, maxTime - tick));
  }

  const ProcessPlan& plan_;
  const KeyedLogic& logic_;
  KeyedStore store_;
  TimeSorter sorter_;
  KeyedEvents sorted_;
  RowCodec codec_;

  ShardOutput* out_ = nullptr;
  Timestamp now_;
  std::size_t timersAfterEnd_ = 0, timersAfterEndMax_ = 0;

  // The key in hand.
  EntryId id_ = 0;
  KeyEntry* entry_ = nullptr;
  bool mayBeBlank_ = false, isOverdue_ = false;
};

}  // namespace

std::vector<KeyedTable> ProcessPlan::tables() const {
  std::vector<KeyedTable> all = KeyedStore::tablesFor(state);
  if (options.arrivalOrder) return all;
  std::ranges::move(TimeSorter::tablesFor(ports), std::back_inserter(all));
  return all;
}

std::unique_ptr<KeyedShard> makeProcessShard(const ProcessPlan& plan) {
  return std::make_unique<ProcessShard>(plan);
}

}  // namespace weir::detail
