package job;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import job.support.Json;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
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

/**
 * Runs the exported fraud job from Kafka to Kafka, among bad messages. Kills its task manager with
 * alerts uncommitted, then cancels it with windows open, and resumes it.
 */
class KafkaTest {
  private static final String BROKER = System.getProperty("broker");
  private static final String PAYMENTS = "shop.payments";
  private static final int CARDS = 8;
  /** Those that name a card would raise its count, if they were read. */
  private static final List<String> BAD_MESSAGES =
      Arrays.asList(
          null,
          "",
          "not JSON",
          "[1]",
          "{'card': 'card-0'}",
          "{'card': 'card-0', 'ts': 'noon'}",
          "{'card': 'card-0', 'ts': '+200000000-01-01T00:00:00Z'}",
          "{'card': 'card-0', 'ts': '1970-01-01T00:00:10Z', 'amount': 'lots'}",
          "{'card': 'card-0', 'ts': '1970-01-01T00:00:10Z', 'amount': 1e999}",
          "{'card': 'card-0', 'ts': '1970-01-01T00:00:10Z'} and more");

  private final List<String> calls = new CopyOnWriteArrayList<>();

  @Test
  void aReadCommittedConsumerSeesEachAlertOnce(@TempDir Path checkpoints) throws Exception {
    try (Admin admin = Admin.create(Map.of("bootstrap.servers", BROKER))) {
      admin.createTopics(List.of(new NewTopic(PAYMENTS, 2, (short) 1), new NewTopic("alerts", 2, (short) 1))).all().get();
    }
    HttpServer pager = startPager();
    String arguments =
        "--kafka-config client.properties --kafka.producer.linger.ms 1 --pager.url http://127.0.0.1:" + pager.getAddress().getPort();
    JobGraph job = jobOf(arguments + " --parallelism 2", checkpoints);

    Configuration config =
        Configuration.fromMap(
            Map.of("rest.address", "127.0.0.1", "rest.bind-address", "127.0.0.1", "rest.bind-port", "0", "metrics.fetcher.update-interval", "100 ms"));
    var layout = new MiniClusterConfiguration.Builder().setConfiguration(config).setNumSlotsPerTaskManager(3).build();
    try (MiniCluster cluster = new MiniCluster(layout)) {
      cluster.start();
      cluster.submitJob(job).get();
      sendBadMessages();
      pay(0, 1);
      await(() -> alerts("read_uncommitted").size() == CARDS);
      cluster.triggerCheckpoint(job.getJobID()).get();
      await(() -> alerts("read_committed").size() == CARDS);
      await(() -> skipped(cluster, job) == BAD_MESSAGES.size());

      pay(2);
      await(() -> alerts("read_uncommitted").size() == 2 * CARDS && calls.size() == 2 * CARDS);
      assertEquals(CARDS, alerts("read_committed").size());
      cluster.terminateTaskManager(0).get();
      cluster.startTaskManager();
      await(() -> alerts("read_uncommitted").size() == 3 * CARDS && calls.size() == 3 * CARDS);
      cluster.triggerCheckpoint(job.getJobID()).get();
      await(() -> alerts("read_committed").size() >= 2 * CARDS);

      cluster.cancelJob(job.getJobID()).get();
      cluster.requestJobResult(job.getJobID()).get();
      JobGraph resumed = jobOf(arguments + " --parallelism 3 --resume " + retainedIn(checkpoints), checkpoints);
      cluster.submitJob(resumed).get();
      // The offsets are past minute 2, so only the state can give its alerts.
      pay(3);
      await(() -> alerts("read_uncommitted").size() == 4 * CARDS && calls.size() == 4 * CARDS);
      cluster.triggerCheckpoint(resumed.getJobID()).get();
      await(() -> alerts("read_committed").size() >= 3 * CARDS);
    } finally {
      pager.stop(0);
    }

    Set<String> expected = new TreeSet<>();
    for (int card = 0; card < CARDS; card++) {
      expected.addAll(List.of("card-" + card + " 0 3", "card-" + card + " 60000 3", "card-" + card + " 120000 3"));
    }
    assertEquals(List.copyOf(expected), alerts("read_committed").stream().sorted().toList());
    assertEquals(3 * CARDS, Set.copyOf(calls).size(), "A repeated call has the key of the first");
  }

  private static JobGraph jobOf(String arguments, Path checkpoints) {
    StreamExecutionEnvironment env = Main.define((arguments + " --checkpoints " + checkpoints).split(" "));
    env.configure(Configuration.fromMap(Map.of("restart-strategy.type", "fixed-delay", "restart-strategy.fixed-delay.attempts", "5")));
    // The test takes the checkpoints, so that it knows what each covers.
    env.enableCheckpointing(Duration.ofDays(10_000).toMillis());
    return env.getStreamGraph().getJobGraph();
  }

  private static Path retainedIn(Path checkpoints) throws IOException {
    try (var files = Files.walk(checkpoints)) {
      return files.filter(file -> file.endsWith("_metadata")).findFirst().orElseThrow().getParent();
    }
  }

  /** The source's metric, as Flink's REST API has it; -1 until it does. */
  private static int skipped(MiniCluster cluster, JobGraph job) {
    String source = job.getVerticesSortedTopologicallyFromSources().get(0).getID().toString();
    String path = "/jobs/" + job.getJobID() + "/vertices/" + source + "/subtasks/metrics?get=Source__payments.deserializer.skippedMessages";
    try (var answer = cluster.getRestAddress().join().resolve(path).toURL().openStream()) {
      return Json.parse(new String(answer.readAllBytes())).path(0).path("sum").asInt(-1);
    } catch (IOException error) {
      throw new UncheckedIOException(error);
    }
  }

  private static void sendBadMessages() {
    try (var producer = new KafkaProducer<>(Map.of("bootstrap.servers", BROKER), new StringSerializer(), new StringSerializer())) {
      BAD_MESSAGES.forEach(text -> producer.send(new ProducerRecord<>(PAYMENTS, 0, null, text == null ? null : text.replace('\'', '"'))));
    }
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
          producer.send(new ProducerRecord<>(PAYMENTS, payment % 2, "key", row));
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
