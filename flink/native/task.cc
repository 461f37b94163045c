#include "native/task.h"

#include <algorithm>
#include <iterator>
#include <utility>

namespace weir::flink {
namespace {

/// Of an instance's state, which holds this number, its merger's state, its operators', and
/// the packets that saving those gave rise to. A change needs a new number, and code to read the
/// old one.
constexpr std::uint32_t stateFormat = 1;

const detail::TupleType& typeInto(const detail::Node& head) {
  return head.isSource() ? *head.outputs.at(0).type : *head.inputs[0].type;
}

}  // namespace

std::string encode(const Poll& poll) {
  std::string bytes;
  for (const bool flag : {poll.busy, poll.idle, poll.ended}) bytes += flag ? '\1' : '\0';
  putNumber(bytes, poll.watermark.time_since_epoch().count());
  putNumber(bytes, static_cast<std::int32_t>(poll.ahead.size()));
  for (const std::uint32_t instance : poll.ahead)
    putNumber(bytes, static_cast<std::int32_t>(instance));
  for (const std::vector<std::string>* list : {&poll.warnings, &poll.packets}) {
    putNumber(bytes, static_cast<std::int32_t>(list->size()));
    for (const std::string& text : *list) putText(bytes, text);
  }
  return bytes;
}

std::string encode(const Metrics& metrics) {
  std::string bytes;
  for (const auto& [name, value] : metrics) {
    putText(bytes, name.first);
    putText(bytes, name.second);
    putNumber(bytes, value);
  }
  return bytes;
}

Task::Task(Builder builder, std::size_t section, bool merges)
    : builder_(std::move(builder)),
      graph_(builder_),
      deployment_(deploymentOf(graph_)),
      section_(section),
      merges_(merges),
      outbox_(graph_, deployment_, section),
      tuples_(typeInto(graph_[deployment_.sections.at(section).nodes.front()])) {}

Blueprint Task::blueprintFor(const std::string& file) const {
  const std::string& pattern = section().pattern;
  if (pattern.empty()) return Blueprint(builder_);
  const bool whole = section().kind == Section::Kind::Whole;
  return Blueprint(builder_, pattern, whole ? builder_.findFiles(pattern) : std::vector{file});
}

void Task::add(std::uint32_t instance, const std::string& file, std::string_view state) {
  if (members_.contains(instance))
    throw StateError("two partitions have the number " + std::to_string(instance));
  const Instance::Hooks hooks{[this, instance](std::size_t exit, const detail::RawBatch& batch) {
                                outbox_.add(exit, instance, batch);
                              },
                              [this](const std::string& warning) { warn(warning); }};
  const std::optional<std::size_t> entry = section().entry;
  Member member{std::make_unique<Instance>(blueprintFor(file), deployment_, section_, hooks),
                std::make_unique<Merger>(
                    tuples_.type(),
                    entry ? deployment_.sections[deployment_.exits[*entry].section] : Section{},
                    section().firesOnlyAtEnds)};
  if (!state.empty()) {
    Checkpoint saved{std::string(state)};
    if (const auto format = saved.take<std::uint32_t>(); format != stateFormat) {
      throw StateError("the state has format " + std::to_string(format) +
                       ", which this version of Weir does not read");
    }
    member.merger->load(saved);
    member.instance->load(saved);
    saved >> member.unsent;
  }
  members_[instance] = std::move(member);
}

std::string Task::save(std::uint32_t instance) {
  Member& member = memberOf(instance);
  outbox_.seal();
  if (!outbox_.packets.empty()) throw Error("the host has not polled before its barrier");
  Checkpoint checkpoint;
  checkpoint << stateFormat;
  member.merger->save(checkpoint);
  // A window that is due on the clock fires here, when Flink's barrier has already gone.
  member.instance->save(checkpoint);
  outbox_.seal();
  std::ranges::move(std::exchange(outbox_.packets, {}), std::back_inserter(member.unsent));
  checkpoint << member.unsent;
  return std::move(checkpoint).bytes();
}

Task::Member& Task::memberOf(std::uint32_t instance) {
  const auto found = members_.find(instance);
  if (found == members_.end())
    throw StateError("this subtask does not have key group or partition " +
                     std::to_string(instance));
  return found->second;
}

void Task::push(std::string_view packet) {
  const Member& member = memberOf(addressOf(packet).group);
  if (merges_ || member.merger->size() > 0) return member.merger->add(std::string(packet));
  unpack(packet, tuples_, origins_);
  if (tuples_.timed) tuples_.after = tuples_.watermarks()[tuples_.size - 1];
  member.instance->receive(tuples_.view());
}

void Task::pushMessages(std::uint32_t instance, std::string_view messages) {
  constexpr std::size_t batchSize = 1024;
  Instance& to = *memberOf(instance).instance;
  const detail::Node& source = graph_[section().nodes.front()];
  detail::TopicSource& topics = *source.op().connector().topicSource;
  tuples_.clear();
  tuples_.reserve(batchSize);
  const auto flush = [&] {
    to.receive(tuples_.view());
    tuples_.clear();
  };
  detail::MessageView message;
  for (FieldReader fields(messages); !fields.atEnd();) {
    fields.read(message);
    auto result = topics.parse(message, tuples_.at(tuples_.size));
    if (!result) {
      ++read_[{source.name, "tombstones"}];
    } else if (result->bad) {
      flush();
      const std::string place = "partition " + std::to_string(message.partition) + " of " +
                                std::string(message.topic) + " at offset " +
                                std::to_string(message.offset);
      reject(to, detail::badRowOf(std::move(*result), place, message.value.value_or("")));
    } else if (!result->marker && ++tuples_.size == batchSize) {
      flush();
    }
  }
  flush();
}

void Task::reject(Instance& instance, const BadRow& row) {
  constexpr std::int64_t warningsMax = 10;
  const std::string& name = instance.head().name;
  if (++read_[{name, "skipped"}] <= warningsMax)
    warn(name + ": skipped " + detail::describeBadRow(row));
  instance.receive({&row, 1}, 1);
}

void Task::warn(const std::string& warning) {
  if (warned_.insert(warning).second) warnings_.push_back(warning);
}

void Task::advance(Timestamp watermark) {
  for (auto& [number, member] : members_) release(member, watermark);
}

void Task::warnOfWaiting() {
  constexpr std::size_t waitingMax = 10'000'000;
  std::size_t waiting = 0;
  for (const auto& [number, member] : members_) waiting += member.merger->size();
  if (waiting <= waitingMax) return;
  warn("over ten million tuples wait in memory before \"" + graph_[section().nodes.front()].name +
       "\" for a partition that is behind: set weir.max-drift, or idleTimeout if it is silent");
}

void Task::release(Member& member, Timestamp watermark) {
  member.merger->release(watermark, tuples_);
  // Only the final marker ends a stream's time.
  if (tuples_.after == maxTime)
    tuples_.after = tuples_.size == 0 ? minTime : tuples_.watermarks()[tuples_.size - 1];
  member.instance->receive(tuples_.view());
}

void Task::end(std::uint32_t instance) {
  Member& member = memberOf(instance);
  if (section().entry) release(member, maxTime);
  member.instance->end();
}

/// Has the instance that is furthest behind read. False once there is nothing to read at once.
bool Task::read() {
  for (int batch = 0; batch < batchesPerPoll; ++batch) {
    Instance* slowest = nullptr;
    for (const auto& [number, member] : members_) {
      if (!member.instance->ended() &&
          (slowest == nullptr || member.instance->watermark() < slowest->watermark()))
        slowest = member.instance.get();
    }
    if (slowest == nullptr || !slowest->step()) return false;
  }
  return true;
}

Poll Task::poll(bool behind) {
  Poll poll;
  for (auto& [number, member] : members_) {
    std::ranges::move(std::exchange(member.unsent, {}), std::back_inserter(poll.packets));
    if (section().kind == Section::Kind::Topics)
      member.instance->head().status.setWait(behind || member.paused ? Wait::Behind : Wait::Quiet,
                                             {});
  }
  if (section().kind == Section::Kind::Whole || section().kind == Section::Kind::Files) {
    poll.busy = read();
  } else {
    for (const auto& [number, member] : members_) poll.busy |= member.instance->step();
  }
  outbox_.seal();
  std::ranges::move(std::exchange(outbox_.packets, {}), std::back_inserter(poll.packets));
  warnOfWaiting();
  poll.warnings = std::exchange(warnings_, {});
  findWatermark(poll);
  if (driftMax_ != Duration::max()) findPartitionsAhead(poll);
  return poll;
}

void Task::findWatermark(Poll& poll) const {
  std::optional<Timestamp> least;
  Timestamp greatest = minTime;
  poll.ended = true;
  for (const auto& [number, member] : members_) {
    if (member.instance->ended()) continue;
    poll.ended = false;
    const Timestamp own = member.instance->watermark();
    greatest = std::max(greatest, own);
    if (!member.instance->idle()) least = std::min(least.value_or(maxTime), own);
  }
  poll.idle = !least && !poll.ended;
  if (least.value_or(greatest) != maxTime) poll.watermark = least.value_or(greatest);
}

void Task::findPartitionsAhead(Poll& poll) {
  const Timestamp limit = saturatingAdd(poll.watermark, driftMax_);
  for (auto& [number, member] : members_) {
    const Instance& instance = *member.instance;
    // Without event time, a watermark is `maxTime`.
    member.paused = !instance.ended() && !instance.idle() && instance.watermark() > limit &&
                    instance.watermark() != maxTime;
    if (member.paused) poll.ahead.push_back(number);
  }
}

Metrics Task::metrics() const {
  Metrics metrics = read_;
  for (const auto& [number, member] : members_) {
    if (merges_)
      metrics[{member.instance->head().name, "waitingTuples"}] +=
          static_cast<std::int64_t>(member.merger->size());
    for (const detail::Node* node : member.instance->nodes()) {
      const OperatorReport report = node->report();
      for (const std::int64_t count : report.in) metrics[{node->name, "tuplesIn"}] += count;
      for (const std::int64_t count : report.out) metrics[{node->name, "tuplesOut"}] += count;
      for (const auto& [name, value] : report.counters) metrics[{node->name, name}] += value;
      if (const std::optional<OpenWindows> open = node->op().openWindows())
        metrics[{node->name, "openWindows"}] += static_cast<std::int64_t>(open->count);
    }
  }
  return metrics;
}

}  // namespace weir::flink
