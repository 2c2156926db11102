package job.replay;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Map;

/**
 * What happens to the job from outside, from plan.json. Times are epoch milliseconds.
 *
 * @param drainAt when the watermark goes to infinity; null if the stream only goes quiet
 * @param checkpointEvery null for never
 * @param tickers by uid, the operators that make watermarks
 */
record Plan(
    long start, Long drainAt, Long checkpointEvery, List<Outage> outages, List<Log> logs, Map<String, Ticker> tickers) {

  record Outage(long from, long to) {}

  /** With no {@code idleAfter}, a tick matters only after a row. */
  record Ticker(long every, Long idleAfter) {}

  record Arrival(long at, int partition, String row) {}

  record Log(String name, int partitions, boolean replayable) {
    List<Arrival> arrivals() throws IOException {
      Iterator<String> rows = Files.readAllLines(Path.of("data", name + ".jsonl")).iterator();
      return lines(name + ".arrivals.csv").stream()
          .map(line -> line.split(","))
          .map(cells -> new Arrival(Long.parseLong(cells[0]), Integer.parseInt(cells[1]), rows.next()))
          .toList();
    }
  }

  static Plan load() throws IOException {
    return new ObjectMapper().readValue(String.join("", lines("plan.json")), Plan.class);
  }

  static List<String> lines(String resource) throws IOException {
    try (InputStream stream = Plan.class.getResourceAsStream("/" + resource)) {
      return new String(stream.readAllBytes(), StandardCharsets.UTF_8).lines().toList();
    }
  }
}
