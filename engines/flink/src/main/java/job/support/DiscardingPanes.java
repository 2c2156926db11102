package job.support;

import java.util.Iterator;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.streaming.api.functions.windowing.ProcessWindowFunction;
import org.apache.flink.streaming.api.windowing.evictors.Evictor;
import org.apache.flink.streaming.api.windowing.windows.Window;
import org.apache.flink.streaming.runtime.operators.windowing.TimestampedValue;
import org.apache.flink.util.Collector;

/**
 * Discarding panes after early ones. Flink emits nothing for a purged window, yet the on-time pane
 * is due even when it is empty. So rows come with a flag, and one stays behind, flagged as spent.
 */
public final class DiscardingPanes<T extends Event, W extends Window, R>
    extends ProcessWindowFunction<Tuple2<T, Boolean>, R, String, W> implements Evictor<Tuple2<T, Boolean>, W> {
  private final Aggregates<T> aggregates;
  private final Combiner<W, Partial[], R> pane;

  public DiscardingPanes(Aggregates<T> aggregates, Combiner<W, Partial[], R> pane) {
    this.aggregates = aggregates;
    this.pane = pane;
  }

  @Override
  public void process(String key, Context context, Iterable<Tuple2<T, Boolean>> rows, Collector<R> out) {
    Partial[] partials = aggregates.createAccumulator();
    for (Tuple2<T, Boolean> row : rows) {
      if (row.f1) {
        aggregates.addKey(row.f0, partials);
      } else {
        aggregates.add(row.f0, partials);
      }
    }
    out.collect(pane.of(context.window(), partials));
  }

  @Override
  public void evictBefore(
      Iterable<TimestampedValue<Tuple2<T, Boolean>>> rows, int size, W window, EvictorContext context) {}

  @Override
  public void evictAfter(
      Iterable<TimestampedValue<Tuple2<T, Boolean>>> rows, int size, W window, EvictorContext context) {
    Iterator<TimestampedValue<Tuple2<T, Boolean>>> rest = rows.iterator();
    rest.next().getValue().f1 = true;
    while (rest.hasNext()) {
      rest.next();
      rest.remove();
    }
  }
}
