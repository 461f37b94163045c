package weir.flink;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertNotEquals;
import static org.junit.Assert.assertNull;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import org.apache.flink.api.connector.sink2.Committer;
import org.apache.flink.connector.kafka.sink.KafkaCommittable;
import org.apache.flink.metrics.groups.UnregisteredMetricsGroup;
import org.apache.flink.runtime.metrics.groups.InternalSinkCommitterMetricGroup;
import org.apache.flink.streaming.runtime.operators.sink.committables.CommitRequestImpl;
import org.apache.kafka.clients.admin.TransactionDescription;
import org.apache.kafka.clients.admin.TransactionState;
import org.apache.kafka.common.errors.ProducerFencedException;
import org.junit.Test;

/** What keeps a transaction from being lost unseen. The requests are Flink's own. */
public final class KafkaOutputTest {
  /** It answers as Flink's committer does when a transaction has expired. */
  private static final class Fenced implements Committer<KafkaCommittable> {
    @Override
    public void commit(Collection<CommitRequest<KafkaCommittable>> requests) {
      requests.forEach(each -> each.signalFailedWithKnownReason(new ProducerFencedException("")));
    }

    @Override
    public void close() {}
  }

  private static void commitExpired(long checkpoint, long acceptLossUntil) throws Exception {
    commitFenced(checkpoint, acceptLossUntil, TransactionState.COMPLETE_ABORT, 1);
  }

  /** The transaction had the epoch 0, and Kafka now tells of this state and epoch. */
  private static void commitFenced(
      long checkpoint, long acceptLossUntil, TransactionState state, int epoch) throws Exception {
    var known = new TransactionDescription(1, state, 1, epoch, 0, OptionalLong.empty(), Set.of());
    KafkaCommittable transaction =
        new KafkaCommittable(1, (short) 0, "job-out-3-" + checkpoint, null);
    var metrics =
        InternalSinkCommitterMetricGroup.wrap(UnregisteredMetricsGroup.createOperatorMetricGroup());
    new StrictCommitter(new Fenced(), id -> known, acceptLossUntil)
        .commit(List.of(new CommitRequestImpl<>(transaction, metrics) {}));
  }

  private static void checkTimeout(String setting, String value) {
    KafkaOutput.checkTimeout(
        "out",
        900_000,
        SettingsTest.on(Map.of("execution.checkpointing." + setting, value)).getCheckpointConfig());
  }

  @Test
  public void anExpiredTransactionFailsTheJobUnlessItsLossIsAccepted() throws Exception {
    Throwable cause = assertThrows(RuntimeException.class, () -> commitExpired(17, 0)).getCause();
    assertTrue(cause.getMessage().contains("-Dweir.accept-loss-until=17"));
    commitExpired(17, 17);
    assertThrows(RuntimeException.class, () -> commitExpired(18, 17));
  }

  @Test
  public void onlyTheJobsOwnEarlierCommitCounts() throws Exception {
    commitFenced(17, 0, TransactionState.COMPLETE_COMMIT, 1);
    assertThrows(
        RuntimeException.class, () -> commitFenced(17, 0, TransactionState.COMPLETE_COMMIT, 2));
  }

  @Test
  public void checkpointsMustComeWellWithinTheTimeout() {
    checkTimeout("interval", "7min");
    assertEquals(
        2, assertThrows(Native.Failure.class, () -> checkTimeout("interval", "14min")).status);
    assertThrows(Native.Failure.class, () -> checkTimeout("min-pause", "14min"));
  }

  @Test
  public void runsWithOtherValuesHaveOtherTransactions() {
    String prefix = KafkaOutput.prefixOf(job("in=a.csv"));
    assertEquals(prefix, KafkaOutput.prefixOf(job("in=a.csv")));
    assertNotEquals(prefix, KafkaOutput.prefixOf(job("in=b.csv")));
  }

  @Test
  public void onlyNegativeTimestampsStandForTheTimeOfSending() {
    assertEquals(Long.valueOf(0), timestampSentFor(0));
    assertNull(timestampSentFor(-1));
  }

  private static Long timestampSentFor(long time) {
    Fields message = new Fields().put("topic").putInt(-1).putLong(0).putLong(time);
    byte[] bytes = message.put("key").put("value").putInt(0).take();
    return new KafkaOutput().serialize(bytes, null, null).timestamp();
  }

  private static byte[] job(String value) {
    return new Fields().put("Main").put(value).take();
  }
}
