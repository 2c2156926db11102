package job.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.Objects;
import job.support.Connectors.Input;
import org.apache.flink.api.common.serialization.DeserializationSchema.InitializationContext;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.file.src.reader.SimpleStreamFormat;
import org.apache.flink.connector.kafka.source.reader.deserializer.KafkaRecordDeserializationSchema;
import org.apache.flink.core.fs.FSDataInputStream;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.SimpleCounter;
import org.apache.flink.util.Collector;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.slf4j.LoggerFactory;

/** Reads a JSON object from each line of a file, or from each Kafka message. What cannot be read is skipped. */
final class JsonRows<T> extends SimpleStreamFormat<T> implements KafkaRecordDeserializationSchema<T> {
  private static final long LOG_EVERY_MILLIS = 60_000;
  /** A schema registry puts a zero and a schema's id before the value. */
  private static final int FRAMING_BYTES = 5;

  private final Input<T> input;
  private transient Counter skipped;
  private transient long loggedAt;

  JsonRows(Input<T> input) {
    this.input = input;
  }

  @Override
  public Reader<T> createReader(Configuration config, FSDataInputStream stream) {
    skipped = new SimpleCounter();
    BufferedReader lines = new BufferedReader(new InputStreamReader(stream, UTF_8));
    return new Reader<>() {
      private long number;

      @Override
      public T read() throws IOException {
        for (String line = lines.readLine(); line != null; line = lines.readLine()) {
          number++;
          try {
            if (!line.isBlank()) {
              return input.parser().apply(objectIn(line));
            }
          } catch (RuntimeException error) {
            skip("line " + number, error);
          }
        }
        return null;
      }

      @Override
      public void close() throws IOException {
        lines.close();
      }
    };
  }

  @Override
  public void open(InitializationContext context) {
    skipped = context.getMetricGroup().counter("skippedMessages");
  }

  @Override
  public void deserialize(ConsumerRecord<byte[], byte[]> message, Collector<T> out) {
    T row;
    try {
      row = input.parser().apply(rowOf(message));
    } catch (RuntimeException error) {
      skip("offset " + message.offset() + " of " + message.topic() + "-" + message.partition(), error);
      return;
    }
    // Outside the try, since it runs the chained operators, whose failures must fail the job.
    out.collect(row);
  }

  @Override
  public TypeInformation<T> getProducedType() {
    return TypeInformation.of(input.type());
  }

  /** The envelope goes under {@code kafka}, as in a dump. */
  private static ObjectNode rowOf(ConsumerRecord<byte[], byte[]> message) {
    byte[] value = Objects.requireNonNull(message.value(), "It is a tombstone.");
    int start = value.length > FRAMING_BYTES && value[0] == 0 ? FRAMING_BYTES : 0;
    ObjectNode row = objectIn(new String(value, start, value.length - start, UTF_8));
    row.putIfAbsent(
        "kafka",
        Json.object(
            "timestamp", message.timestamp() < 0 ? null : message.timestamp(),
            "partition", message.partition(),
            "offset", message.offset(),
            "key", message.key() == null ? null : new String(message.key(), UTF_8),
            "topic", message.topic(),
            "arrived", System.currentTimeMillis()));
    return row;
  }

  private static ObjectNode objectIn(String text) {
    return Objects.requireNonNull(Values.asObject(Json.parse(text)), "It holds no JSON object.");
  }

  private void skip(String place, RuntimeException error) {
    skipped.inc();
    if (System.currentTimeMillis() - loggedAt >= LOG_EVERY_MILLIS) {
      loggedAt = System.currentTimeMillis();
      // The cause may quote the message, which could be long or hold line ends.
      String cause = String.format("%.200s", error.getMessage()).replaceAll("\\p{Cntrl}", " ");
      LoggerFactory.getLogger(JsonRows.class).warn("{} skipped {} ({} so far): {}", input.name(), place, skipped.getCount(), cause);
    }
  }
}
