package job.replay;

import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.jobgraph.JobVertex;
import org.apache.flink.streaming.api.graph.StreamConfig;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.operators.AbstractStreamOperatorFactory;
import org.apache.flink.streaming.api.operators.StreamOperator;
import org.apache.flink.streaming.api.operators.StreamOperatorFactory;
import org.apache.flink.streaming.api.operators.StreamOperatorParameters;
import org.apache.flink.streaming.api.operators.legacy.YieldingOperatorFactory;
import org.apache.flink.streaming.runtime.operators.TimestampsAndWatermarksOperator;
import org.apache.flink.streaming.runtime.tasks.ProcessingTimeServiceAware;

/** Makes the job's own operator, with the test's clock in place of the system's. */
final class OnSimulatedTime<T> extends AbstractStreamOperatorFactory<T> {
  private final StreamOperatorFactory<T> factory;
  private final String uid;
  private final boolean ticks;

  OnSimulatedTime(StreamOperatorFactory<T> factory, String uid, boolean ticks) {
    this.factory = factory;
    this.uid = uid;
    this.ticks = ticks;
  }

  /** The graph must not be chained, so that each vertex has one operator. */
  static JobGraph of(StreamGraph graph) {
    JobGraph job = graph.getJobGraph();
    for (JobVertex vertex : job.getVertices()) {
      StreamConfig config = new StreamConfig(vertex.getConfiguration());
      String uid = String.valueOf(graph.getStreamNode(config.getVertexID()).getTransformationUID());
      StreamOperatorFactory<?> factory = config.getStreamOperatorFactory(OnSimulatedTime.class.getClassLoader());
      boolean ticks = factory.getStreamOperatorClass(null) == TimestampsAndWatermarksOperator.class;
      config.setStreamOperatorFactory(new OnSimulatedTime<>(factory, uid, ticks));
      config.serializeAllConfigs();
    }
    return job;
  }

  @Override
  public <O extends StreamOperator<T>> O createStreamOperator(StreamOperatorParameters<T> parameters) {
    Subtask subtask = new Subtask(uid, ticks, parameters);
    Simulation.SUBTASKS.add(subtask);
    if (factory instanceof ProcessingTimeServiceAware aware) {
      aware.setProcessingTimeService(subtask);
    }
    if (factory instanceof YieldingOperatorFactory<?> yielding) {
      yielding.setMailboxExecutor(parameters.getMailboxExecutor());
    }
    return factory.createStreamOperator(
        new StreamOperatorParameters<>(
            parameters.getContainingTask(),
            parameters.getStreamConfig(),
            parameters.getOutput(),
            () -> subtask,
            parameters.getOperatorEventDispatcher(),
            parameters.getMailboxExecutor()));
  }

  @Override
  @SuppressWarnings("rawtypes")
  public Class<? extends StreamOperator> getStreamOperatorClass(ClassLoader loader) {
    return factory.getStreamOperatorClass(loader);
  }
}
