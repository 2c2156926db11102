package job.support;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;

/** The value of a field that has no one type, as JSON text. */
public record Json(String text) {
  private static final ObjectMapper MAPPER = new ObjectMapper().enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

  public static JsonNode parse(String text) {
    try {
      return MAPPER.readTree(text);
    } catch (IOException error) {
      throw new UncheckedIOException(error);
    }
  }

  /** An object from names and values in turn. */
  public static ObjectNode object(Object... fields) {
    ObjectNode object = MAPPER.createObjectNode();
    for (int i = 0; i < fields.length; i += 2) {
      object.set((String) fields[i], tree(fields[i + 1]));
    }
    return object;
  }

  public static JsonNode tree(Object value) {
    Object plain = Values.plain(value);
    JsonNodeFactory nodes = JsonNodeFactory.instance;
    if (plain instanceof Double number) {
      return Values.isWhole(number) ? nodes.numberNode(number.longValue()) : nodes.numberNode(number);
    }
    if (plain instanceof String text) {
      return nodes.textNode(text);
    }
    if (plain instanceof Boolean truth) {
      return nodes.booleanNode(truth);
    }
    return plain == null ? nodes.nullNode() : (JsonNode) plain;
  }

  /** Text that is equal exactly when the values are, whatever the order of their fields. */
  public static String identity(Object value) {
    JsonNode tree = tree(value);
    List<String> parts = new ArrayList<>();
    if (tree.isArray()) {
      tree.forEach(item -> parts.add(identity(item)));
      return parts.toString();
    }
    if (tree.isObject()) {
      tree.fieldNames().forEachRemaining(name -> parts.add(tree(name) + ":" + identity(tree.get(name))));
      return "{" + String.join(",", new TreeSet<>(parts)) + "}";
    }
    return tree.toString();
  }
}
