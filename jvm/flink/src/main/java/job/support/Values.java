package job.support;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Conversions between a field's Java type and the loose values of JSON. */
public final class Values {
  private static final Pattern DECIMAL = Pattern.compile("[+-]?(\\d+(\\.\\d*)?|\\.\\d+)([eE][+-]?\\d+)?");
  private static final Pattern LONG = Pattern.compile("[+-]?0*([1-9]\\d{8,307})(?:\\.(\\d{0,20})\\d*)?");
  private static final int LONG_DECIMALS = 20;

  private Values() {}

  /** Null, a Double, a String, a Boolean, or a JSON object or array. */
  static Object plain(Object value) {
    if (value instanceof Number number) {
      return number.doubleValue();
    }
    if (value instanceof Json json) {
      return plain(Json.parse(json.text()));
    }
    if (value instanceof Row row) {
      return row.toJson();
    }
    if (!(value instanceof JsonNode node) || node.isContainerNode()) {
      return value;
    }
    if (node.isNumber()) {
      // An id too long for a double keeps its digits.
      return node.isIntegralNumber() && !isWhole(node.doubleValue()) ? node.asText() : (Object) node.doubleValue();
    }
    return node.isBoolean() ? (Object) node.booleanValue() : node.textValue();
  }

  static boolean isWhole(double number) {
    return number == Math.rint(number) && Math.abs(number) < 0x1p53;
  }

  /** Null unless it is a number, in quotes or not. */
  static Double numeric(Object value) {
    Object plain = plain(value);
    if (plain instanceof String text) {
      return DECIMAL.matcher(text).matches() ? Double.valueOf(text) : null;
    }
    return plain instanceof Double number ? number : null;
  }

  /** Whether it is a long number: digits that a double would change, such as an id, kept as text. */
  static boolean isLong(Object value) {
    if (!(plain(value) instanceof String text) || text.length() < 16) {
      return false;
    }
    Matcher parts = LONG.matcher(text);
    if (!parts.matches()) {
      return false;
    }
    BigDecimal digits = new BigDecimal(parts.group(1) + "." + (parts.group(2) == null ? "" : parts.group(2)));
    return !isWhole(Double.parseDouble(parts.group(1)))
        || BigDecimal.valueOf(digits.doubleValue()).compareTo(digits) != 0;
  }

  /** A number to its last digit. Null for any other value. */
  static BigDecimal exact(Object value) {
    if (isLong(value)) {
      return new BigDecimal(asString(value));
    }
    Double number = numeric(value);
    return number == null || !Double.isFinite(number) ? null : BigDecimal.valueOf(number);
  }

  /** A long number's digits, or else a Double. Null if no double is near it. */
  static Object ofExact(BigDecimal number) {
    String digits = number.setScale(LONG_DECIMALS, RoundingMode.HALF_UP).stripTrailingZeros().toPlainString();
    double near = number.doubleValue();
    return isLong(digits) ? digits : Double.isFinite(near) ? (Object) (near + 0.0) : null;
  }

  public static Double asDouble(Object value) {
    Double number = numeric(value);
    if (number == null ? plain(value) != null : number.isInfinite()) {
      throw new IllegalArgumentException("Expected a number, but got " + Json.tree(value));
    }
    return number;
  }

  public static Long asLong(Object value) {
    Double number = asDouble(value);
    if (number != null && !isWhole(number)) {
      throw new IllegalArgumentException("Expected a whole number, but got " + number);
    }
    return number == null ? null : number.longValue();
  }

  public static Boolean asBoolean(Object value) {
    if (plain(value) != null && !(plain(value) instanceof Boolean)) {
      throw new IllegalArgumentException("Expected true or false, but got " + Json.tree(value));
    }
    return (Boolean) plain(value);
  }

  /** An object may come as its JSON text, as a message's key does. */
  public static ObjectNode asObject(JsonNode value) {
    Object plain = plain(value) instanceof String text && text.startsWith("{") ? Json.parse(text) : plain(value);
    if (plain != null && !(plain instanceof ObjectNode)) {
      throw new IllegalArgumentException("Expected an object, but got " + value);
    }
    return (ObjectNode) plain;
  }

  public static String asString(Object value) {
    Object plain = plain(value);
    if (plain instanceof Double number) {
      return isWhole(number)
          ? Long.toString(number.longValue())
          : BigDecimal.valueOf(number).stripTrailingZeros().toPlainString();
    }
    return plain == null ? null : plain.toString();
  }

  public static Json asJson(Object value) {
    return plain(value) == null ? null : new Json(Json.tree(value).toString());
  }

  /** A field of exactly that name, else a dotted path; null if there is neither. */
  public static JsonNode at(Object value, String path) {
    JsonNode tree = Json.tree(value);
    for (int dot = path.indexOf('.'); dot >= 0 && !tree.has(path); dot = path.indexOf('.', dot + 1)) {
      JsonNode inner = at(tree.get(path.substring(0, dot)), path.substring(dot + 1));
      if (inner != null) {
        return inner;
      }
    }
    return tree.get(path);
  }

  /** A total order: numbers by size, to their last digit, then all else by its text. */
  static int compare(Object a, Object b) {
    Double x = numeric(a);
    Double y = numeric(b);
    if (x == null && y == null) {
      return asString(a).compareTo(asString(b));
    }
    if (x != null && x.equals(y) && (isLong(a) || isLong(b))) {
      return exact(a).compareTo(exact(b));
    }
    return x == null ? 1 : y == null ? -1 : (int) Math.signum(x - y);
  }

  /** Flink takes no null key, so a key is text: the values joined by a bar, with null as \N. */
  public static String key(Object... values) {
    List<String> parts = new ArrayList<>();
    for (Object value : values) {
      String text = asString(value);
      parts.add(text == null ? "\\N" : text.replace("\\", "\\\\").replace("|", "\\|"));
    }
    return String.join("|", parts);
  }
}
