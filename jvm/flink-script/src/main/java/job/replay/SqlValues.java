package job.replay;

import com.fasterxml.jackson.core.io.NumberOutput;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.table.data.ArrayData;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.GenericArrayData;
import org.apache.flink.table.data.GenericMapData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.MapData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.types.logical.DecimalType;
import org.apache.flink.table.types.logical.IntType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;

/**
 * Between Flink's values and Tidemark's, in which a timestamp is epoch milliseconds, and a number
 * that a double cannot hold is text.
 */
final class SqlValues {
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;
  private static final double LARGEST_WHOLE = (1L << 53) - 1;

  private SqlValues() {}

  static Object fromJson(JsonNode value, LogicalType type) {
    if (value.isNull() || value.isMissingNode()) {
      return null;
    }
    String text = value.asText();
    List<LogicalType> parts = type.getChildren();
    return switch (type.getTypeRoot()) {
      case BOOLEAN -> value.asBoolean();
      case TINYINT -> Byte.valueOf(text);
      case SMALLINT -> Short.valueOf(text);
      case INTEGER -> Integer.valueOf(text);
      case BIGINT -> Long.valueOf(text);
      case FLOAT -> Float.valueOf(text);
      case DOUBLE -> Double.valueOf(text);
      case DECIMAL ->
          DecimalData.fromBigDecimal(
              new BigDecimal(text),
              ((DecimalType) type).getPrecision(),
              ((DecimalType) type).getScale());
      case DATE -> (int) LocalDate.parse(text).toEpochDay();
      case TIME_WITHOUT_TIME_ZONE -> (int) (LocalTime.parse(text).toNanoOfDay() / 1_000_000);
      case TIMESTAMP_WITHOUT_TIME_ZONE, TIMESTAMP_WITH_LOCAL_TIME_ZONE ->
          TimestampData.fromEpochMillis(value.asLong());
      case ARRAY -> {
        List<Object> items = new ArrayList<>();
        value.forEach(item -> items.add(fromJson(item, parts.get(0))));
        yield new GenericArrayData(items.toArray());
      }
      case MAP, MULTISET -> {
        Map<Object, Object> map = new LinkedHashMap<>();
        value
            .properties()
            .forEach(
                entry ->
                    map.put(
                        fromJson(NODES.textNode(entry.getKey()), parts.get(0)),
                        fromJson(entry.getValue(), valueTypeOf(type))));
        yield new GenericMapData(map);
      }
      case ROW ->
          GenericRowData.of(
              ((RowType) type)
                  .getFields().stream()
                      .map(field -> fromJson(value.path(field.getName()), field.getType()))
                      .toArray());
      default -> StringData.fromString(text);
    };
  }

  static JsonNode toJson(Object value, LogicalType type) {
    if (value == null) {
      return NODES.nullNode();
    }
    return switch (type.getTypeRoot()) {
      case BOOLEAN -> NODES.booleanNode((Boolean) value);
      case TINYINT, SMALLINT, INTEGER, BIGINT, DECIMAL, INTERVAL_DAY_TIME, INTERVAL_YEAR_MONTH ->
          exact(new BigDecimal(value.toString()));
      case FLOAT, DOUBLE -> inexact((Number) value);
      case DATE -> NODES.textNode(LocalDate.ofEpochDay((Integer) value).toString());
      case TIME_WITHOUT_TIME_ZONE ->
          NODES.textNode(
              DateTimeFormatter.ISO_LOCAL_TIME.format(
                  LocalTime.MIDNIGHT.plusNanos((Integer) value * 1_000_000L)));
      case TIMESTAMP_WITHOUT_TIME_ZONE, TIMESTAMP_WITH_LOCAL_TIME_ZONE ->
          NODES.numberNode(((TimestampData) value).getMillisecond());
      case ARRAY -> items((ArrayData) value, type.getChildren().get(0));
      case MAP, MULTISET -> {
        ArrayNode keys = items(((MapData) value).keyArray(), type.getChildren().get(0));
        ArrayNode values = items(((MapData) value).valueArray(), valueTypeOf(type));
        ObjectNode map = NODES.objectNode();
        for (int entry = 0; entry < keys.size(); entry++) {
          map.set(
              keys.get(entry).isTextual() ? keys.get(entry).asText() : keys.get(entry).toString(),
              values.get(entry));
        }
        yield map;
      }
      case ROW -> {
        ObjectNode row = NODES.objectNode();
        for (RowType.RowField field : ((RowType) type).getFields()) {
          Object part =
              RowData.createFieldGetter(field.getType().copy(true), row.size())
                  .getFieldOrNull((RowData) value);
          row.set(field.getName(), toJson(part, field.getType()));
        }
        yield row;
      }
      default -> NODES.textNode(value.toString());
    };
  }

  private static LogicalType valueTypeOf(LogicalType map) {
    return map.getChildren().size() > 1 ? map.getChildren().get(1) : new IntType();
  }

  private static ArrayNode items(ArrayData array, LogicalType type) {
    ArrayNode items = NODES.arrayNode();
    for (int item = 0; item < array.size(); item++) {
      items.add(
          toJson(
              ArrayData.createElementGetter(type.copy(true)).getElementOrNull(array, item), type));
    }
    return items;
  }

  private static JsonNode exact(BigDecimal number) {
    double near = number.doubleValue();
    BigDecimal plain = number.stripTrailingZeros();
    boolean holds = Math.abs(near) <= LARGEST_WHOLE && shortest(near).compareTo(plain) == 0;
    return holds
        ? NODES.numberNode(new BigDecimal(plain.toPlainString()))
        : NODES.textNode(plain.toPlainString());
  }

  private static JsonNode inexact(Number number) {
    return Double.isFinite(number.doubleValue())
        ? NODES.numberNode(new BigDecimal(shortest(number).toPlainString()))
        : NODES.textNode(number.toString());
  }

  /** Before Java 19, a number may print with more digits than it needs. */
  private static BigDecimal shortest(Number number) {
    String digits =
        number instanceof Float single
            ? NumberOutput.toString(single, true)
            : NumberOutput.toString(number.doubleValue(), true);
    return new BigDecimal(digits).stripTrailingZeros();
  }
}
