package weir.flink;

import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ExecutionException;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.connector.kafka.source.KafkaSourceBuilder;
import org.apache.flink.connector.kafka.source.enumerator.initializer.OffsetsInitializer;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;

/** Sets Flink's Kafka source up as the job's own asks. */
final class KafkaInput {
  private final Plan.Entry section;
  private final Properties properties;
  private final List<Integer> chosen;
  private final List<Integer> sizes;

  KafkaInput(Plan.Entry section) {
    this.section = section;
    properties = KafkaProperties.of(section);
    properties.putIfAbsent("isolation.level", "read_committed");
    chosen = section.all("partition").stream().map(Integer::valueOf).toList();
    try (Admin admin = Admin.create(properties)) {
      sizes =
          admin.describeTopics(section.all("topic")).allTopicNames().get().values().stream()
              .map(topic -> chosen.isEmpty() ? topic.partitions().size() : chosen.size())
              .toList();
    } catch (ExecutionException | InterruptedException e) {
      String topics = String.join(", ", section.all("topic"));
      throw new Native.Failure(1, "cannot find " + topics + " in Kafka: " + e.getMessage());
    }
  }

  /** Whether it has more than one partition, or may come to. */
  boolean several() {
    boolean grows = chosen.isEmpty() && !section.is("stopAtEnd", "true");
    return grows || sizes.stream().mapToInt(Integer::intValue).sum() > 1;
  }

  /** Flink deals a topic's partitions round. More readers than this would be idle. */
  int readersMax() {
    return chosen.isEmpty() ? sizes.stream().max(Integer::compare).orElseThrow() : 1;
  }

  /** {@code driftMax} is null if a partition may run ahead without limit. */
  Source<byte[], ?, ?> source(Task.Recipe recipe, Duration driftMax) {
    KafkaSourceBuilder<ConsumerRecord<byte[], byte[]>> builder = KafkaSource.builder();
    builder
        .setProperties(properties)
        .setDeserializer(new TopicSource.Unparsed())
        .setStartingOffsets(
            new Start(
                start(),
                section.is("start", "group") && properties.containsKey("group.id"),
                section.is("acceptLoss", "true")));
    if (chosen.isEmpty()) {
      builder.setTopics(section.all("topic"));
    } else {
      builder.setPartitions(new HashSet<>(startOffsets().keySet()));
    }
    if (section.is("stopAtEnd", "true")) {
      builder.setBounded(OffsetsInitializer.latest());
    } else {
      builder.setProperty("partition.discovery.interval.ms", section.get("discoveryPeriod"));
    }
    return new TopicSource(
        recipe,
        builder.build(),
        properties,
        section.all("topic"),
        driftMax == null ? Long.MAX_VALUE : driftMax.toNanos());
  }

  private Map<TopicPartition, Long> startOffsets() {
    List<String> offsets = section.all("offset");
    Map<TopicPartition, Long> all = new HashMap<>();
    for (String topic : section.all("topic")) {
      for (int i = 0; i < chosen.size(); i++) {
        long offset = i < offsets.size() ? Long.parseLong(offsets.get(i)) : 0;
        all.put(new TopicPartition(topic, chosen.get(i)), offset);
      }
    }
    return all;
  }

  private OffsetsInitializer start() {
    String start = section.is("start", "group") ? section.get("fallback") : section.get("start");
    return switch (start) {
      case "beginning", "earliest" -> OffsetsInitializer.earliest();
      case "end", "latest" -> OffsetsInitializer.latest();
      case "time" -> OffsetsInitializer.timestamp(Long.parseLong(section.get("startTime")));
      case "offsets" -> OffsetsInitializer.offsets(startOffsets());
      default -> OffsetsInitializer.committedOffsets();
    };
  }

  /**
   * Flink would pass over messages that retention has removed, by the rule with which it finds a
   * start. This keeps the two apart.
   */
  private record Start(OffsetsInitializer otherwise, boolean fromGroup, boolean acceptLoss)
      implements OffsetsInitializer {
    @Override
    public Map<TopicPartition, Long> getPartitionOffsets(
        Collection<TopicPartition> partitions, PartitionOffsetsRetriever kafka) {
      Map<TopicPartition, Long> offsets =
          new HashMap<>(otherwise.getPartitionOffsets(partitions, kafka));
      if (fromGroup) {
        offsets.putAll(kafka.committedOffsets(partitions));
      }
      return offsets;
    }

    @Override
    @SuppressWarnings("deprecation") // Flink's interface asks for this type.
    public org.apache.kafka.clients.consumer.OffsetResetStrategy getAutoOffsetResetStrategy() {
      return org.apache.kafka.clients.consumer.OffsetResetStrategy.valueOf(
          acceptLoss ? "EARLIEST" : "NONE");
    }
  }
}
