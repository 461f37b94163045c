#include <algorithm>

#include "io/live/codec.h"
#include "io/text/ascii.h"
#include "kafka/publisher.h"

namespace weir {
namespace kafka {
namespace {

using namespace std::chrono_literals;

constexpr std::uint64_t rangeBytesMax = std::uint64_t{1} << 20;
/// Beyond this much a sink asks for a cut, and beyond this much backlog it holds up its stream.
constexpr std::uint64_t heldBytesMax = std::uint64_t{32} << 20;

RecordFormat withoutHeaders(RecordFormat format, const KafkaMembers& members) {
  if (!members.headers.empty()) format.omit.push_back(members.headers);
  return format;
}

/// In a region it stages its records, saves them with the next cut, and hands them to the publisher
/// once that is durable. Each checkpoint holds all that is not known to be published.
class Sink final : public detail::LiveOutput, public detail::TopicSink {
 public:
  Sink(OperatorContext& op, const Schema& schema, const KafkaOutput& output,
       const RecordFormat& format)
      : owner_(op),
        output_(output),
        settings_(output.brokers, output.properties),
        members_(output.members, schema),
        records_(withoutHeaders(format, output.members), schema),
        printer_(records_.print()),
        identity_{.lineage = newLineage()},
        idPrefix_(settings_.take("transactional.id", "weir-" + identity_.lineage)),
        messageBytesMax_(settings_.number("message.max.bytes", messageBytesDefault)) {
    // A source may share the properties, and have one of Java's values for the last.
    for (const char* own : {"delivery.timeout.ms", "message.timeout.ms", "auto.offset.reset"})
      settings_.take(own);
  }

  void start() override {
    // Sinks and channels may share their properties.
    if (identity_.transactionalId.empty())
      identity_.transactionalId = idPrefix_ + '-' + owner_.operatorName();
    if (owner_.consistentRegion() == nullptr)
      publisher_.emplace(settings_, owner_, "", std::nullopt, 0, Ranges());
  }

  void write(const void* tuples, std::size_t count) override {
    for (std::size_t i = 0; i < count; ++i) {
      forEachRecord(static_cast<const char*>(tuples) + i * records_.schema.size,
                    [this](Record record) { stage(std::move(record)); });
    }
    if (owner_.consistentRegion() == nullptr) {
      seal();
      publish();
    } else if (stagedBytes_ >= heldBytesMax && !std::exchange(askedForCut_, true)) {
      owner_.consistentRegion()->cutSoon();
    }
  }

  detail::Connector connector() override { return {.topicSink = this}; }

  Options options() const override {
    return optionsOf(output_.brokers, output_.topics, output_.properties);
  }

  void print(const void* tuple,
             const std::function<void(const detail::MessageView&)>& send) override {
    forEachRecord(tuple, [&](const Record& record) {
      // A host takes a negative time for none.
      const std::int64_t time = record.timestamp == zeroTimestamp ? 0
                                : record.timestamp == 0           ? -1
                                                                  : record.timestamp;
      send({record.topic,
            record.partition,
            0,
            time,
            record.key,
            record.value,
            {record.headers.begin(), record.headers.end()}});
    });
  }

  void process(Punctuation punctuation) override {
    ended_ = punctuation == Punctuation::FinalMarker;
    if (ended_ && owner_.consistentRegion() == nullptr) publish();
  }

  void close() override {
    if (!publisher_) return;
    const bool done = publisher_->awaitBacklog(0, owner_.consistentRegion() == nullptr ? 2s : 10s);
    publisher_.reset();
    if (done) return;
    if (owner_.consistentRegion() == nullptr || !owner_.jobContext().hasStateDirectory())
      throw IoError("the job has ended before Kafka had taken all its messages");
    owner_.warn(
        "Kafka has not taken all its messages: they are in the checkpoint, for a job that resumes");
  }

  std::string describeState() const override {
    return "the messages that it has yet to publish to Kafka";
  }

  void checkpoint(Checkpoint& checkpoint) override {
    if (owner_.consistentRegion() == nullptr) return;
    seal();
    saved_.insert(saved_.end(), sealed_.begin(), sealed_.end());
    dropStaged();
    endedAtCut_ = ended_;
    auto [published, ranges] = publisher_ ? publisher_->backlog() : Publisher::Backlog{published_};
    for (const auto& range : saved_) {
      if (range->end() > (ranges.empty() ? published : ranges.back()->end()))
        ranges.push_back(range);
    }
    checkpoint << identity_ << ended_ << published << ranges.size();
    for (const auto& range : ranges) checkpoint << *range;
  }

  void regionCheckpointed(std::int64_t /*cut*/) override {
    if (!publisher_)
      publisher_.emplace(settings_, owner_, output_.markerTopic, identity_, published_, saved_);
    publisher_->offer(std::exchange(saved_, {}));
    awaitRoom(endedAtCut_);
  }

  void reset(Checkpoint& checkpoint) override {
    resetToInitialState();
    if (owner_.consistentRegion() == nullptr || checkpoint.atEnd()) return;
    checkpoint >> identity_ >> ended_ >> published_;
    endedAtCut_ = ended_;
    for (auto left = checkpoint.take<std::size_t>(); left > 0; --left)
      saved_.push_back(std::make_shared<const Range>(checkpoint.take<Range>()));
    open_.first = saved_.empty() ? published_ : saved_.back()->end();
  }

  void resetToInitialState() override {
    dropStaged();
    saved_.clear();
    open_ = {};
    ended_ = endedAtCut_ = false;
  }

 private:
  /// Calls `take` with the tuple's record for each topic.
  void forEachRecord(const void* tuple, const std::function<void(Record)>& take) {
    Record record = members_.load(tuple);
    record.value = printer_->message(tuple);
    detail::MessageView parts{.timestamp = -1};
    printer_->addOtherParts(tuple, parts);
    if (parts.key) record.key = *parts.key;
    if (parts.partition >= 0) record.partition = parts.partition;
    if (parts.timestamp >= 0)
      record.timestamp = parts.timestamp == 0 ? zeroTimestamp : parts.timestamp;
    record.headers.insert(record.headers.end(), parts.headers.begin(), parts.headers.end());
    if (!parts.topic.empty()) {
      record.topic = parts.topic;
      return take(std::move(record));
    }
    for (std::size_t topic = 0; topic < output_.topics.size(); ++topic) {
      if (topic > 0) take(record);
      record.topic = output_.topics[topic];
    }
    take(std::move(record));
  }

  /// Once in a checkpoint, a record that Kafka refuses would stop every later run too.
  void check(const Record& record) const {
    if (!isTopicName(record.topic))
      throw DataError(excerpt(record.topic) + " cannot be the name of a topic");
    if (const std::size_t bytes = record.wireBytes(); bytes > messageBytesMax_) {
      throw DataError("a message of " + std::to_string(bytes) +
                      " bytes is too large for the topic " + record.topic +
                      ": raise message.max.bytes, here and in the topic");
    }
  }

  void stage(Record record) {
    check(record);
    stagedBytes_ += record.bytes();
    open_.bytes += record.bytes();
    open_.records.push_back(std::move(record));
    if (open_.bytes >= rangeBytesMax) seal();
  }

  void seal() {
    if (open_.records.empty()) return;
    sealed_.push_back(std::make_shared<const Range>(std::exchange(open_, {open_.end()})));
  }

  void dropStaged() {
    sealed_.clear();
    stagedBytes_ = 0;
    askedForCut_ = false;
  }

  /// Outside a region.
  void publish() {
    publisher_->offer(sealed_);
    dropStaged();
    awaitRoom(ended_);
  }

  /// A job must not count as finished while it has something to publish.
  void awaitRoom(bool forAll) {
    if (forAll) publisher_->expectNoMore();
    while (!publisher_->awaitBacklog(forAll ? 0 : heldBytesMax, 100ms) && !owner_.stopRequested())
      continue;
  }

  OperatorContext& owner_;
  KafkaOutput output_;
  Settings settings_;
  Members members_;
  detail::Records records_;
  std::unique_ptr<detail::RecordPrinter> printer_;

  Identity identity_;
  std::string idPrefix_;
  std::size_t messageBytesMax_;
  /// As the restored checkpoint has it.
  std::uint64_t published_ = 0;
  Range open_;
  /// Since the last cut; and in a checkpoint that is not yet known to be durable.
  Ranges sealed_, saved_;
  std::uint64_t stagedBytes_ = 0;
  bool askedForCut_ = false, ended_ = false, endedAtCut_ = false;
  std::optional<Publisher> publisher_;
};

}  // namespace
}  // namespace kafka

Destination toKafka(KafkaOutput output, RecordFormat format) {
  if (output.topics.empty() == output.members.topic.empty())
    throw UsageError("a Kafka sink needs either topics, or a member that names the topic");
  for (const std::string& topic : output.topics) {
    if (!kafka::isTopicName(topic))
      throw UsageError(excerpt(topic) + " cannot be the name of a topic");
  }
  if (!output.members.offset.empty()) throw UsageError("a Kafka sink cannot choose offsets");
  return {[output = std::move(output), format = std::move(format)](OperatorContext& op,
                                                                   const Schema& schema) {
    return std::make_unique<kafka::Sink>(op, schema, output, format);
  }};
}

}  // namespace weir
