package job.replay;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;

/**
 * A script and all that comes to it from outside. shared/export/verify/script-plan.ts says what
 * each part means.
 */
record ScriptPlan(
    List<List<String>> steps,
    List<List<String>> databases,
    int parallelism,
    long start,
    Long drainAt,
    List<Long> idleTimeouts,
    List<Log> logs) {

  record Log(
      String table,
      Map<String, String> options,
      boolean isStatic,
      boolean hasOwnWatermarks,
      int partitions,
      int parallelism,
      String changelog,
      String format,
      List<String> keyColumns,
      boolean valueHasKey,
      boolean readsKey,
      String file) {}

  record Message(
      long at,
      int partition,
      String value,
      String key,
      byte change,
      Map<String, JsonNode> columns) {}
}
