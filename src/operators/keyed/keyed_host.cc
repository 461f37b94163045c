#include "weir/operators/detail/keyed_host.h"

#include <algorithm>
#include <utility>

#include "runtime/order/merge_order.h"

namespace weir::detail {
namespace {

void submitAndClear(OperatorContext& op, std::size_t port, TupleBuffer& results) {
  const RawBatch batch = results.view();
  results.clear();
  if (batch.size > 0) op.submitBatch(port, batch);
}

/// A batch of changes grows for as long as an update may be going on, within reason.
bool isFull(const TupleBuffer& results, std::size_t batchSize) {
  constexpr std::size_t updatesMax = 16'384;
  if (results.size < batchSize || !results.type().changes()) return results.size >= batchSize;
  const ChangeKind last = results.type().kindOf(results.at(results.size - 1));
  return last != ChangeKind::Retract && (last != ChangeKind::Update || results.size >= updatesMax);
}

}  // namespace

ShardOutput::ShardOutput(std::span<const TupleType* const> types, OperatorContext* direct,
                         bool marksFirings)
    : direct_(direct),
      batchSize_(direct != nullptr ? direct->batchSize() : SIZE_MAX),
      marksFirings_(marksFirings && direct != nullptr) {
  for (const TupleType* type : types)
    ports_.emplace_back(Port{TupleBuffer(*type)}).results.timed = true;
}

void ShardOutput::makeRoom(Port& port) {
  constexpr std::size_t growth = 16;
  TupleBuffer& results = port.results;
  if (isFull(results, batchSize_)) return submitAndClear(*direct_, &port - ports_.data(), results);
  results.reserve(results.size + growth);
  port.room = results.size >= batchSize_ ? results.size + 1 : results.capacity();
  if (direct_ == nullptr) port.ranks.resize(port.room);
}

void ShardOutput::noteFiring(bool goesOn) {
  if (isFiring_ && !goesOn) endFiring();
  isFiring_ = true;
}

void ShardOutput::endFiring() {
  flush();
  if (std::exchange(isFiring_, false)) direct_->submit(Punctuation::WindowMarker);
}

void ShardOutput::flush() {
  for (std::size_t port = 0; direct_ != nullptr && port < ports_.size(); ++port)
    submitAndClear(*direct_, port, ports_[port].results);
}

KeyedHost::KeyedHost(OperatorContext& op, std::vector<const TupleType*> outputs,
                     MakeShard makeShard, const Options& options)
    : op_(op), outputs_(std::move(outputs)), makeShard_(std::move(makeShard)), options_(options) {
  for (const TupleType* type : outputs_) merged_.emplace_back(*type).timed = true;
}

void KeyedHost::clear() { makeShards(options_.startsAlone ? 1 : op_.threads()); }

std::unique_ptr<KeyedShard> KeyedHost::spread() {
  std::unique_ptr<KeyedShard> lone = std::move(shares_.front().shard);
  makeShards(op_.threads());
  return lone;
}

void KeyedHost::makeShards(std::size_t count) {
  shares_.clear();
  for (TupleBuffer& results : merged_) results.clear();
  OperatorContext* const direct = count == 1 ? &op_ : nullptr;
  for (std::size_t i = 0; i < count; ++i)
    shares_.push_back({makeShard_(), ShardOutput(outputs_, direct, options_.marksFirings)});
}

void KeyedHost::process(std::size_t size, std::span<const std::uint64_t> hashes,
                        Timestamp watermark) {
  if (!hasManyShards())
    return run(0, [&](Share& share) { share.shard->process({}, watermark, share.out); });
  if (size > 0) shareOut(hashes.first(size));
  run(std::max(size, workAt(watermark)), [&](Share& share) {
    // To grow by steps would copy a large window's results, and touch twice their memory.
    if (!outputs_.empty() && share.shard->nextDue() <= watermark) {
      const std::size_t due = share.shard->dueCount();
      TupleBuffer& results = share.out.ports_.front().results;
      if (due > results.capacity()) results.reserve(due + due / 8);
    }
    const OwnTuples own{{share.indexes.data(), share.count}, hashes.data()};
    share.shard->process(size > 0 ? own : OwnTuples(), watermark, share.out);
  });
}

void KeyedHost::shareOut(std::span<const std::uint64_t> hashes) {
  const std::size_t count = shares_.size();
  std::vector<std::uint32_t*> ends;
  for (Share& share : shares_) {
    if (share.indexes.size() < hashes.size()) share.indexes.resize(hashes.size());
    ends.push_back(share.indexes.data());
  }
  for (std::uint32_t i = 0; i < hashes.size(); ++i)
    *ends[KeyShare::ownerOf(hashes[i], count)]++ = i;
  for (std::size_t i = 0; i < count; ++i) shares_[i].count = ends[i] - shares_[i].indexes.data();
}

std::size_t KeyedHost::workAt(Timestamp watermark) const {
  if (watermark == maxTime) return SIZE_MAX;
  std::size_t work = 0;
  for (const Share& share : shares_) {
    if (share.shard->nextDue() <= watermark) work += share.shard->dueCount();
  }
  return work;
}

void KeyedHost::advanceClock(Timestamp now) {
  run(0, [&](Share& share) { share.shard->advanceClock(now, share.out); });
}

void KeyedHost::runPart(const std::function<void(std::size_t, ShardOutput&)>& task) {
  op_.parallelFor(shares_.size(), SIZE_MAX, [&](std::size_t i) { task(i, shares_[i].out); });
  mergeResults(0, false);
}

void KeyedHost::run(std::size_t work, const std::function<void(Share&)>& task) {
  if (hasManyShards()) {
    op_.parallelFor(shares_.size(), work, [&](std::size_t i) { task(shares_[i]); });
    for (std::size_t port = 0; port < outputs_.size(); ++port) mergeResults(port, true);
  } else {
    Share& share = shares_.front();
    share.out.batchSize_ = op_.batchSize();
    task(share);
    share.out.endFiring();
  }
  setTimer();
}

void KeyedHost::mergeResults(std::size_t port, bool isWhole) {
  MergeOrder<ResultRank> order;
  for (std::size_t i = 0; i < shares_.size(); ++i) {
    const ShardOutput::Port& own = shares_[i].out.ports_[port];
    if (own.results.size > 0) order.add(i, own.ranks.front());
  }
  if (order.empty()) return;
  TupleBuffer& merged = merged_[port];
  const std::size_t batchSize = op_.batchSize();
  const auto endFiring = [&] {
    submitAndClear(op_, port, merged);
    if (options_.marksFirings) op_.submit(Punctuation::WindowMarker);
  };
  ResultRank firing = order.firstTurn();
  // Shards take turns every result or two, so nothing is gained by looking for longer runs.
  for (std::vector<std::size_t> taken(shares_.size()); !order.empty();) {
    if (options_.marksFirings && !order.firstTurn().firesWith(firing)) {
      endFiring();
      firing = order.firstTurn();
    }
    auto& [results, ranks, room] = shares_[order.first()].out.ports_[port];
    const std::size_t from = taken[order.first()]++;
    merged.reserve(merged.size + 1);
    const std::size_t to = merged.size++;
    results.type().copy(results.at(from), 1, merged.at(to));
    merged.times()[to] = results.times()[from];
    merged.watermarks()[to] = merged.after = std::max(merged.after, results.watermarks()[from]);
    if (isFull(merged, batchSize)) submitAndClear(op_, port, merged);
    if (from + 1 < results.size) {
      order.moveFirst(ranks[from + 1]);
    } else {
      order.removeFirst();
      results.clear();
    }
  }
  isWhole ? endFiring() : submitAndClear(op_, port, merged);
}

void KeyedHost::setTimer() {
  if (options_.clock == Clock::None) return;
  Timestamp next = maxTime;
  for (const Share& share : shares_) next = std::min(next, share.shard->nextTimer());
  options_.clock == Clock::Wall ? op_.setTimer(next) : op_.setRunningTimer(next);
}

Timestamp KeyedHost::nextDue() const {
  Timestamp due = maxTime;
  for (const Share& share : shares_) due = std::min(due, share.shard->nextDue());
  return due;
}

OpenWindows KeyedHost::open() const {
  OpenWindows open{.due = nextDue()};
  for (const Share& share : shares_) open.count += share.shard->openCount();
  return open;
}

void KeyedHost::save(KeyedTables empty, Checkpoint& checkpoint) {
  op_.parallelFor(shares_.size(), open().count,
                  [&](std::size_t i) { shares_[i].shard->save(empty.tables); });
  checkpoint << empty;
}

void KeyedHost::load(const KeyedTables& saved) {
  clear();
  op_.parallelFor(shares_.size(), SIZE_MAX, [&](std::size_t i) {
    for (std::size_t group = 0; group < keyGroupCount; ++group) {
      if (KeyShare::ownerOf(group, shares_.size()) == i)
        shares_[i].shard->load(saved.tables, group);
    }
  });
  setTimer();
}

}  // namespace weir::detail
