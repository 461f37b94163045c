package weir.flink;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;

/**
 * Asks the same question again and again, to learn whether Kafka can be reached. Flink's reader
 * hides an outage, which {@code idleTimeout} would then take for silence, and so make rows late.
 */
final class Heartbeat {
  private static final long PERIOD = Duration.ofMillis(500).toNanos();
  private static final long PATIENCE = Duration.ofSeconds(2).toNanos();

  private final Supplier<CompletionStage<?>> ask;
  private CompletableFuture<?> answer;
  private long askedAt;
  private Long heardAt;

  Heartbeat(Supplier<CompletionStage<?>> ask) {
    this.ask = ask;
  }

  /** Whether an answer has come lately. It never waits. {@code now} is in nanoseconds. */
  boolean isAlive(long now) {
    if (answer == null || (answer.isDone() && now - askedAt >= PERIOD)) {
      if (answer != null && !answer.isCompletedExceptionally()) {
        heardAt = now;
      }
      answer = ask.get().toCompletableFuture();
      askedAt = now;
    }
    return heardAt != null && now - heardAt < PATIENCE;
  }
}
