#include <poll.h>
#include <sys/eventfd.h>

#include <algorithm>

#include "io/live/live_reading.h"
#include "kafka/merge.h"
#include "kafka/start.h"
#include "kafka/survey.h"

namespace weir {
namespace kafka {
namespace {

using namespace std::chrono_literals;

/// The members are part of the state's format.
struct SourcePlaces {
  bool started = false;
  std::string cluster;
  std::map<PartitionId, Place> places;
};
WEIR_FIELDS(SourcePlaces, started, cluster, places);

struct SourceState : SourcePlaces {
  TopicIds topicIds;
};

Checkpoint& operator<<(Checkpoint& checkpoint, const SourceState& state) {
  return checkpoint << static_cast<const SourcePlaces&>(state) << state.topicIds;
}

/// Release 0.1 saved no ids.
Checkpoint& operator>>(Checkpoint& checkpoint, SourceState& state) {
  checkpoint >> static_cast<SourcePlaces&>(state);
  return checkpoint.atEnd() ? checkpoint : checkpoint >> state.topicIds;
}

/// The topics that are no longer those of the saved offsets.
std::vector<std::string> remadeTopics(const SourceState& saved, const Survey::Findings& found) {
  std::vector<std::string> topics;
  for (const auto& [topic, id] : found.topicIds) {
    const auto known = saved.topicIds.find(topic);
    if (!id.empty() && known != saved.topicIds.end() && known->second != id)
      topics.push_back(topic);
  }
  return topics;
}

RecordFormat withoutMembers(RecordFormat format, const KafkaMembers& members) {
  for (std::string& name : namesIn(members)) format.omit.push_back(std::move(name));
  return format;
}

void checkInput(const KafkaInput& input) {
  if ((input.topics.empty() && input.topicPattern.empty()) ||
      !std::ranges::all_of(input.topics, isTopicName))
    throw UsageError(
        "a Kafka source needs topics, with names of 1 to 249 letters, digits, dots, hyphens and "
        "underscores");
  isWantedTopic(input, {});
  if (input.share < 0 || input.share >= input.shares ||
      std::ranges::any_of(input.partitions, [](auto n) { return n < 0; }))
    throw UsageError("partitions and shares count from 0");
  if (input.start == KafkaStart::Offsets &&
      (input.partitions.empty() || input.startOffsets.size() != input.partitions.size()))
    throw UsageError("to start at offsets, list the partitions and an offset for each");
  if (input.discoveryPeriod <= Duration{}) throw UsageError("discoveryPeriod must be more than 0");
}

class TopicReader final : public detail::ResumingReading<SourceState>, public detail::TopicSource {
 public:
  TopicReader(const Ports& ports, const KafkaInput& input, const RecordFormat& format)
      : ResumingReading(ports, input.triggerCount),
        input_(input),
        settings_(input.brokers, input.properties),
        members_(input.members, ports.schema),
        records_(withoutMembers(format, input.members), ports),
        parser_(records_.readMessages()),
        outage_(owner, settings_.properties["bootstrap.servers"]) {
    if (!input.groupId.empty()) settings_.properties["group.id"] = input.groupId;
    hasGroup_ = !settings_.group().empty();
    fallback_ = fallbackNamed(settings_.take("auto.offset.reset"));
  }

  void start() override {
    const detail::SourcePlan& plan = owner.sourcePlan();
    if (plan.sureRoute) {
      probe_.emplace(*plan.sureRoute);
    } else if (plan.assigner != nullptr) {
      follower_.emplace(plan);
    }
    groupIsPosition_ =
        hasGroup_ && input_.start == KafkaStart::Group && !owner.jobContext().hasStateDirectory();
    survey_.emplace(settings_, owner, input_, groupIsPosition_, outage_, wake_.descriptor());
    owner.setWait(Wait::Behind, "it is connecting to Kafka");
  }

  void close() override {
    // With no cuts, only the job's success says that what was read has also been dealt with.
    const bool hasCuts = owner.consistentRegion() != nullptr;
    if (survey_ && hasGroup_ && (hasCuts || !owner.jobContext().hasFailed())) {
      if (!hasCuts && ended_) survey_->commit(delivered_);
      survey_->finish();
    }
    survey_.reset();
  }

  detail::Connector connector() override { return {.topicSource = this}; }

  Options options() const override {
    if (input_.shares > 1)
      throw UsageError("on Flink a Kafka source has no shares: Flink deals out the partitions");
    if (!input_.topicPattern.empty() || !input_.startsAt.empty() || !input_.stopsAt.empty() ||
        input_.stopTime || input_.stopsAtGroup)
      throw UsageError("on Flink a Kafka source has no topicPattern, startsAt or earlier stop");
    constexpr std::array starts{"beginning", "end", "time", "offsets", "group"};
    constexpr std::array fallbacks{"latest", "earliest", "latest", "none"};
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
                                   {"fallback", fallbacks.at(static_cast<std::size_t>(fallback_))},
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

  std::string unreadInput() override {
    try {
      survey_->look();
    } catch (const Trouble& trouble) {
      throw IoError("cannot ask Kafka whether there is new input: " + trouble.text);
    }
    const SourceState saved = state();
    const auto found = survey_->latest();
    if (const auto remade = remadeTopics(saved, *found); !remade.empty())
      return "the new topic " + remade.front();
    for (const auto& [id, end] : input_.stopAtEnd ? found->stops : found->ends) {
      const auto place = saved.places.find(id);
      const std::int64_t read = place != saved.places.end() ? place->second.end.value_or(0) : 0;
      if (end > read) return "what is new in " + nameOf(id);
    }
    return {};
  }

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
    for (ended_ = false; !ended_;) {
      const bool wasStarted = state().started;
      const SourceState begun = begin();
      commit([&] { update([&](SourceState& own) { own = begun; }); });
      // After a crash, "the end" would be a later one.
      if (!wasStarted && input_.start != KafkaStart::Beginning) awaitCut();
      if (begun.places.size() > 1 && owner.sourcePlan().isTimed && !probe_ && !follower_)
        owner.warn(detail::warningOfNoMerge("partitions", owner.sourcePlan().obstacle));
      Client client(RD_KAFKA_CONSUMER, settings_, fetcherDefaults(begun.places.size()),
                    fetcherProperties(), owner);
      const auto found = survey_->latest();
      for (const auto& topic : found->topicIds) client.findLeaders(topic.first);
      const Reading reading{client,    input_, members_, *parser_,          probe_,
                            follower_, outlet, owner,    wake_.descriptor()};
      Merge merge(reading, owner.untilCaughtUp() ? endingNow(begun.places) : begun.places);
      ended_ = pump(merge, client);
    }
  }

  /// For this run alone: the next one has ends of its own.
  std::map<PartitionId, Place> endingNow(std::map<PartitionId, Place> places) const {
    const auto found = survey_->latest();
    for (auto& [id, place] : places) place.end = found->ends.contains(id) ? found->ends.at(id) : 0;
    return places;
  }

  /// The saved state with the partitions that there are now. It waits for the cluster.
  SourceState begin() {
    for (;; alarm.await(wake_.descriptor(), POLLIN, 500ms)) {
      wake_.clear();
      try {
        if (survey_->latest()) {
          const SourceState saved = state();
          // After a lost offset, it must be known which topic is read from its beginning.
          if (saved.started) survey_->look();
          return saved.started ? resume(saved) : startAfresh();
        }
      } catch (const Trouble& trouble) {
        outage_.begin(trouble.text);
      }
      if (const std::string reason = outage_.reason(); !reason.empty())
        owner.setWait(Wait::Fault, reason);
    }
  }

  SourceState startAfresh() {
    const auto found = survey_->first();
    Client& client = survey_->client();
    const Offsets starts = startOffsets(client, input_, fallback_, found->ends, owner);
    // This shows a refusal before there is any output, and fixes the start for a run that fails.
    if (groupIsPosition_) survey_->commitNow(withBeginnings(client, starts));
    SourceState state = withPartitions({}, *found);
    for (const auto& [id, start] : starts) state.places[id].next = start;
    return state;
  }

  SourceState resume(SourceState saved) {
    const auto found = survey_->latest();
    if (!saved.cluster.empty() && !found->cluster.empty() && saved.cluster != found->cluster)
      throw StateError("its offsets are those of the Kafka cluster " + saved.cluster +
                       ", and this is " + found->cluster);
    for (const std::string& topic : remadeTopics(saved, *found)) {
      const std::string remade =
          "the topic " + topic +
          " was deleted and made anew, so its offsets are those of other messages";
      if (!input_.acceptLoss)
        throw StateError(remade + ". To read the new topic from its beginning, set acceptLoss");
      owner.warn(remade + ". The job goes on at the new topic's beginning");
      std::erase_if(saved.places, [&](const auto& each) { return each.first.first == topic; });
    }
    return withPartitions(saved, *found);
  }

  SourceState withPartitions(const SourceState& saved, const Survey::Findings& found) const {
    SourceState now{{true, found.cluster}, found.topicIds};
    std::erase_if(now.topicIds, [](const auto& each) { return each.second.empty(); });
    for (const auto& [id, end] : input_.stopAtEnd ? found.stops : found.ends) {
      Place& place = now.places[id];
      if (saved.places.contains(id)) place = saved.places.at(id);
      // A partition that is asked for by number is read, whenever it was made.
      const std::int64_t stop = input_.partitions.empty() ? stoppingOffset(saved.places, id, end)
                                                          : place.end.value_or(end);
      place.end = input_.stopAtEnd && !owner.untilCaughtUp() ? std::optional(stop) : std::nullopt;
    }
    for (const auto& [id, place] : saved.places) {
      // A broker that has not heard of a new partition yet must not make the job forget it.
      if (isWanted(input_, id)) now.places.emplace(id, place);
    }
    return now;
  }

  /// A stop drops the tuples that are still queued, so the group must not hear of them before.
  void commitOnceDelivered() {
    Offsets offsets = offsetsIn(state());
    if (std::exchange(submitted_, offsets) == offsets) return;
    owner.afterDelivery([this, offsets = std::move(offsets)] {
      delivered_ = offsets;
      // A finite run that fails or is stopped is repeated whole, so it commits only at its end.
      if (!groupIsPosition_ || !input_.stopAtEnd) survey_->commit(offsets);
    });
  }

  /// Whether there is a new partition to read, or a topic has been made anew.
  bool hasChanged(const Survey::Findings& found) const {
    const SourceState own = state();
    const auto isNew = [&](const auto& each) { return !own.places.contains(each.first); };
    return !remadeTopics(own, found).empty() ||
           (!input_.stopAtEnd && std::ranges::any_of(found.ends, isNew));
  }

  /// A topic may have been made anew since the last look, and there will be no next one.
  bool mayEnd() {
    try {
      survey_->look();
    } catch (const Trouble&) {
      // All has been read, so an outage need not keep the job.
      return true;
    }
    return !hasChanged(*survey_->latest());
  }

  /// True at the end, and false if the partitions must be worked out again.
  bool pump(Merge& merge, const Client& client) {
    for (std::shared_ptr<const Survey::Findings> known;;) {
      wake_.clear();
      // Its errors would pile up. The survey reports them, since it meets the same.
      client.poll();
      if (const auto latest = survey_->latest();
          std::exchange(known, latest) != latest && hasChanged(*known))
        return false;
      const std::string outage = outage_.reason();
      if (!outage.empty()) merge.doubtSilence(owner.now());
      bool hasMore = false;
      commit([&] {
        hasMore = merge.step(alarm);
        note(merge, known->ends);
      });
      if (hasGroup_ && owner.consistentRegion() == nullptr) commitOnceDelivered();
      if (merge.hasLostReader()) return false;
      if ((input_.stopAtEnd || owner.untilCaughtUp()) && merge.ended()) return mayEnd();
      hasMore ? owner.setWait(Wait::Behind) : await(merge, outage);
    }
  }

  void note(const Merge& merge, const Offsets& ends) {
    // A job that has yet to find its partitions has no lag, rather than a lag of 0.
    if (lag_ == nullptr) lag_ = &owner.counter("lag").ofThisRun();
    std::int64_t lag = 0;
    update([&](SourceState& own) {
      for (const PartitionReader& reader : merge.readers()) {
        own.places[reader.id()] = reader.place();
        if (owner.untilCaughtUp()) own.places[reader.id()].end.reset();
        if (reader.nextOffset() >= 0 && ends.contains(reader.id()))
          lag += std::max<std::int64_t>(ends.at(reader.id()) - reader.nextOffset(), 0);
      }
    });
    lag_->set(lag);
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
  /// Whether the group's offsets are all that tells the next run where to start.
  bool groupIsPosition_ = false;
  bool ended_ = false;
  Fallback fallback_;
  Members members_;
  detail::Records records_;
  std::unique_ptr<detail::MessageReader> parser_;
  std::optional<detail::TimeProbe> probe_;
  std::optional<detail::TimeFollower> follower_;
  Outage outage_;
  Counter* lag_ = nullptr;
  std::pair<std::int64_t, Offsets> atCut_;
  /// Outside a region: how far it has submitted, and how far the next operators have taken that.
  Offsets submitted_, delivered_;
  /// Only its descriptor is used, which librdkafka and the survey write.
  detail::Alarm wake_;
  std::optional<Survey> survey_;
};

}  // namespace
}  // namespace kafka

Origin fromKafka(KafkaInput input, RecordFormat format) {
  kafka::checkInput(input);
  const OperatorModel model{.inputKind = input.stopAtEnd ? InputKind::Stored : InputKind::Live};
  return {[input = std::move(input), format = std::move(format)](const auto& ports) {
            return std::make_unique<kafka::TopicReader>(ports, input, format);
          },
          model};
}

}  // namespace weir
