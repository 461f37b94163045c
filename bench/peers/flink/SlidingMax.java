import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.PrimitiveArrayTypeInfo;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.util.Collector;

/**
 * On every event, the maximum of its key's last 1,000 values. Flink's own count window would read
 * all 1,000 each time; this keeps two stacks, in one array per key.
 *
 * <p>Below the position lie the values of this lap, and above it the suffix maxima of the last.
 * State is changed in place, since the heap backend hands out the stored array itself.
 */
final class SlidingMax extends KeyedProcessFunction<Long, Tuple2<Long, Integer>, long[]> {
  private static final long serialVersionUID = 1;

  private static final int SIZE = 1000;

  // The slots after the values. Slot SIZE stays zero, the maximum of an empty suffix.
  private static final int POSITION = SIZE + 1;
  private static final int LAP_MAX = SIZE + 2;
  private static final int FULL = SIZE + 3;

  private final long[] row = new long[3];
  private transient ValueState<int[]> state;

  @Override
  public void open(OpenContext context) {
    var type = PrimitiveArrayTypeInfo.INT_PRIMITIVE_ARRAY_TYPE_INFO;
    state = getRuntimeContext().getState(new ValueStateDescriptor<>("slots", type));
  }

  @Override
  public void processElement(Tuple2<Long, Integer> event, Context context, Collector<long[]> out)
      throws Exception {
    int[] slots = state.value();
    if (slots == null) {
      slots = new int[FULL + 1];
      state.update(slots);
    }
    int position = slots[POSITION]++;
    slots[position] = event.f1;
    slots[LAP_MAX] = Math.max(slots[LAP_MAX], event.f1);
    row[0] = event.f0;
    row[1] = event.f1;
    row[2] = Math.max(slots[LAP_MAX], slots[position + 1]);
    if (position == SIZE - 1) {
      endLap(slots);
    }
    if (slots[FULL] == 1) {
      out.collect(row);
    }
  }

  private static void endLap(int[] slots) {
    for (int i = SIZE - 2; i >= 0; i--) {
      slots[i] = Math.max(slots[i], slots[i + 1]);
    }
    slots[POSITION] = 0;
    slots[LAP_MAX] = 0;
    slots[FULL] = 1;
  }
}
