package job.support;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Collection;
import java.util.List;
import org.apache.flink.api.common.ExecutionConfig;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.streaming.api.windowing.assigners.WindowAssigner;
import org.apache.flink.streaming.api.windowing.triggers.EventTimeTrigger;
import org.apache.flink.streaming.api.windowing.triggers.ProcessingTimeTrigger;
import org.apache.flink.streaming.api.windowing.triggers.Trigger;
import org.apache.flink.streaming.api.windowing.windows.TimeWindow;

/** Tumbling windows of whole days that run from local midnight to local midnight. */
public final class LocalDays extends WindowAssigner<Object, TimeWindow> {
  private final long size;
  private final long offset;
  private final ZoneId zone;
  private final boolean byEventTime;

  public LocalDays(Duration size, Duration offset, ZoneId zone, boolean byEventTime) {
    this.size = size.toMillis();
    this.offset = offset.toMillis();
    this.zone = zone;
    this.byEventTime = byEventTime;
  }

  @Override
  public Collection<TimeWindow> assignWindows(Object row, long eventTime, WindowAssignerContext context) {
    long time = byEventTime ? eventTime : context.getCurrentProcessingTime();
    long wall = time + 1000L * zone.getRules().getOffset(Instant.ofEpochMilli(time)).getTotalSeconds();
    long start = wall - Math.floorMod(wall - offset, size);
    // Around a clock change, a bound can be skipped or come twice.
    if (instantOf(start) > time) {
      start -= size;
    } else if (instantOf(start + size) <= time) {
      start += size;
    }
    return List.of(new TimeWindow(instantOf(start), instantOf(start + size)));
  }

  @Override
  public Trigger<Object, TimeWindow> getDefaultTrigger() {
    return byEventTime ? EventTimeTrigger.create() : ProcessingTimeTrigger.create();
  }

  @Override
  public TypeSerializer<TimeWindow> getWindowSerializer(ExecutionConfig config) {
    return new TimeWindow.Serializer();
  }

  @Override
  public boolean isEventTime() {
    return byEventTime;
  }

  private long instantOf(long wall) {
    return LocalDateTime.ofInstant(Instant.ofEpochMilli(wall), ZoneOffset.UTC).atZone(zone).toInstant().toEpochMilli();
  }
}
