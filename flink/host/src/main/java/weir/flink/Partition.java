package weir.flink;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.core.io.SimpleVersionedSerializer;

/** One instance of a source that the library reads itself: its number, file and saved state. */
record Partition(int number, byte[] file, byte[] state) implements SourceSplit {
  @Override
  public String splitId() {
    return Integer.toString(number);
  }

  /** Savepoints hold these bytes. */
  static final class ListSerializer implements SimpleVersionedSerializer<List<Partition>> {
    @Override
    public int getVersion() {
      return 1;
    }

    @Override
    public byte[] serialize(List<Partition> partitions) {
      Fields fields = new Fields();
      partitions.forEach(each -> fields.putInt(each.number).put(each.file).put(each.state));
      return fields.take();
    }

    @Override
    public List<Partition> deserialize(int version, byte[] bytes) throws IOException {
      if (version != getVersion()) {
        throw new IOException("this version of Weir does not read partitions of format " + version);
      }
      List<Partition> partitions = new ArrayList<>();
      for (ByteBuffer from = ByteBuffer.wrap(bytes); from.hasRemaining(); ) {
        partitions.add(new Partition(from.getInt(), Fields.bytes(from), Fields.bytes(from)));
      }
      return partitions;
    }
  }

  static final class Serializer implements SimpleVersionedSerializer<Partition> {
    private final ListSerializer list = new ListSerializer();

    @Override
    public int getVersion() {
      return list.getVersion();
    }

    @Override
    public byte[] serialize(Partition partition) {
      return list.serialize(List.of(partition));
    }

    @Override
    public Partition deserialize(int version, byte[] bytes) throws IOException {
      return list.deserialize(version, bytes).get(0);
    }
  }
}
