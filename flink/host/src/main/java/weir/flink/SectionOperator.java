package weir.flink;

import org.apache.flink.api.common.TaskInfo;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.runtime.state.KeyGroupRange;
import org.apache.flink.runtime.state.KeyGroupRangeAssignment;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.BoundedOneInput;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.streaming.runtime.watermarkstatus.WatermarkStatus;

/** Runs a section after a shuffle. Each key group's state is one value of Flink's keyed state. */
final class SectionOperator extends AbstractStreamOperator<byte[]>
    implements OneInputStreamOperator<byte[], byte[]>, BoundedOneInput {
  private static final long serialVersionUID = 1;
  private static final byte[] NOTHING = {};

  /** A stream without watermarks would otherwise pile up its results until the next tick. */
  private static final int PACKETS_PER_POLL = 256;

  private final Task.Recipe recipe;
  private final boolean keyed;
  private transient Task task;
  private transient KeyGroupRange groups;
  private transient ValueState<byte[]> state;
  private transient int unpolled;

  /** One that is not {@code keyed} has group 0 alone. */
  SectionOperator(Task.Recipe recipe, boolean keyed) {
    this.recipe = recipe;
    this.keyed = keyed;
  }

  @Override
  public void initializeState(StateInitializationContext context) throws Exception {
    super.initializeState(context);
    state = context.getKeyedStateStore().getState(new ValueStateDescriptor<>("weir", Packets.TYPE));
    TaskInfo own = getRuntimeContext().getTaskInfo();
    KeyGroupRange share =
        KeyGroupRangeAssignment.computeKeyGroupRangeForOperatorIndex(
            Packets.GROUPS, own.getNumberOfParallelSubtasks(), own.getIndexOfThisSubtask());
    groups = keyed ? share : share.getIntersection(KeyGroupRange.of(0, 0));
    task = new Task(recipe, getMetricGroup());
    for (int group : groups) {
      setCurrentKey(Packets.tokenOf(group));
      byte[] saved = state.value();
      task.add(group, NOTHING, saved == null ? NOTHING : saved);
    }
  }

  @Override
  public void open() throws Exception {
    super.open();
    getProcessingTimeService()
        .scheduleWithFixedDelay(now -> poll(), Task.TICK_MILLISECONDS, Task.TICK_MILLISECONDS);
  }

  @Override
  public void processElement(StreamRecord<byte[]> record) {
    task.push(record.getValue());
    if (++unpolled == PACKETS_PER_POLL) {
      poll();
    }
  }

  @Override
  public void processWatermark(Watermark mark) {
    task.advance(mark.getTimestamp());
    poll();
  }

  @Override
  public void processWatermarkStatus(WatermarkStatus status) throws Exception {
    super.processWatermarkStatus(isSpare() ? WatermarkStatus.IDLE : status);
  }

  @Override
  public void endInput() {
    for (int group : groups) {
      task.end(group);
      poll();
    }
    output.emitWatermark(Watermark.MAX_WATERMARK);
  }

  @Override
  public void prepareSnapshotPreBarrier(long checkpoint) {
    poll();
  }

  @Override
  public void snapshotState(StateSnapshotContext context) throws Exception {
    super.snapshotState(context);
    for (int group : groups) {
      setCurrentKey(Packets.tokenOf(group));
      state.update(task.save(group));
    }
  }

  @Override
  public void close() throws Exception {
    if (task != null) {
      task.close();
    }
    super.close();
  }

  /** A scheduler may give a section more subtasks than it asks for. They must hold nothing back. */
  private boolean isSpare() {
    return groups.getNumberOfKeyGroups() == 0;
  }

  private void poll() {
    if (isSpare()) {
      output.emitWatermarkStatus(WatermarkStatus.IDLE);
      return;
    }
    unpolled = 0;
    task.poll(
        false,
        packet -> output.collect(new StreamRecord<>(packet)),
        watermark -> output.emitWatermark(new Watermark(watermark)));
  }
}
