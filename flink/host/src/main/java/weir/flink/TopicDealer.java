package weir.flink;

import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.connector.kafka.source.enumerator.KafkaSourceEnumState;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.apache.flink.util.FlinkRuntimeException;

/**
 * Flink's enumerator of Kafka's partitions, which also tells each reader when it has all of its
 * own. Without that, a reader that gets none could not tell so, and would hold back every window.
 */
final class TopicDealer implements SplitEnumerator<KafkaPartitionSplit, KafkaSourceEnumState> {
  private static final long LOOK_MILLISECONDS = 200;

  /** The reader has all the partitions that it gets until a topic grows. */
  record Dealt() implements SourceEvent {}

  private final SplitEnumerator<KafkaPartitionSplit, KafkaSourceEnumState> kafka;
  private final SplitEnumeratorContext<KafkaPartitionSplit> context;
  private final boolean bounded;
  private final boolean restoredWithPartitions;
  private final Set<Integer> untold = new HashSet<>();

  TopicDealer(
      SplitEnumerator<KafkaPartitionSplit, KafkaSourceEnumState> kafka,
      SplitEnumeratorContext<KafkaPartitionSplit> context,
      boolean bounded) {
    this.kafka = kafka;
    this.context = context;
    this.bounded = bounded;
    restoredWithPartitions = knowsPartitions();
  }

  @Override
  public void start() {
    kafka.start();
    context.callAsync(() -> null, (none, never) -> tellReaders(), 0, LOOK_MILLISECONDS);
  }

  @Override
  public void addReader(int reader) {
    kafka.addReader(reader);
    if (!bounded) {
      untold.add(reader);
    } else if (restoredWithPartitions) {
      // Flink's enumerator says this only when it finds new partitions, so the job would never end.
      context.signalNoMoreSplits(reader);
    }
  }

  private void tellReaders() {
    if (untold.isEmpty() || !knowsPartitions()) {
      return;
    }
    untold.retainAll(context.registeredReaders().keySet());
    untold.forEach(reader -> context.sendEventToSourceReader(reader, new Dealt()));
    untold.clear();
  }

  /** From then on, each reader gets its partitions as it registers. */
  private boolean knowsPartitions() {
    try {
      return kafka.snapshotState(0).initialDiscoveryFinished();
    } catch (Exception e) {
      throw new FlinkRuntimeException(e);
    }
  }

  @Override
  public void addSplitsBack(List<KafkaPartitionSplit> splits, int reader) {
    kafka.addSplitsBack(splits, reader);
  }

  @Override
  public void handleSplitRequest(int reader, String host) {
    kafka.handleSplitRequest(reader, host);
  }

  @Override
  public KafkaSourceEnumState snapshotState(long checkpoint) throws Exception {
    return kafka.snapshotState(checkpoint);
  }

  @Override
  public void close() throws IOException {
    kafka.close();
  }
}
