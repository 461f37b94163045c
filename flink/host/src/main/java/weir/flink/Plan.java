package weir.flink;

import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** How a job is spread over a cluster, as flink/native/plan.h defines it. */
final class Plan {
  /** A section, an exit or a warning. */
  record Entry(Map<String, List<byte[]>> options) {
    List<byte[]> raw(String name) {
      return options.getOrDefault(name, List.of());
    }

    List<String> all(String name) {
      return raw(name).stream().map(Fields::string).toList();
    }

    String get(String name) {
      return all(name).get(0);
    }

    int number(String name) {
      return Integer.parseInt(get(name));
    }

    boolean is(String name, String value) {
      return all(name).contains(value);
    }
  }

  /** For the library to build the same job again. */
  final byte[] values;

  private final List<Entry> entries = new ArrayList<>();

  /** With {@code checking}, the job's values and files need not be there. */
  Plan(List<String> words, boolean checking) {
    Fields fields = new Fields().put(Path.of("").toAbsolutePath().toString());
    fields.put(checking ? "check" : "run");
    words.forEach(fields::put);
    values = fields.take();
    for (ByteBuffer plan = ByteBuffer.wrap(Native.plan(values)); plan.hasRemaining(); ) {
      Map<String, List<byte[]>> options = new HashMap<>();
      for (ByteBuffer entry = ByteBuffer.wrap(Fields.bytes(plan)); entry.hasRemaining(); ) {
        String name = Fields.string(entry);
        options.computeIfAbsent(name, any -> new ArrayList<>()).add(Fields.bytes(entry));
      }
      entries.add(new Entry(options));
    }
  }

  /** In the order by which they are numbered. */
  List<Entry> withRole(String role) {
    return entries.stream().filter(entry -> entry.is("role", role)).toList();
  }

  /** The names and topics of its sections and exits, in which two programs are likely to differ. */
  String outline() {
    return entries.stream()
        .map(entry -> entry.all("name") + " " + entry.all("topic"))
        .toList()
        .toString();
  }

  boolean usesKafka() {
    return entries.stream().anyMatch(entry -> entry.is("kind", "topics"));
  }
}
