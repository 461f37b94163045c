package weir.flink;

import java.io.IOException;
import java.util.Collection;
import java.util.Set;
import java.util.function.Function;
import org.apache.flink.api.connector.sink2.Committer;
import org.apache.flink.connector.kafka.sink.KafkaCommittable;
import org.apache.kafka.clients.admin.TransactionDescription;
import org.apache.kafka.clients.admin.TransactionState;

/** Fails the job when Kafka has aborted a transaction, where Flink's committer only logs it. */
@SuppressWarnings("try") // Flink's interface lets close throw any exception.
record StrictCommitter(
    Committer<KafkaCommittable> kafka,
    Function<String, TransactionDescription> describe,
    long acceptLossUntil)
    implements Committer<KafkaCommittable> {

  @Override
  public void commit(Collection<CommitRequest<KafkaCommittable>> requests)
      throws IOException, InterruptedException {
    kafka.commit(
        requests.stream()
            .<CommitRequest<KafkaCommittable>>map(each -> new Request(each, this))
            .toList());
  }

  @Override
  public void close() throws Exception {
    kafka.close();
  }

  /**
   * A restore commits its checkpoint's transactions again. Kafka 4 raises the epoch at each commit,
   * and so refuses the second as it would refuse one that it has aborted.
   */
  private boolean isCommitted(KafkaCommittable transaction) {
    TransactionDescription known = describe.apply(transaction.getTransactionalId());
    // An id that another producer has taken over is at least two epochs further.
    return Set.of(TransactionState.PREPARE_COMMIT, TransactionState.COMPLETE_COMMIT)
            .contains(known.state())
        && known.producerId() == transaction.getProducerId()
        && known.producerEpoch() <= transaction.getEpoch() + 1;
  }

  private record Request(CommitRequest<KafkaCommittable> flink, StrictCommitter committer)
      implements CommitRequest<KafkaCommittable> {

    /** Flink drops a request that fails for a known reason, and fails the job for any other. */
    @Override
    public void signalFailedWithKnownReason(Throwable cause) {
      String id = getCommittable().getTransactionalId();
      long checkpoint = Long.parseLong(id.substring(id.lastIndexOf('-') + 1));
      if (checkpoint <= committer.acceptLossUntil) {
        flink.signalFailedWithKnownReason(cause);
        return;
      }
      if (committer.isCommitted(getCommittable())) {
        flink.signalAlreadyCommitted();
        return;
      }
      String message =
          ("Kafka will not commit the transaction %s, so its messages may be lost: it has outlasted"
                  + " transaction.timeout.ms, or another job has taken its id. Run from an earlier"
                  + " savepoint to write them again, or with -D%s=%s to go on without them")
              .formatted(id, Settings.ACCEPT_LOSS_UNTIL.key(), checkpoint);
      flink.signalFailedWithUnknownReason(new IOException(message, cause));
    }

    @Override
    public void signalFailedWithUnknownReason(Throwable cause) {
      flink.signalFailedWithUnknownReason(cause);
    }

    @Override
    public KafkaCommittable getCommittable() {
      return flink.getCommittable();
    }

    @Override
    public int getNumberOfRetries() {
      return flink.getNumberOfRetries();
    }

    @Override
    public void retryLater() {
      flink.retryLater();
    }

    @Override
    public void updateAndRetryLater(KafkaCommittable committable) {
      flink.updateAndRetryLater(committable);
    }

    @Override
    public void signalAlreadyCommitted() {
      flink.signalAlreadyCommitted();
    }
  }
}
