import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.apache.flink.api.common.typeinfo.PrimitiveArrayTypeInfo;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.windowing.assigners.EventTimeSessionWindows;
import org.apache.flink.streaming.api.windowing.assigners.TumblingEventTimeWindows;
import org.apache.flink.streaming.api.windowing.windows.TimeWindow;
import org.apache.flink.util.Collector;

/** The workloads on generated events. Each yields its result rows as arrays. */
final class Queries {
  interface Query {
    DataStream<long[]> build(StreamExecutionEnvironment env, long events);
  }

  static final Map<String, Query> BY_NAME =
      Map.ofEntries(
          Map.entry("ysb", Queries::ysb),
          Map.entry("keys", Queries::keys),
          Map.entry("hop", Queries::hop),
          Map.entry("session", Queries::session),
          Map.entry("slide", Queries::slide),
          Map.entry("timers", Queries::timers),
          Map.entry("sorted", Queries::timers));

  static final TypeInformation<long[]> LONGS =
      PrimitiveArrayTypeInfo.LONG_PRIMITIVE_ARRAY_TYPE_INFO;

  private Queries() {}

  private static DataStream<long[]> ysb(StreamExecutionEnvironment env, long events) {
    Map<Long, Long> campaigns = new HashMap<>();
    for (long ad = 0; ad < 1000; ad++) {
      campaigns.put(Hashes.keyOf(ad), ad / 10);
    }
    return new Generator(events, 1000, 7)
        .addTo(env)
        .filter(event -> event.f1 % 3 == 0)
        .map(event -> campaigns.get(event.f0), Types.LONG)
        .keyBy(campaign -> campaign, Types.LONG)
        .window(TumblingEventTimeWindows.of(Duration.ofSeconds(10)))
        .aggregate(new Total.OfEvents<>(), Queries::windowRow, LONGS, LONGS);
  }

  private static DataStream<long[]> keys(StreamExecutionEnvironment env, long events) {
    return new Generator(events, 1_000_000, 7)
        .addTo(env)
        .keyBy(event -> event.f0, Types.LONG)
        .window(TumblingEventTimeWindows.of(Duration.ofSeconds(60)))
        .aggregate(new Total.OfValues(), Queries::windowRow, LONGS, LONGS);
  }

  private static DataStream<long[]> hop(StreamExecutionEnvironment env, long events) {
    return new Generator(events, 1000, 4)
        .addTo(env)
        .keyBy(event -> event.f0, Types.LONG)
        .process(new PanedHop(), LONGS);
  }

  private static DataStream<long[]> session(StreamExecutionEnvironment env, long events) {
    return new Generator(events, 100_000, 7)
        .addTo(env)
        .keyBy(event -> event.f0, Types.LONG)
        .window(EventTimeSessionWindows.withGap(Duration.ofSeconds(2)))
        .aggregate(new Total.OfEvents<>(), Queries::sessionRow, LONGS, LONGS);
  }

  /** Has one source subtask, because the result depends on the order of arrival. */
  private static DataStream<long[]> slide(StreamExecutionEnvironment env, long events) {
    return new Generator(events, 100, 7)
        .addTo(env)
        .setParallelism(1)
        .keyBy(event -> event.f0, Types.LONG)
        .process(new SlidingMax(), LONGS);
  }

  private static DataStream<long[]> timers(StreamExecutionEnvironment env, long events) {
    return new Generator(events, 1_000_000, 7)
        .addTo(env)
        .keyBy(event -> event.f0, Types.LONG)
        .process(new MinuteTotals(), LONGS);
  }

  private static void windowRow(
      Long key, TimeWindow window, Iterable<long[]> total, Collector<long[]> out) {
    out.collect(new long[] {key, window.getStart(), total.iterator().next()[0]});
  }

  private static void sessionRow(
      Long key, TimeWindow window, Iterable<long[]> total, Collector<long[]> out) {
    out.collect(new long[] {key, window.getStart(), window.getEnd(), total.iterator().next()[0]});
  }
}
