package job.replay;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import java.math.MathContext;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import job.support.Json;
import org.apache.flink.runtime.util.EnvironmentInformation;
import org.junit.jupiter.api.Test;

/** Feeds the pipeline the rows in data/ as they first arrived, and expects what Tidemark's replay gave. */
class ReplayTest {
  @Test
  void writesWhatTheReplayWrote() throws Exception {
    assumeTrue(
        Files.exists(Path.of("src/test/resources/plan.json")),
        "The rows and their expected results are not in git. Copy data/ and src/test/resources/ from an export.");
    List<JsonNode> writes = new Replay(Plan.load()).run();
    List<String> report = new ArrayList<>(List.of(Json.object("flink", EnvironmentInformation.getVersion()).toString()));
    writes.forEach(write -> report.add(write.toString()));
    Files.write(Path.of("target/replay.jsonl"), report);

    Map<String, Integer> surplus = new TreeMap<>();
    writes.forEach(write -> surplus.merge(canonical(write), 1, Integer::sum));
    Plan.lines("expected.jsonl").forEach(line -> surplus.merge(canonical(Json.parse(line)), -1, Integer::sum));
    surplus.values().removeIf(count -> count == 0);
    assertEquals(List.of(), surplus.entrySet().stream().limit(10).toList(), "Writes too many (1) or missing (-1)");
  }

  /** A missing field is null, and fractions count to twelve digits, since sums depend on their order. */
  private static String canonical(JsonNode value) {
    if (value.isFloatingPointNumber()) {
      return value.decimalValue().round(new MathContext(12)).stripTrailingZeros().toPlainString();
    }
    Map<String, String> fields = new TreeMap<>();
    value.fields().forEachRemaining(field -> fields.put(field.getKey(), canonical(field.getValue())));
    fields.values().removeIf("null"::equals);
    return value.isObject() ? fields.toString() : Json.identity(value);
  }
}
