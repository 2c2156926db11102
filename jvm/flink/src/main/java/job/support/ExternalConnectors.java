package job.support;

import java.nio.charset.StandardCharsets;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.connector.file.sink.FileSink;
import org.apache.flink.connector.file.src.FileSource;
import org.apache.flink.core.fs.Path;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.DataStreamSink;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.filesystem.rollingpolicies.OnCheckpointRollingPolicy;
import org.apache.flink.util.ParameterTool;
import org.apache.flink.util.function.SerializableSupplier;

/** Files of JSON lines, or Kafka topics when an argument configures Kafka. */
public final class ExternalConnectors implements Connectors {
  private final StreamExecutionEnvironment env;
  private final ParameterTool arguments;
  /** Null on files. */
  private final Kafka kafka;

  public ExternalConnectors(StreamExecutionEnvironment env, ParameterTool arguments) {
    this.env = env;
    this.arguments = arguments;
    boolean onKafka = arguments.toMap().keySet().stream().anyMatch(name -> name.matches("kafka(-config|\\..*)?"));
    this.kafka = onKafka ? new Kafka(arguments) : null;
  }

  @Override
  public <T extends Event> SingleOutputStreamOperator<T> read(Input<T> input, WatermarkStrategy<T> watermarks, int subtasks) {
    if (kafka != null) {
      return env.fromSource(kafka.source(input), watermarks, input.name())
          .setParallelism(arguments.getInt("source-parallelism", subtasks));
    }
    Path file = new Path(arguments.get("input", "data"), input.name() + ".jsonl");
    return env.fromSource(FileSource.forRecordStreamFormat(new JsonRows<>(input), file).build(), watermarks, input.name())
        .setParallelism(subtasks);
  }

  @Override
  public <T extends Event> DataStreamSink<T> write(DataStream<T> stream, Output<T> output) {
    return stream.sinkTo(kafka != null ? kafka.sink(output) : fileSink(output));
  }

  /** Flink cannot tell {@code flink run -p 1} from a cluster's default of 1, so only a higher number counts. */
  @Override
  public int parallelism(int planned) {
    return arguments.getInt("parallelism", env.getParallelism() > 1 ? env.getParallelism() : planned);
  }

  @Override
  public boolean isOnKafka() {
    return kafka != null;
  }

  @Override
  public String argument(String name) {
    return arguments.get(name);
  }

  @Override
  public SerializableSupplier<Long> clock() {
    return System::currentTimeMillis;
  }

  private <T extends Event> Sink<T> fileSink(Output<T> output) {
    Path folder = new Path(arguments.get("output", "out"), output.name());
    return FileSink.<T>forRowFormat(folder, (row, file) -> file.write((row.toJson() + "\n").getBytes(StandardCharsets.UTF_8)))
        .withRollingPolicy(OnCheckpointRollingPolicy.build())
        .build();
  }
}
