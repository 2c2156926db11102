package job.replay;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** What the test shares with the tasks, which run in the same JVM. */
final class Simulation {
  static volatile long now;
  /** The subtasks of the running attempt. */
  static final List<Subtask> SUBTASKS = new CopyOnWriteArrayList<>();
  static final List<JsonNode> WRITES = Collections.synchronizedList(new ArrayList<>());

  private Simulation() {}

  /** Waits until all that was sent has been handled. In flow order, one pass is enough. */
  static void settle() throws Exception {
    for (Subtask subtask : SUBTASKS) {
      subtask.awaitIdle();
    }
  }

  /** The subtask whose thread this is. */
  static Subtask current() {
    return SUBTASKS.stream().filter(subtask -> subtask.thread == Thread.currentThread()).findFirst().orElseThrow();
  }
}
