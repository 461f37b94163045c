#include "weir/operators/join.h"

#include <algorithm>
#include <array>

#include "operators/stored_window.h"

namespace weir::detail {

WEIR_FIELDS(JoinLink, previous, next, matched);

namespace {

using Slot = StoredWindow::Slot;
using Partition = StoredWindow::Events::Partition;
constexpr Slot none = JoinLink::none;

bool keepsNone(const WindowShape& shape) {
  return shape.policy == WindowShape::Policy::Count && shape.size == 0;
}

struct Chain {
  Slot first = none, last = none;
};
WEIR_FIELDS(Chain, first, last);

/// A window, and its tuples by equality key.
struct Side {
  explicit Side(const UntypedJoinSide& given)
      : window(given.type, given.window, given.partitionBy, given.eviction),
        equality(given.equality),
        scan(given.scan),
        outer(given.outer),
        combinesUnmatched(given.combinesUnmatched) {
    if (!given.window.slides) throw UsageError("both windows of a join must be sliding");
  }

  bool holdsNothing() const { return keepsNone(window.shape()); }

  /// Whether the join is to give it when it leaves.
  bool owes(Slot slot) const { return outer && !links[slot].matched; }

  void add(const Partition& partition, const std::string& key, bool matched) {
    const Slot slot = window.keep(partition, key);
    if (slot == links.size()) links.emplace_back();
    Chain& chain = chains[key];
    links[slot] = {chain.last, none, matched};
    (chain.last == none ? chain.first : links[chain.last].next) = slot;
    chain.last = slot;
  }

  void remove(Slot slot) {
    const JoinLink& link = links[slot];
    const std::string& key = window.note(slot).key;
    if (link.previous == none && link.next == none) {
      chains.erase(key);
    } else {
      Chain& chain = chains[key];
      (link.previous == none ? chain.first : links[link.previous].next) = link.next;
      (link.next == none ? chain.last : links[link.next].previous) = link.previous;
    }
    window.release(slot);
  }

  void load(Checkpoint& checkpoint) {
    window.load(checkpoint);
    checkpoint >> links >> chains >> ended;
    window.checkPartitions();
    checkLoaded(links.size() == window.slotCount());
    std::vector<Slot> chained;
    std::size_t heads = 0;
    for (const Slot head : window.slots()) {
      if (links[head].previous != none) continue;
      ++heads;
      const std::string& key = window.note(head).key;
      Slot last = none;
      for (Slot slot = head; slot != none; slot = links[slot].next) {
        checkLoaded(slot < links.size() && links[slot].previous == last &&
                    window.note(slot).key == key);
        chained.push_back(last = slot);
      }
      checkLoaded(chains[key].first == head && chains[key].last == last);
    }
    checkLoaded(heads == chains.size());
    window.checkHeld(std::move(chained));
  }

  StoredWindow window;
  TupleKey equality;
  UntypedJoinSide::Scan scan;
  bool outer, combinesUnmatched;
  /// By slot.
  std::vector<JoinLink> links;
  KeyTable<std::string, Chain> chains;
  bool ended = false;
};

class JoinCore final : public StoringCore {
 public:
  JoinCore(StoringHost& host, const UntypedJoinSide& left, const UntypedJoinSide& right,
           JoinOptions options)
      : host_(host),
        sides_{Side(left), Side(right)},
        options_(std::move(options)),
        usesClock_(sides_[0].window.usesClock() || sides_[1].window.usesClock()),
        evicted_(host.counterNamed("evicted")),
        unflushed_(host.counterNamed("unflushed")) {
    if (left.equality.size() != right.equality.size()) {
      throw UsageError("the two sides of a join need equally many selectors for equality");
    }
    listen(0);
    listen(1);
  }

  void insert(const void* tuple, std::size_t port, Timestamp time, Timestamp) override {
    advanceClock(time);
    Side& own = sides_[port];
    combined_ = matched_ = false;
    own.equality.write(tuple, key_);
    probe(tuple, port);
    if (!own.holdsNothing()) {
      own.window.insert(tuple, time);
    } else if (own.outer && !matched_) {
      emitUnmatched(port, tuple);
    }
    mark();
    setTimer();
  }

  void process(Punctuation punctuation, std::size_t port, Timestamp time) override {
    if (punctuation != Punctuation::FinalMarker) return;
    advanceClock(time);
    sides_[port].ended = true;
    if (sides_[1 - port].ended) finish();
  }

  void advanceClock(Timestamp time) override {
    time_ = time;
    if (!usesClock_) return;
    const Timestamp now = host_.clockTime();
    // Step by step, so that the two sides' tuples leave in order of time, however late this is.
    for (Timestamp next = nextTimer(); next < now; next = nextTimer()) moveClocks(next);
    moveClocks(now);
    setTimer();
  }

  std::string describeState() const override {
    return "a join of " + sides_[0].window.describe() + " and " + sides_[1].window.describe() +
           " on " + std::to_string(sides_[0].equality.size()) + " equal parts";
  }

  void drain() override { advanceClock(time_); }

  void checkpoint(Checkpoint& checkpoint) override {
    for (Side& side : sides_) {
      side.window.save(checkpoint);
      checkpoint << side.links << side.chains << side.ended;
    }
    checkpoint << time_;
  }

  void reset(Checkpoint& checkpoint) override {
    for (Side& side : sides_) side.load(checkpoint);
    checkpoint >> time_;
    setTimer();
  }

  void resetToInitialState() override {
    for (Side& side : sides_) {
      side.window.clear();
      side.links.clear();
      side.chains = {};
      side.ended = false;
    }
    setTimer();
  }

 private:
  void listen(std::size_t port) {
    Side& side = sides_[port];
    StoredWindow::Events& events = side.window.events();
    events.afterTupleInsertionEvent(
        [this, &side](const Partition& partition, Slot) { side.add(partition, key_, matched_); });
    events.beforeTupleEvictionEvent([this, &side, port](const Partition&, Slot slot) {
      if (side.owes(slot)) emitUnmatched(port, side.window.tuple(slot));
      side.remove(slot);
    });
    events.onWindowPartitionEviction([this, &side](std::span<const Partition> victims) {
      for (const Partition& victim : victims) {
        for (const Slot slot : victim.tuples) {
          if (side.owes(slot)) evicted_.add();
          side.remove(slot);
        }
      }
    });
  }

  void probe(const void* tuple, std::size_t port) {
    Side& other = sides_[1 - port];
    const Chain* chain = other.chains.find(key_);
    for (Slot slot = chain != nullptr ? chain->first : none; slot != none;
         slot = other.links[slot].next) {
      slot = other.scan(tuple, other.window.tuple(0), other.links.data(), slot);
      if (slot == none) return;
      combined_ = matched_ = other.links[slot].matched = true;
      const void* found = other.window.tuple(slot);
      host_.emit(port == 0 ? tuple : found, port == 0 ? found : tuple, time_);
    }
  }

  void emitUnmatched(std::size_t port, const void* tuple) {
    combined_ = combined_ || sides_[port].combinesUnmatched;
    try {
      host_.emit(port == 0 ? tuple : nullptr, port == 0 ? nullptr : tuple, time_);
    } catch (const std::exception& error) {
      // The window is in the middle of an eviction, and the tuple in hand is not the one at fault.
      if (!options_.survives || !options_.survives(error)) throw;
    }
  }

  void mark() {
    if (combined_ && options_.punctuate) host_.emitMarker();
  }

  void finish() {
    combined_ = false;
    for (std::size_t port = 0; port < sides_.size(); ++port) {
      const Side& side = sides_[port];
      for (const Slot slot : side.window.slots()) {
        if (!side.owes(slot)) continue;
        if (options_.flushOnFinal) {
          emitUnmatched(port, side.window.tuple(slot));
        } else {
          unflushed_.add();
        }
      }
    }
    mark();
    resetToInitialState();
  }

  Timestamp nextTimer() const {
    return std::min(sides_[0].window.events().nextTimer(), sides_[1].window.events().nextTimer());
  }

  void moveClocks(Timestamp now) {
    for (const Side& side : sides_) side.window.events().advanceClock(now);
  }

  void setTimer() {
    if (usesClock_) host_.wakeAt(nextTimer());
  }

  StoringHost& host_;
  std::array<Side, 2> sides_;
  JoinOptions options_;
  bool usesClock_;
  Counter &evicted_, &unflushed_;

  /// Of the tuple in hand: its equality key and event time, whether it has matched, and whether it
  /// has caused output on the first port.
  std::string key_;
  Timestamp time_;
  bool matched_ = false, combined_ = false;
};

}  // namespace

OperatorModel joinModel(bool punctuate, const WindowShape& left, const WindowShape& right) {
  // One side only looks into the other, which is then a table.
  return {.inputs = {{.loadsFirst = keepsNone(right) && !keepsNone(left),
                      .changes = InputChanges::Refused},
                     {.loadsFirst = keepsNone(left) && !keepsNone(right),
                      .changes = InputChanges::Refused}},
          .outputs = {{.punctuation =
                           punctuate ? OutputPunctuation::Generating : OutputPunctuation::Free}},
          .inputOrder = InputOrder::Alternating};
}

std::unique_ptr<StoringCore> makeJoin(StoringHost& host, const UntypedJoinSide& left,
                                      const UntypedJoinSide& right, const JoinOptions& options) {
  return std::make_unique<JoinCore>(host, left, right, options);
}

}  // namespace weir::detail
