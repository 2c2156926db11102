import java.lang.reflect.Proxy;
import java.math.BigDecimal;
import java.nio.file.*;
import java.time.*;
import java.util.*;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Calc;
import org.apache.calcite.rex.RexNode;
import org.apache.flink.api.common.functions.*;
import org.apache.flink.api.common.functions.util.*;
import org.apache.flink.formats.common.TimestampFormat;
import org.apache.flink.formats.json.JsonRowDataDeserializationSchema;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.core.json.JsonWriteFeature;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.*;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.*;
import org.apache.flink.table.api.*;
import org.apache.flink.table.api.internal.TableEnvironmentImpl;
import org.apache.flink.table.data.*;
import org.apache.flink.table.planner.calcite.FlinkTypeFactory;
import org.apache.flink.table.planner.codegen.CalcCodeGenerator$;
import org.apache.flink.table.planner.delegation.PlannerBase;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.types.logical.*;
import scala.Option;
import scala.collection.JavaConverters;

/**
 * Asks Flink what expressions give on the rows of a table. Each is planned as a query, and the code that Flink
 * generates for it is called on one row at a time, so that a row that fails the job does not hide the others.
 * Usage: Expressions TABLE.json IN.jsonl OUT.jsonl, where a line of IN is {"sql": ..., "zone": ...}.
 */
public class Expressions {
  static final ObjectMapper JSON = new ObjectMapper().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);
  static final JsonNodeFactory NODES = JsonNodeFactory.instance;
  static final ClassLoader LOADER = Expressions.class.getClassLoader();

  /** A number if a double holds it as written, and otherwise text. */
  static JsonNode exact(BigDecimal number) {
    double near = number.doubleValue();
    boolean holds = new BigDecimal(Double.toString(near)).compareTo(number) == 0 && Math.abs(near) < 0x1p53;
    return holds ? NODES.numberNode(near) : NODES.textNode(number.stripTrailingZeros().toPlainString());
  }

  static JsonNode json(Object value, LogicalType type) {
    if (value == null) return NODES.nullNode();
    if (value instanceof StringData text) return NODES.textNode(text.toString());
    if (value instanceof DecimalData number) return exact(number.toBigDecimal());
    if (value instanceof Long number) return exact(BigDecimal.valueOf(number));
    if (value instanceof TimestampData time) return NODES.numberNode(time.getMillisecond());
    if (type instanceof DateType) return NODES.textNode(LocalDate.ofEpochDay((int) value).toString());
    if (type instanceof TimeType) {
      int time = Math.floorMod((int) value, 86_400_000);
      return NODES.textNode(String.format(time % 1000 == 0 ? "%tT" : "%tT.%<tL", LocalTime.ofNanoOfDay(time * 1_000_000L)));
    }
    if (value instanceof ArrayData items) {
      LogicalType element = type.getChildren().get(0);
      ArrayNode list = NODES.arrayNode();
      for (int i = 0; i < items.size(); i++)
        list.add(json(ArrayData.createElementGetter(element.copy(true)).getElementOrNull(items, i), element));
      return list;
    }
    ObjectNode object = NODES.objectNode();
    if (value instanceof MapData map) {
      JsonNode keys = json(map.keyArray(), new ArrayType(type.getChildren().get(0)));
      JsonNode values = json(map.valueArray(), new ArrayType(type.getChildren().get(1)));
      for (int i = 0; i < keys.size(); i++) object.set(keys.get(i).asText(), values.get(i));
    } else if (value instanceof RowData row) {
      for (int i = 0; i < row.getArity(); i++) {
        LogicalType field = type.getChildren().get(i);
        object.set(((RowType) type).getFieldNames().get(i), json(RowData.createFieldGetter(field.copy(true), i).getFieldOrNull(row), field));
      }
    } else return JSON.valueToTree(value instanceof Float number ? Double.valueOf(number.toString()) : value);
    return object;
  }

  static String cause(Throwable error) {
    if (error.getCause() != null) return cause(error.getCause());
    String message = error.getMessage() == null ? error.getClass().getSimpleName() : error.getMessage().split("\n")[0];
    return message.substring(0, Math.min(160, message.length()));
  }

  static void answer(TableEnvironment tables, ObjectNode entry, JsonNode rows) throws Exception {
    tables.getConfig().set("table.local-time-zone", entry.path("zone").asText("UTC"));
    PlannerBase planner = (PlannerBase) ((TableEnvironmentImpl) tables).getPlanner();
    Table query = tables.sqlQuery("SELECT " + entry.get("sql").asText() + " AS answer FROM t");
    RelNode logical = planner.createRelBuilder().queryOperation(query.getQueryOperation()).build();
    planner.beforeTranslation();
    Calc calc = (Calc) planner.optimize(logical);
    RowType input = FlinkTypeFactory.toLogicalRowType(calc.getInput().getRowType());
    RowType output = FlinkTypeFactory.toLogicalRowType(calc.getRowType());
    List<RexNode> projection = List.of(calc.getProgram().expandLocalRef(calc.getProgram().getProjectList().get(0)));
    FlatMapFunction<RowData, RowData> function = CalcCodeGenerator$.MODULE$.generateFunction(input, "Answer", output, GenericRowData.class,
        JavaConverters.asScalaBuffer(projection).toSeq(), Option.empty(), tables.getConfig(), LOADER).newInstance(LOADER);
    FunctionUtils.setFunctionRuntimeContext(function, (RuntimeContext) Proxy.newProxyInstance(LOADER, new Class<?>[] {RuntimeContext.class},
        (proxy, method, args) -> method.getReturnType() == ClassLoader.class ? LOADER : null));
    FunctionUtils.openFunction(function, DefaultOpenContext.INSTANCE);
    var format = new JsonRowDataDeserializationSchema(input, InternalTypeInfo.of(input), false, false, TimestampFormat.SQL);
    format.open(null);
    entry.put("type", query.getResolvedSchema().getColumnDataTypes().get(0).toString());
    ArrayNode values = entry.putArray("values");
    for (JsonNode row : rows) {
      List<RowData> read = new ArrayList<>(), results = new ArrayList<>();
      format.deserialize(JSON.writeValueAsBytes(row), new ListCollector<>(read));
      try {
        function.flatMap(read.get(0), new ListCollector<>(results));
        values.add(json(((GenericRowData) results.get(0)).getField(0), output.getTypeAt(0)));
      } catch (Throwable error) {
        values.addObject().put("failed", cause(error));
      }
    }
  }

  public static void main(String[] args) throws Exception {
    TimeZone.setDefault(TimeZone.getTimeZone("UTC"));
    Locale.setDefault(Locale.US);
    JsonNode table = JSON.readTree(Path.of(args[0]).toFile());
    TableEnvironment tables = TableEnvironment.create(EnvironmentSettings.inStreamingMode());
    List<String> columns = new ArrayList<>();
    table.get("columns").fields().forEachRemaining(column -> columns.add(column.getKey() + " " + column.getValue().asText()));
    tables.executeSql("CREATE TABLE t (" + String.join(", ", columns) + ") WITH ('connector' = 'datagen')");
    try (var out = Files.newBufferedWriter(Path.of(args[2]))) {
      for (String line : Files.readAllLines(Path.of(args[1]))) {
        ObjectNode entry = (ObjectNode) JSON.readTree(line);
        try {
          answer(tables, entry, table.get("rows"));
        } catch (Throwable error) {
          entry.put("refused", cause(error));
        }
        out.write(JSON.writer().with(JsonWriteFeature.ESCAPE_NON_ASCII).writeValueAsString(entry) + "\n");
        out.flush();
      }
    }
    System.exit(0);
  }
}
