package job.script;

import static org.apache.flink.table.api.Expressions.$;

import java.util.List;
import java.util.function.Consumer;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.StatementSet;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.api.TableDescriptor;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.api.internal.StatementSetImpl;
import org.apache.flink.table.api.internal.TableEnvironmentImpl;
import org.apache.flink.table.catalog.Column;
import org.apache.flink.table.expressions.Expression;
import org.apache.flink.table.operations.CreateTableASOperation;
import org.apache.flink.table.operations.ModifyOperation;
import org.apache.flink.table.operations.Operation;
import org.apache.flink.table.operations.QueryOperation;
import org.apache.flink.table.operations.ReplaceTableAsOperation;
import org.apache.flink.table.operations.command.ResetOperation;
import org.apache.flink.table.operations.command.SetOperation;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;

/**
 * Takes a script's statements as the SQL client does, but leaves it to the caller to start each
 * job.
 */
public final class Statements {
  private final TableEnvironmentImpl tables;
  private final Consumer<StatementSet> start;
  private int queries;

  /** To run the jobs on their own connectors, start them with {@code StatementSet::execute}. */
  public Statements(TableEnvironment tables, Consumer<StatementSet> start) {
    this.tables = (TableEnvironmentImpl) tables;
    this.start = start;
  }

  /**
   * One statement, or the inserts of a statement set. A bare query is printed as result, result_2
   * and so on.
   */
  public void run(List<String> step) {
    StatementSetImpl<?> job = (StatementSetImpl<?>) tables.createStatementSet();
    for (String statement : step) {
      take(tables.getParser().parse(statement).get(0), job);
    }
    if (!job.getOperations().isEmpty()) {
      start.accept(job);
    }
  }

  private void take(Operation operation, StatementSetImpl<?> job) {
    if (operation instanceof SetOperation set) {
      tables
          .getConfig()
          .set(set.getKey().orElseThrow().trim(), set.getValue().orElseThrow().trim());
    } else if (operation instanceof ResetOperation reset) {
      reset
          .getKey()
          .map(List::of)
          .orElse(List.copyOf(tables.getConfig().getConfiguration().keySet()))
          .forEach(this::reset);
    } else if (operation instanceof QueryOperation query) {
      String name = ++queries == 1 ? "result" : "result_" + queries;
      job.addInsert(
          TableDescriptor.forConnector("print").option("print-identifier", name).build(),
          printable(tables.createTable(query)));
    } else if (operation instanceof CreateTableASOperation create) {
      tables.executeInternal(create.getCreateTableOperation());
      job.getOperations().add(create.toSinkModifyOperation(tables.getCatalogManager()));
    } else if (operation instanceof ReplaceTableAsOperation replace) {
      tables
          .getCatalogManager()
          .dropTable(replace.getCreateTableOperation().getTableIdentifier(), true);
      tables.executeInternal(replace.getCreateTableOperation());
      job.getOperations().add(replace.toSinkModifyOperation(tables.getCatalogManager()));
    } else if (operation instanceof ModifyOperation insert) {
      job.getOperations().add(insert);
    } else {
      tables.executeInternal(operation);
    }
  }

  /** Planning a job copies the settings to the environment, where they would outlast a RESET. */
  private void reset(String key) {
    if (tables.getConfig().getConfiguration().removeKey(key)
        && tables.getConfig().getRootConfiguration() instanceof Configuration root) {
      root.removeKey(key);
    }
  }

  /** The SQL client shows a query with two row times, but a table takes one at most. */
  private static Table printable(Table query) {
    List<Column> columns = query.getResolvedSchema().getColumns();
    return columns.stream().filter(Statements::isRowTime).count() < 2
        ? query
        : query.select(columns.stream().map(Statements::plain).toArray(Expression[]::new));
  }

  private static boolean isRowTime(Column column) {
    LogicalType type = column.getDataType().getLogicalType();
    return LogicalTypeChecks.canBeTimeAttributeType(type)
        && LogicalTypeChecks.isRowtimeAttribute(type);
  }

  private static Expression plain(Column column) {
    boolean isLocal =
        column.getDataType().getLogicalType().is(LogicalTypeRoot.TIMESTAMP_WITHOUT_TIME_ZONE);
    return isRowTime(column)
        ? $(column.getName())
            .cast(isLocal ? DataTypes.TIMESTAMP(6) : DataTypes.TIMESTAMP_LTZ(6))
            .as(column.getName())
        : $(column.getName());
  }
}
