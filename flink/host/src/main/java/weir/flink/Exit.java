package weir.flink;

import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.BoundedOneInput;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/**
 * Passes on the packets that leave a section by one exit. Flink does not tell a reader of {@code
 * flink stop --drain}, so this operator, which is chained to it, does.
 */
final class Exit extends AbstractStreamOperator<byte[]>
    implements OneInputStreamOperator<byte[], byte[]>, BoundedOneInput {
  private static final long serialVersionUID = 1;

  private final int number;

  Exit(int number) {
    this.number = number;
  }

  @Override
  public void processElement(StreamRecord<byte[]> record) {
    if (Packets.exitOf(record.getValue()) == number) {
      output.collect(record);
    }
  }

  @Override
  public void processWatermark(Watermark mark) throws Exception {
    if (mark.equals(Watermark.MAX_WATERMARK)) {
      NativeSource.drainReaderOfThisThread();
    }
    super.processWatermark(mark);
  }

  /** An idle source sends no last watermark. */
  @Override
  public void endInput() {
    NativeSource.drainReaderOfThisThread();
  }
}
