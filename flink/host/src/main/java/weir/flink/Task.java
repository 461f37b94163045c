package weir.flink;

import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.apache.flink.metrics.MetricGroup;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A subtask's share of one section, as flink/native/task.h defines it. */
final class Task implements AutoCloseable {
  /** How often a task that has no input is polled, for its timers. */
  static final long TICK_MILLISECONDS = 20;

  private static final Logger LOG = LoggerFactory.getLogger(Task.class);
  private static final long PER_MILLISECOND = 1_000_000;

  record Recipe(byte[] values, int section, boolean merges) implements Serializable {}

  record State(boolean busy, boolean idle, boolean ended, Set<Integer> ahead) {}

  private final MetricGroup group;
  private final Map<List<String>, Long> metrics = new ConcurrentHashMap<>();
  private long address;
  private long sent = Long.MIN_VALUE;
  private long reportDue = System.nanoTime();

  Task(Recipe recipe, MetricGroup group) {
    Native.load();
    this.group = group;
    address = Native.open(recipe.values(), recipe.section(), recipe.merges());
  }

  void add(int instance, byte[] file, byte[] state) {
    Native.add(address, instance, file, state);
  }

  void limitDrift(long nanoseconds) {
    Native.limitDrift(address, nanoseconds);
  }

  void push(byte[] packet) {
    Native.push(address, packet);
  }

  void pushMessages(int instance, byte[] messages) {
    Native.pushMessages(address, instance, messages);
  }

  /** Flink's watermark covers a whole millisecond, and Weir's a nanosecond. */
  void advance(long watermark) {
    if (watermark >= Long.MAX_VALUE / PER_MILLISECOND) {
      Native.advance(address, Long.MAX_VALUE);
    } else if (watermark >= Long.MIN_VALUE / PER_MILLISECOND) {
      Native.advance(address, (watermark + 1) * PER_MILLISECOND - 1);
    }
  }

  void end(int instance) {
    Native.end(address, instance);
  }

  byte[] save(int instance) {
    return Native.save(address, instance);
  }

  /** Hands on the packets that are ready, and then the watermark if that has risen. */
  State poll(boolean behind, Consumer<byte[]> packets, LongConsumer watermarks) {
    ByteBuffer poll = ByteBuffer.wrap(Native.poll(address, behind));
    final State state =
        new State(poll.get() != 0, poll.get() != 0, poll.get() != 0, new HashSet<>());
    final long nanoseconds = poll.getLong();
    for (int left = poll.getInt(); left > 0; left--) {
      state.ahead().add(poll.getInt());
    }
    for (int left = poll.getInt(); left > 0; left--) {
      LOG.warn("{}", Fields.string(poll));
    }
    for (int left = poll.getInt(); left > 0; left--) {
      packets.accept(Fields.bytes(poll));
    }
    long watermark = Math.floorDiv(nanoseconds + 1, PER_MILLISECOND) - 1;
    if (nanoseconds != Long.MIN_VALUE && watermark > sent) {
      sent = watermark;
      watermarks.accept(watermark);
    }
    if (state.ended() || System.nanoTime() - reportDue >= 0) {
      report();
    }
    return state;
  }

  /** Flink reads a gauge from another thread, so it gets a copy. */
  private void report() {
    reportDue = System.nanoTime() + TimeUnit.SECONDS.toNanos(1);
    for (ByteBuffer report = ByteBuffer.wrap(Native.report(address)); report.hasRemaining(); ) {
      List<String> name = List.of(Fields.string(report), Fields.string(report));
      if (metrics.put(name, report.getLong()) == null) {
        group.addGroup("weir", name.get(0)).gauge(name.get(1), () -> metrics.get(name));
      }
    }
  }

  @Override
  public void close() {
    Native.close(address);
    address = 0;
  }
}
