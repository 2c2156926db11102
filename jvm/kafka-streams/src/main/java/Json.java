import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;

final class Json {
  private static final ObjectMapper MAPPER = new ObjectMapper();

  static final Serde<ObjectNode> SERDE =
      Serdes.serdeFrom(
          (topic, value) -> value == null ? null : value.toString().getBytes(StandardCharsets.UTF_8),
          (topic, bytes) -> bytes == null ? null : parse(new String(bytes, StandardCharsets.UTF_8)));

  static ObjectNode object() {
    return MAPPER.createObjectNode();
  }

  static ObjectNode parse(String text) {
    try {
      return (ObjectNode) MAPPER.readTree(text);
    } catch (IOException error) {
      throw new UncheckedIOException(error);
    }
  }

  static String text(JsonNode node, String field) {
    return node.path(field).asText(null);
  }
}
