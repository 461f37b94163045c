package weir.flink;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** Writes and reads what flink/native/fields.h defines. */
final class Fields {
  private ByteBuffer buffer = ByteBuffer.allocate(256);

  Fields putInt(int number) {
    room(Integer.BYTES).putInt(number);
    return this;
  }

  Fields putLong(long number) {
    room(Long.BYTES).putLong(number);
    return this;
  }

  Fields put(byte[] text) {
    putInt(text == null ? -1 : text.length);
    if (text != null) {
      room(text.length).put(text);
    }
    return this;
  }

  Fields put(String text) {
    return put(text.getBytes(StandardCharsets.UTF_8));
  }

  boolean isEmpty() {
    return buffer.position() == 0;
  }

  /** Leaves it empty. */
  byte[] take() {
    byte[] bytes = Arrays.copyOf(buffer.array(), buffer.position());
    buffer.clear();
    return bytes;
  }

  private ByteBuffer room(int bytes) {
    if (buffer.remaining() < bytes) {
      buffer = ByteBuffer.allocate(2 * buffer.capacity() + bytes).put(buffer.flip());
    }
    return buffer;
  }

  /** The next text, which may be null. */
  static byte[] bytes(ByteBuffer from) {
    int size = from.getInt();
    if (size < 0) {
      return null;
    }
    byte[] text = new byte[size];
    from.get(text);
    return text;
  }

  static String string(ByteBuffer from) {
    return string(bytes(from));
  }

  static String string(byte[] text) {
    return new String(text, StandardCharsets.UTF_8);
  }
}
