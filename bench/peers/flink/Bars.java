import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.functions.AggregateFunction;
import org.apache.flink.api.common.serialization.SimpleStringEncoder;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple3;
import org.apache.flink.api.java.tuple.Tuple4;
import org.apache.flink.connector.file.sink.FileSink;
import org.apache.flink.connector.file.src.FileSource;
import org.apache.flink.connector.file.src.reader.TextLineInputFormat;
import org.apache.flink.core.fs.Path;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.filesystem.bucketassigners.BasePathBucketAssigner;
import org.apache.flink.streaming.api.functions.sink.filesystem.rollingpolicies.OnCheckpointRollingPolicy;
import org.apache.flink.streaming.api.windowing.assigners.TumblingEventTimeWindows;
import org.apache.flink.streaming.api.windowing.windows.TimeWindow;
import org.apache.flink.util.Collector;

/** The csv workload: per symbol and minute, the count, least and greatest price, and volume. */
final class Bars {
  // The slots of a bar.
  private static final int COUNT = 0;
  private static final int LOW = 1;
  private static final int HIGH = 2;
  private static final int VOLUME = 3;

  /** Where the symbol starts in a line: after {@code 2023-11-14T22:13:50.431Z} and a comma. */
  private static final int SYMBOL_START = 25;

  private Bars() {}

  static void build(StreamExecutionEnvironment env, Path input, Path outputFolder) {
    var lines = FileSource.forRecordStreamFormat(new TextLineInputFormat(), input).build();
    var watermarks =
        WatermarkStrategy.<Tuple4<Long, String, Integer, Integer>>forBoundedOutOfOrderness(
                Duration.ofMillis(1024))
            .withTimestampAssigner((trade, previous) -> trade.f0);
    var files =
        FileSink.forRowFormat(outputFolder, new SimpleStringEncoder<String>())
            .withBucketAssigner(new BasePathBucketAssigner<>())
            .withRollingPolicy(OnCheckpointRollingPolicy.build())
            .build();
    // A file of lines is one split, so all that precedes the shuffle is chained on one subtask.
    env.fromSource(lines, WatermarkStrategy.noWatermarks(), "trades")
        .setParallelism(1)
        .filter(line -> line.charAt(0) != 't') // The header starts with "ts".
        .setParallelism(1)
        .map(Bars::parse, Types.TUPLE(Types.LONG, Types.STRING, Types.INT, Types.INT))
        .setParallelism(1)
        .assignTimestampsAndWatermarks(watermarks)
        .map(Bars::withoutTime, Types.TUPLE(Types.STRING, Types.INT, Types.INT))
        .setParallelism(1)
        .keyBy(trade -> trade.f0, Types.STRING)
        .window(TumblingEventTimeWindows.of(Duration.ofSeconds(60)))
        .aggregate(new Bar(), Bars::print, Queries.LONGS, Types.STRING)
        .sinkTo(files);
  }

  /** Returns (milliseconds, symbol, cents, volume). Like the loop, it trusts the line's form. */
  private static Tuple4<Long, String, Integer, Integer> parse(String line) {
    long day =
        LocalDate.of(digits(line, 0, 4), digits(line, 5, 7), digits(line, 8, 10)).toEpochDay();
    long minute = (day * 24 + digits(line, 11, 13)) * 60 + digits(line, 14, 16);
    int symbolEnd = line.indexOf(',', SYMBOL_START);
    int priceEnd = line.indexOf(',', symbolEnd + 1);
    return Tuple4.of(
        minute * 60_000 + digits(line, 17, 23),
        line.substring(SYMBOL_START, symbolEnd),
        digits(line, symbolEnd + 1, priceEnd),
        digits(line, priceEnd + 1, line.length()));
  }

  /** Reads a number as if it had no decimal point. */
  private static int digits(String line, int from, int to) {
    int number = 0;
    for (int i = from; i < to; i++) {
      if (line.charAt(i) != '.') {
        number = number * 10 + line.charAt(i) - '0';
      }
    }
    return number;
  }

  /** Keeps the time from being serialized twice: the record already carries it. */
  private static Tuple3<String, Integer, Integer> withoutTime(
      Tuple4<Long, String, Integer, Integer> trade) {
    return Tuple3.of(trade.f1, trade.f2, trade.f3);
  }

  private static void print(
      String symbol, TimeWindow window, Iterable<long[]> bars, Collector<String> out) {
    long[] bar = bars.iterator().next();
    String start = Instant.ofEpochMilli(window.getStart()).toString().replace("Z", ".000Z");
    String prices = price(bar[LOW]) + "," + price(bar[HIGH]);
    out.collect(start + "," + symbol + "," + bar[COUNT] + "," + prices + "," + bar[VOLUME]);
  }

  private static String price(long cents) {
    return cents / 100 + (cents % 100 < 10 ? ".0" : ".") + cents % 100;
  }

  private static final class Bar
      implements AggregateFunction<Tuple3<String, Integer, Integer>, long[], long[]> {
    private static final long serialVersionUID = 1;

    @Override
    public long[] createAccumulator() {
      return new long[] {0, Long.MAX_VALUE, 0, 0};
    }

    @Override
    public long[] add(Tuple3<String, Integer, Integer> trade, long[] bar) {
      bar[COUNT]++;
      bar[LOW] = Math.min(bar[LOW], trade.f1);
      bar[HIGH] = Math.max(bar[HIGH], trade.f1);
      bar[VOLUME] += trade.f2;
      return bar;
    }

    @Override
    public long[] getResult(long[] bar) {
      return bar;
    }

    @Override
    public long[] merge(long[] bar, long[] other) {
      throw new UnsupportedOperationException("tumbling windows do not merge");
    }
  }
}
