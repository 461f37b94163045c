#include "weir/operators/detail/keyed_host.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "runtime/order/merge_order.h"

namespace weir::detail {
namespace {

void submitAndClear(OperatorContext& op, std::size_t port, TupleBuffer& results) {
  const RawBatch batch = results.view();
  results.clear();
  if (batch.size > 0) op.submitBatch(port, batch);
}

}  // namespace

ShardOutput::ShardOutput(std::span<const TupleType* const> types, OperatorContext* direct)
    : direct_(direct) {
  for (const TupleType* type : types)
    ports_.emplace_back(Port{TupleBuffer(*type)}).results.timed = true;
}

void ShardOutput::makeRoom(std::size_t port) {
  constexpr std::size_t growth = 16;
  TupleBuffer& results = ports_[port].results;
  if (direct_ != nullptr && results.size >= direct_->batchSize())
    return submitAndClear(*direct_, port, results);
  results.reserve(results.size + growth);
}

void ShardOutput::flush() {
  for (std::size_t port = 0; direct_ != nullptr && port < ports_.size(); ++port)
    submitAndClear(*direct_, port, ports_[port].results);
}

KeyedHost::KeyedHost(OperatorContext& op, std::vector<const TupleType*> outputs,
                     MakeShard makeShard)
    : op_(op), outputs_(std::move(outputs)), makeShard_(std::move(makeShard)) {
  for (const TupleType* type : outputs_) merged_.emplace_back(*type);
}

void KeyedHost::clear() {
  shares_.clear();
  for (TupleBuffer& results : merged_) results.clear();
  const std::size_t count = op_.threads();
  for (std::size_t i = 0; i < count; ++i)
    shares_.push_back({makeShard_(), ShardOutput(outputs_, count == 1 ? &op_ : nullptr)});
}

void KeyedHost::process(std::size_t size, std::span<const std::uint64_t> hashes,
                        Timestamp watermark) {
  if (hasManyShards()) {
    for (Share& share : shares_) share.indexes.clear();
    for (std::uint32_t i = 0; i < size; ++i)
      shares_[KeyShare::ownerOf(hashes[i], shares_.size())].indexes.push_back(i);
  } else if (std::vector<std::uint32_t>& all = shares_.front().indexes; all.size() != size) {
    all.resize(size);
    std::iota(all.begin(), all.end(), 0);
  }
  // Only the end of the stream is sure to fire enough to be worth sharing.
  run(watermark == maxTime ? SIZE_MAX : size,
      [&](Share& share) { share.shard->process(share.indexes, watermark, share.out); });
}

void KeyedHost::advanceClock(Timestamp now) {
  run(0, [&](Share& share) { share.shard->advanceClock(now, share.out); });
}

void KeyedHost::run(std::size_t work, const std::function<void(Share&)>& task) {
  if (hasManyShards()) {
    op_.parallelFor(shares_.size(), work, [&](std::size_t i) { task(shares_[i]); });
    for (std::size_t port = 0; port < outputs_.size(); ++port) mergeResults(port);
  } else {
    task(shares_.front());
    for (std::size_t port = 0; port < outputs_.size(); ++port)
      submitAndClear(op_, port, shares_.front().out.ports_[port].results);
  }
  setTimer();
}

void KeyedHost::mergeResults(std::size_t port) {
  MergeOrder<ResultRank> order;
  for (std::size_t i = 0; i < shares_.size(); ++i) {
    const std::vector<ResultRank>& ranks = shares_[i].out.ports_[port].ranks;
    if (!ranks.empty()) order.add(i, ranks.front());
  }
  if (order.empty()) return;
  TupleBuffer& merged = merged_[port];
  const std::size_t batchSize = op_.batchSize();
  for (std::vector<std::size_t> taken(shares_.size()); !order.empty();) {
    auto& [results, ranks] = shares_[order.first()].out.ports_[port];
    std::size_t& end = taken[order.first()];
    const std::size_t begin = end++;
    while (end < ranks.size() && order.staysFirst(ranks[end])) ++end;
    RawBatch part = results.view().slice(results.type(), begin, end);
    // Another shard's result may come before this one's next.
    part.timeline.after = part.timeline.watermarks[part.size - 1];
    merged.append(part);
    if (merged.size >= batchSize) submitAndClear(op_, port, merged);
    if (end < ranks.size()) {
      order.moveFirst(ranks[end]);
    } else {
      order.removeFirst();
      results.clear();
      ranks.clear();
    }
  }
  submitAndClear(op_, port, merged);
}

void KeyedHost::setTimer() {
  Timestamp next = maxTime;
  for (const Share& share : shares_) next = std::min(next, share.shard->nextTimer());
  op_.setRunningTimer(next);
}

OpenWindows KeyedHost::open() const {
  OpenWindows open;
  for (const Share& share : shares_) {
    open.count += share.shard->openCount();
    open.due = std::min(open.due, share.shard->nextDue());
  }
  return open;
}

void KeyedHost::save(KeyedTables empty, Checkpoint& checkpoint) {
  op_.parallelFor(shares_.size(), open().count,
                  [&](std::size_t i) { shares_[i].shard->save(empty.tables); });
  checkpoint << empty;
}

void KeyedHost::load(const KeyedTables& empty, Checkpoint& checkpoint) {
  const KeyedTables saved = takeTables(checkpoint, empty);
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
