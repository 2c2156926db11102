package job;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import job.support.ExternalConnectors;
import job.support.Json;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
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
import org.junit.jupiter.api.io.TempDir;

/** Runs the exported fraud job from Kafka to Kafka, and kills its task manager with alerts uncommitted. */
class KafkaTest {
  private static final String BROKER = System.getProperty("broker");
  private static final int CARDS = 8;

  private final List<String> calls = new CopyOnWriteArrayList<>();

  @Test
  void aReadCommittedConsumerSeesEachAlertOnce(@TempDir Path checkpoints) throws Exception {
    try (Admin admin = Admin.create(Map.of("bootstrap.servers", BROKER))) {
      admin.createTopics(List.of(new NewTopic("payments", 2, (short) 1), new NewTopic("alerts", 2, (short) 1))).all().get();
    }
    HttpServer pager = startPager();
    Configuration config =
        Configuration.fromMap(
            Map.of(
                "rest.bind-port", "0",
                "parallelism.default", "2",
                "restart-strategy.type", "fixed-delay",
                "restart-strategy.fixed-delay.attempts", "5",
                "execution.checkpointing.dir", checkpoints.toUri().toString()));
    StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment(config);
    Map<String, String> arguments =
        Map.of("kafka", BROKER, "parallelism", "2", "source-parallelism", "2", "pager.url", "http://127.0.0.1:" + pager.getAddress().getPort());
    Pipeline.define(env, new ExternalConnectors(env, ParameterTool.fromMap(arguments)));
    // The test takes the checkpoints, so that it knows what each covers.
    env.enableCheckpointing(Duration.ofDays(10_000).toMillis());
    JobGraph job = env.getStreamGraph().getJobGraph();

    var layout = new MiniClusterConfiguration.Builder().setConfiguration(config).setNumSlotsPerTaskManager(2).build();
    try (MiniCluster cluster = new MiniCluster(layout)) {
      cluster.start();
      cluster.submitJob(job).get();
      pay(0, 1);
      await(() -> alerts("read_uncommitted").size() == CARDS);
      cluster.triggerCheckpoint(job.getJobID()).get();
      await(() -> alerts("read_committed").size() == CARDS);

      pay(2);
      await(() -> alerts("read_uncommitted").size() == 2 * CARDS && calls.size() == 2 * CARDS);
      assertEquals(CARDS, alerts("read_committed").size());
      cluster.terminateTaskManager(0).get();
      cluster.startTaskManager();
      await(() -> alerts("read_uncommitted").size() == 3 * CARDS && calls.size() == 3 * CARDS);
      cluster.triggerCheckpoint(job.getJobID()).get();
      await(() -> alerts("read_committed").size() >= 2 * CARDS);
    } finally {
      pager.stop(0);
    }

    Set<String> expected = new TreeSet<>();
    for (int card = 0; card < CARDS; card++) {
      expected.addAll(List.of("card-" + card + " 0 3", "card-" + card + " 60000 3"));
    }
    assertEquals(List.copyOf(expected), alerts("read_committed").stream().sorted().toList());
    assertEquals(2 * CARDS, Set.copyOf(calls).size(), "A repeated call has the key of the first");
  }

  /** Notes the idempotency key of each call. */
  private HttpServer startPager() throws IOException {
    HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          calls.add(exchange.getRequestHeaders().getFirst("Idempotency-Key"));
          exchange.sendResponseHeaders(204, -1);
          exchange.close();
        });
    server.start();
    return server;
  }

  /** Three payments of each card in each of some minutes. They move the watermark past the minute before. */
  private static void pay(int... minutes) {
    try (var producer = new KafkaProducer<>(Map.of("bootstrap.servers", BROKER), new StringSerializer(), new StringSerializer())) {
      for (int minute : minutes) {
        for (int payment = 0; payment < 3 * CARDS; payment++) {
          String time = Instant.ofEpochSecond(60L * minute + 10 + payment).toString();
          String row = Json.object("ts", time, "card", "card-" + payment % CARDS, "amount", 10).toString();
          producer.send(new ProducerRecord<>("payments", payment % 2, null, row));
        }
      }
    }
  }

  private static List<String> alerts(String isolation) {
    Map<String, Object> config = Map.of("bootstrap.servers", BROKER, "isolation.level", isolation);
    List<TopicPartition> partitions = List.of(new TopicPartition("alerts", 0), new TopicPartition("alerts", 1));
    List<String> alerts = new ArrayList<>();
    try (var consumer = new KafkaConsumer<>(config, new StringDeserializer(), new StringDeserializer())) {
      consumer.assign(partitions);
      consumer.seekToBeginning(partitions);
      Map<TopicPartition, Long> ends = consumer.endOffsets(partitions);
      while (partitions.stream().anyMatch(partition -> consumer.position(partition) < ends.get(partition))) {
        for (var message : consumer.poll(Duration.ofMillis(100))) {
          JsonNode alert = Json.parse(message.value());
          alerts.add(alert.get("card").asText() + " " + alert.get("windowStart") + " " + alert.get("n"));
        }
      }
    }
    return alerts;
  }

  private static void await(BooleanSupplier condition) throws InterruptedException {
    long deadline = System.nanoTime() + TimeUnit.MINUTES.toNanos(3);
    while (!condition.getAsBoolean()) {
      assertTrue(System.nanoTime() < deadline, "The job did not get there in time.");
      Thread.sleep(200);
    }
  }
}
