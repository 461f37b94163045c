import org.apache.flink.api.common.functions.AggregateFunction;
import org.apache.flink.api.java.tuple.Tuple2;

/** Adds up a number from each event, in an array of one so that nothing is boxed. */
abstract class Total<T> implements AggregateFunction<T, long[], long[]> {
  private static final long serialVersionUID = 1;

  @Override
  public long[] createAccumulator() {
    return new long[1];
  }

  @Override
  public long[] getResult(long[] total) {
    return total;
  }

  @Override
  public long[] merge(long[] total, long[] other) {
    total[0] += other[0];
    return total;
  }

  static final class OfEvents<T> extends Total<T> {
    private static final long serialVersionUID = 1;

    @Override
    public long[] add(T event, long[] total) {
      total[0]++;
      return total;
    }
  }

  static final class OfValues extends Total<Tuple2<Long, Integer>> {
    private static final long serialVersionUID = 1;

    @Override
    public long[] add(Tuple2<Long, Integer> event, long[] total) {
      total[0] += event.f1;
      return total;
    }
  }
}
