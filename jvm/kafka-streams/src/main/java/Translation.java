import static java.time.Duration.ofMillis;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.kstream.*;
import org.apache.kafka.streams.state.Stores;

/** A pipeline file in the Streams DSL. Nodes come in flow order, and durations are milliseconds. */
final class Translation {
  /** Marks a tombstone, which stands for the value last seen under its window's key. */
  static final String RETRACTION = "retraction";

  private record Flow(KStream<String, ObjectNode> stream, long delay) {}

  private final StreamsBuilder builder = new StreamsBuilder();
  private final Map<String, Flow> flows = new HashMap<>();
  private final JsonNode pipeline;
  private int serial;

  /** By window node: the records with a key that reached it and that its aggregator never saw. */
  final Map<String, Set<Integer>> late = new HashMap<>();

  Translation(JsonNode pipeline) {
    this.pipeline = pipeline;
    for (JsonNode node : pipeline.get("nodes")) flows.put(Json.text(node, "id"), translate(node));
  }

  Topology topology() {
    return builder.build();
  }

  private Flow translate(JsonNode node) {
    String id = Json.text(node, "id");
    String type = Json.text(node, "type");
    if (type.equals("source")) return new Flow(builder.stream(id, Consumed.with(Serdes.String(), Json.SERDE)), 0);
    Flow in = input(id, "left");
    return switch (type) {
      case "watermark" -> new Flow(in.stream, node.get("delay").asLong());
      case "keyBy" -> new Flow(in.stream.selectKey((key, row) -> Json.text(row, Json.text(node, "field"))), in.delay);
      case "window" -> new Flow(window(node, in), in.delay);
      case "join" -> new Flow(join(node, in, input(id, "right")), in.delay);
      case "enrich" -> new Flow(lookUp(node, in, input(id, "right")), in.delay);
      case "sink" -> {
        in.stream.to(id, Produced.with(Serdes.String(), Json.SERDE));
        yield in;
      }
      default -> throw new IllegalArgumentException("The harness has no " + type + " node.");
    };
  }

  private Flow input(String id, String side) {
    for (JsonNode edge : pipeline.get("edges")) {
      if (Json.text(edge, "to").equals(id) && edge.path("input").asText(side).equals(side)) {
        return flows.get(Json.text(edge, "from"));
      }
    }
    throw new IllegalArgumentException(id + " has no " + side + " input.");
  }

  private KStream<String, ObjectNode> window(JsonNode node, Flow in) {
    JsonNode shape = node.get("window");
    var grace = ofMillis(in.delay + node.path("allowedLateness").asLong());
    long gap = shape.path("gap").asLong();
    Set<Integer> untaken = new HashSet<>();
    late.put(Json.text(node, "id"), untaken);

    KGroupedStream<String, ObjectNode> grouped =
        in.stream
            .mapValues((key, row) -> {
              if (key != null) untaken.add(++serial);
              return row.deepCopy().put("serial", serial);
            })
            .groupByKey(Grouped.with(Serdes.String(), Json.SERDE));
    Aggregator<String, ObjectNode, ObjectNode> add = (key, row, sums) -> {
      untaken.remove(row.get("serial").asInt());
      ObjectNode one = Json.object();
      for (JsonNode spec : node.get("aggregates")) {
        one.put(Json.text(spec, "as"), spec.has("field") ? row.get(Json.text(spec, "field")).asLong() : 1);
      }
      return merge(sums, one);
    };

    KTable<Windowed<String>, ObjectNode> table;
    if (gap > 0) {
      table = grouped
          .windowedBy(SessionWindows.ofInactivityGapAndGrace(ofMillis(gap), grace))
          .aggregate(Json::object, add, (key, a, b) -> merge(a, b), Materialized.with(Serdes.String(), Json.SERDE));
    } else {
      long size = shape.get("size").asLong();
      table = grouped
          .windowedBy(TimeWindows.ofSizeAndGrace(ofMillis(size), grace).advanceBy(ofMillis(shape.path("slide").asLong(size))))
          .aggregate(Json::object, add, Materialized.with(Serdes.String(), Json.SERDE));
    }
    if (pipeline.at("/run/emit").asText().equals("final")) {
      table = table.suppress(Suppressed.untilWindowCloses(Suppressed.BufferConfig.unbounded()));
    }

    Map<Windowed<String>, ObjectNode> shown = new HashMap<>();
    return table.toStream().map((key, sums) -> {
      if (sums == null) return KeyValue.pair(key.key(), shown.remove(key).deepCopy().put(RETRACTION, true));
      // The library ends a session at its last record. A pipeline file ends it one gap later.
      ObjectNode pane = Json.object().put("k", key.key());
      pane.put("windowStart", key.window().start()).put("windowEnd", key.window().end() + gap).setAll(sums);
      shown.put(key, pane);
      return KeyValue.pair(key.key(), pane);
    });
  }

  /** Counts and sums both add up. */
  private static ObjectNode merge(ObjectNode a, ObjectNode b) {
    ObjectNode sums = a.deepCopy();
    b.properties().forEach(each -> sums.put(each.getKey(), a.path(each.getKey()).asLong() + each.getValue().asLong()));
    return sums;
  }

  private static KStream<String, ObjectNode> join(JsonNode node, Flow left, Flow right) {
    long before = -node.get("lower").asLong();
    long after = node.get("upper").asLong();
    JoinWindows windows =
        JoinWindows.ofTimeDifferenceAndGrace(ofMillis(Math.max(before, after)), ofMillis(Math.max(left.delay, right.delay)))
            .before(ofMillis(before))
            .after(ofMillis(after));
    return left.stream.join(right.stream, Translation::pair, windows, StreamJoined.with(Serdes.String(), Json.SERDE, Json.SERDE));
  }

  /** By event time, the table is versioned and the stream waits for it for as long as its own delay. */
  private static KStream<String, ObjectNode> lookUp(JsonNode node, Flow left, Flow right) {
    Joined<String, ObjectNode, ObjectNode> joined = Joined.with(Serdes.String(), Json.SERDE, Json.SERDE);
    KTable<String, ObjectNode> table;
    if (Json.text(node, "time").equals("processing")) {
      table = right.stream.toTable(Materialized.with(Serdes.String(), Json.SERDE));
    } else {
      var store = Stores.persistentVersionedKeyValueStore("versions", java.time.Duration.ofDays(1));
      table = right.stream.toTable(Materialized.<String, ObjectNode>as(store).withKeySerde(Serdes.String()).withValueSerde(Json.SERDE));
      joined = joined.withGracePeriod(ofMillis(left.delay));
    }
    return Json.text(node, "unmatched").equals("drop")
        ? left.stream.join(table, Translation::pair, joined)
        : left.stream.leftJoin(table, Translation::pair, joined);
  }

  private static ObjectNode pair(ObjectNode left, ObjectNode right) {
    return Json.object().<ObjectNode>set("left", left).set("right", right);
  }
}
