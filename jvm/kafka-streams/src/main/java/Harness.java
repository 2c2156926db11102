import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Properties;
import org.apache.kafka.clients.producer.internals.BuiltInPartitioner;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.utils.AppInfoParser;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.TopologyTestDriver;

/** Reads pipelines, one a line, and writes each as a case with what Kafka Streams made of it. */
public final class Harness {
  private record Arrival(String topic, ObjectNode row) {
    long at() {
      return row.get("at").asLong();
    }
  }

  /** The environment names the files PIPELINES and CASES, and the folder STATE for the stores. */
  public static void main(String[] args) throws IOException {
    StringBuilder cases = new StringBuilder();
    for (String line : Files.readAllLines(Path.of(System.getenv("PIPELINES")))) {
      ObjectNode pipeline = Json.parse(line);
      ObjectNode result = Json.object().put("name", Json.text(pipeline, "name")).set("pipeline", pipeline);
      result.put("origin", "Apache Kafka Streams " + AppInfoParser.getVersion()).set("expected", run(pipeline));
      cases.append(result).append('\n');
    }
    Files.writeString(Path.of(System.getenv("CASES")), cases);
  }

  private static ObjectNode run(JsonNode pipeline) {
    List<Arrival> arrivals = new ArrayList<>();
    for (JsonNode node : pipeline.get("nodes")) {
      for (JsonNode row : node.path("events")) arrivals.add(new Arrival(Json.text(node, "id"), (ObjectNode) row));
    }
    arrivals.sort(Comparator.comparingLong(Arrival::at));

    Properties config = new Properties();
    config.put(StreamsConfig.STATE_DIR_CONFIG, System.getenv("STATE"));
    config.put(StreamsConfig.STATESTORE_CACHE_MAX_BYTES_CONFIG, 0);
    ObjectNode expected = Json.object();
    ArrayNode rows = expected.putObject("sinks").putArray("out");
    ObjectNode late = expected.putObject("late");
    List<ObjectNode> results = new ArrayList<>();

    // The driver has one partition, so each task gets a driver of its own and the keys that Kafka would send it.
    int tasks = pipeline.at("/run/parallelism").asInt(1);
    for (int task = 0; task < tasks; task++) {
      Translation translation = new Translation(pipeline);
      try (TopologyTestDriver driver = new TopologyTestDriver(translation.topology(), config)) {
        var out = driver.createOutputTopic("out", Serdes.String().deserializer(), Json.SERDE.deserializer());
        for (Arrival arrival : arrivals) {
          if (partitionOf(Json.text(arrival.row, "k"), tasks) != task) continue;
          driver
              .createInputTopic(arrival.topic, Serdes.String().serializer(), Json.SERDE.serializer())
              .pipeInput(null, arrival.row, arrival.row.get("ts").asLong());
          for (ObjectNode record : out.readValuesToList()) results.add(sinkRow(arrival.at(), record));
        }
      }
      translation.late.forEach((id, records) -> late.put(id, late.path(id).asInt() + records.size()));
    }
    results.sort(Comparator.comparingLong(row -> row.get("at").asLong()));
    rows.addAll(results);
    return expected;
  }

  private static int partitionOf(String key, int partitions) {
    return key == null ? 0 : BuiltInPartitioner.partitionForKey(key.getBytes(StandardCharsets.UTF_8), partitions);
  }

  private static ObjectNode sinkRow(long at, ObjectNode record) {
    boolean retraction = record.remove(Translation.RETRACTION) != null;
    ObjectNode row = Json.object().put("at", at).set("record", record);
    if (record.has("windowEnd")) row.putObject("pane").put("retraction", retraction);
    return row;
  }
}
