package job.support;

import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import job.support.Connectors.Output;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.DataStreamSink;
import org.apache.flink.util.function.SerializableFunction;

/** Posts each row as JSON. A refusal fails the job, which then replays: a call is made at least once. */
public final class Webhook<T extends Event> implements Sink<T> {
  private static final Duration TIMEOUT = Duration.ofSeconds(30);

  private final URI url;
  private final SerializableFunction<T, String> idempotencyKey;

  private Webhook(URI url, SerializableFunction<T, String> idempotencyKey) {
    this.url = url;
    this.idempotencyKey = idempotencyKey;
  }

  /** Without a URL, a job on files writes its calls to a file. */
  public static <T extends Event> DataStreamSink<T> write(Connectors io, DataStream<T> stream, Output<T> output) {
    String url = io.argument(output.name() + ".url");
    if (url == null && io.isOnKafka()) {
      throw new IllegalArgumentException("Name the webhook with --" + output.name() + ".url.");
    }
    return url == null ? io.write(stream, output) : stream.sinkTo(new Webhook<>(URI.create(url), output.id()));
  }

  @Override
  public SinkWriter<T> createWriter(WriterInitContext init) {
    HttpClient client = HttpClient.newBuilder().connectTimeout(TIMEOUT).build();
    return new SinkWriter<>() {
      @Override
      public void write(T row, Context context) throws IOException, InterruptedException {
        HttpRequest.Builder request =
            HttpRequest.newBuilder(url)
                .timeout(TIMEOUT)
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString(row.toJson().toString()));
        if (idempotencyKey != null) {
          request.header("Idempotency-Key", URLEncoder.encode(idempotencyKey.apply(row), StandardCharsets.UTF_8));
        }
        int status = client.send(request.build(), HttpResponse.BodyHandlers.discarding()).statusCode();
        if (status / 100 != 2) {
          throw new IOException("The webhook answered " + status + ".");
        }
      }

      @Override
      public void flush(boolean endOfInput) {}

      @Override
      public void close() {}
    };
  }
}
