package job;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import job.support.ExternalConnectors;
import job.support.Json;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.graph.StreamNode;
import org.apache.flink.util.ParameterTool;
import org.junit.jupiter.api.Test;

/** Builds the job's graph for each line of arguments.txt, and notes its operators. Nothing is run. */
class GraphTest {
  @Test
  void notesTheOperators() throws Exception {
    List<String> graphs = new ArrayList<>();
    for (String line : Files.readAllLines(Path.of("arguments.txt"))) {
      List<String> operators = new ArrayList<>();
      for (StreamNode node : define(line.split(" ")).getStreamGraph().getStreamNodes()) {
        // Kafka's sink keeps its writer and committer together by their transaction prefix.
        operators.add(Json.object("name", node.getOperatorName(), "subtasks", node.getParallelism(), "prefix", node.getCoLocationGroup()).toString());
      }
      graphs.add(operators.toString());
    }
    Files.writeString(Path.of("target/graphs.json"), graphs.toString());
  }

  /** {@code flink run -p} sets the default parallelism of the job's environment. */
  private static StreamExecutionEnvironment define(String[] args) {
    ParameterTool arguments = ParameterTool.fromArgs(args);
    if (!arguments.has("p")) {
      return Main.define(args);
    }
    var env = StreamExecutionEnvironment.getExecutionEnvironment(new Configuration().set(CoreOptions.DEFAULT_PARALLELISM, arguments.getInt("p")));
    Pipeline.define(env, new ExternalConnectors(env, arguments));
    return env;
  }
}
