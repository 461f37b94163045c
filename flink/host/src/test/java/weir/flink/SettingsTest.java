package weir.flink;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertTrue;

import java.util.Map;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.CheckpointingMode;
import org.apache.flink.streaming.api.environment.CheckpointConfig;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.junit.Test;

/** The settings are spelt as in Flink's manual, and read back through its own getters. */
public final class SettingsTest {
  static StreamExecutionEnvironment on(Map<String, String> cluster) {
    StreamExecutionEnvironment env = new StreamExecutionEnvironment(Configuration.fromMap(cluster));
    Settings.impose(env);
    return env;
  }

  @Test
  public void whatWouldChangeRowsIsOverridden() {
    StreamExecutionEnvironment env =
        on(
            Map.of(
                "execution.checkpointing.mode", "AT_LEAST_ONCE",
                "execution.checkpointing.unaligned.enabled", "true",
                "execution.checkpointing.unaligned.forced", "true",
                "execution.checkpointing.checkpoints-after-tasks-finish", "false",
                "execution.state-recovery.approximate-local-recovery", "true",
                "pipeline.operator-chaining.enabled", "false",
                "pipeline.max-parallelism", "720"));
    CheckpointConfig checkpoints = env.getCheckpointConfig();
    assertEquals(CheckpointingMode.EXACTLY_ONCE, checkpoints.getCheckpointingConsistencyMode());
    assertFalse(checkpoints.isUnalignedCheckpointsEnabled());
    assertFalse(checkpoints.isForceUnalignedCheckpoints());
    assertFalse(checkpoints.isApproximateLocalRecoveryEnabled());
    assertTrue(
        env.getConfiguration().get(CheckpointingOptions.ENABLE_CHECKPOINTS_AFTER_TASKS_FINISH));
    assertTrue(env.isChainingEnabled());
    assertEquals(128, env.getMaxParallelism());
  }

  @Test
  public void theIntervalIsTheClustersIfItHasOne() {
    assertEquals(10_000, on(Map.of()).getCheckpointInterval());
    assertEquals(
        3000, on(Map.of("execution.checkpointing.interval", "3s")).getCheckpointInterval());
  }
}
