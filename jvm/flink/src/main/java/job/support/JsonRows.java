package job.support;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.file.src.reader.SimpleStreamFormat;
import org.apache.flink.connector.kafka.source.reader.deserializer.KafkaRecordDeserializationSchema;
import org.apache.flink.core.fs.FSDataInputStream;
import org.apache.flink.util.Collector;
import org.apache.flink.util.function.SerializableFunction;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Reads a JSON object from each line of a file, or from each Kafka message. */
final class JsonRows<T> extends SimpleStreamFormat<T> implements KafkaRecordDeserializationSchema<T> {
  private final Class<T> type;
  private final SerializableFunction<JsonNode, T> parser;

  JsonRows(Class<T> type, SerializableFunction<JsonNode, T> parser) {
    this.type = type;
    this.parser = parser;
  }

  @Override
  public Reader<T> createReader(Configuration config, FSDataInputStream stream) {
    BufferedReader lines = new BufferedReader(new InputStreamReader(stream, StandardCharsets.UTF_8));
    return new Reader<>() {
      @Override
      public T read() throws IOException {
        String line = lines.readLine();
        while (line != null && line.isBlank()) {
          line = lines.readLine();
        }
        return line == null ? null : parser.apply(Json.parse(line));
      }

      @Override
      public void close() throws IOException {
        lines.close();
      }
    };
  }

  /** The envelope goes under {@code kafka}, as in a dump. A tombstone is passed over. */
  @Override
  public void deserialize(ConsumerRecord<byte[], byte[]> message, Collector<T> out) {
    if (message.value() == null) {
      return;
    }
    ObjectNode row = (ObjectNode) Json.parse(new String(message.value(), StandardCharsets.UTF_8));
    String key = message.key() == null ? null : new String(message.key(), StandardCharsets.UTF_8);
    row.putIfAbsent(
        "kafka",
        Json.object(
            "timestamp", message.timestamp(),
            "partition", message.partition(),
            "offset", message.offset(),
            "key", key,
            "topic", message.topic()));
    out.collect(parser.apply(row));
  }

  @Override
  public TypeInformation<T> getProducedType() {
    return TypeInformation.of(type);
  }
}
