import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.TableEnvironment;

/** Runs a script to its end on a local cluster. A semicolon may stand only between its statements. */
public class RunScript {
  public static void main(String[] args) throws Exception {
    TableEnvironment tables = TableEnvironment.create(EnvironmentSettings.inStreamingMode());
    for (String statement : Files.readString(Path.of(args[0])).split(";")) {
      if (!statement.isBlank()) tables.executeSql(statement).await();
    }
    System.exit(0);
  }
}
