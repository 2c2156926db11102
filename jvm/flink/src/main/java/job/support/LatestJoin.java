package job.support;

import java.io.IOException;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.streaming.api.functions.co.KeyedCoProcessFunction;
import org.apache.flink.util.Collector;

/** Pairs each left row at once with the right row of its key that arrived last. */
public final class LatestJoin<L, R, O> extends KeyedCoProcessFunction<String, L, R, O> {
  private final Class<R> rightType;
  private final boolean keepUnmatched;
  private final Combiner<L, R, O> pair;
  private transient ValueState<R> latest;

  public LatestJoin(Class<R> rightType, boolean keepUnmatched, Combiner<L, R, O> pair) {
    this.rightType = rightType;
    this.keepUnmatched = keepUnmatched;
    this.pair = pair;
  }

  @Override
  public void open(OpenContext context) {
    latest = getRuntimeContext().getState(new ValueStateDescriptor<>("latest", rightType));
  }

  @Override
  public void processElement1(L row, Context context, Collector<O> out) throws IOException {
    if (latest.value() != null || keepUnmatched) {
      out.collect(pair.of(row, latest.value()));
    }
  }

  @Override
  public void processElement2(R version, Context context, Collector<O> out) throws IOException {
    latest.update(version);
  }
}
