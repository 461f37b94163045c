import com.sun.management.OperatingSystemMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.apache.flink.api.common.JobID;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.TableDescriptor;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;

/** Runs a script's last query twice in a cluster inside this JVM, and times the second run. */
final class TimedScript {
  private static final String LOOPBACK = "127.0.0.1";

  private TimedScript() {}

  public static void main(String[] args) throws Exception {
    if (args.length != 4 || !List.of("true", "false").contains(args[3])) {
      System.err.println("usage: run SCRIPT WARM_UP_FOLDER FOLDER true|false");
      System.exit(2);
    }
    // Both runs read through a link, so that they share one plan and its compiled code.
    Path link = Files.createTempDirectory("flink-sql").resolve("data");
    Configuration options = options(args[3]);
    JobGraph job =
        plan(Files.readString(Path.of(args[0])).replace("${data}", link.toString()), options);
    MiniCluster cluster =
        new MiniCluster(
            new MiniClusterConfiguration.Builder()
                .setConfiguration(options)
                .setCommonBindAddress(LOOPBACK)
                .build());
    try {
      cluster.start();
      run(cluster, job, link, args[1]);
      System.gc(); // Drops the warm-up's state.
      System.out.printf(Locale.ROOT, "%.3f%n", run(cluster, job, link, args[2]));
    } finally {
      cluster.close();
      Files.delete(link.getParent());
    }
  }

  private static Configuration options(String miniBatches) {
    Configuration options = new Configuration();
    for (String address :
        List.of(
            "jobmanager.bind-host",
            "jobmanager.rpc.address",
            "taskmanager.bind-host",
            "taskmanager.host",
            "rest.bind-address",
            "rest.address")) {
      options.setString(address, LOOPBACK);
    }
    options.setString("rest.bind-port", "0");
    // A long pause for garbage collection must not end the job.
    options.setString("heartbeat.timeout", "1 h");
    options.setString("pekko.ask.timeout", "10 min");
    options.setString("parallelism.default", "1");
    options.setString("execution.runtime-mode", "STREAMING");
    options.setString("state.backend.type", "hashmap");
    options.setString("pipeline.object-reuse", "true");
    options.setString("taskmanager.memory.managed.size", "3 gb"); // Windows use it on demand.
    options.setString("table.local-time-zone", "UTC");
    options.setString("table.exec.mini-batch.enabled", miniBatches);
    options.setString("table.exec.mini-batch.allow-latency", "2 s");
    options.setString("table.exec.mini-batch.size", "50000");
    return options;
  }

  /** Comments must fill their lines, and statements end theirs. */
  private static JobGraph plan(String script, Configuration options) {
    String[] statements = script.replaceAll("(?m)^--.*$", "").strip().split(";\\s*(\n|$)");
    StreamExecutionEnvironment env = StreamExecutionEnvironment.createLocalEnvironment(1, options);
    StreamTableEnvironment tables = StreamTableEnvironment.create(env);
    int last = statements.length - 1;
    for (int i = 0; i < last; i++) {
      tables.executeSql(statements[i]);
    }
    tables
        .createStatementSet()
        .addInsert(
            TableDescriptor.forConnector("blackhole").build(), tables.sqlQuery(statements[last]))
        .attachAsDataStream();
    return env.getStreamGraph().getJobGraph();
  }

  /** Returns the CPU seconds that the job took. */
  private static double run(MiniCluster cluster, JobGraph job, Path link, String folder)
      throws Exception {
    Files.createSymbolicLink(link, Path.of(folder).toAbsolutePath());
    try {
      job.setJobID(new JobID());
      double before = cpuSeconds();
      cluster.executeJobBlocking(job);
      return cpuSeconds() - before;
    } finally {
      Files.delete(link);
    }
  }

  /** Of the process, less those of the JIT compiler's threads. */
  private static double cpuSeconds() throws IOException {
    double seconds =
        ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getProcessCpuTime() / 1e9;
    try (DirectoryStream<Path> threads = Files.newDirectoryStream(Path.of("/proc/self/task"))) {
      for (Path thread : threads) {
        String stat;
        try {
          stat = Files.readString(thread.resolve("stat"));
        } catch (IOException ended) {
          continue;
        }
        if (stat.contains("CompilerThre")) {
          // These are the user and system times, in hundredths of a second.
          String[] fields = stat.substring(stat.lastIndexOf(')') + 2).split(" ");
          seconds -= (Long.parseLong(fields[11]) + Long.parseLong(fields[12])) / 100.0;
        }
      }
    }
    return seconds;
  }
}
