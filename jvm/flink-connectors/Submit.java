import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.File;
import java.util.List;
import java.util.Map;
import job.script.Statements;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.StatementSet;
import org.apache.flink.table.api.TableEnvironment;

/** Runs a script's statements, from a JSON file, on a local cluster with their own connectors. */
public class Submit {
  public static void main(String[] args) throws Exception {
    var local = Configuration.fromMap(Map.of("rest.bind-address", "127.0.0.1", "restart-strategy.type", "none", "table.dml-sync", "true"));
    var tables = TableEnvironment.create(EnvironmentSettings.newInstance().withConfiguration(local).build());
    var statements = new Statements(tables, StatementSet::execute);
    new ObjectMapper().readValue(new File(args[0]), new TypeReference<List<List<String>>>() {}).forEach(statements::run);
    System.exit(0);
  }
}
