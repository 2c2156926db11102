package job;

import java.nio.file.Path;
import job.support.ExternalConnectors;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.streaming.api.environment.LocalStreamEnvironment;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.ParameterTool;
import org.slf4j.LoggerFactory;

/** Runs the pipeline on files, or on Kafka. The README lists the arguments. */
public final class Main {
  private Main() {}

  public static void main(String[] args) throws Exception {
    define(args).execute(Pipeline.NAME);
  }

  static StreamExecutionEnvironment define(String... args) {
    ParameterTool arguments = ParameterTool.fromArgs(args);
    // Outside a cluster, Flink would take the number of cores.
    StreamExecutionEnvironment.setDefaultLocalParallelism(1);
    StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment();
    env.configure(recovery(env, arguments));
    Pipeline.define(env, new ExternalConnectors(env, arguments));
    return env;
  }

  /** Where checkpoints go, and the one to start from. Without an argument, the cluster's own setting holds. */
  private static Configuration recovery(StreamExecutionEnvironment env, ParameterTool arguments) {
    Configuration config = new Configuration();
    if (arguments.has("checkpoints") || env instanceof LocalStreamEnvironment) {
      config.set(CheckpointingOptions.CHECKPOINTS_DIRECTORY, uri(arguments.get("checkpoints", "checkpoints")));
    } else if (env.getConfiguration().get(CheckpointingOptions.CHECKPOINTS_DIRECTORY) == null) {
      LoggerFactory.getLogger(Main.class).warn("No checkpoint outlasts this job: give it --checkpoints.");
    }
    if (arguments.has("resume")) {
      config.set(StateRecoveryOptions.SAVEPOINT_PATH, uri(arguments.getRequired("resume")));
    }
    return config;
  }

  private static String uri(String place) {
    return place.matches("[\\w+.-]{2,}:/.*") ? place : "file:" + Path.of(place).toUri().getPath();
  }
}
