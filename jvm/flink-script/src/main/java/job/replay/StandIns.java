package job.replay;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.factories.DynamicTableSinkFactory;
import org.apache.flink.table.factories.DynamicTableSourceFactory;
import org.apache.flink.table.module.Module;

/**
 * Flink asks a module for a table's connector before it looks at the table's options, so no real
 * one is ever made.
 */
final class StandIns
    implements Module, DynamicTableSourceFactory, DynamicTableSinkFactory, AutoCloseable {
  /** Tasks run in this JVM, one script at a time. */
  private static volatile StandIns current;

  private final ScriptPlan plan;
  private final Path folder;
  private final List<Feed> feeds = new CopyOnWriteArrayList<>();
  private final Writer writes;

  StandIns(ScriptPlan plan, Path folder) throws IOException {
    this.plan = plan;
    this.folder = folder;
    writes = Files.newBufferedWriter(folder.resolve("writes.jsonl"));
    current = this;
  }

  static Feed feed(String id) {
    return current.feeds.get(Integer.parseInt(id));
  }

  /** As bytes first, since text may hold half a surrogate pair. */
  static void note(Object write) throws IOException {
    current.writes.write(new String(ScriptMain.JSON.writeValueAsBytes(write), "UTF-8") + "\n");
  }

  Feed open(ScriptPlan.Log log, Decoder decoder) {
    try {
      feeds.add(
          new Feed(
              Integer.toString(feeds.size()),
              plan.logs().indexOf(log),
              folder.resolve(log.file()),
              decoder));
      return feeds.get(feeds.size() - 1);
    } catch (IOException error) {
      throw new UncheckedIOException(error);
    }
  }

  /**
   * A table has several logs if it is read with different hints, or both looked up and read
   * through.
   */
  ScriptPlan.Log logOf(Context table, boolean isLookedUp) {
    String name = table.getObjectIdentifier().getObjectName();
    Map<String, String> options = table.getCatalogTable().getOptions();
    return plan.logs().stream()
        .filter(log -> log.table().equals(name))
        .max(
            Comparator.<ScriptPlan.Log, Boolean>comparing(log -> log.isStatic() == isLookedUp)
                .thenComparing(log -> log.options().equals(options)))
        .orElseThrow(
            () ->
                new IllegalStateException(
                    "The replay does not read the table "
                        + name
                        + ", so there are no rows for it."));
  }

  @Override
  public DynamicTableSource createDynamicTableSource(Context table) {
    return logOf(table, false).hasOwnWatermarks()
        ? new SourceTable.Partitioned(this, table)
        : new SourceTable(this, table);
  }

  @Override
  public DynamicTableSink createDynamicTableSink(Context table) {
    return new SinkTable(table);
  }

  @Override
  public Optional<DynamicTableSourceFactory> getTableSourceFactory() {
    return Optional.of(this);
  }

  @Override
  public Optional<DynamicTableSinkFactory> getTableSinkFactory() {
    return Optional.of(this);
  }

  @Override
  public String factoryIdentifier() {
    return "stand-in";
  }

  @Override
  public Set<ConfigOption<?>> requiredOptions() {
    return Set.of();
  }

  @Override
  public Set<ConfigOption<?>> optionalOptions() {
    return Set.of();
  }

  @Override
  public void close() throws IOException {
    writes.close();
    for (Feed feed : feeds) {
      feed.close();
    }
  }
}
