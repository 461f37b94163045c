#include <poll.h>
#include <sys/eventfd.h>

#include <algorithm>

#include "io/live/live_reading.h"
#include "io/text/ascii.h"
#include "kafka/merge.h"
#include "kafka/survey.h"

namespace weir {
namespace kafka {
namespace {

using namespace std::chrono_literals;

/// The members are part of the state's format.
struct SourceState {
  bool started = false;
  std::string cluster;
  std::map<PartitionId, Place> places;
};
WEIR_FIELDS(SourceState, started, cluster, places);

RecordFormat withoutMembers(RecordFormat format, const KafkaMembers& members) {
  for (std::string& name : namesIn(members)) format.omit.push_back(std::move(name));
  return format;
}

void checkInput(const KafkaInput& input) {
  if (input.topics.empty() || !std::ranges::all_of(input.topics, isTopicName))
    throw UsageError(
        "a Kafka source needs topics, with names of 1 to 249 letters, digits, dots, hyphens and "
        "underscores");
  if (input.share < 0 || input.share >= input.shares ||
      std::ranges::any_of(input.partitions, [](auto n) { return n < 0; }))
    throw UsageError("partitions and shares count from 0");
  if (input.start == KafkaStart::Offsets &&
      (input.partitions.empty() || input.startOffsets.size() != input.partitions.size()))
    throw UsageError("to start at offsets, list the partitions and an offset for each");
  if (input.discoveryPeriod <= Duration{}) throw UsageError("discoveryPeriod must be more than 0");
}

/// Where to start without a group's offset, by Java's words or librdkafka's.
std::optional<KafkaStart> fallbackNamed(const std::string& word) {
  const auto isAny = [&](auto... words) { return (equalIgnoringCase(word, words) || ...); };
  if (isAny("earliest", "smallest", "beginning")) return KafkaStart::Beginning;
  if (isAny("latest", "largest", "end")) return KafkaStart::End;
  if (isAny("none", "error")) return std::nullopt;
  throw UsageError("the property auto.offset.reset must be earliest, latest or none");
}

class Source final : public detail::ResumingReading<SourceState>, public detail::TopicSource {
 public:
  Source(const Ports& ports, const KafkaInput& input, const RecordFormat& format)
      : ResumingReading(ports, input.triggerCount),
        input_(input),
        settings_(input.brokers, input.properties),
        members_(input.members, ports.schema),
        records_(withoutMembers(format, input.members), ports),
        parser_(records_.readMessages()),
        outage_(owner, settings_.properties["bootstrap.servers"]),
        lag_(owner.counter("lag").ofThisRun()) {
    if (!input.groupId.empty()) settings_.properties["group.id"] = input.groupId;
    hasGroup_ = settings_.properties.contains("group.id");
    fallback_ = fallbackNamed(settings_.take("auto.offset.reset", "latest"));
  }

  void start() override {
    probe_ = detail::TimeProbe::of(owner.op());
    // The usual half second would delay whatever else is asked of that broker.
    const KafkaProperties defaults{{"fetch.wait.max.ms", "100"},
                                   {"queued.max.messages.kbytes", "8192"}};
    client_.emplace(RD_KAFKA_CONSUMER, settings_, defaults, fetcherProperties(), owner);
    survey_.emplace(*client_, input_, outage_, wake_.descriptor());
    owner.setWait(Wait::Behind, "it is connecting to Kafka");
  }

  void close() override {
    survey_.reset();
    client_.reset();
  }

  Options options() const override {
    if (input_.shares > 1)
      throw UsageError("on Flink a Kafka source has no shares: Flink deals out the partitions");
    constexpr std::array starts{"beginning", "end", "time", "offsets", "group"};
    const auto milliseconds = [](Duration time) {
      return std::to_string(time / std::chrono::milliseconds(1));
    };
    Options options = optionsOf(input_.brokers, input_.topics, input_.properties);
    if (!input_.groupId.empty()) options.emplace_back("property", "group.id=" + input_.groupId);
    for (const std::int32_t each : input_.partitions)
      options.emplace_back("partition", std::to_string(each));
    for (const std::int64_t each : input_.startOffsets)
      options.emplace_back("offset", std::to_string(each));
    options.insert(options.end(), {{"start", starts.at(static_cast<std::size_t>(input_.start))},
                                   {"fallback", !fallback_                      ? "none"
                                                : *fallback_ == KafkaStart::End ? "latest"
                                                                                : "earliest"},
                                   {"startTime", milliseconds(input_.startTime.time_since_epoch())},
                                   {"discoveryPeriod", milliseconds(input_.discoveryPeriod)},
                                   {"stopAtEnd", input_.stopAtEnd ? "true" : "false"},
                                   {"acceptLoss", input_.acceptLoss ? "true" : "false"}});
    return options;
  }

  std::optional<detail::MessageReader::Result> parse(const detail::MessageView& message,
                                                     void* tuple) override {
    return parseMessage(message, *parser_, members_, tuple);
  }

  std::string describeState() const override { return "an offset in each of Kafka's partitions"; }

  bool prepareForNonBlockingCheckpoint(std::int64_t cut) override {
    if (hasGroup_) atCut_ = {cut, offsetsIn(state())};
    return false;
  }

  void regionCheckpointed(std::int64_t cut) override {
    if (cut == atCut_.first) survey_->commit(atCut_.second);
  }

 private:
  static Offsets offsetsIn(const SourceState& state) {
    Offsets offsets;
    for (const auto& [id, place] : state.places) {
      if (place.next >= 0) offsets[id] = place.next;
    }
    return offsets;
  }

  void read() override {
    const Reading reading{*client_, input_, members_, *parser_,
                          probe_,   outlet, owner,    wake_.descriptor()};
    for (bool ended = false; !ended;) {
      const bool wasStarted = state().started;
      const SourceState begun = begin();
      commit([&] { update([&](SourceState& own) { own = begun; }); });
      // After a crash, "the end" would be a later one.
      if (!wasStarted && input_.start != KafkaStart::Beginning) awaitCut();
      if (begun.places.size() > 1 && !probe_ && detail::TimeProbe::isTimedDownstream(owner.op())) {
        owner.warn(
            "its partitions are not merged by time, so one that is behind has late rows; to merge "
            "them, let only pure map, filter and flatMap steps come before eventTime");
      }
      Merge merge(reading, begun.places);
      ended = pump(merge);
    }
  }

  /// The saved state with the partitions that there are now. It waits for the cluster.
  SourceState begin() {
    for (;; alarm.await(wake_.descriptor(), POLLIN, 500ms)) {
      wake_.clear();
      try {
        if (survey_->latest()) return withPartitions(state());
      } catch (const Trouble& trouble) {
        outage_.begin(trouble.text);
      }
      if (const std::string reason = outage_.reason(); !reason.empty())
        owner.setWait(Wait::Fault, reason);
    }
  }

  SourceState withPartitions(const SourceState& saved) {
    const auto found = saved.started ? survey_->latest() : survey_->first();
    if (saved.started && !saved.cluster.empty() && !found->cluster.empty() &&
        saved.cluster != found->cluster)
      throw StateError("its offsets are those of the Kafka cluster " + saved.cluster +
                       ", and this is " + found->cluster);
    const Offsets starts = saved.started ? Offsets() : startOffsets(found->ends);
    SourceState now{true, found->cluster};
    for (const auto& [id, end] : found->ends) {
      Place& place = now.places[id];
      if (saved.places.contains(id)) place = saved.places.at(id);
      if (starts.contains(id)) place.next = starts.at(id);
      // A partition that is asked for by number is read, whenever it was made.
      const std::int64_t stop = input_.partitions.empty() ? stoppingOffset(saved.places, id, end)
                                                          : place.end.value_or(end);
      place.end = input_.stopAtEnd ? std::optional(stop) : std::nullopt;
    }
    for (const auto& [id, place] : saved.places) {
      // A broker that has not heard of a new partition yet must not make the job forget it.
      if (isWanted(input_, id)) now.places.emplace(id, place);
    }
    return now;
  }

  /// Those that are left out start at the beginning.
  Offsets startOffsets(const Offsets& ends) {
    Offsets starts = ends;
    if (input_.start == KafkaStart::Beginning) return {};
    if (input_.start == KafkaStart::Time) {
      const auto time =
          std::chrono::ceil<std::chrono::milliseconds>(input_.startTime.time_since_epoch());
      for (auto& [id, start] : starts) start = std::max<std::int64_t>(time.count(), 0);
      starts = client_->offsetsAt(starts);
    } else if (input_.start == KafkaStart::Offsets) {
      for (auto& [id, start] : starts)
        start = input_.startOffsets[std::ranges::find(input_.partitions, id.second) -
                                    input_.partitions.begin()];
    } else if (input_.start == KafkaStart::Group) {
      starts = committed(ends);
      const auto hasNone = [](const auto& each) { return each.second < 0; };
      if (fallback_ == KafkaStart::Beginning) std::erase_if(starts, hasNone);
      if (!fallback_ && std::ranges::any_of(starts, hasNone))
        throw StateError(
            "its group has no offset for a partition, and auto.offset.reset forbids a guess");
    }
    for (auto& [id, start] : starts) {
      if (start < 0 && start != RD_KAFKA_OFFSET_BEGINNING) start = ends.at(id);
    }
    return starts;
  }

  Offsets committed(Offsets partitions) {
    for (auto& [id, offset] : partitions) offset = RD_KAFKA_OFFSET_INVALID;
    if (!hasGroup_ || partitions.empty()) return partitions;
    const PartitionList list = listOf(partitions);
    if (const Code code = rd_kafka_committed(client_->get(), list.get(), callMilliseconds))
      client_->fail(code, "the group's offsets");
    return client_->offsetsIn(list);
  }

  /// True at the end, and false if there is a new partition.
  bool pump(Merge& merge) {
    for (std::shared_ptr<const Survey::Findings> known;;) {
      wake_.clear();
      if (const auto latest = survey_->latest();
          std::exchange(known, latest) != latest && !input_.stopAtEnd) {
        const auto isNew = [places = state().places](const auto& each) {
          return !places.contains(each.first);
        };
        if (std::ranges::any_of(known->ends, isNew)) return false;
      }
      const std::string outage = outage_.reason();
      if (!outage.empty()) merge.doubtSilence(owner.now());
      bool hasMore = false;
      commit([&] {
        hasMore = merge.step();
        note(merge, known->ends);
      });
      if (input_.stopAtEnd && merge.ended()) return true;
      hasMore ? owner.setWait(Wait::Behind) : await(merge, outage);
    }
  }

  void note(const Merge& merge, const Offsets& ends) {
    std::int64_t lag = 0;
    update([&](SourceState& own) {
      for (const PartitionReader& reader : merge.readers()) {
        own.places[reader.id()] = reader.place();
        if (reader.nextOffset() >= 0 && ends.contains(reader.id()))
          lag += std::max<std::int64_t>(ends.at(reader.id()) - reader.nextOffset(), 0);
      }
      if (hasGroup_ && owner.region() == nullptr) survey_->commit(offsetsIn(own));
    });
    lag_.set(lag);
  }

  void await(const Merge& merge, const std::string& outage) {
    const PartitionReader* awaited = merge.awaited();
    const bool isSilent = awaited != nullptr && awaited->caughtUp();
    const std::string reason = isSilent
                                   ? "the partition " + nameOf(awaited->id()) + " has nothing newer"
                               : merge.caughtUp() ? "it has read all that Kafka has"
                                                  : "";
    if (outage.empty()) {
      owner.setWait(merge.caughtUp() ? Wait::Quiet : Wait::Behind, reason);
    } else {
      owner.setWait(Wait::Fault, outage);
    }
    constexpr Duration patience = 10s;
    if (isSilent && !merge.caughtUp() && merge.nextIdle() == maxTime &&
        owner.now() - *awaited->caughtUp() >= patience)
      owner.warn(reason + ", and holds back the others: to go on without it, set idleTimeout");
    // The job's clock may not be the machine's, so this never waits long for it.
    alarm.await(wake_.descriptor(), POLLIN, merge.nextIdle() == maxTime ? 1000ms : 50ms);
  }

  KafkaInput input_;
  Settings settings_;
  bool hasGroup_;
  std::optional<KafkaStart> fallback_;
  Members members_;
  detail::Records records_;
  std::unique_ptr<detail::MessageReader> parser_;
  std::optional<detail::TimeProbe> probe_;
  Outage outage_;
  Counter& lag_;
  std::pair<std::int64_t, Offsets> atCut_;
  /// Only its descriptor is used, which librdkafka and the survey write.
  detail::Alarm wake_;
  std::optional<Client> client_;
  std::optional<Survey> survey_;
};

}  // namespace
}  // namespace kafka

Origin fromKafka(KafkaInput input, RecordFormat format) {
  kafka::checkInput(input);
  return {[input = std::move(input), format = std::move(format)](const auto& ports) {
    return std::make_unique<kafka::Source>(ports, input, format);
  }};
}

}  // namespace weir
