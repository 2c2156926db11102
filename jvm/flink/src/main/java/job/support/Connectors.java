package job.support;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.DataStreamSink;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.util.function.SerializableFunction;
import org.apache.flink.util.function.SerializableSupplier;

/** All that ties the pipeline to the world outside, so that a test can take its place. */
public interface Connectors {
  /** @param topics those to read unless an argument names others */
  record Input<T>(String name, List<String> topics, Class<T> type, SerializableFunction<JsonNode, T> parser)
      implements Serializable {}

  /**
   * @param id what tells a repeat, such as the key of a Kafka message; null for none
   * @param transactionTimeout null unless it is exactly once
   */
  record Output<T>(String name, SerializableFunction<T, String> id, Duration transactionTimeout) {
    public static <T> Output<T> exactlyOnce(String name, Duration transactionTimeout) {
      return new Output<>(name, null, transactionTimeout);
    }

    public static <T> Output<T> atLeastOnce(String name, SerializableFunction<T, String> id) {
      return new Output<>(name, id, null);
    }
  }

  <T extends Event> SingleOutputStreamOperator<T> read(Input<T> input, WatermarkStrategy<T> watermarks, int subtasks);

  <T extends Event> DataStreamSink<T> write(DataStream<T> stream, Output<T> output);

  /** The job's parallelism, given the pipeline's own. */
  int parallelism(int planned);

  boolean isOnKafka();

  /** Null if the job was not given it. */
  String argument(String name);

  /** The wall clock, in epoch milliseconds. */
  SerializableSupplier<Long> clock();
}
