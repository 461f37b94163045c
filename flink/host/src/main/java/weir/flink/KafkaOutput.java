package weir.flink;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.spec.KeySpec;
import java.util.HexFormat;
import java.util.Properties;
import javax.crypto.SecretKey;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.connector.kafka.sink.KafkaRecordSerializationSchema;
import org.apache.flink.connector.kafka.sink.KafkaSink;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.CheckpointConfig;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.Collector;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Has Flink's Kafka sink send the messages that the library has made, in transactions. */
final class KafkaOutput implements KafkaRecordSerializationSchema<byte[]> {
  private static final long serialVersionUID = 1;

  /** The longest that a broker allows by default. Flink's own default is longer. */
  private static final String TRANSACTION_MILLISECONDS = "900000";

  private static final String TIMEOUT = "transaction.timeout.ms";

  /** {@code job} tells this job, with its values, from any other. */
  static void write(DataStream<byte[]> packets, Plan.Entry exit, byte[] job, int parallelism) {
    String name = exit.get("name");
    Properties properties = KafkaProperties.of(exit);
    properties.putIfAbsent(TIMEOUT, TRANSACTION_MILLISECONDS);
    StreamExecutionEnvironment env = packets.getExecutionEnvironment();
    checkTimeout(
        name, Long.parseLong(properties.getProperty(TIMEOUT).strip()), env.getCheckpointConfig());
    Object given = properties.remove("transactional.id");
    String prefix = given != null ? given.toString() : prefixOf(job);
    KafkaSink<byte[]> kafka =
        KafkaSink.<byte[]>builder()
            .setKafkaProducerConfig(properties)
            .setRecordSerializer(new KafkaOutput())
            .setDeliveryGuarantee(DeliveryGuarantee.EXACTLY_ONCE)
            .setTransactionalIdPrefix(prefix + "-" + name)
            .build();
    packets
        .flatMap(KafkaOutput::split, Packets.TYPE)
        .name("messages for " + name)
        .uid("messages for " + name)
        .setParallelism(parallelism)
        .sinkTo(
            new StrictSink(
                kafka, properties, env.getConfiguration().get(Settings.ACCEPT_LOSS_UNTIL)))
        .name(name)
        .uid(name)
        .setParallelism(parallelism);
  }

  /** A transaction is open from one checkpoint until the next is complete. */
  static void checkTimeout(String sink, long timeout, CheckpointConfig checkpoints) {
    long interval =
        Math.max(checkpoints.getCheckpointInterval(), checkpoints.getMinPauseBetweenCheckpoints());
    if (interval > timeout / 2) {
      throw new Native.Failure(
          2,
          ("checkpoints are %s ms apart, and Kafka aborts a transaction of \"%s\" after %s ms: set"
                  + " execution.checkpointing.interval and min-pause to at most half of that, or"
                  + " raise the property %s")
              .formatted(interval, sink, timeout, TIMEOUT));
    }
  }

  /**
   * The same in each run of a job, so that one aborts what the last left open. A job's values may
   * hold passwords, and Kafka shows its ids to others, so the hash is one that is made for those.
   */
  static String prefixOf(byte[] job) {
    char[] secret = HexFormat.of().formatHex(job).toCharArray();
    KeySpec spec = new PBEKeySpec(secret, "weir".getBytes(StandardCharsets.UTF_8), 100_000, 128);
    try {
      SecretKey hash = SecretKeyFactory.getInstance("PBKDF2WithHmacSHA256").generateSecret(spec);
      return "weir-" + HexFormat.of().formatHex(hash.getEncoded());
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("cannot name transactions: set transactional.id", e);
    }
  }

  private static void split(byte[] packet, Collector<byte[]> messages) {
    ByteBuffer from = ByteBuffer.wrap(packet).position(Packets.HEADER_BYTES);
    while (from.hasRemaining()) {
      messages.collect(Fields.bytes(from));
    }
  }

  @Override
  public ProducerRecord<byte[], byte[]> serialize(
      byte[] message, KafkaSinkContext context, Long eventTime) {
    ByteBuffer from = ByteBuffer.wrap(message);
    String topic = Fields.string(from);
    int partition = from.getInt();
    from.getLong();
    long timestamp = from.getLong();
    ProducerRecord<byte[], byte[]> record =
        new ProducerRecord<>(
            topic,
            partition < 0 ? null : partition,
            timestamp < 0 ? null : timestamp,
            Fields.bytes(from),
            Fields.bytes(from));
    for (int left = from.getInt(); left > 0; left--) {
      record.headers().add(Fields.string(from), Fields.bytes(from));
    }
    return record;
  }
}
