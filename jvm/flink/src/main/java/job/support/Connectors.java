package job.support;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.DataStreamSink;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.util.function.SerializableFunction;
import org.apache.flink.util.function.SerializableSupplier;

/** All that ties the pipeline to the world outside, so that a test can take its place. */
public interface Connectors {
  enum Delivery {
    APPEND, IDEMPOTENT, TRANSACTIONAL, WEBHOOK
  }

  /**
   * How a sink delivers.
   *
   * @param id the key of a Kafka message, or a webhook's idempotency key; null for none
   * @param transactionTimeout null unless it is transactional
   */
  record Output<T>(String name, Delivery delivery, SerializableFunction<T, String> id, Duration transactionTimeout) {}

  /** @param subtasks the source's parallelism in the pipeline */
  <T extends Event> SingleOutputStreamOperator<T> read(
      String name, Class<T> type, SerializableFunction<JsonNode, T> parser, WatermarkStrategy<T> watermarks, int subtasks);

  <T extends Event> DataStreamSink<T> write(DataStream<T> stream, Output<T> output);

  /** The wall clock, in epoch milliseconds. */
  SerializableSupplier<Long> clock();

  /** The number of subtasks for keyed operators, given the pipeline's own. */
  int parallelism(int planned);
}
