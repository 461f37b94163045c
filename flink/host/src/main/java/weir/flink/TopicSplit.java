package weir.flink;

import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplitSerializer;
import org.apache.flink.core.io.SimpleVersionedSerializer;

/** A Kafka partition with the state of its instance, so that the two move together. */
final class TopicSplit extends KafkaPartitionSplit {
  private final byte[] state;

  TopicSplit(KafkaPartitionSplit split, byte[] state) {
    super(
        split.getTopicPartition(),
        split.getStartingOffset(),
        split.getStoppingOffset().orElse(NO_STOPPING_OFFSET));
    this.state = state;
  }

  /** Empty for a partition that has not been read yet. */
  static byte[] stateOf(KafkaPartitionSplit split) {
    return split instanceof TopicSplit own ? own.state : new byte[0];
  }

  /** Savepoints hold these bytes. */
  static final class Serializer implements SimpleVersionedSerializer<KafkaPartitionSplit> {
    private final KafkaPartitionSplitSerializer inner = new KafkaPartitionSplitSerializer();

    @Override
    public int getVersion() {
      return 1;
    }

    @Override
    public byte[] serialize(KafkaPartitionSplit split) throws IOException {
      Fields fields = new Fields().putInt(inner.getVersion());
      return fields.put(inner.serialize(split)).put(stateOf(split)).take();
    }

    @Override
    public KafkaPartitionSplit deserialize(int version, byte[] bytes) throws IOException {
      if (version != getVersion()) {
        throw new IOException("this version of Weir does not read partitions of format " + version);
      }
      ByteBuffer from = ByteBuffer.wrap(bytes);
      return new TopicSplit(
          inner.deserialize(from.getInt(), Fields.bytes(from)), Fields.bytes(from));
    }
  }
}
