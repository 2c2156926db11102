package job.support;

import java.io.IOException;
import java.util.Iterator;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.streaming.api.functions.windowing.ProcessWindowFunction;
import org.apache.flink.streaming.api.windowing.evictors.Evictor;
import org.apache.flink.streaming.api.windowing.windows.Window;
import org.apache.flink.streaming.runtime.operators.windowing.TimestampedValue;
import org.apache.flink.util.Collector;

/**
 * Discarding panes after early ones. Flink emits nothing for a purged window, yet the on-time pane
 * is due even when it is empty. So one spent row stays behind after each pane.
 *
 * <p>Sessions have no state of their own, so there the row is flagged. Hopping windows share their
 * rows, so other windows note it in their state.
 */
public final class DiscardingPanes<T extends Event, W extends Window, R>
    extends ProcessWindowFunction<Tuple2<T, Boolean>, R, String, W> implements Evictor<Tuple2<T, Boolean>, W> {
  private static final ValueStateDescriptor<Boolean> FIRST_IS_SPENT =
      new ValueStateDescriptor<>("first-is-spent", Types.BOOLEAN);

  private final boolean sessions;
  /** How many of the aggregates carry the key, which a spent row still gives. */
  private final int keyFields;
  private final Aggregates<T> aggregates;
  private final Combiner<W, Object[], R> pane;

  public DiscardingPanes(boolean sessions, int keyFields, Aggregates<T> aggregates, Combiner<W, Object[], R> pane) {
    this.sessions = sessions;
    this.keyFields = keyFields;
    this.aggregates = aggregates;
    this.pane = pane;
  }

  @Override
  public void process(String key, Context context, Iterable<Tuple2<T, Boolean>> rows, Collector<R> out)
      throws IOException {
    Partial[] partials = aggregates.createAccumulator();
    boolean spent = !sessions && context.windowState().getState(FIRST_IS_SPENT).value() != null;
    for (Tuple2<T, Boolean> row : rows) {
      if (spent || row.f1) {
        aggregates.addToFirst(keyFields, row.f0, partials);
      } else {
        aggregates.add(row.f0, partials);
      }
      spent = false;
    }
    if (!sessions) {
      context.windowState().getState(FIRST_IS_SPENT).update(true);
    }
    out.collect(pane.of(context.window(), aggregates.getResult(partials)));
  }

  @Override
  public void clear(Context context) {
    if (!sessions) {
      context.windowState().getState(FIRST_IS_SPENT).clear();
    }
  }

  @Override
  public void evictBefore(
      Iterable<TimestampedValue<Tuple2<T, Boolean>>> rows, int size, W window, EvictorContext context) {}

  @Override
  public void evictAfter(
      Iterable<TimestampedValue<Tuple2<T, Boolean>>> rows, int size, W window, EvictorContext context) {
    Iterator<TimestampedValue<Tuple2<T, Boolean>>> rest = rows.iterator();
    rest.next().getValue().f1 = sessions;
    while (rest.hasNext()) {
      rest.next();
      rest.remove();
    }
  }
}
