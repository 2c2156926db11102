package job.support;

import java.time.Duration;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.common.eventtime.WatermarkGenerator;
import org.apache.flink.api.common.eventtime.WatermarkOutput;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.util.function.SerializableSupplier;

/** Watermark strategies that Flink does not bring. */
public final class Watermarks {
  private Watermarks() {}

  /**
   * Bounded out-of-orderness.
   *
   * @param maxAhead a row further ahead of the clock moves no watermark; null for no limit
   * @param afterEachRow whether to emit at once, rather than periodically
   */
  public static <T> WatermarkStrategy<T> bounded(
      Duration delay, Duration maxAhead, boolean afterEachRow, SerializableSupplier<Long> clock) {
    return context ->
        new WatermarkGenerator<>() {
          private long watermark = Long.MIN_VALUE;

          @Override
          public void onEvent(T row, long time, WatermarkOutput output) {
            if (maxAhead == null || time - clock.get() <= maxAhead.toMillis()) {
              watermark = Math.max(watermark, time - delay.toMillis() - 1);
            }
            if (afterEachRow) {
              onPeriodicEmit(output);
            }
          }

          @Override
          public void onPeriodicEmit(WatermarkOutput output) {
            output.emitWatermark(new Watermark(watermark));
          }
        };
  }

  /** Flink has one watermark interval for a job. This makes a strategy emit less often. */
  public static <T> WatermarkStrategy<T> every(
      Duration interval, SerializableSupplier<Long> clock, WatermarkStrategy<T> strategy) {
    return context -> {
      WatermarkGenerator<T> generator = strategy.createWatermarkGenerator(context);
      return new WatermarkGenerator<>() {
        private long lastPeriod = Long.MIN_VALUE;

        @Override
        public void onEvent(T row, long time, WatermarkOutput output) {
          generator.onEvent(row, time, output);
        }

        @Override
        public void onPeriodicEmit(WatermarkOutput output) {
          long period = Math.floorDiv(clock.get(), interval.toMillis());
          if (period != lastPeriod) {
            lastPeriod = period;
            generator.onPeriodicEmit(output);
          }
        }
      };
    };
  }
}
