package job.replay;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import job.script.Statements;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.jobgraph.JobVertex;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.graph.StreamConfig;
import org.apache.flink.streaming.api.operators.SimpleOperatorFactory;
import org.apache.flink.streaming.api.operators.SourceOperatorFactory;
import org.apache.flink.streaming.api.operators.StreamOperatorFactory;
import org.apache.flink.table.api.bridge.java.StreamStatementSet;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.table.catalog.CatalogDatabaseImpl;
import org.apache.flink.table.catalog.GenericInMemoryCatalog;
import org.apache.flink.table.runtime.operators.wmassigners.ProcTimeMiniBatchAssignerOperator;
import org.apache.flink.table.runtime.operators.wmassigners.WatermarkAssignerOperatorFactory;

/** A script's jobs as Flink plans them, side by side in one graph, and on the simulated clock. */
final class ScriptJob {
  /** What an operator's timers are for. It stands in the place of its subtasks' uid. */
  enum Timers {
    /** Periodic watermarks, of which those that can change nothing are skipped. */
    TICKS,
    /** Each sets the next, for ever. */
    ENDLESS,
    PLAIN
  }

  final Statements statements;
  private final StreamExecutionEnvironment env;

  ScriptJob(ScriptPlan plan, StandIns standIns) throws Exception {
    env =
        StreamExecutionEnvironment.getExecutionEnvironment(
            Configuration.fromMap(
                Map.of(
                    "parallelism.default",
                    Integer.toString(plan.parallelism()),
                    "restart-strategy.type",
                    "none",
                    "execution.checkpointing.interval",
                    "10000 d",
                    "state.backend.type",
                    SimulatedTtl.class.getName())));
    env.setBufferTimeout(0);
    StreamTableEnvironment tables = StreamTableEnvironment.create(env);
    tables.loadModule("stand-ins", standIns);
    for (List<String> path : plan.databases()) {
      if (tables.getCatalog(path.get(0)).isEmpty()) {
        tables.registerCatalog(path.get(0), new GenericInMemoryCatalog(path.get(0)));
      }
      tables
          .getCatalog(path.get(0))
          .orElseThrow()
          .createDatabase(path.get(1), new CatalogDatabaseImpl(Map.of(), null), true);
    }
    statements = new Statements(tables, job -> ((StreamStatementSet) job).attachAsDataStream());
  }

  long tickInterval() {
    return env.getConfig().getAutoWatermarkInterval();
  }

  JobGraph graph() throws Exception {
    JobGraph job = env.getStreamGraph().getJobGraph();
    ClassLoader loader = getClass().getClassLoader();
    for (JobVertex vertex : job.getVertices()) {
      StreamConfig head = new StreamConfig(vertex.getConfiguration());
      Map<Integer, StreamConfig> chained = head.getTransitiveChainedTaskConfigs(loader);
      List<StreamConfig> all = new ArrayList<>(List.of(head));
      // One that has been deserialised can no longer be written.
      chained.values().forEach(config -> all.add(new StreamConfig(config.getConfiguration())));
      for (StreamConfig config : all) {
        StreamOperatorFactory<?> factory = config.getStreamOperatorFactory(loader);
        Timers timers = timersOf(factory);
        config.setStreamOperatorFactory(
            new OnSimulatedTime<>(
                GeneratedClock.replaceIn(factory), timers.name(), timers == Timers.TICKS));
        config.serializeAllConfigs();
      }
      head.setAndSerializeTransitiveChainedTaskConfigs(chained);
    }
    return job;
  }

  private Timers timersOf(StreamOperatorFactory<?> factory) {
    if (factory instanceof SourceOperatorFactory
        || factory instanceof WatermarkAssignerOperatorFactory) {
      return tickInterval() > 0 ? Timers.TICKS : Timers.ENDLESS;
    }
    return factory instanceof SimpleOperatorFactory<?> simple
            && simple.getOperator() instanceof ProcTimeMiniBatchAssignerOperator
        ? Timers.ENDLESS
        : Timers.PLAIN;
  }
}
