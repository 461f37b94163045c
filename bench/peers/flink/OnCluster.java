import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** Submits one generated workload to a cluster. Each sink prints its share of the checksum. */
public final class OnCluster {
  private OnCluster() {}

  /** Takes the workload and the number of events. */
  public static void main(String[] args) throws Exception {
    StreamExecutionEnvironment env =
        StreamExecutionEnvironment.getExecutionEnvironment(Main.options(new Configuration()));
    Queries.BY_NAME.get(args[0]).build(env, Long.parseLong(args[1])).sinkTo(new Checksum(true));
    env.execute(args[0]);
  }
}
