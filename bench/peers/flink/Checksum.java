import java.util.Locale;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;

/** Counts and hashes result rows, in any order. The totals are static: all subtasks share a JVM. */
final class Checksum implements Sink<long[]> {
  private static final long serialVersionUID = 1;

  private static final AtomicLong totalRows = new AtomicLong();
  private static final AtomicLong totalSum = new AtomicLong();

  private final boolean prints;

  /** With {@code prints}, each subtask takes the totals as it ends, and prints them. */
  Checksum(boolean prints) {
    this.prints = prints;
  }

  /** Returns the totals of the job that has ended, and starts afresh. */
  static String take() {
    return String.format(
        Locale.ROOT, "rows=%d checksum=%016x", totalRows.getAndSet(0), totalSum.getAndSet(0));
  }

  @Override
  public SinkWriter<long[]> createWriter(WriterInitContext context) {
    return new Writer();
  }

  private final class Writer implements SinkWriter<long[]> {
    private long rows;
    private long sum;

    @Override
    public void write(long[] row, Context context) {
      long hash = 0;
      for (long field : row) {
        hash = hash * Hashes.GOLDEN + field;
      }
      sum += Hashes.mix(hash);
      rows++;
    }

    @Override
    public void flush(boolean endOfInput) {
      if (endOfInput) {
        Stopwatch.mark();
      }
    }

    @Override
    public void close() {
      totalRows.addAndGet(rows);
      totalSum.addAndGet(sum);
      if (prints) {
        System.out.println(take());
      }
    }
  }
}
