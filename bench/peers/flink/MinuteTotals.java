import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.util.Collector;

/**
 * Each key's total for each minute, with a timer at the minute's end. The state has the totals of
 * the even and the odd minute, each plus one, and is changed in place.
 */
final class MinuteTotals extends KeyedProcessFunction<Long, Tuple2<Long, Integer>, long[]> {
  private static final long serialVersionUID = 1;

  private static final long MINUTE_MILLIS = 60_000;

  private transient ValueState<long[]> state;

  @Override
  public void open(OpenContext context) {
    state = getRuntimeContext().getState(new ValueStateDescriptor<>("totals", Queries.LONGS));
  }

  @Override
  public void processElement(Tuple2<Long, Integer> event, Context context, Collector<long[]> out)
      throws Exception {
    long[] totals = state.value();
    if (totals == null) {
      totals = new long[2];
      state.update(totals);
    }
    long minute = context.timestamp() / MINUTE_MILLIS;
    int slot = (int) (minute % 2);
    if (totals[slot] == 0) {
      context.timerService().registerEventTimeTimer((minute + 1) * MINUTE_MILLIS - 1);
      totals[slot] = 1;
    }
    totals[slot] += event.f1;
  }

  @Override
  public void onTimer(long time, OnTimerContext context, Collector<long[]> out) throws Exception {
    long[] totals = state.value();
    long minute = time / MINUTE_MILLIS;
    int slot = (int) (minute % 2);
    out.collect(new long[] {context.getCurrentKey(), minute * MINUTE_MILLIS, totals[slot] - 1});
    totals[slot] = 0;
    if (totals[1 - slot] == 0) {
      state.clear();
    }
  }
}
