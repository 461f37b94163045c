package weir.flink;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.api.connector.source.SplitsAssignment;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.core.io.SimpleVersionedSerializer;

/**
 * A source that the library reads itself. Flink's own file source hands out one file at a time, so
 * its watermark passes the rows of files that are yet to come. Here each reader gets all of its
 * files at the start, and reads the one that is furthest behind.
 */
final class NativeSource implements Source<byte[], Partition, List<Partition>> {
  private static final long serialVersionUID = 1;

  /** A subtask's reader and the operators that are chained to it share one thread. */
  private static final ThreadLocal<Reader> READER = new ThreadLocal<>();

  private final Task.Recipe recipe;
  private final byte[][] files;

  NativeSource(Task.Recipe recipe, List<byte[]> files) {
    this.recipe = recipe;
    this.files = files.toArray(byte[][]::new);
  }

  /** Ends its input early, and sends what its windows still hold. */
  static void drainReaderOfThisThread() {
    Reader reader = READER.get();
    if (reader != null) {
      READER.remove();
      reader.drain();
    }
  }

  @Override
  public Boundedness getBoundedness() {
    return Boundedness.CONTINUOUS_UNBOUNDED;
  }

  @Override
  public SourceReader<byte[], Partition> createReader(SourceReaderContext context) {
    return new Reader(new Task(recipe, context.metricGroup()));
  }

  @Override
  public SplitEnumerator<Partition, List<Partition>> createEnumerator(
      SplitEnumeratorContext<Partition> context) {
    return restoreEnumerator(
        context,
        IntStream.range(0, files.length)
            .mapToObj(i -> new Partition(i, files[i], new byte[0]))
            .toList());
  }

  @Override
  public SplitEnumerator<Partition, List<Partition>> restoreEnumerator(
      SplitEnumeratorContext<Partition> context, List<Partition> unassigned) {
    return new Dealer(context, new ArrayList<>(unassigned));
  }

  @Override
  public SimpleVersionedSerializer<Partition> getSplitSerializer() {
    return new Partition.Serializer();
  }

  @Override
  public SimpleVersionedSerializer<List<Partition>> getEnumeratorCheckpointSerializer() {
    return new Partition.ListSerializer();
  }

  private record Dealer(SplitEnumeratorContext<Partition> context, List<Partition> unassigned)
      implements SplitEnumerator<Partition, List<Partition>> {
    @Override
    public void addReader(int reader) {
      int readers = context.currentParallelism();
      List<Partition> own =
          unassigned.stream().filter(each -> each.number() % readers == reader).toList();
      if (!own.isEmpty()) {
        context.assignSplits(new SplitsAssignment<>(Map.of(reader, own)));
        unassigned.removeIf(each -> each.number() % readers == reader);
      }
      context.signalNoMoreSplits(reader);
    }

    @Override
    public void addSplitsBack(List<Partition> partitions, int reader) {
      unassigned.addAll(partitions);
    }

    @Override
    public List<Partition> snapshotState(long checkpoint) {
      return List.copyOf(unassigned);
    }

    @Override
    public void start() {}

    @Override
    public void handleSplitRequest(int reader, String host) {}

    @Override
    public void close() {}
  }

  private static final class Reader implements SourceReader<byte[], Partition> {
    private final Task task;
    private final List<Partition> partitions = new ArrayList<>();
    private boolean hasAll;
    private ReaderOutput<byte[]> output;

    Reader(Task task) {
      this.task = task;
    }

    @Override
    public void addSplits(List<Partition> added) {
      added.forEach(each -> task.add(each.number(), each.file(), each.state()));
      partitions.addAll(added);
    }

    @Override
    public void notifyNoMoreSplits() {
      hasAll = true;
    }

    @Override
    public InputStatus pollNext(ReaderOutput<byte[]> output) {
      if (this.output == null) {
        READER.set(this);
      }
      this.output = output;
      if (!hasAll) {
        return InputStatus.NOTHING_AVAILABLE;
      }
      Task.State state = SourceTask.poll(task, false, output);
      if (state.ended()) {
        partitions.clear();
        return InputStatus.END_OF_INPUT;
      }
      return state.busy() ? InputStatus.MORE_AVAILABLE : InputStatus.NOTHING_AVAILABLE;
    }

    void drain() {
      partitions.forEach(each -> task.end(each.number()));
      partitions.clear();
      SourceTask.poll(task, false, output);
    }

    @Override
    public CompletableFuture<Void> isAvailable() {
      return SourceTask.nextTick();
    }

    @Override
    public List<Partition> snapshotState(long checkpoint) {
      return partitions.stream()
          .map(each -> new Partition(each.number(), each.file(), task.save(each.number())))
          .toList();
    }

    @Override
    public void start() {}

    @Override
    public void close() {
      READER.remove();
      task.close();
    }
  }
}
