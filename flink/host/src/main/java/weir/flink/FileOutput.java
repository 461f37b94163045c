package weir.flink;

import java.io.IOException;
import org.apache.flink.api.common.serialization.BulkWriter;
import org.apache.flink.connector.file.sink.FileSink;
import org.apache.flink.core.fs.FSDataOutputStream;
import org.apache.flink.core.fs.Path;
import org.apache.flink.streaming.api.functions.sink.filesystem.bucketassigners.BasePathBucketAssigner;

/** Has Flink's file sink write the rows that the library has printed, each file with a header. */
record FileOutput(byte[] header) implements BulkWriter.Factory<byte[]> {
  static FileSink<byte[]> sink(Plan.Entry exit) {
    return FileSink.forBulkFormat(
            new Path(exit.get("path")), new FileOutput(exit.raw("header").get(0)))
        .withBucketAssigner(new BasePathBucketAssigner<>())
        .build();
  }

  @Override
  public BulkWriter<byte[]> create(FSDataOutputStream file) throws IOException {
    file.write(header);
    return new BulkWriter<>() {
      @Override
      public void addElement(byte[] packet) throws IOException {
        file.write(packet, Packets.HEADER_BYTES, packet.length - Packets.HEADER_BYTES);
      }

      @Override
      public void flush() {}

      @Override
      public void finish() {}
    };
  }
}
