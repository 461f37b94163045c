// The connectors `kafka` and `upsert-kafka`.

#include "sql/connectors/kinds.h"

#ifdef WEIR_WITH_KAFKA

#include <algorithm>
#include <charconv>

#include "io/text/ascii.h"
#include "sql/connectors/messages.h"
#include "sql/connectors/reader_options.h"
#include "weir/kafka/kafka.h"

namespace weir::sql {
namespace {

KafkaProperties propertiesOf(const TableOptions& options) {
  options.required("properties.bootstrap.servers");
  const auto all = options.within("properties.").all();
  return {all.begin(), all.end()};
}

/// From "partition:0,offset:42;partition:1,offset:300".
std::map<std::int32_t, std::int64_t> specificOffsetsOf(const TableOptions& options) {
  options.required("specific-offsets");
  std::map<std::int32_t, std::int64_t> offsets;
  for (std::string entry : options.list("specific-offsets")) {
    std::erase(entry, ' ');
    std::string_view rest = entry;
    const auto take = [&](std::string_view label, auto& number) {
      if (!consume(rest, label)) return false;
      const std::string_view digits = consumeWhile(rest, isDigit);
      return std::from_chars(digits.begin(), digits.end(), number).ec == std::errc();
    };
    std::int32_t partition = 0;
    if (!take("partition:", partition) || !take(",offset:", offsets[partition]) || !rest.empty())
      throw options.refusal("specific-offsets", "is no list of offsets",
                            "write 'partition:0,offset:42;partition:1,offset:300'");
  }
  return offsets;
}

Timestamp timestampMillisOf(const TableOptions& options) {
  options.required("timestamp-millis");
  return Timestamp(std::chrono::milliseconds(
      options.integer("timestamp-millis", 0, INT64_MAX / 1'000'000).value_or(0)));
}

void requireGroup(const TableOptions& scan, const KafkaInput& input, const std::string& otherMode) {
  if (input.properties.contains("group.id")) return;
  throw Mistake(
      scan.table().span,
      "the table " + quote(scan.table().name) + " goes by its group's offsets, but has no group",
      "add 'properties.group.id' = '...', or '" + scan.keyOf("mode") + "' = '" + otherMode + "'");
}

void setStart(const TableOptions& options, KafkaInput& input) {
  enum Mode : std::uint8_t { Group, Earliest, Latest, Time, Specific };
  const std::size_t mode = options.choice(
      "mode",
      {"group-offsets", "earliest-offset", "latest-offset", "timestamp", "specific-offsets"});
  if (mode == Group) {
    requireGroup(options, input, "earliest-offset");
    input.start = KafkaStart::Group;
    input.properties.emplace("auto.offset.reset", "none");
  } else if (mode == Latest) {
    input.start = KafkaStart::End;
  } else if (mode == Time) {
    input.start = KafkaStart::Time;
    input.startTime = timestampMillisOf(options);
  } else if (mode == Specific) {
    input.startsAt = specificOffsetsOf(options);
  }
}

void setStop(const TableOptions& options, KafkaInput& input) {
  enum Mode : std::uint8_t { Unbounded, Group, Latest, Time, Specific };
  const std::size_t mode = options.choice(
      "mode", {"unbounded", "group-offsets", "latest-offset", "timestamp", "specific-offsets"});
  input.stopAtEnd = mode != Unbounded;
  input.stopsAtGroup = mode == Group;
  if (mode == Group) requireGroup(options, input, "latest-offset");
  if (mode == Time) input.stopTime = timestampMillisOf(options);
  if (mode == Specific) input.stopsAt = specificOffsetsOf(options);
}

KafkaInput inputOfTopics(const TableOptions& options, bool upserts) {
  KafkaInput input{.topics = options.list("topic"),
                   .properties = propertiesOf(options),
                   .acceptLoss = options.isOn("scan.accept-loss"),
                   .topicPattern = options.text("topic-pattern")};
  if (input.topicPattern.empty()) options.required("topic");
  if (!input.topicPattern.empty() && !input.topics.empty())
    throw options.refusal("topic-pattern", "is set beside topic", "remove one of them");
  if (!upserts) setStart(options.within("scan.startup."), input);
  setStop(options.within("scan.bounded."), input);
  if ((!input.startsAt.empty() || !input.stopsAt.empty()) && input.topics.size() != 1)
    throw Mistake(options.table().span, "specific offsets are for a table of one topic");
  // A look also shows an outage and the lag, so there is one every few seconds in any case.
  if (const auto period = options.duration("scan.topic-partition-discovery.interval");
      period > Duration::zero())
    input.discoveryPeriod = std::min(*period, input.discoveryPeriod);
  return input;
}

/// Turns what Kafka's source or sink refuses into a mistake of the table.
template <class Make>
auto checkedByKafka(const StoredTable& table, const Make& make) {
  try {
    return make();
  } catch (const UsageError& error) {
    throw Mistake(table.span, inWordsOfSql(error.what()));
  }
}

template <bool Upserts>
TableReader readTopics(const StoredTable& table) {
  const MessageLayout layout(table, Upserts);
  layout.checkReading();
  const KafkaInput input = inputOfTopics(TableOptions(table), Upserts);
  checkedByKafka(table, [&] { return fromKafka(input, {}); });
  const auto add = [=](Graph& graph, Layouts& layouts, const RowLayout& rows,
                       std::span<const std::size_t> columns) {
    std::vector<Place> places;
    for (const std::size_t column : columns)
      places.push_back({layout.table().columns[column], places.size()});
    const MessageLayout::Messages messages = layout.reading(layouts, rows, places);
    const PortId source = checkedByKafka(layout.table(), [&] {
      return addLiveSource(graph, layout.table().name, fromKafka(input, messages.format),
                           messages.coding);
    });
    return messages.coding.convert(graph, source);
  };
  const std::string topics =
      input.topics.empty() ? input.topicPattern : listOf(input.topics, "and");
  return {layout.mode(), input.stopAtEnd, layout.formatName() + " from Kafka's " + topics, add};
}

template <bool Upserts>
TableWriter writeTopics(const StoredTable& table) {
  const MessageLayout layout(table, Upserts);
  layout.checkWriting();
  const TableOptions options(table);
  options.required("topic");
  KafkaOutput output{.topics = options.list("topic"), .properties = propertiesOf(options)};
  const auto namesTopic = [](const StoredColumn& column) {
    return column.metadata == "topic" && !column.isVirtual;
  };
  if (output.topics.size() > 1 && std::ranges::none_of(table.columns, namesTopic))
    throw options.refusal("topic", "names several, so a row must choose",
                          "add the column topic STRING METADATA");
  options.choice("sink.delivery-guarantee", {"at-least-once", "exactly-once", "none"});
  if (const Option* prefix = options.find("sink.transactional-id-prefix"))
    output.properties["transactional.id"] = prefix->value;
  const bool isFixed = options.choice("sink.partitioner", {"default", "fixed", "round-robin"}) == 1;
  checkedByKafka(table, [&] { return toKafka(output, {}); });
  const auto add = [=](Graph& graph, Layouts& layouts, const RowLayout& rows, PortId from) {
    const MessageLayout::Messages messages =
        layout.writing(layouts, rows, output.topics, isFixed ? 0 : -1);
    Destination destination = toKafka(output, messages.format);
    destination.model.inputs = {{.type = &messages.coding.rows->tupleType()}};
    from = messages.coding.convert(graph, from);
    checkedByKafka(layout.table(), [&] {
      graph.connectPorts(
          from,
          graph.add<LiveSink<AnyRow>>(layout.table().name, destination, messages.coding.record)
              .in());
    });
  };
  return {layout.mode(), layout.formatName() + " to Kafka's " + listOf(output.topics), add};
}

}  // namespace
}  // namespace weir::sql

#else

namespace weir::sql {
namespace {

Mistake lackOfKafka(const StoredTable& table) {
  return TableOptions(table).refusal("connector", "is not part of this build",
                                     "build Weir with WEIR_WITH_KAFKA");
}

template <bool>
TableReader readTopics(const StoredTable& table) {
  throw lackOfKafka(table);
}

template <bool>
TableWriter writeTopics(const StoredTable& table) {
  throw lackOfKafka(table);
}

}  // namespace
}  // namespace weir::sql

#endif

namespace weir::sql {

const ConnectorKind kafkaConnector{
    "kafka",
    "topic topic-pattern properties.* format value.format key.format key.fields key.fields-prefix "
    "value.fields-include scan.startup.mode scan.startup.timestamp-millis "
    "scan.startup.specific-offsets scan.bounded.mode scan.bounded.timestamp-millis "
    "scan.bounded.specific-offsets scan.topic-partition-discovery.interval scan.accept-loss "
    "sink.delivery-guarantee sink.semantic sink.transactional-id-prefix "
    "sink.transaction-naming-strategy sink.partitioner",
    readTopics<false>, writeTopics<false>};

const ConnectorKind upsertKafkaConnector{
    "upsert-kafka",
    "topic topic-pattern properties.* value.format key.format key.fields-prefix "
    "value.fields-include "
    "scan.bounded.mode scan.bounded.timestamp-millis scan.bounded.specific-offsets "
    "scan.accept-loss "
    "sink.buffer-flush.max-rows sink.buffer-flush.interval sink.delivery-guarantee "
    "sink.transactional-id-prefix sink.transaction-naming-strategy",
    readTopics<true>, writeTopics<true>};

}  // namespace weir::sql
