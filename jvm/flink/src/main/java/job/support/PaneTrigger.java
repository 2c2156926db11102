package job.support;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.apache.flink.api.common.state.ReducingStateDescriptor;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.windowing.triggers.Trigger;
import org.apache.flink.streaming.api.windowing.triggers.TriggerResult;
import org.apache.flink.streaming.api.windowing.windows.Window;

/** Fires early by count or by time, on time at the window's end, and late for each row after that. */
public final class PaneTrigger<W extends Window> extends Trigger<Object, W> {
  /** Rows that are in no pane yet. */
  private static final ReducingStateDescriptor<Long> FRESH =
      new ReducingStateDescriptor<>("fresh", Long::sum, Types.LONG);
  /** When the early timer is due. Sessions that merge keep the earliest. */
  private static final ReducingStateDescriptor<Long> EARLY_AT =
      new ReducingStateDescriptor<>("early-at", Math::min, Types.LONG);
  /** Set by the first pane that is not early. It outlasts a restart, which the watermark does not. */
  private static final ValueStateDescriptor<Boolean> FIRED = new ValueStateDescriptor<>("fired", Types.BOOLEAN);

  private final boolean byEventTime;
  private final Long earlyCount;
  private final Duration earlyAfter;

  /** Either early condition may be null. */
  public PaneTrigger(boolean byEventTime, Long earlyCount, Duration earlyAfter) {
    this.byEventTime = byEventTime;
    this.earlyCount = earlyCount;
    this.earlyAfter = earlyAfter;
  }

  @Override
  public TriggerResult onElement(Object row, long time, W window, TriggerContext context) throws Exception {
    if (!byEventTime) {
      context.registerProcessingTimeTimer(window.maxTimestamp());
    } else if (window.maxTimestamp() > context.getCurrentWatermark()) {
      context.registerEventTimeTimer(window.maxTimestamp());
    } else {
      return fire(context, true);
    }
    if (context.getPartitionedState(FIRED).value() != null) {
      return TriggerResult.CONTINUE;
    }
    context.getPartitionedState(FRESH).add(1L);
    if (earlyCount != null && context.getPartitionedState(FRESH).get() >= earlyCount) {
      return fire(context, false);
    }
    if (earlyAfter != null && context.getPartitionedState(EARLY_AT).get() == null) {
      long due = context.getCurrentProcessingTime() + earlyAfter.toMillis();
      context.getPartitionedState(EARLY_AT).add(due);
      context.registerProcessingTimeTimer(due);
    }
    return TriggerResult.CONTINUE;
  }

  @Override
  public TriggerResult onEventTime(long time, W window, TriggerContext context) throws Exception {
    return time == window.maxTimestamp() ? fire(context, true) : TriggerResult.CONTINUE;
  }

  @Override
  public TriggerResult onProcessingTime(long time, W window, TriggerContext context) throws Exception {
    boolean onTime = !byEventTime && time == window.maxTimestamp();
    boolean early = Objects.equals(context.getPartitionedState(EARLY_AT).get(), time);
    return onTime || early ? fire(context, onTime) : TriggerResult.CONTINUE;
  }

  @Override
  public boolean canMerge() {
    return true;
  }

  @Override
  public void onMerge(W window, OnMergeContext context) throws Exception {
    context.mergePartitionedState(FRESH);
    context.mergePartitionedState(EARLY_AT);
    Long due = context.getPartitionedState(EARLY_AT).get();
    if (due != null) {
      context.registerProcessingTimeTimer(due);
    }
  }

  @Override
  public void clear(W window, TriggerContext context) {
    context.deleteEventTimeTimer(window.maxTimestamp());
    context.deleteProcessingTimeTimer(window.maxTimestamp());
    List.of(FRESH, EARLY_AT).forEach(state -> context.getPartitionedState(state).clear());
    context.getPartitionedState(FIRED).clear();
  }

  private static TriggerResult fire(TriggerContext context, boolean complete) throws IOException {
    List.of(FRESH, EARLY_AT).forEach(state -> context.getPartitionedState(state).clear());
    if (complete) {
      context.getPartitionedState(FIRED).update(true);
    }
    return TriggerResult.FIRE;
  }
}
