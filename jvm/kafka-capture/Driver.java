import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpServer;
import java.io.ByteArrayOutputStream;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.*;
import java.util.concurrent.Future;
import org.apache.avro.Schema;
import org.apache.avro.generic.*;
import org.apache.avro.io.*;
import org.apache.kafka.clients.admin.*;
import org.apache.kafka.clients.consumer.*;
import org.apache.kafka.clients.producer.*;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.acl.*;
import org.apache.kafka.common.resource.*;
import org.apache.kafka.common.serialization.*;

/** Lends Kafka's own clients and Avro's own encoder to the tests, over HTTP on loopback. Bytes travel as Base64. */
public class Driver {
  static final ObjectMapper JSON = new ObjectMapper();
  /** By their settings, so that a transaction can span several calls. */
  static final Map<String, Producer<byte[], byte[]>> producers = new HashMap<>();
  static String broker;
  static Admin admin;

  public static void main(String[] args) throws Exception {
    broker = args[0];
    admin = Admin.create(Map.of("bootstrap.servers", broker));
    admin.describeCluster().nodes().get();
    var server = HttpServer.create(new InetSocketAddress("127.0.0.1", Integer.parseInt(args[1])), 0);
    server.createContext("/", exchange -> {
      byte[] body;
      int status = 200;
      try {
        body = JSON.writeValueAsBytes(answer(exchange.getRequestURI().getPath(), JSON.readTree(exchange.getRequestBody())));
      } catch (Throwable error) {
        body = error.toString().getBytes();
        status = 500;
      }
      exchange.sendResponseHeaders(status, body.length);
      exchange.getResponseBody().write(body);
      exchange.close();
    });
    server.start();
  }

  static Object answer(String path, JsonNode request) throws Exception {
    String topic = request.path("topic").asText();
    return switch (path) {
      case "/create" -> create(topic, request);
      case "/send" -> send(topic, request);
      case "/consume" -> consume(topic, request);
      case "/avro" -> avro(request);
      case "/trim" -> admin.deleteRecords(Map.of(
          new TopicPartition(topic, 0), RecordsToDelete.beforeOffset(request.get("before").asLong()))).all().get();
      case "/allow" -> admin.createAcls(List.of(new AclBinding(
          new ResourcePattern(ResourceType.TOPIC, topic, PatternType.LITERAL),
          new AccessControlEntry("User:" + request.get("user").asText(), "*",
              AclOperation.fromString(request.get("operation").asText()), AclPermissionType.ALLOW)))).all().get();
      case "/state" -> Map.of(
          "groups", admin.listGroups().all().get().stream().map(GroupListing::groupId).toList(),
          "topics", admin.listTopics(new ListTopicsOptions().listInternal(true)).names().get());
      default -> throw new IllegalArgumentException(path);
    };
  }

  static Map<String, String> settings(JsonNode request) {
    var settings = new HashMap<String, String>();
    request.path("settings").properties().forEach(each -> settings.put(each.getKey(), each.getValue().asText()));
    return settings;
  }

  static Map<String, Object> clientSettings(JsonNode request) {
    var settings = new HashMap<String, Object>(settings(request));
    settings.put("bootstrap.servers", broker);
    return settings;
  }

  static Object create(String topic, JsonNode request) throws Exception {
    int count = request.get("partitions").asInt();
    admin.createTopics(List.of(new NewTopic(topic, Optional.of(count), Optional.empty()).configs(settings(request)))).all().get();
    // This waits until each partition has its leader.
    try (var consumer = consumer(request)) {
      while (consumer.partitionsFor(topic).isEmpty()) Thread.sleep(20);
      return consumer.endOffsets(partitions(consumer, topic)).size();
    }
  }

  static Object send(String topic, JsonNode request) throws Exception {
    var producer = producers.computeIfAbsent(request.path("settings").toString(), name -> {
      var made = new KafkaProducer<>(clientSettings(request), new ByteArraySerializer(), new ByteArraySerializer());
      if (name.contains("transactional.id")) made.initTransactions();
      return made;
    });
    if (request.path("begin").asBoolean()) producer.beginTransaction();
    var sent = new ArrayList<Future<RecordMetadata>>();
    for (JsonNode each : request.path("messages")) {
      Long time = each.has("ts") ? each.get("ts").asLong() : null;
      var record = new ProducerRecord<>(topic, each.path("partition").asInt(), time, bytes(each.path("key")), bytes(each.path("value")));
      for (JsonNode header : each.path("headers")) record.headers().add(header.get(0).asText(), bytes(header.get(1)));
      sent.add(producer.send(record));
    }
    producer.flush();
    for (var each : sent) each.get();
    if (request.path("end").asText().equals("commit")) producer.commitTransaction();
    if (request.path("end").asText().equals("abort")) producer.abortTransaction();
    return sent.size();
  }

  static byte[] bytes(JsonNode node) {
    return node.isTextual() ? Base64.getDecoder().decode(node.asText()) : null;
  }

  static Consumer<String, String> consumer(JsonNode request) {
    var settings = clientSettings(request);
    settings.put("allow.auto.create.topics", false);
    settings.put("fetch.max.wait.ms", 10);
    return new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer());
  }

  static List<TopicPartition> partitions(Consumer<?, ?> consumer, String topic) {
    return consumer.partitionsFor(topic).stream().map(each -> new TopicPartition(topic, each.partition())).toList();
  }

  /** All that Kafka's own consumer reads, in the words of a dump. */
  static Object consume(String topic, JsonNode request) {
    var read = new ArrayList<Map<String, Object>>();
    try (var consumer = consumer(request)) {
      var partitions = partitions(consumer, topic);
      consumer.assign(partitions);
      consumer.seekToBeginning(partitions);
      var ends = consumer.endOffsets(partitions);
      while (partitions.stream().anyMatch(each -> consumer.position(each) < ends.get(each))) {
        for (var record : consumer.poll(Duration.ofMillis(50))) {
          var line = new HashMap<String, Object>(Map.of(
              "topic", topic, "partition", record.partition(), "offset", record.offset(), "ts", record.timestamp(),
              "tstype", record.timestampType().id == 0 ? "create" : "logappend"));
          line.put("key", record.key());
          line.put("payload", record.value());
          read.add(line);
        }
      }
    }
    return read;
  }

  /** From Avro's JSON encoding to its binary one, by the last of the schemas. */
  static byte[] avro(JsonNode request) throws Exception {
    var parser = new Schema.Parser();
    Schema schema = null;
    for (JsonNode each : request.get("schemas")) schema = parser.parse(each.toString());
    var datum = new GenericDatumReader<>(schema).read(null, DecoderFactory.get().jsonDecoder(schema, request.get("json").asText()));
    var out = new ByteArrayOutputStream();
    new GenericDatumWriter<>(schema).write(datum, EncoderFactory.get().directBinaryEncoder(out, null));
    return out.toByteArray();
  }
}
