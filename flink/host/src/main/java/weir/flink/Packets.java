package weir.flink;

import java.nio.ByteBuffer;
import java.util.stream.IntStream;
import org.apache.flink.api.common.typeinfo.PrimitiveArrayTypeInfo;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.java.functions.KeySelector;
import org.apache.flink.runtime.state.KeyGroupRangeAssignment;

/** Flink's records, as flink/native/packet.h defines them. */
final class Packets {
  static final TypeInformation<byte[]> TYPE = PrimitiveArrayTypeInfo.BYTE_PRIMITIVE_ARRAY_TYPE_INFO;
  static final int GROUPS = 128;
  static final int HEADER_BYTES = 4;

  /** For each of Weir's key groups, the least key that Flink puts in its group of that number. */
  private static final int[] TOKENS = IntStream.range(0, GROUPS).map(Packets::findToken).toArray();

  private Packets() {}

  /** Flink's hash is not Weir's, so it never sees a real key. */
  static final class Token implements KeySelector<byte[], Integer> {
    private static final long serialVersionUID = 1;

    @Override
    public Integer getKey(byte[] packet) {
      return tokenOf(ByteBuffer.wrap(packet).getShort(2));
    }
  }

  static int exitOf(byte[] packet) {
    return ByteBuffer.wrap(packet).getChar(0);
  }

  static int tokenOf(int group) {
    return TOKENS[group];
  }

  private static int findToken(int group) {
    int token = 0;
    while (KeyGroupRangeAssignment.assignToKeyGroup(token, GROUPS) != group) {
      token++;
    }
    return token;
  }
}
