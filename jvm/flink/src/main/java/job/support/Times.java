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
  /** About 270,000 years. Much further, and the bounds of a window would overflow. */
  private static final long FURTHEST_SECOND = 8_640_000_000_000L;

  private Times() {}

  /** ISO 8601 text. Without an offset it is read in the zone. */
  public static long ofText(JsonNode value, String zone) {
    TemporalAccessor time =
        ISO.parseBest(required(value).replace(' ', 'T'), OffsetDateTime::from, LocalDateTime::from);
    Instant instant = time instanceof LocalDateTime local ? local.atZone(ZoneId.of(zone)).toInstant() : Instant.from(time);
    check(Math.abs(instant.getEpochSecond()) <= FURTHEST_SECOND, value);
    return instant.toEpochMilli();
  }

  /** A count of units since 1970, in quotes or not. */
  public static long ofNumber(JsonNode value, TimeUnit unit) {
    BigDecimal nanos = new BigDecimal(required(value)).multiply(BigDecimal.valueOf(unit.toNanos(1)));
    // Rounding a number with a huge exponent would take hours.
    check(Math.abs(nanos.scale()) < 100 && Math.abs(nanos.doubleValue()) <= FURTHEST_SECOND * 1e9, value);
    return nanos.movePointLeft(6).setScale(0, RoundingMode.FLOOR).longValueExact();
  }

  private static void check(boolean isInRange, JsonNode value) {
    if (!isInRange) {
      throw new IllegalArgumentException("The event time is out of range: " + value);
    }
  }

  private static String required(JsonNode value) {
    if (value == null || value.isNull()) {
      throw new IllegalArgumentException("It has no event time.");
    }
    return value.asText();
  }
}
