package job.support;

import com.fasterxml.jackson.databind.JsonNode;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.TemporalAccessor;
import java.util.Locale;
import java.util.concurrent.TimeUnit;

/** Reads event times as epoch milliseconds. Digits below a millisecond are cut off. */
public final class Times {
  private static final DateTimeFormatter ISO =
      new DateTimeFormatterBuilder()
          .append(DateTimeFormatter.ISO_LOCAL_DATE_TIME)
          .appendPattern("[XXX][XX]")
          .toFormatter(Locale.ROOT);

  private Times() {}

  /** ISO 8601 text. Without an offset it is read in the zone. */
  public static long ofText(JsonNode value, String zone) {
    TemporalAccessor time =
        ISO.parseBest(required(value).replace(' ', 'T'), OffsetDateTime::from, LocalDateTime::from);
    return time instanceof LocalDateTime local
        ? local.atZone(ZoneId.of(zone)).toInstant().toEpochMilli()
        : Instant.from(time).toEpochMilli();
  }

  /** A count of units since 1970, in quotes or not. */
  public static long ofNumber(JsonNode value, TimeUnit unit) {
    BigDecimal nanos = new BigDecimal(required(value)).multiply(BigDecimal.valueOf(unit.toNanos(1)));
    return nanos.movePointLeft(6).setScale(0, RoundingMode.FLOOR).longValueExact();
  }

  private static String required(JsonNode value) {
    if (value == null || value.isNull()) {
      throw new IllegalArgumentException("A row has no event time.");
    }
    return value.asText();
  }
}
