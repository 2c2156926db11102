package job.replay;

import job.support.Connectors;
import job.support.Event;
import job.support.Json;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.DataStreamSink;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.function.SerializableSupplier;

/** Reads the plan's logs, and notes each write with its time. */
record SimulatedConnectors(StreamExecutionEnvironment env, Plan plan) implements Connectors {
  @Override
  public <T extends Event> SingleOutputStreamOperator<T> read(Input<T> input, WatermarkStrategy<T> watermarks, int subtasks) {
    String name = input.name();
    int partitions = plan.logs().stream().filter(log -> log.name().equals(name)).findFirst().orElseThrow().partitions();
    // This leaves out alignment, which Flink's coordinator times by the system clock.
    WatermarkStrategy<T> unaligned = WatermarkStrategy.<T>forGenerator(watermarks).withTimestampAssigner(watermarks);
    return env.fromSource(new LogSource<>(name, partitions, input.parser()), unaligned, name, TypeInformation.of(input.type()))
        .setParallelism(subtasks);
  }

  @Override
  public <T extends Event> DataStreamSink<T> write(DataStream<T> stream, Output<T> output) {
    return stream.sinkTo(noting(output.name()));
  }

  @Override
  public SerializableSupplier<Long> clock() {
    return () -> Simulation.now;
  }

  @Override
  public boolean isOnKafka() {
    return false;
  }

  @Override
  public String argument(String name) {
    return null;
  }

  @Override
  public int parallelism(int planned) {
    return Math.min(planned, 4);
  }

  private static <T extends Event> Sink<T> noting(String sink) {
    return init ->
        new SinkWriter<>() {
          @Override
          public void write(T row, Context context) {
            Simulation.WRITES.add(Json.object("sink", sink, "at", Simulation.now, "record", row));
          }

          @Override
          public void flush(boolean endOfInput) {}

          @Override
          public void close() {}
        };
  }
}
