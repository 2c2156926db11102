package job;

import job.support.ExternalConnectors;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.ParameterTool;

/** Runs the pipeline on files, or on Kafka. The README lists the arguments. */
public final class Main {
  private Main() {}

  public static void main(String[] args) throws Exception {
    StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment();
    Pipeline.define(env, new ExternalConnectors(env, ParameterTool.fromArgs(args)));
    env.execute(Pipeline.NAME);
  }
}
