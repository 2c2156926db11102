package job.replay;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TimeZone;
import org.apache.flink.runtime.util.EnvironmentInformation;

/**
 * Runs the plan.json of each folder that it is given, and leaves writes.jsonl and ending.json
 * beside it.
 */
public final class ScriptMain {
  static final ObjectMapper JSON = new ObjectMapper();

  private ScriptMain() {}

  public static void main(String[] folders) {
    try {
      TimeZone.setDefault(TimeZone.getTimeZone("UTC"));
      List<ScriptPlan> plans = new ArrayList<>();
      for (String folder : folders) {
        plans.add(JSON.readValue(Path.of(folder, "plan.json").toFile(), ScriptPlan.class));
      }
      ScriptCluster cluster = new ScriptCluster(plans);
      for (int job = 0; job < folders.length; job++) {
        Map<String, Object> ending =
            new HashMap<>(run(plans.get(job), Path.of(folders[job]), cluster));
        ending.put("flink", EnvironmentInformation.getVersion());
        JSON.writeValue(Path.of(folders[job], "ending.json").toFile(), ending);
      }
    } catch (Throwable fault) {
      fault.printStackTrace(System.out);
      System.out.println(
          "Caused by: " + (fault instanceof IllegalStateException ? fault.getMessage() : fault));
    }
    // The cluster's files lie in a folder that the caller removes.
    Runtime.getRuntime().halt(0);
  }

  private static Map<String, Object> run(ScriptPlan plan, Path folder, ScriptCluster cluster)
      throws Exception {
    try (StandIns standIns = new StandIns(plan, folder)) {
      ScriptJob job = new ScriptJob(plan, standIns);
      for (int step = 0; step < plan.steps().size(); step++) {
        try {
          job.statements.run(plan.steps().get(step));
        } catch (RuntimeException | AssertionError | StackOverflowError refusal) {
          return Map.of("cause", causeOf(refusal), "step", step);
        }
      }
      try {
        new ScriptReplay(plan, job).run(cluster);
        return Map.of();
      } catch (ScriptCluster.JobFailed failure) {
        return Map.of("cause", causeOf(failure), "at", Simulation.now);
      }
    }
  }

  /**
   * The innermost error that says anything. One that is not Flink's own needs its class to make
   * sense.
   */
  private static String causeOf(Throwable error) {
    String cause = error.toString();
    for (Throwable each = error; each != null; each = each.getCause()) {
      if (each.getCause() == null && isOwnFault(each)) {
        throw new IllegalStateException(
            "This is a limit of Tidemark's harness, and no fault of the script: " + each);
      }
      String message = Objects.requireNonNullElse(each.getMessage(), "").strip();
      Class<?> kind = each.getClass();
      if (!kind.getName().startsWith("org.apache.")
          && kind != RuntimeException.class
          && kind != IOException.class) {
        cause = kind.getSimpleName() + (message.isEmpty() ? "" : ": " + message);
      } else if (!message.isEmpty()) {
        cause = message;
      }
    }
    return cause;
  }

  /** Whether it started in this code, or comes from the size of the local cluster. */
  private static boolean isOwnFault(Throwable error) {
    String origin =
        Arrays.stream(error.getStackTrace())
            .map(StackTraceElement::getClassName)
            .filter(name -> !name.matches("(java|jdk|sun|com\\.fasterxml)\\..*"))
            .findFirst()
            .orElse("");
    return origin.startsWith("job.") || origin.endsWith(".NetworkBufferPool");
  }
}
