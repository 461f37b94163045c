#include "operators/keyed/time_sorter.h"

namespace weir::detail {
namespace {

/// It precedes a waiting tuple's own bytes.
struct Stamp {
  Timestamp time;
  std::uint64_t arrival = 0;
};
WEIR_FIELDS(Stamp, time, arrival);

}  // namespace

TimeSorter::TimeSorter(const KeySelector& keys, const KeyedPorts& types)
    : keys_(keys), types_(types) {
  for (const TupleType* type : types.inputs) pools_.push_back({TupleBuffer(*type)});
}

std::size_t TimeSorter::size() const {
  std::size_t count = 0;
  for (const Pool& pool : pools_) count += pool.tuples.size - pool.spare.size();
  return count;
}

void* TimeSorter::enqueue(std::size_t port, Timestamp time, std::uint64_t arrival) {
  auto& [tuples, spare] = pools_[port];
  if (spare.empty()) {
    tuples.reserve(tuples.size + 1);
    spare.push_back(static_cast<std::uint32_t>(tuples.size++));
  }
  const std::uint32_t slot = spare.back();
  spare.pop_back();
  waiting_.push({time, arrival, static_cast<std::uint32_t>(port), slot});
  return tuples.at(slot);
}

void TimeSorter::add(const KeyedEvent& event) {
  types_.inputs[event.port]->copy(event.tuple, 1, enqueue(event.port, event.time, event.arrival));
}

void TimeSorter::release(Timestamp watermark, std::size_t limit, std::vector<KeyedEvent>& events) {
  events.clear();
  while (events.size() < limit && waiting_.peek(watermark) != nullptr) {
    const auto [time, arrival, port, slot] = waiting_.pop();
    const void* const tuple = pools_[port].tuples.at(slot);
    __builtin_prefetch(tuple);
    const TupleType& type = *types_.inputs[port];
    events.emplace_back(tuple, time, time - tick, arrival, port,
                        type.changes() ? type.kindOf(tuple) : ChangeKind::Insert);
    pools_[port].spare.push_back(slot);
  }
}

std::vector<KeyedTable> TimeSorter::tablesFor(const KeyedPorts& types) {
  std::string stamp = describeSaved<Stamp>();
  stamp.pop_back();
  std::vector<KeyedTable> tables;
  tables.reserve(types.savedInputs.size());
  for (const SavedType& type : types.savedInputs) {
    tables.push_back(KeyedTable::of("waiting " + std::to_string(tables.size()),
                                    stamp + ", tuple: " + type.describe() + "}", type.spell));
    tables.back().holdsInput = true;
  }
  return tables;
}

void TimeSorter::save(std::span<KeyedTable> tables) {
  std::string keyBytes, value;
  waiting_.forEach([&](const Waiting& each) {
    const void* const tuple = pools_[each.port].tuples.at(each.slot);
    const PackedKey key = keys_.of(tuple, each.port, keyBytes);
    value = Bare::write(scratch_, Stamp{each.time, each.arrival});
    value += types_.savedInputs[each.port].write(scratch_, tuple);
    tables[each.port].add(KeyShare::groupOf(key.hash()), key.bytes(), value);
  });
}

void TimeSorter::load(std::span<const KeyedTable> tables, std::size_t group) {
  for (std::size_t port = 0; port < tables.size(); ++port) {
    tables[port].forEach(group, [&](std::string_view /*key*/, std::string_view value) {
      Stamp stamp;
      Bare::read(scratch_, value.substr(0, sizeof stamp), stamp);
      checkLoaded(stamp.time != minTime && stamp.time != maxTime && stamp.arrival <= INT64_MAX);
      types_.savedInputs[port].read(scratch_, value.substr(sizeof stamp),
                                    enqueue(port, stamp.time, stamp.arrival));
    });
  }
}

}  // namespace weir::detail
