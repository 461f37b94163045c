import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.streaming.api.datastream.DataStreamSource;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/**
 * Emits (key, value) events, 2^shift to a millisecond and up to 1023 ms out of order. Subtasks take
 * turns at blocks of events, so there are no splits to hand out.
 */
record Generator(long events, long keys, int shift)
    implements Source<Tuple2<Long, Integer>, SourceSplit, Void> {
  private static final long START_MILLIS = 1_700_000_030_000L;
  private static final long BLOCK = 8192;

  DataStreamSource<Tuple2<Long, Integer>> addTo(StreamExecutionEnvironment env) {
    return env.fromSource(
        this, WatermarkStrategy.noWatermarks(), "events", Types.TUPLE(Types.LONG, Types.INT));
  }

  @Override
  public Boundedness getBoundedness() {
    return Boundedness.BOUNDED;
  }

  @Override
  public SourceReader<Tuple2<Long, Integer>, SourceSplit> createReader(
      SourceReaderContext context) {
    return new Reader(context);
  }

  @Override
  public SplitEnumerator<SourceSplit, Void> createEnumerator(
      SplitEnumeratorContext<SourceSplit> context) {
    return new NoSplits();
  }

  @Override
  public SplitEnumerator<SourceSplit, Void> restoreEnumerator(
      SplitEnumeratorContext<SourceSplit> context, Void checkpoint) {
    return new NoSplits();
  }

  @Override
  public SimpleVersionedSerializer<SourceSplit> getSplitSerializer() {
    return new NoBytes<>();
  }

  @Override
  public SimpleVersionedSerializer<Void> getEnumeratorCheckpointSerializer() {
    return new NoBytes<>();
  }

  private final class Reader implements SourceReader<Tuple2<Long, Integer>, SourceSplit> {
    private final Tuple2<Long, Integer> event = new Tuple2<>();
    private final long stride;
    private long next;

    Reader(SourceReaderContext context) {
      stride = BLOCK * context.currentParallelism();
      next = BLOCK * context.getIndexOfSubtask();
    }

    @Override
    public void start() {
      Stopwatch.mark();
    }

    @Override
    public InputStatus pollNext(ReaderOutput<Tuple2<Long, Integer>> out) {
      if (next >= events) {
        return InputStatus.END_OF_INPUT;
      }
      // One millisecond more keeps a session open for an event that lands exactly on its end.
      out.emitWatermark(new Watermark(START_MILLIS + (next >> shift) - 2));
      long end = Math.min(events, next + BLOCK);
      for (long i = next; i < end; i++) {
        long random = Hashes.mix((i + 1) * Hashes.GOLDEN);
        long id = ((random >>> 32) * keys) >>> 32;
        event.setFields(Hashes.keyOf(id), (int) (random >>> 12) & 0xFFFFF);
        out.collect(event, START_MILLIS + (i >> shift) + (random & 1023));
      }
      next += stride;
      return InputStatus.MORE_AVAILABLE;
    }

    @Override
    public List<SourceSplit> snapshotState(long checkpoint) {
      return List.of();
    }

    @Override
    public CompletableFuture<Void> isAvailable() {
      return CompletableFuture.completedFuture(null);
    }

    @Override
    public void addSplits(List<SourceSplit> splits) {}

    @Override
    public void notifyNoMoreSplits() {}

    @Override
    public void close() {}
  }

  private static final class NoSplits implements SplitEnumerator<SourceSplit, Void> {
    @Override
    public void start() {}

    @Override
    public void handleSplitRequest(int subtask, String host) {}

    @Override
    public void addSplitsBack(List<SourceSplit> splits, int subtask) {}

    @Override
    public void addReader(int subtask) {}

    @Override
    public Void snapshotState(long checkpoint) {
      return null;
    }

    @Override
    public void close() {}
  }

  private static final class NoBytes<T> implements SimpleVersionedSerializer<T> {
    @Override
    public int getVersion() {
      return 1;
    }

    @Override
    public byte[] serialize(T value) {
      return new byte[0];
    }

    @Override
    public T deserialize(int version, byte[] bytes) {
      return null;
    }
  }
}
