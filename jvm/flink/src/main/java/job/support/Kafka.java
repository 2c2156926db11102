package job.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import java.util.UUID;
import job.Pipeline;
import job.support.Connectors.Input;
import job.support.Connectors.Output;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.connector.kafka.sink.KafkaRecordSerializationSchema;
import org.apache.flink.connector.kafka.sink.KafkaSink;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.connector.kafka.source.enumerator.initializer.OffsetsInitializer;
import org.apache.flink.util.ParameterTool;
import org.apache.flink.util.function.SerializableFunction;
import org.apache.kafka.clients.consumer.OffsetResetStrategy;
import org.apache.kafka.clients.producer.ProducerRecord;

/** The job's Kafka sources and sinks, as its arguments configure them. */
final class Kafka {
  private final ParameterTool arguments;
  /** Client properties. They may hold secrets, so they are never logged. */
  private final Map<String, String> properties = new TreeMap<>();
  private final String group;

  Kafka(ParameterTool arguments) {
    this.arguments = arguments;
    if (arguments.has("kafka-config")) {
      try {
        properties.putAll(ParameterTool.fromPropertiesFile(arguments.getRequired("kafka-config")).toMap());
      } catch (IOException error) {
        throw new UncheckedIOException("--kafka-config could not be read.", error);
      }
    }
    properties.putAll(under("kafka.", arguments.toMap()));
    if (arguments.has("kafka")) {
      properties.put("bootstrap.servers", arguments.getRequired("kafka"));
    }
    group = arguments.get("group", propertiesOf("consumer").getProperty("group.id", Pipeline.ID));
  }

  <T> KafkaSource<T> source(Input<T> input) {
    String topics = arguments.get(input.name() + ".topic");
    return KafkaSource.<T>builder()
        .setProperty("isolation.level", "read_committed")
        .setProperties(propertiesOf("consumer"))
        .setTopics(topics == null ? input.topics() : List.of(topics.split("\\s*,\\s*")))
        .setGroupId(group)
        .setStartingOffsets(start())
        .setDeserializer(new JsonRows<>(input))
        .build();
  }

  <T extends Event> KafkaSink<T> sink(Output<T> output) {
    String topic = arguments.get(output.name() + ".topic", output.name());
    SerializableFunction<T, String> id = output.id();
    KafkaRecordSerializationSchema<T> messages =
        (row, context, time) ->
            new ProducerRecord<>(topic, id == null ? null : id.apply(row).getBytes(UTF_8), row.toJson().toString().getBytes(UTF_8));
    var sink = KafkaSink.<T>builder().setRecordSerializer(messages).setDeliveryGuarantee(DeliveryGuarantee.AT_LEAST_ONCE);
    if (output.transactionTimeout() != null) {
      sink.setDeliveryGuarantee(DeliveryGuarantee.EXACTLY_ONCE)
          .setTransactionalIdPrefix(transactionPrefix(output.name()))
          .setProperty("transaction.timeout.ms", Long.toString(output.transactionTimeout().toMillis()));
    }
    return sink.setKafkaProducerConfig(propertiesOf("producer")).build();
  }

  /**
   * Sinks that share a prefix abort each other's transactions. The digest tells jobs, deployments
   * and sinks apart, keeps one prefix from starting another, and is the same on a resume.
   */
  private String transactionPrefix(String sink) {
    Map<String, String> topics = new TreeMap<>(arguments.toMap());
    topics.keySet().removeIf(name -> !name.endsWith(".topic"));
    String identity = String.join("\n", Pipeline.FINGERPRINT, group, sink, topics.toString());
    return group + "-" + sink + "-" + UUID.nameUUIDFromBytes(identity.getBytes(UTF_8));
  }

  /** Only for a start without state: a checkpoint has offsets of its own. */
  private OffsetsInitializer start() {
    return switch (arguments.get("start", "committed")) {
      case "committed" -> OffsetsInitializer.committedOffsets(OffsetResetStrategy.EARLIEST);
      case "earliest" -> OffsetsInitializer.earliest();
      case "latest" -> OffsetsInitializer.latest();
      default -> throw new IllegalArgumentException("--start is committed, earliest or latest.");
    };
  }

  /** Those for all clients, and over them those that start with "consumer." or "producer.". */
  private Properties propertiesOf(String client) {
    Properties own = new Properties();
    own.putAll(properties);
    own.keySet().removeIf(name -> name.toString().matches("(consumer|producer)\\..*"));
    own.putAll(under(client + ".", properties));
    return own;
  }

  private static Map<String, String> under(String prefix, Map<String, String> all) {
    Map<String, String> found = new TreeMap<>();
    all.forEach(
        (name, value) -> {
          if (name.startsWith(prefix)) {
            found.put(name.substring(prefix.length()), value);
          }
        });
    return found;
  }
}
