package job.replay;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import job.Pipeline;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.jobgraph.JobVertex;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** The pipeline on a Flink cluster in this JVM. */
final class LocalCluster implements AutoCloseable {
  private final MiniCluster cluster;
  private final JobGraph job;
  private final int subtasks;

  LocalCluster(Plan plan) throws Exception {
    Configuration config =
        Configuration.fromMap(
            Map.of(
                "rest.bind-port", "0",
                "restart-strategy.type", "fixed-delay",
                "restart-strategy.fixed-delay.attempts", Integer.toString(plan.outages().size()),
                "restart-strategy.fixed-delay.delay", "0 ms",
                "jobmanager.execution.failover-strategy", "full",
                "taskmanager.memory.segment-size", "4kb",
                "execution.checkpointing.dir", Path.of("target/checkpoints").toUri().toString()));
    StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment(config);
    Pipeline.define(env, new SimulatedConnectors(env, plan));
    // The test takes the checkpoints, and nothing may wait in a buffer.
    env.enableCheckpointing(Duration.ofDays(10_000).toMillis());
    env.getCheckpointConfig().setCheckpointTimeout(Duration.ofMinutes(1).toMillis());
    env.setBufferTimeout(0);
    env.disableOperatorChaining();
    job = OnSimulatedTime.of(env.getStreamGraph());
    subtasks = job.getVerticesSortedTopologicallyFromSources().stream().mapToInt(JobVertex::getParallelism).sum();
    int slots = job.getMaximumParallelism();
    cluster =
        new MiniCluster(
            new MiniClusterConfiguration.Builder().setConfiguration(config).setNumSlotsPerTaskManager(slots).build());
    cluster.start();
  }

  void start() throws Exception {
    Simulation.SUBTASKS.clear();
    cluster.submitJob(job).get();
    awaitRunning();
  }

  void crashAndRestart() throws Exception {
    Subtask victim = Simulation.SUBTASKS.get(0);
    Simulation.SUBTASKS.clear();
    victim.crash();
    awaitRunning();
  }

  void checkpoint() throws Exception {
    cluster.triggerCheckpoint(job.getJobID()).get();
  }

  /** Why the job failed, if it did. */
  Throwable failure() throws Exception {
    var info = cluster.getArchivedExecutionGraph(job.getJobID()).get().getFailureInfo();
    return info == null ? null : info.getException().deserializeError(getClass().getClassLoader());
  }

  @Override
  public void close() throws Exception {
    cluster.close();
  }

  /** A checkpoint of the state just restored changes nothing, and proves that every channel is connected. */
  private void awaitRunning() throws Exception {
    long deadline = System.nanoTime() + TimeUnit.MINUTES.toNanos(2);
    while (!isRunning()) {
      if (System.nanoTime() > deadline || cluster.getJobStatus(job.getJobID()).get().isTerminalState()) {
        throw new IllegalStateException("The job did not start.", failure());
      }
      Thread.sleep(10);
    }
    Simulation.SUBTASKS.sort(Comparator.<Subtask>comparingInt(subtask -> subtask.order).thenComparingInt(subtask -> subtask.index));
  }

  private boolean isRunning() throws Exception {
    try {
      if (Simulation.SUBTASKS.size() < subtasks) {
        return false;
      }
      checkpoint();
      return Simulation.SUBTASKS.stream().allMatch(subtask -> subtask.reader == null || subtask.reader.output != null);
    } catch (ExecutionException notAllRunning) {
      return false;
    }
  }
}
