package weir.flink;

import java.time.Duration;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.core.execution.CheckpointingMode;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** Weir's own settings, and those of Flink on which a job's rows depend. */
final class Settings {
  static final ConfigOption<Duration> MAX_DRIFT =
      ConfigOptions.key("weir.max-drift").durationType().noDefaultValue();

  /** The last checkpoint whose Kafka transactions the job may go on without. */
  static final ConfigOption<Long> ACCEPT_LOSS_UNTIL =
      ConfigOptions.key("weir.accept-loss-until").longType().defaultValue(0L);

  private static final Duration CHECKPOINT_INTERVAL = Duration.ofSeconds(10);

  private Settings() {}

  /** Overrides whatever the cluster or the command has set that would change the job's rows. */
  static void impose(StreamExecutionEnvironment env) {
    Configuration own = new Configuration();
    own.set(ExecutionOptions.RUNTIME_MODE, RuntimeExecutionMode.STREAMING);
    own.set(PipelineOptions.MAX_PARALLELISM, Packets.GROUPS);
    own.set(PipelineOptions.OBJECT_REUSE, true);
    // Unchained, a section and its exits could be rescaled apart, and its packets change places.
    own.set(PipelineOptions.OPERATOR_CHAINING, true);
    own.set(CheckpointingOptions.CHECKPOINTING_CONSISTENCY_MODE, CheckpointingMode.EXACTLY_ONCE);
    // A barrier that overtakes packets has them replayed out of step with their watermarks.
    own.set(CheckpointingOptions.ENABLE_UNALIGNED, false);
    own.set(CheckpointingOptions.FORCE_UNALIGNED, false);
    // The last rows of a finite input are published by a checkpoint after its end.
    own.set(CheckpointingOptions.ENABLE_CHECKPOINTS_AFTER_TASKS_FINISH, true);
    // This would restart a failed task alone, without the packets that were on their way to it.
    own.set(StateRecoveryOptions.APPROXIMATE_LOCAL_RECOVERY, false);
    // Without checkpoints, an endless job would publish nothing.
    if (!env.getCheckpointConfig().isCheckpointingEnabled()) {
      own.set(CheckpointingOptions.CHECKPOINTING_INTERVAL, CHECKPOINT_INTERVAL);
    }
    env.configure(own);
  }
}
