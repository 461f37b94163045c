import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.util.Collector;

/**
 * The maximum and count per key in windows of 60 s that start every second. Flink's own sliding
 * windows would update 60 windows for each event; this updates one pane of a second.
 *
 * <p>A pane is a pair (maximum, count). State is changed in place, since the heap backend hands out
 * the stored array itself.
 */
final class PanedHop extends KeyedProcessFunction<Long, Tuple2<Long, Integer>, long[]> {
  private static final long serialVersionUID = 1;

  private static final int PANES = 60;
  private static final long PANE_MILLIS = 1000;
  private static final long[] EMPTY_PANE = new long[2];

  private transient MapState<Long, long[]> openPanes;
  private transient ValueState<long[]> closedPanes;

  @Override
  public void open(OpenContext context) {
    openPanes =
        getRuntimeContext()
            .getMapState(new MapStateDescriptor<>("open", Types.LONG, Queries.LONGS));
    closedPanes = getRuntimeContext().getState(new ValueStateDescriptor<>("closed", Queries.LONGS));
  }

  @Override
  public void processElement(Tuple2<Long, Integer> event, Context context, Collector<long[]> out)
      throws Exception {
    long index = context.timestamp() / PANE_MILLIS;
    long[] pane = openPanes.get(index);
    if (pane == null) {
      pane = new long[2];
      openPanes.put(index, pane);
      context.timerService().registerEventTimeTimer((index + 1) * PANE_MILLIS - 1);
    }
    pane[0] = Math.max(pane[0], event.f1);
    pane[1]++;
  }

  @Override
  public void onTimer(long time, OnTimerContext context, Collector<long[]> out) throws Exception {
    long index = time / PANE_MILLIS;
    long[] ring = close(index);
    long max = 0;
    long count = 0;
    for (int i = 0; i < 2 * PANES; i += 2) {
      max = Math.max(max, ring[i]);
      count += ring[i + 1];
    }
    if (count > 0) {
      long start = (index + 1 - PANES) * PANE_MILLIS;
      out.collect(new long[] {context.getCurrentKey(), start, max, count});
      context.timerService().registerEventTimeTimer(time + PANE_MILLIS);
    }
  }

  /** Moves a pane into the ring of the last closed ones, and returns the ring. */
  private long[] close(long index) throws Exception {
    long[] ring = closedPanes.value();
    if (ring == null) {
      ring = new long[2 * PANES];
      closedPanes.update(ring);
    }
    long[] pane = openPanes.get(index);
    openPanes.remove(index);
    System.arraycopy(pane == null ? EMPTY_PANE : pane, 0, ring, (int) (index % PANES) * 2, 2);
    return ring;
  }
}
