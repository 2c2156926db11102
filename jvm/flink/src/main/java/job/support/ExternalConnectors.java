package job.support;

import com.fasterxml.jackson.databind.JsonNode;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import job.Pipeline;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.connector.file.sink.FileSink;
import org.apache.flink.connector.file.src.FileSource;
import org.apache.flink.connector.kafka.sink.KafkaRecordSerializationSchema;
import org.apache.flink.connector.kafka.sink.KafkaSink;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.connector.kafka.source.enumerator.initializer.OffsetsInitializer;
import org.apache.flink.core.fs.Path;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.DataStreamSink;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.filesystem.rollingpolicies.OnCheckpointRollingPolicy;
import org.apache.flink.util.ParameterTool;
import org.apache.flink.util.function.SerializableFunction;
import org.apache.flink.util.function.SerializableSupplier;
import org.apache.kafka.clients.consumer.OffsetResetStrategy;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Files of JSON lines, or Kafka topics when {@code --kafka} names the brokers. */
public final class ExternalConnectors implements Connectors {
  private final StreamExecutionEnvironment env;
  private final ParameterTool arguments;

  public ExternalConnectors(StreamExecutionEnvironment env, ParameterTool arguments) {
    this.env = env;
    this.arguments = arguments;
  }

  @Override
  public <T extends Event> SingleOutputStreamOperator<T> read(
      String name, Class<T> type, SerializableFunction<JsonNode, T> parser, WatermarkStrategy<T> watermarks, int subtasks) {
    JsonRows<T> rows = new JsonRows<>(type, parser);
    if (!arguments.has("kafka")) {
      Path file = new Path(arguments.get("input", "data"), name + ".jsonl");
      return env.fromSource(FileSource.forRecordStreamFormat(rows, file).build(), watermarks, name).setParallelism(subtasks);
    }
    KafkaSource<T> source =
        KafkaSource.<T>builder()
            .setBootstrapServers(arguments.get("kafka"))
            .setTopics(topic(name))
            .setGroupId(group())
            .setStartingOffsets(OffsetsInitializer.committedOffsets(OffsetResetStrategy.EARLIEST))
            .setProperty("isolation.level", "read_committed")
            .setDeserializer(rows)
            .build();
    return env.fromSource(source, watermarks, name).setParallelism(arguments.getInt("source-parallelism", subtasks));
  }

  @Override
  public <T extends Event> DataStreamSink<T> write(DataStream<T> stream, Output<T> output) {
    String url = output.name() + ".url";
    if (output.delivery() == Delivery.WEBHOOK && (arguments.has(url) || arguments.has("kafka"))) {
      return stream.sinkTo(new Webhook<>(URI.create(arguments.getRequired(url)), output.id()));
    }
    return stream.sinkTo(arguments.has("kafka") ? kafkaSink(output) : fileSink(output));
  }

  @Override
  public SerializableSupplier<Long> clock() {
    return System::currentTimeMillis;
  }

  @Override
  public int parallelism(int planned) {
    return arguments.getInt("parallelism", planned);
  }

  private <T extends Event> Sink<T> fileSink(Output<T> output) {
    Path folder = new Path(arguments.get("output", "out"), output.name());
    return FileSink.<T>forRowFormat(folder, (row, file) -> file.write(bytes(row.toJson() + "\n")))
        .withRollingPolicy(OnCheckpointRollingPolicy.build())
        .build();
  }

  private <T extends Event> Sink<T> kafkaSink(Output<T> output) {
    String topic = topic(output.name());
    SerializableFunction<T, String> id = output.id();
    KafkaRecordSerializationSchema<T> messages =
        (row, context, time) ->
            new ProducerRecord<>(topic, id == null ? null : bytes(id.apply(row)), bytes(row.toJson().toString()));
    var sink = KafkaSink.<T>builder().setBootstrapServers(arguments.get("kafka")).setRecordSerializer(messages);
    if (output.delivery() != Delivery.TRANSACTIONAL) {
      return sink.setDeliveryGuarantee(DeliveryGuarantee.AT_LEAST_ONCE).build();
    }
    return sink.setDeliveryGuarantee(DeliveryGuarantee.EXACTLY_ONCE)
        .setTransactionalIdPrefix(group() + "-" + output.name())
        .setProperty("transaction.timeout.ms", Long.toString(output.transactionTimeout().toMillis()))
        .build();
  }

  private String topic(String name) {
    return arguments.get(name + ".topic", name);
  }

  private String group() {
    return arguments.get("group", Pipeline.ID);
  }

  private static byte[] bytes(String text) {
    return text.getBytes(StandardCharsets.UTF_8);
  }
}
