package job.support;

import org.apache.flink.streaming.api.functions.windowing.ProcessWindowFunction;
import org.apache.flink.streaming.api.windowing.windows.Window;
import org.apache.flink.util.Collector;

/** Turns a window and its aggregates into the record of a pane. */
public final class Panes<W extends Window, R> extends ProcessWindowFunction<Object[], R, String, W> {
  private final Combiner<W, Object[], R> pane;

  public Panes(Combiner<W, Object[], R> pane) {
    this.pane = pane;
  }

  @Override
  public void process(String key, Context context, Iterable<Object[]> results, Collector<R> out) {
    out.collect(pane.of(context.window(), results.iterator().next()));
  }
}
