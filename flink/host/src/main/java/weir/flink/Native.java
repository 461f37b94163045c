package weir.flink;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The job's library. Its methods are the functions of flink/native/abi.h. */
final class Native {
  /** In the jar: the folder of the libraries, and the list of their names, the job's own first. */
  static final String FOLDER = "weir/native/";

  static final String LIST = "weir/native.txt";

  private static final int VERSION = 2;
  private static boolean loaded;

  private Native() {}

  /** What the library has refused or failed to do. */
  static final class Failure extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** 2 if the job or its values are wrong, and otherwise 1. */
    final int status;

    Failure(int status, String message) {
      super(message);
      this.status = status;
    }
  }

  /** Java loads a file into one class loader only, and each job has its own: so it loads a copy. */
  static synchronized void load() {
    if (loaded) {
      return;
    }
    List<Path> copies = new ArrayList<>();
    try {
      Path folder = Files.createTempDirectory("weir-");
      try (InputStream list = resource(LIST)) {
        for (String name : Fields.string(list.readAllBytes()).split("\n")) {
          copies.add(folder.resolve(name));
          try (InputStream library = resource(FOLDER + name)) {
            Files.copy(library, folder.resolve(name));
          }
        }
        load(copies.get(0));
      } finally {
        for (Path copy : copies) {
          Files.deleteIfExists(copy);
        }
        Files.delete(folder);
      }
    } catch (IOException e) {
      throw new UncheckedIOException("cannot unpack the job's libraries", e);
    }
  }

  static synchronized void load(Path library) {
    System.load(library.toAbsolutePath().toString());
    if (version() != VERSION) {
      throw new Failure(1, "the job was compiled for another version of Weir's host");
    }
    loaded = true;
  }

  static InputStream resource(String name) throws IOException {
    InputStream stream = Native.class.getResourceAsStream("/" + name);
    if (stream == null) {
      throw new IOException("the jar has no " + name + ": make it with weir flink");
    }
    return stream;
  }

  /** The library calls this. */
  static void fail(int status, byte[] message) {
    throw new Failure(status, message.length == 0 ? "out of memory" : Fields.string(message));
  }

  private static native int version();

  static native byte[] plan(byte[] values);

  static native long open(byte[] values, int section, boolean merges);

  static native void close(long task);

  static native void add(long task, int instance, byte[] file, byte[] state);

  static native void limitDrift(long task, long nanoseconds);

  static native void push(long task, byte[] packet);

  static native void pushMessages(long task, int instance, byte[] messages);

  static native void advance(long task, long watermark);

  static native void end(long task, int instance);

  static native byte[] poll(long task, boolean behind);

  static native byte[] save(long task, int instance);

  static native byte[] report(long task);
}
