package weir.flink;

import java.nio.ByteBuffer;
import java.util.Properties;
import java.util.UUID;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.connector.kafka.sink.KafkaRecordSerializationSchema;
import org.apache.flink.connector.kafka.sink.KafkaSink;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.util.Collector;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Has Flink's Kafka sink send the messages that the library has made, in transactions. */
final class KafkaOutput implements KafkaRecordSerializationSchema<byte[]> {
  private static final long serialVersionUID = 1;

  /** The longest that a broker allows by default. Flink's own default is longer. */
  private static final String TRANSACTION_MILLISECONDS = "900000";

  static void write(DataStream<byte[]> packets, Plan.Entry exit, String job, int parallelism) {
    String name = exit.get("name");
    Properties properties = KafkaProperties.of(exit);
    properties.putIfAbsent("transaction.timeout.ms", TRANSACTION_MILLISECONDS);
    // The same in each run, so that one aborts what the last left open.
    byte[] identity = new Fields().put(job).put(exit.all("topic").toString()).take();
    Object given = properties.remove("transactional.id");
    String prefix = given != null ? given.toString() : "weir-" + UUID.nameUUIDFromBytes(identity);
    packets
        .flatMap(KafkaOutput::split, Packets.TYPE)
        .name("messages for " + name)
        .uid("messages for " + name)
        .setParallelism(parallelism)
        .sinkTo(
            KafkaSink.<byte[]>builder()
                .setKafkaProducerConfig(properties)
                .setRecordSerializer(new KafkaOutput())
                .setDeliveryGuarantee(DeliveryGuarantee.EXACTLY_ONCE)
                .setTransactionalIdPrefix(prefix + "-" + name)
                .build())
        .name(name)
        .uid(name)
        .setParallelism(parallelism);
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
            timestamp == 0 ? null : timestamp,
            Fields.bytes(from),
            Fields.bytes(from));
    for (int left = from.getInt(); left > 0; left--) {
      record.headers().add(Fields.string(from), Fields.bytes(from));
    }
    return record;
  }
}
