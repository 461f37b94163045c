package weir.flink;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SourceOutput;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.apache.flink.core.io.InputStatus;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Header;

/** Stands between Flink's Kafka reader and the task. */
@SuppressWarnings("try") // Flink's interface lets close throw any exception.
final class TopicReader implements SourceReader<byte[], KafkaPartitionSplit> {
  /** Enough for each key group to get a packet worth sending. */
  private static final int MESSAGES_PER_TURN = 16_384;

  private final SourceReader<ConsumerRecord<byte[], byte[]>, KafkaPartitionSplit> kafka;
  private final Admin admin;
  private final Task task;
  private final List<String> topics;
  private final Map<String, Integer> instances = new HashMap<>();
  private final Intake intake = new Intake();
  private final Set<Integer> paused = new HashSet<>();
  private final Map<TopicPartition, OffsetSpec> ends = new HashMap<>();
  private final Heartbeat heartbeat = new Heartbeat(this::askLeaders);
  private boolean dealt;

  TopicReader(
      SourceReader<ConsumerRecord<byte[], byte[]>, KafkaPartitionSplit> kafka,
      Admin admin,
      Task task,
      List<String> topics,
      long driftNanoseconds) {
    this.kafka = kafka;
    this.admin = admin;
    this.task = task;
    this.topics = topics;
    task.limitDrift(driftNanoseconds);
  }

  @Override
  public void addSplits(List<KafkaPartitionSplit> splits) {
    for (KafkaPartitionSplit split : splits) {
      int instance = numberOf(split.getTopic(), split.getPartition());
      task.add(instance, new byte[0], TopicSplit.stateOf(split));
      instances.put(split.splitId(), instance);
      ends.put(split.getTopicPartition(), OffsetSpec.latest());
    }
    kafka.addSplits(splits);
  }

  private int numberOf(String topic, int partition) {
    if (!topics.contains(topic)) {
      throw new Native.Failure(1, "the saved state is of the topic " + topic + ", not " + topics);
    }
    return topics.indexOf(topic) << 20 | partition;
  }

  @Override
  public InputStatus pollNext(ReaderOutput<byte[]> output) throws Exception {
    InputStatus status = InputStatus.MORE_AVAILABLE;
    for (int i = 0; i < MESSAGES_PER_TURN && status == InputStatus.MORE_AVAILABLE; i++) {
      status = kafka.pollNext(intake);
    }
    intake.flush();
    if (status == InputStatus.END_OF_INPUT) {
      instances.values().forEach(task::end);
    }
    boolean behind = !heartbeat.isAlive(System.nanoTime()) || status == InputStatus.MORE_AVAILABLE;
    pauseOnly(SourceTask.poll(task, behind, output).ahead());
    if (dealt && instances.isEmpty()) {
      output.markIdle();
    }
    return status;
  }

  /** Only a partition's leader can tell where it ends. */
  private CompletionStage<?> askLeaders() {
    return admin.listOffsets(ends).all().toCompletionStage();
  }

  /** Flink aligns the readers. It cannot align partitions, since it never sees their watermarks. */
  private void pauseOnly(Set<Integer> ahead) {
    if (ahead.equals(paused)) {
      return;
    }
    List<String> pause = new ArrayList<>();
    List<String> resume = new ArrayList<>();
    instances.forEach(
        (split, instance) -> {
          if (ahead.contains(instance) && paused.add(instance)) {
            pause.add(split);
          } else if (!ahead.contains(instance) && paused.remove(instance)) {
            resume.add(split);
          }
        });
    kafka.pauseOrResumeSplits(pause, resume);
  }

  @Override
  public CompletableFuture<Void> isAvailable() {
    return CompletableFuture.anyOf(kafka.isAvailable(), SourceTask.nextTick()).thenRun(() -> {});
  }

  @Override
  public List<KafkaPartitionSplit> snapshotState(long checkpoint) {
    return kafka.snapshotState(checkpoint).stream()
        .<KafkaPartitionSplit>map(
            split -> new TopicSplit(split, task.save(instances.get(split.splitId()))))
        .toList();
  }

  @Override
  public void start() {
    kafka.start();
  }

  @Override
  public void notifyNoMoreSplits() {
    kafka.notifyNoMoreSplits();
  }

  @Override
  public void handleSourceEvents(SourceEvent event) {
    if (event instanceof TopicDealer.Dealt) {
      dealt = true;
    } else {
      kafka.handleSourceEvents(event);
    }
  }

  @Override
  public void notifyCheckpointComplete(long checkpoint) throws Exception {
    kafka.notifyCheckpointComplete(checkpoint);
  }

  @Override
  public void close() throws Exception {
    try (task) {
      admin.close(Duration.ZERO);
      kafka.close();
    }
  }

  /** Collects a run of one partition's messages, for one call into the library. */
  private final class Intake implements ReaderOutput<ConsumerRecord<byte[], byte[]>> {
    private final Fields messages = new Fields();
    private int instance;

    void flush() {
      if (!messages.isEmpty()) {
        task.pushMessages(instance, messages.take());
      }
    }

    @Override
    public void collect(ConsumerRecord<byte[], byte[]> record) {
      int own = numberOf(record.topic(), record.partition());
      if (own != instance) {
        flush();
        instance = own;
      }
      messages.put(record.topic()).putInt(record.partition());
      messages.putLong(record.offset()).putLong(record.timestamp());
      Header[] headers = record.headers().toArray();
      messages.put(record.key()).put(record.value()).putInt(headers.length);
      for (Header header : headers) {
        messages.put(header.key()).put(header.value());
      }
    }

    @Override
    public void collect(ConsumerRecord<byte[], byte[]> record, long timestamp) {
      collect(record);
    }

    @Override
    public SourceOutput<ConsumerRecord<byte[], byte[]>> createOutputForSplit(String split) {
      return this;
    }

    /** The partition has come to its end. */
    @Override
    public void releaseOutputForSplit(String split) {
      flush();
      task.end(instances.get(split));
      paused.remove(instances.get(split));
    }

    @Override
    public void emitWatermark(Watermark watermark) {}

    @Override
    public void markIdle() {}

    @Override
    public void markActive() {}
  }
}
