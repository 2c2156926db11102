package job.support;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.util.Collector;
import org.apache.flink.util.OutputTag;

/** Adds to each row the aggregates of its key's recent past, as Flink SQL's OVER with a range does. */
public final class Trailing<T extends Event, R> extends KeyedProcessFunction<String, T, R> {
  private final long size;
  private final Aggregates<T> aggregates;
  private final Combiner<T, Object[], R> result;
  private final OutputTag<T> late;

  /** By event time: rows that wait for the watermark, and those that are still in range. */
  private transient MapState<Long, List<T>> rows;
  /** A row at or below the last timer that fired is late. */
  private transient ValueState<Long> lastTimer;
  /** When the key is forgotten. */
  private transient ValueState<Long> expiry;

  public Trailing(Duration size, Aggregates<T> aggregates, Combiner<T, Object[], R> result, OutputTag<T> late) {
    this.size = size.toMillis();
    this.aggregates = aggregates;
    this.result = result;
    this.late = late;
  }

  @Override
  public void open(OpenContext context) {
    rows = getRuntimeContext().getMapState(new MapStateDescriptor<>("rows", Types.LONG, Types.LIST(late.getTypeInfo())));
    lastTimer = getRuntimeContext().getState(new ValueStateDescriptor<>("last-timer", Types.LONG));
    expiry = getRuntimeContext().getState(new ValueStateDescriptor<>("expiry", Types.LONG));
  }

  @Override
  public void processElement(T row, Context context, Collector<R> out) throws Exception {
    long time = row.eventTime();
    if (lastTimer.value() != null && time <= lastTimer.value()) {
      context.output(late, row);
      return;
    }
    List<T> peers = rows.contains(time) ? rows.get(time) : new ArrayList<>();
    peers.add(row);
    rows.put(time, peers);
    context.timerService().registerEventTimeTimer(time);
    if (expiry.value() == null || expiry.value() <= time + size) {
      expiry.update(time + size + size / 2 + 1);
      context.timerService().registerEventTimeTimer(expiry.value());
    }
  }

  @Override
  public void onTimer(long time, OnTimerContext context, Collector<R> out) throws Exception {
    if (time >= expiry.value()) {
      List.of(rows, lastTimer, expiry).forEach(state -> state.clear());
      return;
    }
    lastTimer.update(time);
    if (!rows.contains(time)) {
      return;
    }
    TreeMap<Long, List<T>> held = new TreeMap<>();
    rows.entries().forEach(entry -> held.put(entry.getKey(), entry.getValue()));
    for (long old : held.headMap(time - size).keySet()) {
      rows.remove(old);
    }
    Partial[] partials = aggregates.createAccumulator();
    for (List<T> peers : held.subMap(time - size, true, time, true).values()) {
      peers.forEach(row -> aggregates.add(row, partials));
    }
    Object[] results = aggregates.getResult(partials);
    held.get(time).forEach(row -> out.collect(result.of(row, results)));
  }
}
