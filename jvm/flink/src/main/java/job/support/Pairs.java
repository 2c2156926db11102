package job.support;

import org.apache.flink.streaming.api.functions.co.ProcessJoinFunction;
import org.apache.flink.util.Collector;

/** Emits each pair of an interval join. */
public final class Pairs<L, R, O> extends ProcessJoinFunction<L, R, O> {
  private final Combiner<L, R, O> pair;

  public Pairs(Combiner<L, R, O> pair) {
    this.pair = pair;
  }

  @Override
  public void processElement(L left, R right, Context context, Collector<O> out) {
    out.collect(pair.of(left, right));
  }
}
