package job;

import static org.junit.jupiter.api.Assertions.assertFalse;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import job.support.ExternalConnectors;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.ParameterTool;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;

/** Runs a job whose branches each read one topic of one partition, and notes what their sinks get. */
class SubtasksTest {
  private static final String BROKER = System.getProperty("broker");
  private static final List<String> BRANCHES = List.of(System.getProperty("branches").split(","));
  /** How many messages to wait for. */
  private static final int EXPECTED = Integer.getInteger("expected");
  /** Time for any message that should not come: 25 watermark intervals. */
  private static final Duration GRACE = Duration.ofSeconds(5);

  @Test
  void notesWhatTheSinksGet() throws Exception {
    Map<String, String> arguments = new HashMap<>(Map.of("kafka", BROKER));
    List<String> sinks = new ArrayList<>();
    for (String branch : BRANCHES) {
      arguments.put(branch + "-in.topic", "rows");
      sinks.addAll(List.of(branch + "-read", branch + "-out"));
    }
    try (Admin admin = Admin.create(Map.of("bootstrap.servers", BROKER))) {
      List<NewTopic> topics = new ArrayList<>(List.of(new NewTopic("rows", 1, (short) 1)));
      sinks.forEach(sink -> topics.add(new NewTopic(sink, 1, (short) 1)));
      admin.createTopics(topics).all().get();
    }
    try (var producer = new KafkaProducer<>(Map.of("bootstrap.servers", BROKER), new StringSerializer(), new StringSerializer())) {
      for (String row : Files.readAllLines(Path.of("data", BRANCHES.get(0) + "-in.jsonl"))) {
        producer.send(new ProducerRecord<>("rows", row));
      }
    }

    var env = StreamExecutionEnvironment.getExecutionEnvironment(Configuration.fromMap(Map.of("rest.bind-port", "0")));
    Pipeline.define(env, new ExternalConnectors(env, ParameterTool.fromMap(arguments)));
    JobClient job = env.executeAsync();
    List<String> messages = new ArrayList<>();
    Map<String, Object> config = Map.of("bootstrap.servers", BROKER, "auto.offset.reset", "earliest");
    try (var consumer = new KafkaConsumer<>(config, new StringDeserializer(), new StringDeserializer())) {
      consumer.assign(sinks.stream().map(sink -> new TopicPartition(sink, 0)).toList());
      long deadline = System.nanoTime() + TimeUnit.MINUTES.toNanos(3);
      while (System.nanoTime() < deadline) {
        consumer.poll(Duration.ofMillis(100)).forEach(message -> messages.add(message.topic() + "\t" + message.value()));
        if (messages.size() >= EXPECTED) {
          deadline = Math.min(deadline, System.nanoTime() + GRACE.toNanos());
        }
      }
    }
    assertFalse(job.getJobStatus().get().isTerminalState(), "The job has ended");
    job.cancel().get();
    Files.write(Path.of("target/messages.tsv"), messages);
  }
}
