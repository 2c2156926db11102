package job.support;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.functions.co.KeyedCoProcessFunction;
import org.apache.flink.streaming.api.operators.TimestampedCollector;
import org.apache.flink.util.Collector;

/** Pairs each left row with the right row that was its key's version at its event time. */
public final class TemporalJoin<L extends Event, R extends Event, O> extends KeyedCoProcessFunction<String, L, R, O> {
  private final Class<L> leftType;
  private final Class<R> rightType;
  private final boolean keepUnmatched;
  private final Combiner<L, R, O> pair;

  /** Left rows that wait for the watermark, in order of arrival. */
  private transient ListState<L> waiting;
  /** By event time. Those before the latest at or below the watermark go when the timer fires. */
  private transient MapState<Long, R> versions;
  /** The key's one timer. */
  private transient ValueState<Long> timer;

  public TemporalJoin(Class<L> leftType, Class<R> rightType, boolean keepUnmatched, Combiner<L, R, O> pair) {
    this.leftType = leftType;
    this.rightType = rightType;
    this.keepUnmatched = keepUnmatched;
    this.pair = pair;
  }

  @Override
  public void open(OpenContext context) {
    waiting = getRuntimeContext().getListState(new ListStateDescriptor<>("waiting", leftType));
    versions = getRuntimeContext().getMapState(new MapStateDescriptor<>("versions", Long.class, rightType));
    timer = getRuntimeContext().getState(new ValueStateDescriptor<>("timer", Types.LONG));
  }

  @Override
  public void processElement1(L row, Context context, Collector<O> out) throws Exception {
    waiting.add(row);
    wakeBy(row.eventTime(), context);
  }

  @Override
  public void processElement2(R version, Context context, Collector<O> out) throws Exception {
    versions.put(version.eventTime(), version);
    wakeBy(version.eventTime(), context);
  }

  @Override
  public void onTimer(long time, OnTimerContext context, Collector<O> out) throws Exception {
    long watermark = context.timerService().currentWatermark();
    TreeMap<Long, R> table = new TreeMap<>();
    versions.entries().forEach(entry -> table.put(entry.getKey(), entry.getValue()));
    timer.clear();

    List<L> rest = new ArrayList<>();
    for (L row : waiting.get()) {
      Map.Entry<Long, R> version = table.floorEntry(row.eventTime());
      if (row.eventTime() > watermark) {
        rest.add(row);
        wakeBy(row.eventTime(), context);
      } else if (version != null || keepUnmatched) {
        // It leaves at its own event time, not at the timer's.
        ((TimestampedCollector<O>) out).setAbsoluteTimestamp(row.eventTime());
        out.collect(pair.of(row, version == null ? null : version.getValue()));
      }
    }
    waiting.update(rest);
    for (long old : table.headMap(Objects.requireNonNullElse(table.floorKey(watermark), Long.MIN_VALUE)).keySet()) {
      versions.remove(old);
    }
  }

  private void wakeBy(long time, Context context) throws IOException {
    Long due = timer.value();
    if (due != null && due <= time) {
      return;
    }
    if (due != null) {
      context.timerService().deleteEventTimeTimer(due);
    }
    timer.update(time);
    context.timerService().registerEventTimeTimer(time);
  }
}
