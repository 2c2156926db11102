package job.support;

import java.io.IOException;
import java.time.Duration;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.util.Collector;

/** Passes a key's first row, and forgets the key once the watermark is above that row's time plus a time to live. */
public final class Dedupe<T extends Event> extends KeyedProcessFunction<String, T, T> {
  private final Duration ttl;
  private transient ValueState<Boolean> seen;

  /** With a null time to live, no key is ever forgotten. */
  public Dedupe(Duration ttl) {
    this.ttl = ttl;
  }

  @Override
  public void open(OpenContext context) {
    seen = getRuntimeContext().getState(new ValueStateDescriptor<>("seen", Types.BOOLEAN));
  }

  @Override
  public void processElement(T row, Context context, Collector<T> out) throws IOException {
    if (seen.value() != null) {
      return;
    }
    if (ttl == null || row.eventTime() == Long.MAX_VALUE) {
      seen.update(true);
    } else if (row.eventTime() + ttl.toMillis() >= context.timerService().currentWatermark()) {
      seen.update(true);
      context.timerService().registerEventTimeTimer(row.eventTime() + ttl.toMillis() + 1);
    }
    out.collect(row);
  }

  @Override
  public void onTimer(long time, OnTimerContext context, Collector<T> out) {
    seen.clear();
  }
}
