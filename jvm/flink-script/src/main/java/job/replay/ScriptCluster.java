package job.replay;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.flink.api.common.JobID;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.execution.ExecutionState;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.jobmaster.JobResult;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.util.function.ThrowingConsumer;

/** A Flink cluster in this JVM, which runs one job after another. */
final class ScriptCluster {
  /** The fault is the job's, and not the harness's. */
  static final class JobFailed extends Exception {
    JobFailed(Throwable cause) {
      super(cause);
    }
  }

  private final MiniCluster cluster;

  ScriptCluster(List<ScriptPlan> plans) throws Exception {
    int slots = 1;
    for (ScriptPlan plan : plans) {
      slots =
          Math.max(
              slots,
              plan.logs().stream()
                  .mapToInt(ScriptPlan.Log::parallelism)
                  .reduce(plan.parallelism(), Math::max));
    }
    String network = (64 + 4 * slots) + "m";
    Configuration config =
        Configuration.fromMap(
            Map.of(
                "rest.bind-port", "0",
                "rest.bind-address", "127.0.0.1",
                "jobmanager.bind-host", "127.0.0.1",
                "taskmanager.bind-host", "127.0.0.1",
                "taskmanager.memory.managed.size", 256 * slots + "m",
                "taskmanager.memory.network.min", network,
                "taskmanager.memory.network.max", network));
    cluster =
        new MiniCluster(
            new MiniClusterConfiguration.Builder()
                .setConfiguration(config)
                .setNumSlotsPerTaskManager(slots)
                .build());
    cluster.start();
  }

  /**
   * Starts a job, hands its operators to {@code drive} in the order of the flow, and cancels it.
   */
  void run(JobGraph job, ThrowingConsumer<List<Subtask>, Exception> drive) throws Exception {
    Simulation.SUBTASKS.clear();
    cluster.submitJob(job).get();
    CompletableFuture<JobResult> result = cluster.requestJobResult(job.getJobID());
    try {
      awaitRunning(job.getJobID(), result);
      drive.accept(inFlowOrder());
    } catch (TimeoutException slow) {
      throw new IllegalStateException(
          "One step of the job took more than a minute. Try a part of the rows.");
    } catch (ExecutionException inTask) {
      throw new JobFailed(inTask.getCause());
    } catch (Exception error) {
      // A task that has failed takes no more mail, and only the job knows why.
      JobResult ended = result.copy().completeOnTimeout(null, 30, TimeUnit.SECONDS).get();
      throw ended == null
          ? error
          : new JobFailed(
              ended
                  .getSerializedThrowable()
                  .orElseThrow()
                  .deserializeError(getClass().getClassLoader()));
    } finally {
      cluster.cancelJob(job.getJobID());
      result.get(2, TimeUnit.MINUTES);
    }
  }

  /** A checkpoint proves that every channel is connected. */
  private void awaitRunning(JobID job, CompletableFuture<JobResult> result) throws Exception {
    long deadline = System.nanoTime() + TimeUnit.MINUTES.toNanos(5);
    while (!isRunning(job)) {
      if (result.isDone() || System.nanoTime() > deadline) {
        throw new IllegalStateException("The job did not start.");
      }
      Thread.sleep(5);
    }
    cluster.triggerCheckpoint(job).get();
  }

  private boolean isRunning(JobID job) throws Exception {
    List<ExecutionState> states = new ArrayList<>();
    cluster
        .getExecutionGraph(job)
        .get()
        .getAllExecutionVertices()
        .forEach(vertex -> states.add(vertex.getExecutionState()));
    return !states.isEmpty()
        && states.stream().allMatch(ExecutionState.RUNNING::equals)
        && Simulation.SUBTASKS.stream()
            .allMatch(subtask -> subtask.reader == null || subtask.reader.output != null);
  }

  /**
   * Chained operators share a thread, so the simulation need wait for only one of them, and for
   * none that follows a source.
   */
  private static List<Subtask> inFlowOrder() {
    List<Subtask> operators = new ArrayList<>(Simulation.SUBTASKS);
    operators.sort(
        Comparator.<Subtask>comparingInt(subtask -> subtask.order)
            .thenComparingInt(subtask -> subtask.index));
    Set<Thread> seen =
        new HashSet<>(
            operators.stream()
                .filter(subtask -> subtask.reader != null)
                .map(subtask -> subtask.thread)
                .toList());
    Simulation.SUBTASKS.clear();
    Simulation.SUBTASKS.addAll(
        operators.stream().filter(subtask -> seen.add(subtask.thread)).toList());
    return operators;
  }
}
