package weir.flink;

import java.io.InputStream;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** What flink run calls: it builds a Flink operator for each section of the job. */
public final class Main {
  /** A section's packets, and whether several instances send them. */
  private record Built(DataStream<byte[]> packets, boolean several) {}

  private final StreamExecutionEnvironment env;
  private final Plan plan;
  private final List<Built> built = new ArrayList<>();

  private Main(StreamExecutionEnvironment env, Plan plan) {
    this.env = env;
    this.plan = plan;
  }

  /** Takes the job's values, as NAME=VALUE. */
  public static void main(String[] args) throws Exception {
    List<String> words = new ArrayList<>();
    try (InputStream job = Native.resource(Packer.JOB)) {
      for (ByteBuffer saved = ByteBuffer.wrap(job.readAllBytes()); saved.hasRemaining(); ) {
        words.add(Fields.string(saved));
      }
    }
    final String name = words.remove(0);
    words.addAll(List.of(args));
    Native.load();
    Plan plan = new Plan(words, false);
    for (Plan.Entry warning : plan.withRole("warning")) {
      System.err.println("weir: warning: " + warning.get("text"));
    }
    StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment();
    Settings.impose(env);
    Main main = new Main(env, plan);
    plan.withRole("section").forEach(main::addSection);
    main.addSinks(new Fields().put(name).put(plan.values).put(plan.outline()).take());
    env.execute(name);
  }

  private void addSection(Plan.Entry section) {
    Task.Recipe recipe = new Task.Recipe(plan.values, built.size(), false);
    built.add(
        switch (section.get("kind")) {
          case "whole" -> read(section, new NativeSource(recipe, List.of(new byte[0])), 1, false);
          case "files" -> {
            List<byte[]> files = section.raw("file");
            yield read(section, new NativeSource(recipe, files), files.size(), files.size() > 1);
          }
          case "topics" -> {
            KafkaInput input = new KafkaInput(section);
            Duration drift = env.getConfiguration().get(Settings.MAX_DRIFT);
            yield read(section, input.source(recipe, drift), input.readersMax(), input.several());
          }
          default -> shuffle(section);
        });
  }

  private Built read(
      Plan.Entry section, Source<byte[], ?, ?> source, int readersMax, boolean several) {
    WatermarkStrategy<byte[]> own = WatermarkStrategy.noWatermarks();
    Duration drift = env.getConfiguration().get(Settings.MAX_DRIFT);
    String name = section.get("name");
    return new Built(
        env.fromSource(
                source,
                drift == null ? own : own.withWatermarkAlignment(name, drift),
                name,
                Packets.TYPE)
            .uid(name)
            .setParallelism(Math.min(env.getParallelism(), readersMax)),
        several);
  }

  private Built shuffle(Plan.Entry section) {
    int entry = section.number("entry");
    Built from = built.get(plan.withRole("exit").get(entry).number("section"));
    boolean keyed = section.is("kind", "keyed");
    boolean merges = from.several() && section.is("timed", "true");
    Task.Recipe recipe = new Task.Recipe(plan.values, built.size(), merges);
    String name = section.get("name");
    return new Built(
        packetsOf(entry)
            .keyBy(new Packets.Token(), Types.INT)
            .transform(name, Packets.TYPE, new SectionOperator(recipe, keyed))
            .uid(name)
            .setParallelism(keyed ? env.getParallelism() : 1),
        keyed);
  }

  private DataStream<byte[]> packetsOf(int exit) {
    Plan.Entry entry = plan.withRole("exit").get(exit);
    DataStream<byte[]> all = built.get(entry.number("section")).packets();
    return all.transform("to " + entry.get("name"), Packets.TYPE, new Exit(exit))
        .uid("exit " + exit)
        .setParallelism(all.getParallelism());
  }

  private void addSinks(byte[] job) {
    List<Plan.Entry> exits = plan.withRole("exit");
    Map<String, List<Integer>> bySink = new LinkedHashMap<>();
    for (int exit = 0; exit < exits.size(); exit++) {
      if (!exits.get(exit).is("kind", "shuffle")) {
        bySink.computeIfAbsent(exits.get(exit).get("name"), any -> new ArrayList<>()).add(exit);
      }
    }
    bySink.forEach(
        (name, numbers) -> {
          List<DataStream<byte[]>> streams = numbers.stream().map(this::packetsOf).toList();
          // With the same parallelism, each key's rows stay in order.
          int parallelism =
              streams.stream().mapToInt(DataStream::getParallelism).min().orElseThrow();
          DataStream<byte[]> rows = streams.stream().reduce(Main::union).orElseThrow();
          Plan.Entry sink = exits.get(numbers.get(0));
          if (sink.is("kind", "file")) {
            rows.sinkTo(FileOutput.sink(sink)).name(name).uid(name).setParallelism(parallelism);
          } else {
            KafkaOutput.write(rows, sink, job, parallelism);
          }
        });
  }

  @SuppressWarnings("unchecked")
  private static DataStream<byte[]> union(DataStream<byte[]> one, DataStream<byte[]> other) {
    return one.union(other);
  }
}
