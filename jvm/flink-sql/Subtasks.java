import java.util.*;
import org.apache.flink.api.common.functions.RichMapFunction;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.types.Row;

/**
 * Prints cases/sql-subtasks.jsonl: the subtask to which a real GROUP BY sends each key. With Flink's lib folder:
 * java -cp 'lib/*' Subtasks.java
 */
public class Subtasks {
  static final int PARALLELISM = 16;

  /** A type, then its keys as text. Each also gets a null. */
  static final String[][] KEYS = {
    {"STRING", "", "a", "north", "7 bytes", "8 bytes.", "Zürich 東京", "a key of more than sixteen bytes"},
    {"BOOLEAN", "true", "false"},
    {"TINYINT", "0", "7", "-3"},
    {"SMALLINT", "300", "-300"},
    {"INT", "1", "2", "42", "-1", "2147483647"},
    {"BIGINT", "1", "-1", "5000000000", "9007199254740993"},
    {"FLOAT", "0.1", "-2.5"},
    {"DOUBLE", "0.1", "-2.5"},
    {"DECIMAL(10, 2)", "1.5", "-19.99", "3"},
    {"DATE", "2026-03-14", "1969-12-31"},
    {"TIMESTAMP(3)", "2026-03-14 12:00:05.123", "1970-01-01 00:00:00"},
    {"TIMESTAMP_LTZ(3)", "2026-03-14 12:00:05.123", "1970-01-01 00:00:01"},
  };

  public static class WithSubtask extends RichMapFunction<Row, String> {
    @Override public String map(Row row) {
      return "[" + (row.getField(0) == null ? null : "\"" + row.getField(0) + "\"") + ","
          + getRuntimeContext().getTaskInfo().getIndexOfThisSubtask() + "]";
    }
  }

  public static void main(String[] args) throws Exception {
    for (String[] keys : KEYS) {
      StreamExecutionEnvironment env = StreamExecutionEnvironment.createLocalEnvironment(PARALLELISM);
      StreamTableEnvironment tables = StreamTableEnvironment.create(env);
      tables.getConfig().set("table.local-time-zone", "UTC");
      StringBuilder values = new StringBuilder("(CAST(NULL AS STRING))");
      for (int i = 1; i < keys.length; i++) values.append(", (CAST('" + keys[i] + "' AS STRING))");
      String sql = "SELECT MAX(written) FROM (VALUES " + values + ") AS t (written) GROUP BY CAST(written AS " + keys[0] + ")";
      List<String> found = new ArrayList<>(tables.toChangelogStream(tables.sqlQuery(sql)).map(new WithSubtask()).executeAndCollect(100));
      Collections.sort(found);
      System.out.println("{\"origin\":\"Apache Flink 2.2.0\",\"type\":\"" + keys[0] + "\",\"parallelism\":" + PARALLELISM
          + ",\"subtasks\":[" + String.join(",", found) + "]}");
    }
  }
}
