package weir.flink;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SourceOutput;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.apache.flink.core.io.InputStatus;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;

/** Stands between Flink's Kafka reader and the task. */
@SuppressWarnings("try") // Flink's interface lets close throw any exception.
final class TopicReader implements SourceReader<byte[], KafkaPartitionSplit> {
  /** Enough for each key group to get a packet worth sending. */
  private static final int MESSAGES_PER_TURN = 16_384;

  private final SourceReader<ConsumerRecord<byte[], byte[]>, KafkaPartitionSplit> kafka;
  private final Task task;
  private final List<String> topics;
  private final Map<String, Integer> instances = new HashMap<>();
  private final Intake intake = new Intake();

  TopicReader(
      SourceReader<ConsumerRecord<byte[], byte[]>, KafkaPartitionSplit> kafka,
      Task task,
      List<String> topics) {
    this.kafka = kafka;
    this.task = task;
    this.topics = topics;
  }

  @Override
  public void addSplits(List<KafkaPartitionSplit> splits) {
    for (KafkaPartitionSplit split : splits) {
      int instance = numberOf(split.getTopic(), split.getPartition());
      task.add(instance, new byte[0], TopicSplit.stateOf(split));
      instances.put(split.splitId(), instance);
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
    SourceTask.poll(task, status == InputStatus.MORE_AVAILABLE, output);
    return status;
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
    kafka.handleSourceEvents(event);
  }

  @Override
  public void notifyCheckpointComplete(long checkpoint) throws Exception {
    kafka.notifyCheckpointComplete(checkpoint);
  }

  @Override
  public void close() throws Exception {
    try (task) {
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
    }

    @Override
    public void emitWatermark(Watermark watermark) {}

    @Override
    public void markIdle() {}

    @Override
    public void markActive() {}
  }
}
