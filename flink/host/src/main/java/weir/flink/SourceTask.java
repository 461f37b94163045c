package weir.flink;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.connector.source.SourceOutput;

/** What the readers of both kinds of source do alike. */
final class SourceTask {
  private SourceTask() {}

  /** A reader cannot send anything at a barrier, so each of its turns ends with this. */
  static Task.State poll(Task task, boolean behind, SourceOutput<byte[]> output) {
    Task.State state =
        task.poll(behind, output::collect, time -> output.emitWatermark(new Watermark(time)));
    if (state.idle()) {
      output.markIdle();
    }
    return state;
  }

  static CompletableFuture<Void> nextTick() {
    return new CompletableFuture<Void>()
        .completeOnTimeout(null, Task.TICK_MILLISECONDS, TimeUnit.MILLISECONDS);
  }
}
