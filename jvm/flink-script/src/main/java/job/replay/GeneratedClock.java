package job.replay;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.util.regex.Pattern;
import org.apache.flink.util.InstantiationUtil;

/**
 * The code that Flink generates for NOW() and its like asks the system for the time. Here it asks
 * the simulation.
 */
public final class GeneratedClock {
  private static final String NOW = GeneratedClock.class.getName() + ".now()";
  private static final Pattern MILLIS =
      Pattern.compile(
          "(?<=\\.fromEpochMillis\\()(?:java\\.lang\\.)?System\\.currentTimeMillis\\(\\)");
  private static final String SECONDS =
      "org.apache.flink.table.utils.DateTimeUtils.unixTimestamp()";

  private GeneratedClock() {}

  public static long now() {
    return Simulation.now;
  }

  /** An operator holds its code as text until it starts, so a copy can have other code. */
  static <T> T replaceIn(T operator) throws IOException, ClassNotFoundException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream copy =
        new ObjectOutputStream(bytes) {
          {
            enableReplaceObject(true);
          }

          @Override
          protected Object replaceObject(Object part) {
            return part instanceof String code
                ? MILLIS.matcher(code).replaceAll(NOW).replace(SECONDS, "(" + NOW + " / 1000)")
                : part;
          }
        }) {
      copy.writeObject(operator);
    }
    return InstantiationUtil.deserializeObject(
        bytes.toByteArray(), GeneratedClock.class.getClassLoader());
  }
}
