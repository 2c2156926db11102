package job.replay;

import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.table.catalog.Column;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.connector.sink.SinkV2Provider;
import org.apache.flink.table.connector.sink.abilities.SupportsPartitioning;
import org.apache.flink.table.connector.sink.abilities.SupportsWritingMetadata;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.factories.DynamicTableFactory;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.RowType;

/**
 * Stands in for a connector that is written. It takes the kinds of change that the real one does,
 * and notes each with its time.
 */
final class SinkTable implements DynamicTableSink, SupportsWritingMetadata, SupportsPartitioning {
  private static final Set<String> APPENDING = Set.of("kafka", "filesystem");

  private final DynamicTableFactory.Context table;
  private final Map<String, String> options;

  /** By its key, each METADATA column that is written. */
  private final Map<String, Column> metadata = new LinkedHashMap<>();

  SinkTable(DynamicTableFactory.Context table) {
    this.table = table;
    options = table.getCatalogTable().getOptions();
    for (Column column : table.getCatalogTable().getResolvedSchema().getColumns()) {
      if (column instanceof Column.MetadataColumn own && own.isPersisted()) {
        metadata.put(own.getMetadataKey().orElse(own.getName()), own);
      }
    }
  }

  private record Noting(String sink, RowType type) implements Sink<RowData>, SinkWriter<RowData> {
    @Override
    public SinkWriter<RowData> createWriter(WriterInitContext context) {
      return this;
    }

    @Override
    public void write(RowData row, SinkWriter.Context context) throws IOException {
      StandIns.note(
          Map.of(
              "sink",
              sink,
              "at",
              Simulation.now,
              "change",
              row.getRowKind().shortString(),
              "record",
              SqlValues.toJson(row, type)));
    }

    @Override
    public void flush(boolean endOfInput) {}

    @Override
    public void close() {}
  }

  @Override
  public ChangelogMode getChangelogMode(ChangelogMode offered) {
    if (table.getPrimaryKeyIndexes().length > 0) {
      return ChangelogMode.upsert();
    }
    String format = options.getOrDefault("format", options.getOrDefault("value.format", ""));
    boolean appends =
        APPENDING.contains(options.getOrDefault("connector", ""))
            && !format.matches("(debezium|canal|maxwell|ogg|changelog)-.*");
    return appends ? ChangelogMode.insertOnly() : ChangelogMode.all();
  }

  @Override
  public SinkRuntimeProvider getSinkRuntimeProvider(Context context) {
    List<RowType.RowField> fields =
        new ArrayList<>(((RowType) table.getPhysicalRowDataType().getLogicalType()).getFields());
    metadata
        .values()
        .forEach(
            column ->
                fields.add(
                    new RowType.RowField(column.getName(), column.getDataType().getLogicalType())));
    String name = table.getObjectIdentifier().getObjectName();
    return SinkV2Provider.of(
        new Noting(
            name.startsWith("*anonymous") ? options.get("print-identifier") : name,
            new RowType(fields)));
  }

  @Override
  public Map<String, DataType> listWritableMetadata() {
    Map<String, DataType> types = new LinkedHashMap<>();
    metadata.forEach((key, column) -> types.put(key, column.getDataType()));
    return types;
  }

  @Override
  public void applyWritableMetadata(List<String> keys, DataType consumed) {}

  @Override
  public void applyStaticPartition(Map<String, String> partition) {}

  @Override
  public DynamicTableSink copy() {
    return this;
  }

  @Override
  public String asSummaryString() {
    return options.getOrDefault("connector", "table");
  }
}
