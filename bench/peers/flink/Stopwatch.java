import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.util.Locale;

/** Times a job from its first event to its last result, which leaves out Flink's start-up. */
final class Stopwatch {
  private record Reading(long wallNanos, long cpuNanos) {}

  private static final OperatingSystemMXBean SYSTEM =
      ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);

  private static Reading first;
  private static Reading last;

  private Stopwatch() {}

  /** Called by each source as it starts, and by each sink as it ends. */
  static synchronized void mark() {
    last = new Reading(System.nanoTime(), SYSTEM.getProcessCpuTime());
    if (first == null) {
      first = last;
    }
  }

  /** Returns the seconds from the first mark to the last, and starts afresh. */
  static synchronized String take() {
    double wall = (last.wallNanos - first.wallNanos) / 1e9;
    double cpu = (last.cpuNanos - first.cpuNanos) / 1e9;
    first = null;
    return String.format(Locale.ROOT, "wall=%.3f cpu=%.3f", wall, cpu);
  }
}
