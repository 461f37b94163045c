import java.util.List;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.fs.Path;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** Runs one workload in a Flink cluster inside this JVM. */
final class Main {
  private static final String USAGE =
      """
      usage: run ysb|keys|hop|session|slide|timers|sorted PARALLELISM EVENTS
             run csv PARALLELISM INPUT OUTPUT_FOLDER\
      """;

  private Main() {}

  public static void main(String[] args) throws Exception {
    if (args.length == 4 && args[0].equals("csv")) {
      StreamExecutionEnvironment env = environment(Integer.parseInt(args[1]));
      Bars.build(env, new Path(args[2]), new Path(args[3]));
      env.execute("csv");
    } else if (args.length == 3 && Queries.BY_NAME.containsKey(args[0])) {
      int parallelism = Integer.parseInt(args[1]);
      long events = Long.parseLong(args[2]);
      run(args[0], parallelism, events / 10); // Warms the JIT compiler.
      System.out.println(run(args[0], parallelism, events));
    } else {
      System.err.println(USAGE);
      System.exit(2);
    }
  }

  private static String run(String workload, int parallelism, long events) throws Exception {
    StreamExecutionEnvironment env = environment(parallelism);
    Queries.BY_NAME.get(workload).build(env, events).sinkTo(new Checksum(false));
    env.execute(workload);
    return Checksum.take() + " " + Stopwatch.take();
  }

  private static StreamExecutionEnvironment environment(int parallelism) {
    Configuration options = new Configuration();
    for (String address :
        List.of(
            "jobmanager.bind-host",
            "jobmanager.rpc.address",
            "taskmanager.bind-host",
            "taskmanager.host",
            "rest.bind-address",
            "rest.address")) {
      options.setString(address, "127.0.0.1");
    }
    options.setString("rest.bind-port", "0");
    return StreamExecutionEnvironment.createLocalEnvironment(parallelism, options(options));
  }

  /** Adds the settings that make a job fast. */
  static Configuration options(Configuration options) {
    options.setString("execution.runtime-mode", "STREAMING");
    options.setString("state.backend.type", "hashmap");
    options.setString("pipeline.object-reuse", "true");
    options.setString("pipeline.generic-types", "false"); // Fail rather than fall back to Kryo.
    return options;
  }
}
